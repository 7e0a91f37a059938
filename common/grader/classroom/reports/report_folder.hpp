// The folder of reports, which remembers what was written to it, so that no report outlives its
// run.
#pragma once

#include <filesystem>
#include <fstream>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::classroom {

class ReportFolder {
 public:
  explicit ReportFolder(std::filesystem::path folder);

  void write(const std::string& name, std::string_view content);

  // Removes the files of earlier runs that this one has not written again. One that has been edited
  // since is the instructor's, so it is kept, and named in the result.
  std::vector<std::string> remove_outdated();

 private:
  std::filesystem::path folder_;
  std::ofstream journal_;
  std::string entries_;  // This run's: "DIGEST NAME", one a line.
  std::set<std::string> names_;
};

}  // namespace clinic::classroom
