#include "grader/classroom/gradescope/zip.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "grader/build.hpp"
#include "grader/classroom/archive.hpp"
#include "grader/course_copy.hpp"
#include "grader/installation.hpp"

namespace clinic::classroom {
namespace {

constexpr const char* kAutograderSettingsFile = "kernel-clinic.json";
constexpr const char* kAutograderMarksFile = "marks.yaml";
constexpr const char* kAutograderScripts = "common/grader/classroom/gradescope";

std::string autograder_settings_text(const AutograderSettings& settings) {
  nlohmann::json json{{"seed", settings.seed},
                      {"seconds", settings.time.count()},
                      {"visibility", settings.visibility}};
  if (settings.lessons) json["lessons"] = *settings.lessons;
  return json.dump(2) + '\n';
}

AutograderSettings parse_autograder_settings(const std::string& text) {
  const auto json = nlohmann::json::parse(text);
  AutograderSettings settings{.seed = json.at("seed").get<std::uint64_t>(),
                              .time = std::chrono::seconds(json.at("seconds").get<int>()),
                              .visibility = json.at("visibility").get<std::string>()};
  if (json.contains("lessons")) settings.lessons = json["lessons"].get<std::string>();
  return settings;
}

}  // namespace

void write_autograder(const std::filesystem::path& zip, const AutograderSettings& settings,
                      const std::vector<grader::Lesson>& course,
                      const std::optional<std::filesystem::path>& marks_file) {
  std::vector<ZipEntry> entries{
      {kAutograderSettingsFile, autograder_settings_text(settings), 0600},
      {kAutograderMarksFile, marks_file ? grader::read_source(*marks_file) : "", 0600}};
  for (const char* script : {"setup.sh", "run_autograder"}) {
    const auto file = grader::installation().source / kAutograderScripts / script;
    entries.push_back({script, grader::read_source(file), 0755});
  }
  for (auto& [path, file] : grader::grading_copy(course)) {
    entries.push_back({"course/" + path, std::move(file.content), file.mode});
  }
  write_zip(zip, entries);
}

std::optional<std::uint64_t> autograder_seed(const std::filesystem::path& zip) {
  std::optional<std::uint64_t> seed;
  try {
    read_archive(zip, [&](const ArchiveEntry& entry) {
      if (entry.path != kAutograderSettingsFile) return;
      seed = parse_autograder_settings(entry.read()).seed;
    });
  } catch (const std::exception&) {
    return std::nullopt;
  }
  return seed;
}

Autograder load_autograder(const std::filesystem::path& source) {
  Autograder autograder{
      .settings = parse_autograder_settings(grader::read_source(source / kAutograderSettingsFile)),
      .course = grader::load_lessons(source / "course")};
  autograder.scheme =
      load_scheme(autograder.course, source / kAutograderMarksFile, autograder.settings.lessons);
  autograder.scheme.by_hand.clear();
  return autograder;
}

}  // namespace clinic::classroom
