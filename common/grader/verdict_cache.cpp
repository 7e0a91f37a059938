#include "grader/verdict_cache.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/cache.hpp"
#include "grader/files.hpp"
#include "grader/gpu.hpp"
#include "grader/installation.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

// All that decides a verdict, apart from the source, the files that it includes and the GPU.
std::string grading_recipe(const Lesson& lesson, const GradeOptions& options) {
  std::string recipe = fmt::format(
      "verdict {} {} {} {} {}\n", lesson.name, static_cast<int>(options.backend),
      problems::to_string(options.size.value_or(lesson.size)), options.seed, options.host_seconds);
  recipe +=
      digest(report::read_file(lesson.student_file.parent_path() / "lesson.yaml").value_or(""));
  recipe += file_identity("/proc/self/exe");
  for (const char* library : {"libclinic_runtime.so", "libclinic_driver.a"}) {
    recipe += file_identity(installation().build / "lib" / library);
  }
  return recipe + toolkit_identity();
}

bool reached_gpu_stage(const report::Verdict& verdict, const GradeOptions& options) {
  const auto efficiency = static_cast<std::size_t>(report::Stage::efficiency);
  return options.backend != Backend::simulator &&
         verdict.stages.at(efficiency).status == report::Status::passed;
}

// One line about the GPU. A driver is slow to start, so it is asked only if it had a say.
std::string gpu_line(const report::Verdict& verdict, const GradeOptions& options) {
  if (!reached_gpu_stage(verdict, options)) return "\n";
  const GpuSearch& search = find_gpu();
  return (search.gpu ? search.gpu->name + search.gpu->architecture : search.why_not) + '\n';
}

// False if the machine's state may have decided it: a lack of time or memory, or a busy GPU.
bool is_repeatable(const report::Verdict& verdict, const GradeOptions& options) {
  if (!verdict.judged) return false;
  if (reached_gpu_stage(verdict, options) && find_gpu().gpu && !verdict.agreement) return false;
  return std::ranges::none_of(verdict.findings, [](const report::Finding& finding) {
    const bool in_source = !finding.locations.empty() && finding.locations.front().line > 0;
    return finding.kind == report::Kind::timeout ||
           (!in_source &&
            (finding.kind == report::Kind::crash || finding.kind == report::Kind::early_exit ||
             finding.kind == report::Kind::compile_error));
  });
}

}  // namespace

report::Verdict recall_or_grade(const Lesson& lesson, const fs::path& file,
                                const GradeOptions& options, bool afresh) {
  if (options.backend == Backend::gpu) return grade(lesson, file, options);
  const fs::path source = fs::absolute(file).lexically_normal();
  const std::string text = read_source(source);
  const CacheEntry entry(Cache::of_course(),
                         grading_recipe(lesson, options) + source.string() + '\0' + text,
                         {installation().headers, source.parent_path()});
  if (const auto stored = afresh ? std::nullopt : entry.load(); stored && !stored->result.empty()) {
    const std::string& kept = stored->result;
    report::Verdict verdict = report::verdict_from_json(kept.substr(kept.find('\n')));
    verdict.title = lesson.title;
    if (kept.starts_with(gpu_line(verdict, options))) return verdict;
  }

  report::Verdict verdict = grade(lesson, file, options);
  if (report::read_file(source) != text) return verdict;  // It was edited meanwhile.
  const std::string json = report::to_json_text(verdict);
  const bool exact = json.find("\uFFFD") == std::string::npos;  // JSON's stand-in for bad UTF-8.
  const bool keeps = exact && is_repeatable(verdict, options);
  entry.store({keeps ? gpu_line(verdict, options) + json : "", verdict.inputs});
  return verdict;
}

}  // namespace clinic::grader
