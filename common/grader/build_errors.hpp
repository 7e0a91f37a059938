// Turning what the compiler and the linker print into findings.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "grader/process.hpp"
#include "report/finding.hpp"

namespace clinic::grader {

// How the message starts if a kernel calls a function that its file does not define.
inline constexpr const char* kUndefinedDeviceFunction = "a kernel calls the undefined function";

// For a file that an editor saved as UTF-16, which the compiler would bury in errors.
std::optional<report::Finding> encoding_error(const std::filesystem::path& source,
                                              std::string_view text);

// Throws std::runtime_error if a tool that failed puts the blame on the machine.
void throw_if_machine_failed(const ProcessResult& tool);

// To explain an error. With `#line`, a source can have an error name any file at all.
enum class MayRead : std::uint8_t { any_file, only_the_source };

// Each gives at least one finding.
std::vector<report::Finding> compile_errors(const std::filesystem::path& source,
                                            const ProcessResult& nvcc, MayRead may_read);
std::vector<report::Finding> link_errors(const ProcessResult& linker, bool simulated);

std::set<std::string> undefined_symbols(const ProcessResult& linker);

}  // namespace clinic::grader
