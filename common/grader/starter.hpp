// A lesson's untouched starter, whatever the student has done to their file since. It is rebuilt
// from the solution and from fix.patch, the output of `diff -U0 STARTER SOLUTION`, beside it.
// A copy of the course without the solutions keeps it whole, in starters/.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "grader/lesson.hpp"
#include "grader/patch.hpp"

namespace clinic::grader {

class Starter {
 public:
  // Throws std::runtime_error if the patch is missing or does not fit the solution.
  explicit Starter(const Lesson& lesson);

  [[nodiscard]] std::string text() const { return text_; }
  // Of the fix; 0 without a solution.
  [[nodiscard]] int hunks() const { return fix_ ? fix_->hunks() : 0; }
  // The solution with one hunk of the fix, counted from 1, undone.
  [[nodiscard]] std::string with_only_fault(int hunk) const { return fix_.value().variant(hunk); }

 private:
  std::optional<Patch> fix_;
  std::string text_;
};

// Whether it stops at the stage, and with the error, that the manifest gives for the starter.
bool fails_as_declared(const Lesson& lesson, const report::Verdict& verdict);

std::filesystem::path patch_path(const Lesson& lesson);
// What fix.patch would hold if the lesson's file, as it is now, were the starter.
std::string current_patch(const Lesson& lesson);

}  // namespace clinic::grader
