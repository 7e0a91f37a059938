// How the grader and the warden talk:
//   clinic_warden SECONDS MEMORY_BYTES DISK_BYTES USER WRITABLE READABLE... -- COMMAND...
// A USER of 0 says that bubblewrap has already taken away the privileges and the files.
#pragma once

#include "grader/process.hpp"

namespace clinic::warden {

inline constexpr int kMostThreads = 256;     // At one time.
inline constexpr int kMostProcesses = 1000;  // From start to end.
inline constexpr int kMostFiles = 1000;

// The command never holds this descriptor, so it cannot speak for the warden.
inline constexpr int kReportDescriptor = 3;

// Written there once the command and all that it started are gone. If the machine is at fault, the
// warden writes the reason instead, as text, and exits with a status other than 0.
struct Report {
  grader::Ending ending = grader::Ending::exited;
  int code = 0;
};

}  // namespace clinic::warden
