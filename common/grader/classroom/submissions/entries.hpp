// The files of a folder or an archive alike, less those that cannot be a student's work.
#pragma once

#include <optional>

#include "grader/classroom/archive.hpp"

namespace clinic::classroom::intake {

inline constexpr std::string_view kMoodleInfix = "_assignsubmission_";

using Path = std::vector<std::string>;

// With slashes.
std::string spelled(const Path& path);

struct Entry {
  Path path;  // In UTF-8, and never empty.
  FileKind kind = FileKind::file;
  std::uint64_t size = 0;
  bool escapes = false;  // Its path began with a slash, or had a "..".
  // How many of the path's names lead to the nearest folder above it that has a lessons/.
  std::optional<std::size_t> repository;
  std::string trouble;        // Why a folder's files cannot be listed.
  bool marks_output = false;  // It is the hidden folder that a grading keeps beside its reports.
  std::function<std::string()> read;
};

using Visitor = std::function<void(const Entry&)>;

// What archives may still hold.
struct Allowance {
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
};

// Follows no link.
void walk_folder(const std::filesystem::path& folder, const Visitor& visit);

// Takes from `allowance`. Throws std::length_error before any visit if that does not suffice.
void walk_archive(const ArchiveSource& source, Allowance& allowance, const Visitor& visit);

}  // namespace clinic::classroom::intake
