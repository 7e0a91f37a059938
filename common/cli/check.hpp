// `clinic check`: grade one lesson.
#pragma once

#include <optional>
#include <string>

namespace clinic::cli {

struct CheckOptions {
  std::optional<std::string> lesson;  // Nothing: the first that is unsolved.
  bool solution = false;
  std::optional<std::string> file;
  std::string backend = "auto";
  std::optional<std::string> size;
  std::optional<std::string> json;  // "-" is standard output.
  std::optional<std::string> html;
};

int check(const CheckOptions& options);

}  // namespace clinic::cli
