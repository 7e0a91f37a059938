// Compiling one source, and the pieces of that which `build_program` also needs.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "grader/build.hpp"

namespace clinic::grader {

using Arguments = std::vector<std::string>;

void append(Arguments& arguments, const Arguments& more);

// Compiles it with the request's settings, or takes its object from the cache.
Built compile(const std::filesystem::path& source, const BuildRequest& request,
              const std::filesystem::path& scratch, const std::stop_token& stop = {});

// The extension under which nvcc should see the source. A .c or .cpp file with no kernel or launch
// in it is host code; anything else is taken for CUDA.
std::string language_of(const std::filesystem::path& source, std::string_view text);

// Throws std::invalid_argument if no #include can name the source.
std::string include_line(const std::filesystem::path& source);

// The files that a Makefile rule, from the compiler's -MD, lists as read.
std::vector<std::string> prerequisites(std::string_view rule);

// Runs a compiler or a linker. Throws std::runtime_error if the machine made it fail.
ProcessResult run_tool(Arguments arguments, const BuildRequest& request,
                       const std::filesystem::path& scratch, const std::stop_token& stop);

}  // namespace clinic::grader
