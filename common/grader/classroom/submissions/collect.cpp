#include "grader/classroom/submissions/collect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <system_error>
#include <tuple>

#include "grader/classroom/submissions/layout.hpp"
#include "grader/classroom/submissions/pile.hpp"

namespace clinic::classroom {
namespace intake {
namespace {

constexpr std::uint64_t kMostClassEntries = 1000000;
constexpr std::uint64_t kMostClassGiB = 1024;

void walk_input(const std::filesystem::path& input, const Visitor& visit) {
  try {
    if (is_directory(input)) return walk_folder(input, visit);
    if (!is_regular_file(input)) throw std::runtime_error("there is no such folder or zip");
    Allowance allowance{kMostClassEntries, kMostClassGiB << 30U};
    walk_archive(input, allowance, visit);
  } catch (const std::system_error&) {
    throw;  // It names its own file.
  } catch (const std::length_error&) {
    throw std::runtime_error(fmt::format("{} holds over {} files or {} GiB; grade it in parts",
                                         input.string(), kMostClassEntries, kMostClassGiB));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", input.string(), error.what()));
  }
}

std::string name_of_input(const std::filesystem::path& input) {
  const std::string name = unicode_name(weakly_canonical(absolute(input)).filename());
  return is_directory(input) ? name : file_name(name).stem;
}

Layout layout_of(const std::filesystem::path& input, const Lessons& lessons) {
  return find_layout([&](const Visitor& visit) { walk_input(input, visit); }, name_of_input(input),
                     lessons);
}

// An archive that is all that the folder holds.
std::optional<std::filesystem::path> lone_archive(const std::filesystem::path& folder,
                                                  const Layout& layout) {
  if (!is_directory(folder) || layout.is_plainly_a_class) return std::nullopt;
  std::optional<std::filesystem::path> only;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with('.') || layout.outputs.contains({unicode_name(name)})) continue;
    if (only || entry.is_symlink() || file_name(name).form != Form::archive) return std::nullopt;
    only = entry.path();
  }
  return only;
}

bool may_be_work(const Entry& entry) {
  const FileName file = file_name(entry.path.back());
  return entry.kind != FileKind::folder &&
         (file.form == Form::source || file.form == Form::other_code || file.is_archive());
}

Roster gather(const std::filesystem::path& input, const Layout& layout,
              const Assignment& assignment) {
  struct Member {
    Pile pile;
    bool late = false;
  };
  std::map<std::pair<std::string, std::string>, Member> members;  // By name and id.
  if (layout.alone) members.try_emplace({*layout.alone, ""}, Member{Pile(assignment)});
  Roster roster{.platform = layout.platform()};
  walk_input(input, [&](const Entry& entry) {
    if (layout.passes_over(entry)) return;
    if (const auto owned = layout.owner(entry)) {
      const Student& who = owned->student;
      Member& member =
          members.try_emplace({who.name, who.id}, Member{Pile(assignment)}).first->second;
      member.late |= who.late;
      member.pile.add(entry, *owned);
    } else if (may_be_work(entry)) {
      roster.unplaced.push_back(
          {spelled(entry.path), roster.platform == Platform::folders || entry.escapes
                                    ? "lies in no student's folder; move it into one"
                                    : "its name does not say whose it is; begin it as that "
                                      "student's other files begin"});
    }
  });
  for (const auto& [key, member] : members) {
    roster.students.push_back(
        {key.first, key.second, member.late,
         member.pile.settle(roster.students.size(), key.first, roster.unplaced)});
  }
  std::ranges::sort(roster.unplaced, {}, [](const Unplaced& file) {
    return std::tie(file.student, file.origin, file.reason);
  });
  return roster;
}

Assignment assignment_of(const Lessons& lessons, const Lessons& wanted,
                         const std::filesystem::path& store) {
  Assignment assignment{.lessons = lessons, .store = absolute(store)};
  for (const grader::Lesson& lesson : wanted) {
    assignment.wanted[lesson.name] = problems::required_word(*lesson.problem);
  }
  return assignment;
}

}  // namespace
}  // namespace intake

Roster collect(const std::filesystem::path& input, const std::vector<grader::Lesson>& lessons,
               const std::vector<grader::Lesson>& wanted, const std::filesystem::path& store) {
  const intake::Layout layout = intake::layout_of(input, lessons);
  const auto archive = intake::lone_archive(input, layout);
  if (archive && intake::layout_of(*archive, lessons).is_plainly_a_class) {
    return collect(*archive, lessons, wanted, store);
  }
  Roster roster = intake::gather(input, layout, intake::assignment_of(lessons, wanted, store));
  if (roster.students.empty()) {
    throw std::runtime_error(fmt::format(
        "there are no students in {}: it needs a folder for each, or Canvas's or Moodle's files",
        input.string()));
  }
  return roster;
}

Roster collect_one(const std::filesystem::path& folder, const std::vector<grader::Lesson>& lessons,
                   const std::vector<grader::Lesson>& wanted, const std::filesystem::path& store) {
  return intake::gather(folder, {.alone = intake::name_of_input(folder)},
                        intake::assignment_of(lessons, wanted, store));
}

}  // namespace clinic::classroom
