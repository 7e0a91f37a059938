// `clinic init` and `clinic export`: put a copy of the course in a folder, or bring one up to date.
#pragma once

#include <string>
#include <vector>

namespace clinic::cli {

// A student's workspace, which this program finds when it is run there.
int init(const std::string& folder);

struct ExportOptions {
  std::string folder;
  std::vector<std::string> lessons;  // All, if empty.
};

// A copy to hand out, with its own ./clinic and no solutions.
int export_course(const ExportOptions& options);

}  // namespace clinic::cli
