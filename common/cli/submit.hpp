// `clinic submit`: pack a student's lesson files into one zip.
#pragma once

#include <string>
#include <vector>

namespace clinic::cli {

struct SubmitOptions {
  std::vector<std::string> lessons;  // All of them if empty.
  std::string out = "submission.zip";
};

int submit(const SubmitOptions& options);

}  // namespace clinic::cli
