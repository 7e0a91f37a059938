// Where the course and the harness's own files are: in a checkout, or in the prefix that the
// running program was installed in.
#pragma once

#include <filesystem>
#include <string>

namespace clinic::grader {

struct Installation {
  // Holds lessons/, and solutions/ or starters/. It is the folder that CLINIC_COURSE names, or else
  // the workspace that we are run in, or else `source`.
  std::filesystem::path course;
  // Progress and the caches: the course's .clinic/ or, for the prefix's course, the user's cache.
  std::filesystem::path state;
  std::filesystem::path source;   // The harness's source, with the course that it came with.
  std::filesystem::path headers;  // Holds clinic.cuh.
  std::filesystem::path docs;
  std::filesystem::path build;    // Holds bin/, with the helper programs, and lib/.
  std::filesystem::path command;  // What the user runs: the launcher, or the installed program.
  std::filesystem::path ctest;    // Empty where the project's tests are not.
  int cuda_major_version = 0;     // Of the toolkit that the runtime stands in for.
  bool is_installed = false;
};

const Installation& installation();

// The mark of a workspace, and its record for `deliver`.
inline constexpr const char* kWorkspaceFile = ".clinic-workspace";
bool is_workspace(const std::filesystem::path& folder);

// The course, for a command that works on the student's files. Throws std::runtime_error, saying
// what to do, if there is only the prefix's.
const std::filesystem::path& writable_course();

// "./clinic" or "clinic", whichever the user types.
std::string command_name();

// Empty if the variable is not set.
std::filesystem::path path_in_variable(const char* name);

}  // namespace clinic::grader
