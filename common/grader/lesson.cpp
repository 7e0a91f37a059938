#include "grader/lesson.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

std::string text_at(const YAML::Node& map, const char* key) {
  if (!map || !map[key] || !map[key].IsScalar()) {
    throw std::invalid_argument(fmt::format("`{}` is missing", key));
  }
  return map[key].Scalar();
}

template <typename T>
T known(std::optional<T> (*look_up)(std::string_view), const std::string& word, const char* what) {
  if (const auto value = look_up(word)) return *value;
  throw std::invalid_argument(fmt::format("`{}` is not {}", word, what));
}

Lesson parse_manifest(const YAML::Node& manifest) {
  const std::set<std::string> keys{"title",         "problem",    "size",
                                   "starter",       "efficiency", "harmless_alone",
                                   "failing_calls", "more_sizes", "most_reads"};
  for (const auto& entry : manifest) {
    if (!keys.contains(entry.first.Scalar())) {
      throw std::invalid_argument(fmt::format("`{}` is not a setting", entry.first.Scalar()));
    }
  }
  Lesson lesson{.title = text_at(manifest, "title"),
                .problem = &problems::problem_named(text_at(manifest, "problem"))};
  lesson.size = problems::parse_shape(*lesson.problem, text_at(manifest, "size"));
  if (const YAML::Node sizes = manifest["more_sizes"]) {
    for (const std::string& size : sizes.as<std::vector<std::string>>()) {
      lesson.more_sizes.push_back(problems::parse_shape(*lesson.problem, size));
    }
  }
  const YAML::Node starter = manifest["starter"];
  lesson.starter_stage = known(report::stage_named, text_at(starter, "stage"), "a stage");
  lesson.starter_finding = known(report::kind_named, text_at(starter, "finding"), "a finding");
  if (const YAML::Node kinds = manifest["efficiency"]) {
    for (const std::string& kind : kinds.as<std::vector<std::string>>()) {
      lesson.efficiency.push_back(known(report::kind_named, kind, "a finding"));
    }
  }
  if (const YAML::Node hunks = manifest["harmless_alone"]) {
    lesson.harmless_alone = hunks.as<std::vector<int>>();
  }
  if (const YAML::Node wanted = manifest["failing_calls"]) lesson.failing_calls = wanted.as<bool>();
  if (const YAML::Node most = manifest["most_reads"]) lesson.most_reads = most.as<double>();
  return lesson;
}

Lesson load_lesson(const fs::path& course, const std::string& name) {
  const fs::path manifest = course / "lessons" / name / "lesson.yaml";
  try {
    Lesson lesson = parse_manifest(YAML::LoadFile(manifest));
    lesson.name = name;
    lesson.student_file = course / "lessons" / name / "kernel.cu";
    lesson.solution_file = course / "solutions" / name / "kernel.cu";
    lesson.starter_file = course / starter_path(name);
    return lesson;
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", manifest.string(), error.what()));
  }
}

}  // namespace

fs::path starter_path(const std::string& lesson_name) {
  return fs::path("starters") / (lesson_name + ".txt");
}

const fs::path& solution_of(const Lesson& lesson) {
  if (!lesson.has_solution()) {
    throw std::runtime_error("this copy of the course has no solution to " + lesson.name);
  }
  return lesson.solution_file;
}

std::vector<Lesson> load_lessons(const fs::path& course) {
  std::set<std::string> names;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(course / "lessons", unreadable)) {
    if (fs::exists(entry.path() / "lesson.yaml")) names.insert(entry.path().filename());
  }
  if (names.empty()) throw std::runtime_error("there are no lessons in " + course.string());
  std::vector<Lesson> lessons;
  lessons.reserve(names.size());
  for (const std::string& name : names) lessons.push_back(load_lesson(course, name));
  return lessons;
}

const Lesson& lesson_named(const std::vector<Lesson>& lessons, std::string_view wanted) {
  const fs::path path(wanted);
  const std::string last = path.has_filename() && !path.has_extension()
                               ? path.filename()
                               : path.parent_path().filename();
  std::string numbers;
  std::vector<std::string> names;
  for (const Lesson& lesson : lessons) {
    const std::string number = lesson.number();
    if (last == lesson.name || last == number || '0' + last == number ||
        fmt::format("{}_{}", number, last) == lesson.name) {
      return lesson;
    }
    numbers += ' ' + number;
    const bool numbered = last.find_first_of("0123456789") == 0;
    names.push_back(numbered ? lesson.name : lesson.name.substr(number.size() + 1));
  }
  throw std::invalid_argument(
      fmt::format("there is no lesson `{}`; {}", wanted,
                  report::did_you_mean(last, names).value_or("there are:" + numbers)));
}

}  // namespace clinic::grader
