// `clinic new`: start a lesson as a copy of one that works. For authors.
#pragma once

#include <optional>
#include <string>

namespace clinic::cli {

struct NewOptions {
  std::string name;  // With its number, or it takes the next.
  std::optional<std::string> problem;
  std::optional<std::string> from;
};

int new_lesson(const NewOptions& options);

}  // namespace clinic::cli
