// `clinic init` and `clinic export`: put a copy of the course in a folder, or bring one up to date.
#pragma once

#include <optional>
#include <string>

namespace clinic::cli {

// A student's workspace, which this program finds when it is run there.
int init(const std::string& folder);

struct ExportOptions {
  std::string folder;
  std::optional<std::string> lessons;  // Such as "01-12,14".
};

// A copy to hand out, with its own ./clinic and no solutions.
int export_course(const ExportOptions& options);

}  // namespace clinic::cli
