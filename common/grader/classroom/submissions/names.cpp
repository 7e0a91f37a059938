#include "grader/classroom/submissions/names.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <set>

namespace clinic::classroom::intake {
namespace {

using Words = std::vector<std::string>;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

// Runs of letters, and runs of digits.
Words words_of(const std::string& text) {
  Words words;
  char last = ' ';
  for (const char c : lower_case(text)) {
    const bool counts = is_digit(c) || (c >= 'a' && c <= 'z') || (c & 0x80) != 0;
    if (counts && (last == ' ' || is_digit(c) != is_digit(last))) words.emplace_back();
    if (counts) words.back() += c;
    last = counts ? c : ' ';
  }
  return words;
}

// Without the count that is added to a name that was taken. In "lesson-3" it is no such count.
Words words_as_first_named(const std::string& stem) {
  static const std::regex count(R"((-[1-9]\d?| ?\(\d+\)| - copy| copy( \d+)?)$)");
  std::string name = lower_case(stem);
  for (std::smatch found; std::regex_search(name, found, count);) {
    if (found.prefix().str().ends_with("lesson")) break;
    name = found.prefix();
  }
  return words_of(name);
}

std::string without_zeros(const std::string& number) {
  return number.substr(std::min(number.find_first_not_of('0'), number.size()));
}

// The numbers that stand where a lesson's would.
std::set<std::string> lesson_numbers(const Words& words) {
  std::set<std::string> labelled;
  std::set<std::string> bare;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (!is_digit(word[0])) continue;
    const std::string before = i > 0 ? words[i - 1] : "";
    if (before == "lesson" || before == "lessons") labelled.insert(without_zeros(word));
    const bool leads = i == 0 || before == "kernel" || (i == 1 && is_digit(before[0]));
    const bool counts_else = before == "v" || before == "hw" || before == "lab" ||
                             before == "homework" || before == "assignment";
    if (word.size() == 2 && (leads || (word[0] == '0' && !counts_else))) {
      bare.insert(without_zeros(word));
    }
  }
  return labelled.empty() ? bare : labelled;
}

// "sizeofpointer"
std::string joined_title(const grader::Lesson& lesson) {
  std::string title;
  for (const std::string& word : words_of(lesson.name.substr(lesson.number().size())))
    title += word;
  return title;
}

// The lessons whose words stand in `words`, joined or apart, and not just as a part of another's.
std::vector<const grader::Lesson*> spelled_lessons(const Words& words, const Lessons& lessons,
                                                   std::size_t& words_used) {
  std::vector<const grader::Lesson*> found;
  Words titles;
  for (const grader::Lesson& lesson : lessons) titles.push_back(joined_title(lesson));
  std::size_t covered = 0;
  for (std::size_t first = 0; first < words.size(); ++first) {
    std::string run;
    const grader::Lesson* longest = nullptr;
    for (std::size_t last = first; last < words.size() && run.size() < 100; ++last) {
      const auto title = std::ranges::find(titles, run += words[last]);
      if (title == titles.end() || last < covered) continue;
      longest = &lessons[static_cast<std::size_t>(title - titles.begin())];
      covered = last + 1;
      words_used = covered - first;
    }
    if (longest != nullptr) found.push_back(longest);
  }
  return found;
}

// What people call their work, its parts and its versions.
bool is_common_word(const std::string& word) {
  static const std::set<std::string> words{
      "answer",    "assignment", "attempt",   "backup",       "clinic",      "code",   "copy",
      "cuda",      "draft",      "exercise",  "final",        "first",       "fix",    "fixed",
      "homework",  "hw",         "kernel",    "kernelclinic", "lab",         "lesson", "lessons",
      "main",      "master",     "mine",      "my",           "mywork",      "new",    "old",
      "part",      "project",    "reference", "repo",         "scratch",     "second", "solution",
      "solutions", "src",        "starter",   "submission",   "submissions", "task",   "test",
      "try",       "v",          "version",   "week",         "work"};
  return words.contains(word);
}

}  // namespace

FileName file_name(const std::string& name) {
  static const std::vector<std::pair<Form, Words>> endings{
      {Form::source, {".cu.txt", ".cu"}},
      {Form::archive, {".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"}},
      {Form::other_archive, {".7z", ".rar", ".gz", ".bz2", ".xz", ".zst", ".bundle"}},
      {Form::other_code,
       {".c", ".cc", ".cpp", ".cxx", ".cuh", ".h", ".hpp", ".cuda", ".ipynb", ".patch", ".diff"}},
      {Form::course_file, {"readme.md", "lesson.yaml", ".svg", "license"}},
      {Form::text, {".txt", ".md", ".html", ".rtf"}}};
  const std::string lower = lower_case(name);
  for (const auto& [form, list] : endings) {
    for (const std::string& ending : list) {
      if (lower.ends_with(ending)) return {name.substr(0, name.size() - ending.size()), form};
    }
  }
  const std::size_t dot = name.rfind('.');
  return {name.substr(0, dot), dot == std::string::npos ? Form::text : Form::other};
}

bool is_kernel(const std::string& stem) { return words_as_first_named(stem) == Words{"kernel"}; }

Named lesson_in(const std::string& stem, const Lessons& lessons) {
  // The two that nearly every path has need no search.
  if (stem == "kernel") return {};
  if (const auto same = std::ranges::find(lessons, stem, &grader::Lesson::name);
      same != lessons.end()) {
    return {Clue::whole, &*same};
  }
  const Words words = words_as_first_named(stem);
  if (words.empty()) return {};
  std::size_t title_words = 0;
  const auto titled = spelled_lessons(words, lessons, title_words);
  std::set<std::string> numbers = lesson_numbers(words);
  const bool leading_digit = words[0].size() == 1 && is_digit(words[0][0]);
  if (leading_digit && (words.size() == 1 || !titled.empty())) numbers.insert(words[0]);
  const std::size_t words_used = title_words + numbers.size() + (words[0] == "lesson" ? 1U : 0U);
  for (const grader::Lesson* lesson : titled) numbers.insert(without_zeros(lesson->number()));
  if (numbers.empty()) return {};

  std::vector<const grader::Lesson*> fitting;
  for (const grader::Lesson& lesson : lessons) {
    if (numbers.contains(without_zeros(lesson.number())) &&
        (titled.empty() || titled.front() == &lesson)) {
      fitting.push_back(&lesson);
    }
  }
  if (numbers.size() > 1 || fitting.size() != 1) return {Clue::muddled};
  if (words.size() == 1 && titled.empty()) {
    return {leading_digit ? Clue::digit : Clue::mention, fitting.front()};
  }
  return {words_used == words.size() ? Clue::whole : Clue::mention, fitting.front()};
}

std::string person_in(const std::string& stem, const Lessons& lessons) {
  const grader::Lesson* lesson = lesson_in(stem, lessons).lesson;
  Words of_lesson;
  if (lesson != nullptr) {
    of_lesson = words_of(lesson->name);
    of_lesson.insert(of_lesson.end(), {without_zeros(lesson->number()), joined_title(*lesson)});
  }
  std::optional<std::size_t> first;
  std::size_t last = 0;
  std::string before;
  for (std::size_t start = 0, end = 0; start < stem.size(); start = end + 1) {
    end = std::min(stem.find_first_of(" -._", start), stem.size());
    const Words words = words_of(stem.substr(start, end - start));
    bool personal = false;
    for (const std::string& word : words) {
      const bool counts =
          is_digit(word[0]) && word.size() <= 2 && (is_common_word(before) || stem[start] == '(');
      personal |= !counts && !is_common_word(word) && std::ranges::count(of_lesson, word) == 0;
      before = word;
    }
    if (personal) {
      first = first.value_or(start);
      last = end;
    } else if (first && !words.empty()) {
      break;
    }
  }
  return first ? stem.substr(*first, last - *first) : "";
}

bool is_section(const std::string& name) {
  static const std::regex section(
      R"((sec|sect|section|tut|tutorial|recitation|cohort)[ _-]?([a-z]?\d+[a-z]?|[a-z]))");
  return std::regex_match(lower_case(name), section);
}

}  // namespace clinic::classroom::intake
