#include "grader/classroom/marking/scheme.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>
#include <stdexcept>

#include "report/text.hpp"

namespace clinic::classroom {
namespace {

constexpr double kMostPoints = 10'000;
constexpr double kLeastPoints = 0.01;
constexpr std::size_t kLongestLessonList = 2000;

[[noreturn]] void reject_at(const YAML::Node& node, const std::string& why) {
  throw YAML::Exception(node.Mark(), why);
}

[[noreturn]] void reject_key(const YAML::Node& key, const char* what,
                             const std::vector<std::string>& known) {
  reject_at(key, fmt::format("`{}` is not {}; {}", key.Scalar(), what,
                             report::did_you_mean(key.Scalar(), known)
                                 .value_or(fmt::format("there are: {}", fmt::join(known, ", ")))));
}

// The library would let a repeated key hide another.
std::vector<std::pair<YAML::Node, YAML::Node>> entries_of(const YAML::Node& map,
                                                          const char* example) {
  if (!map.IsMap() && !map.IsNull())
    reject_at(map, fmt::format("expected pairs, as in `{}`", example));
  std::vector<std::pair<YAML::Node, YAML::Node>> entries;
  std::set<std::string> seen;
  for (const auto& entry : map) {
    if (!seen.insert(entry.first.Scalar()).second) {
      reject_at(entry.first, fmt::format("`{}` is given twice", entry.first.Scalar()));
    }
    entries.emplace_back(entry.first, entry.second);
  }
  return entries;
}

// To the nearest hundredth, as marks are.
double points_for(const YAML::Node& key, const YAML::Node& value, double least, double most) {
  double points = 0;
  if (!YAML::convert<double>::decode(value, points) || !(points >= least && points <= most)) {
    reject_at(key, fmt::format("`{}` needs a number from {:g} to {:g}", key.Scalar(), least, most));
  }
  return std::round(points * 100) / 100;
}

std::vector<std::string> lessons_at(const std::vector<grader::Lesson>& course,
                                    const YAML::Node& node) {
  std::string list = node.Scalar();
  if (node.IsSequence()) {
    list = fmt::format("{}", fmt::join(node.as<std::vector<std::string>>(), ","));
  }
  try {
    return select_lessons(course, list);
  } catch (const std::invalid_argument& error) {
    reject_at(node, error.what());
  }
}

Credit read_credit(const YAML::Node& map) {
  Credit credit = kDefaultCredit;
  std::vector<std::string> stages;
  for (std::size_t stage = 0; stage < credit.size(); ++stage) {
    stages.emplace_back(report::name(static_cast<report::Stage>(stage)));
  }
  for (const auto& [key, value] : entries_of(map, "result: 3")) {
    const auto stage = std::ranges::find(stages, key.Scalar());
    if (stage == stages.end()) reject_key(key, "a stage that earns credit", stages);
    credit.at(stage - stages.begin()) = points_for(key, value, 0, kMostPoints);
    if (credit.back() == 0) {
      reject_at(key, "`efficiency` needs some credit, because only a pass earns full marks");
    }
  }
  return credit;
}

// For every lesson of the course, by name.
std::map<std::string, double> read_weights(const std::vector<grader::Lesson>& course,
                                           const YAML::Node& map) {
  std::map<std::string, double> weights;
  double usual = kDefaultWeight;
  for (const auto& [key, value] : entries_of(map, "01-08: 5")) {
    const double weight = points_for(key, value, kLeastPoints, kMostPoints);
    if (key.Scalar() == "default") {
      usual = weight;
      continue;
    }
    for (const std::string& name : lessons_at(course, key)) {
      if (!weights.emplace(name, weight).second) reject_at(key, name + " has two weights");
    }
  }
  for (const grader::Lesson& lesson : course) weights.emplace(lesson.name, usual);
  return weights;
}

Scheme read_scheme(const std::vector<grader::Lesson>& course, const YAML::Node& document,
                   const std::optional<std::vector<std::string>>& chosen) {
  const std::vector<std::string> keys{"assignment", "lessons", "weights", "credit", "by_hand"};
  std::map<std::string, YAML::Node> settings;
  for (const auto& [key, value] : entries_of(document, "lessons: 01-12")) {
    if (std::ranges::count(keys, key.Scalar()) == 0) reject_key(key, "a setting", keys);
    settings.emplace(key.Scalar(), value);
  }

  Scheme scheme{.credit = read_credit(settings["credit"])};
  if (settings.contains("assignment")) {
    scheme.assignment = settings["assignment"].Scalar();
    if (scheme.assignment.empty()) reject_at(settings["assignment"], "`assignment` needs a name");
  }
  std::optional<std::vector<std::string>> listed;
  if (settings.contains("lessons")) listed = lessons_at(course, settings["lessons"]);
  const auto is_among = [](const auto& names, const std::string& name) {
    return !names || std::ranges::count(*names, name) > 0;
  };
  const std::map<std::string, double> weights = read_weights(course, settings["weights"]);
  for (const grader::Lesson& lesson : course) {
    if (!is_among(chosen ? chosen : listed, lesson.name)) continue;
    scheme.lessons.push_back(lesson);
    scheme.weights.push_back(weights.at(lesson.name));
  }

  for (const auto& [student, scores] : entries_of(settings["by_hand"], "NAME: {03: 7}")) {
    for (const auto& [key, value] : entries_of(scores, "03: 7")) {
      for (const std::string& name : lessons_at(course, key)) {
        if (!is_among(listed, name) && !(chosen && is_among(chosen, name))) {
          reject_at(key, name + " is not among this assignment's lessons");
        }
        const double score = points_for(key, value, 0, weights.at(name));
        if (!scheme.by_hand[student.Scalar()].emplace(name, score).second) {
          reject_at(key, name + " has two scores");
        }
      }
    }
  }
  return scheme;
}

}  // namespace

std::vector<std::string> select_lessons(const std::vector<grader::Lesson>& course,
                                        std::string_view list) {
  if (list.size() > kLongestLessonList)
    throw std::invalid_argument("the list of lessons is too long");
  const std::regex part(R"((\d+) *- *(\d+)|[^,\s]+)");
  std::set<std::string> names;
  for (std::cregex_iterator match(list.data(), list.data() + list.size(), part), end; match != end;
       ++match) {
    const bool range = (*match)[1].matched;
    const grader::Lesson* first = &grader::lesson_named(course, match->str(range ? 1 : 0));
    const grader::Lesson* last = range ? &grader::lesson_named(course, match->str(2)) : first;
    if (last < first) throw std::invalid_argument(fmt::format("`{}` runs backwards", match->str()));
    for (; first <= last; ++first) names.insert(first->name);
  }
  if (names.empty()) throw std::invalid_argument("expected a list of lessons, such as 01-12,14");
  return {names.begin(), names.end()};
}

Scheme load_scheme(const std::vector<grader::Lesson>& course,
                   const std::optional<std::filesystem::path>& marks_file,
                   const std::optional<std::string>& lessons) {
  std::optional<std::vector<std::string>> chosen;
  if (lessons) chosen = select_lessons(course, *lessons);
  if (!marks_file) return read_scheme(course, YAML::Node(), chosen);
  const auto text = report::read_file(*marks_file);
  if (!text) throw std::invalid_argument("cannot read the marks file " + marks_file->string());
  try {
    const std::vector<YAML::Node> documents = YAML::LoadAll(*text);
    if (documents.size() > 1) reject_at(documents[1], "`---` may not divide the file");
    return read_scheme(course, documents.empty() ? YAML::Node() : documents.front(), chosen);
  } catch (const YAML::Exception& error) {
    throw std::invalid_argument(fmt::format("{}:{}: {}", marks_file->string(),
                                            std::max(error.mark.line + 1, 1), error.msg));
  }
}

}  // namespace clinic::classroom
