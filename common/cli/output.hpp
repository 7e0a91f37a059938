// What several commands need for their output.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/verdict.hpp"

namespace clinic::cli {

// Each line after "clinic: ".
void print_error(std::string_view message, std::FILE* stream = stderr);

// With the line that says how to learn more.
std::string report_text(const report::Verdict& verdict);

// The label, and beside it the text, wrapped to start at `column`.
void print_beside(std::string label, std::size_t column, std::string_view text);

// For an option that names a file to write, before any long work. `--json kernel.cu` is an easy
// slip, and it would destroy the student's work. Throws std::invalid_argument if the file is a
// source, is one of the `inputs`, or cannot be written.
void require_place_for(std::string_view option, const std::optional<std::string>& output,
                       const std::vector<std::string>& inputs = {});

bool is_source_name(const std::string& file);

// Writes the file that `--json` names, if any; "-" is standard output.
void write_json(const std::optional<std::string>& output, const std::string& json);

}  // namespace clinic::cli
