// Which of the machine's files a sandbox shows.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace clinic::grader {

struct View {
  std::set<std::filesystem::path> shown;                           // With no link in their paths.
  std::map<std::filesystem::path, std::filesystem::path> aliases;  // Their other names.
  std::string search_path;                                         // For PATH.
  std::string library_path;                                        // For LD_LIBRARY_PATH.
  std::vector<std::string> mounts;                                 // From `mount_options`.
};

// The programs, libraries and headers of the system, the compilers and the harness: never the whole
// of /usr, or of the folder in which a toolkit was unpacked.
View view_for_tools();
// The part of that which a built program needs. Each mount adds to the cost of every trial.
View view_for_programs();

// bubblewrap's options for showing that, read-only, without `hidden`. Of a shown and a hidden
// folder that lie one within the other, the inner has its way.
std::vector<std::string> mount_options(const View& view,
                                       const std::vector<std::filesystem::path>& hidden);

}  // namespace clinic::grader
