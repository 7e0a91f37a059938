// One student's files: which is graded for each lesson, and which the instructor must look at.
#pragma once

#include <set>

#include "grader/classroom/submissions/names.hpp"
#include "grader/classroom/submissions/platforms.hpp"

namespace clinic::classroom::intake {

struct Assignment {
  const Lessons& lessons;
  std::map<std::string, std::string_view> wanted;  // By name, each with its required word.
  std::filesystem::path store;
};

class Pile {
 public:
  explicit Pile(const Assignment& assignment) : assignment_(&assignment) {}

  // Throws only if the store cannot be written.
  void add(const Entry& entry, const Owned& owned);

  // Returns the files to grade, by lesson, and adds the rest to `unplaced`.
  std::map<std::string, HandedIn> settle(std::size_t student, const std::string& name,
                                         std::vector<Unplaced>& unplaced) const;

 private:
  struct Place {
    Path path;  // From the student's folder, through any archives.
    std::string origin;
    std::uint64_t upload = 0;
    int archives = 0;    // How many it lies in, the class's own aside.
    bool spare = false;  // Within a copy of the course, but not a lesson's own file there.
    Allowance* allowance = nullptr;
  };

  struct Item {
    std::string origin;
    std::string lesson;  // Empty if that is not known.
    std::string digest;  // Empty if it cannot be graded,
    std::string reason;  // and then this is why.
    std::uint64_t upload = 0;
    bool spare = false;  // Any other file for its lesson comes first.
    bool packed = false;
    bool unlikely = false;  // Of interest only if nothing better was handed in.
    std::set<std::string> may_solve;
  };

  struct Content {
    std::optional<std::string> text;
    std::string cause;  // Why there is none, if it was tried.
  };

  void consider(const Entry& entry, Place place);
  void open(const Entry& entry, const Place& place);
  void take(const Entry& entry, const Content& content, const Place& place, const Named& named,
            Item& item) const;
  // Those wanted, or just `lesson` if it is given, less any whose required word the text lacks.
  [[nodiscard]] std::set<std::string> solvable(const std::string& lesson = "",
                                               const std::optional<std::string>& text = {}) const;

  const Assignment* assignment_;
  std::vector<Item> items_;
  std::size_t files_ = 0;
  // Spares and what is not CUDA are counted apart, so that a flood of them costs no lesson.
  std::vector<Item> extra_items_;
  std::size_t extras_ = 0;
  bool has_other_lessons_ = false;
};

}  // namespace clinic::classroom::intake
