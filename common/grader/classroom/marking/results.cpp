#include "grader/classroom/marking/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>
#include <stdexcept>

#include "grader/classroom/submissions/store.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

std::string whole_file(const std::filesystem::path& path) {
  auto content = report::read_file(path);
  if (!content) throw std::runtime_error("cannot read " + path.string());
  return std::move(*content);
}

// By content and version, not by a file's place or time, which differ among a cluster's machines.
std::string grader_identity() {
  namespace fs = std::filesystem;
  const grader::Installation& paths = grader::installation();
  const std::set<fs::path> headers(fs::directory_iterator(paths.headers), {});
  std::vector<fs::path> parts{"/proc/self/exe", paths.build / "lib/libclinic_runtime.so",
                              paths.build / "lib/libclinic_driver.a"};
  parts.insert(parts.end(), headers.begin(), headers.end());
  std::string identity;
  for (const fs::path& part : parts) {
    if (!fs::is_directory(part)) identity += grader::digest(whole_file(part));
  }
  for (const fs::path& tool : {grader::toolchain().nvcc, grader::toolchain().host_compiler}) {
    const grader::ProcessResult version =
        grader::run_process({.arguments = {tool, "--version"}, .environment = {{"LC_ALL", "C"}}});
    if (!version.succeeded()) {
      throw std::runtime_error(fmt::format("{} does not run: {}", tool.string(), version.output));
    }
    identity += version.output;
  }
  return identity;
}

}  // namespace

std::uint64_t random_seed() {
  constexpr std::uint64_t kLargestExact = (std::uint64_t{1} << 53U) - 1;
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(0, kLargestExact)(entropy);
}

Results::Results(std::filesystem::path folder, std::uint64_t seed,
                 const std::vector<grader::Lesson>& lessons)
    : folder_(std::move(folder)), seed_(seed) {
  const std::string identity = grader_identity();
  for (const grader::Lesson& lesson : lessons) {
    recipes_[lesson.name] =
        grader::digest(fmt::format("{} {}\n{}{}", lesson.name, seed, identity,
                                   whole_file(lesson.student_file.parent_path() / "lesson.yaml")));
  }
}

std::string Results::text(const Paper& paper) const {
  return whole_file(collected_file(texts_in(folder_), paper.digest));
}

std::string Results::key(const Paper& paper) const {
  return grader::digest(recipes_.at(paper.lesson->name) + paper.digest);
}

std::filesystem::path Results::entry(const Paper& paper) const {
  return verdicts_in(folder_) / paper.lesson->name / key(paper);
}

// An entry is a line with the digest of its key and its JSON, and then that JSON.
std::optional<std::string> Results::stored_json(const Paper& paper) const {
  const std::string stored = report::read_file(entry(paper)).value_or("");
  const std::size_t line_end = stored.find('\n');
  std::string json = stored.substr(line_end + 1);
  if (stored.substr(0, line_end) != grader::digest(key(paper) + json)) return std::nullopt;
  return json;
}

std::optional<report::Verdict> Results::load(const Paper& paper) const {
  const auto json = stored_json(paper);
  if (!json) return std::nullopt;
  report::Verdict verdict = report::verdict_from_json(*json);
  verdict.title = paper.lesson->title;
  return verdict;
}

std::size_t Results::count_stored(const std::vector<Paper>& papers) const {
  std::error_code none_yet;
  const std::set<std::filesystem::path> entries(
      std::filesystem::recursive_directory_iterator(verdicts_in(folder_), none_yet), {});
  return std::ranges::count_if(papers,
                               [&](const Paper& paper) { return entries.contains(entry(paper)); });
}

void Results::store(const Paper& paper, report::Verdict verdict) const {
  for (report::KernelCounters& kernel : verdict.counters) kernel.lines.clear();
  const std::string json = report::to_json_text(verdict);
  grader::replace_file(entry(paper), grader::digest(key(paper) + json) + '\n' + json);
}

}  // namespace clinic::classroom
