#include "grader/classroom/submissions/platforms.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>

namespace clinic::classroom::intake {
namespace {

// UPLOAD_FILE. Typed text and links have no upload.
constexpr const char* kCanvasUpload = R"((?:([1-9]\d{0,17})_(.+)|((?:text|link)\.html)))";

// The last three of `parts` are kCanvasUpload's.
Owned canvas_upload(Student student, const std::smatch& parts) {
  const std::size_t upload = parts.size() - 3;
  return {std::move(student),
          parts[upload].matched ? std::stoull(parts[upload]) : 0,
          {parts[upload + 1].str() + parts[upload + 2].str()}};
}

// NAME[_LATE]_USER_UPLOAD_FILE with the shortest NAME, or [LATE_]anon_CODE_UPLOAD_FILE.
std::optional<Owned> first_reading(const std::string& name) {
  using namespace std::string_literals;
  static const std::regex anonymous("(LATE_)?(anon_[A-Za-z0-9]+)_"s + kCanvasUpload);
  static const std::regex named(R"((.*?)_(LATE_|late_)?([1-9]\d*)_)"s + kCanvasUpload);
  std::smatch parts;
  if (std::ranges::count(name, '_') < 2) return std::nullopt;
  if (std::regex_match(name, parts, anonymous)) {  // The code is no id: no gradebook knows it.
    return canvas_upload({.name = parts[2], .late = parts[1].matched}, parts);
  }
  if (!std::regex_match(name, parts, named)) return std::nullopt;
  return canvas_upload({parts[parts[1].length() > 0 ? 1 : 3], parts[3], parts[2].matched}, parts);
}

// The first number may also end the name: team_2_4021_88310_FILE.
std::optional<Owned> second_reading(const Owned& first) {
  static const std::regex upload(kCanvasUpload);
  const Student& student = first.student;
  std::smatch parts;
  if (student.late || student.id.empty() || first.upload == 0 ||
      !std::regex_match(first.path.front(), parts, upload)) {
    return std::nullopt;
  }
  return canvas_upload({student.name + '_' + student.id, std::to_string(first.upload)}, parts);
}

// What a download's first readings say about those that are in doubt.
class CanvasEvidence {
 public:
  explicit CanvasEvidence(const Owners& first_readings) {
    std::vector<std::uint64_t> uploads;
    for (const auto& [name, owned] : first_readings) {
      ids_by_name_[owned.student.name].insert(owned.student.id);
      if (second_reading(owned)) continue;
      sure_.emplace(owned.student.name, owned.student.id);
      if (owned.upload > 0) uploads.push_back(owned.upload);
    }
    std::ranges::sort(uploads);
    if (!uploads.empty()) usual_upload_ = static_cast<double>(uploads[uploads.size() / 2]);
  }

  [[nodiscard]] bool favours(const Owned& second, const Owned& first) const {
    if (sure_.contains({first.student.name, first.student.id})) return false;
    if (sure_.contains({second.student.name, second.student.id}) || second.upload == 0) return true;
    // One assignment's uploads have nearly the same number.
    if (usual_upload_ && std::min(doublings(first), doublings(second)) < 1) {
      return doublings(second) < doublings(first);
    }
    // A small number is rather a team's or a lesson's than Canvas's, and teams share a name.
    constexpr std::uint64_t kLeastId = 100;
    return std::min(first.upload, second.upload) >= kLeastId &&
           (first.student.id.size() < 3 || ids_by_name_.at(first.student.name).size() > 1);
  }

 private:
  [[nodiscard]] double doublings(const Owned& owned) const {
    return std::abs(std::log2(static_cast<double>(owned.upload) / *usual_upload_));
  }

  std::set<std::pair<std::string, std::string>> sure_;  // Names and ids that are in no doubt.
  std::map<std::string, std::set<std::string>> ids_by_name_;
  std::optional<double> usual_upload_;
};

}  // namespace

bool is_canvas_name(const std::string& name) { return first_reading(name).has_value(); }

Owners canvas_owners(const std::set<std::string>& names) {
  Owners owners;
  for (const std::string& name : names) {
    if (auto owned = first_reading(name)) owners.emplace(name, std::move(*owned));
  }
  const CanvasEvidence evidence(owners);
  for (auto& [name, owned] : owners) {
    const auto second = second_reading(owned);
    if (second && evidence.favours(*second, owned)) owned = *second;
  }
  return owners;
}

// NAME_PARTICIPANT_assignsubmission_PLUGIN, as a folder or before a file's name.
std::optional<Owned> moodle_owner(const std::string& name) {
  static const std::regex named(R"((.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?)");
  std::smatch parts;
  if (name.find(kMoodleInfix) == std::string::npos || !std::regex_match(name, parts, named)) {
    return std::nullopt;
  }
  return Owned{.student = {.name = parts[1], .id = parts[2]},
               .path = parts[3].length() > 0 ? Path{parts[3]} : Path{}};
}

}  // namespace clinic::classroom::intake
