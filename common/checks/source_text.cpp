#include "checks/source_text.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <map>

#include "report/text.hpp"

namespace clinic::checks {
namespace {

// Blanks comments and the insides of literals, and keeps every line break.
void blank_comments(std::string& text) {
  const auto blank = [&](std::size_t from, std::size_t to) {
    std::replace_if(
        &text[from], &text[std::min(to, text.size())], [](char c) { return c != '\n'; }, ' ');
  };
  if (text.starts_with("\xEF\xBB\xBF")) {
    blank(0, 3);
  }
  for (std::size_t at = 0; (at = text.find_first_of("/\"'", at)) != kNowhere; ++at) {
    if (text.compare(at, 2, "//") == 0) {
      blank(at, text.find('\n', at));
    } else if (text.compare(at, 2, "/*") == 0) {
      blank(at, std::min(text.find("*/", at + 2), text.size()) + 2);
    } else if (text[at] != '/') {
      std::size_t end = at + 1;
      while (end < text.size() && text[end] != text[at] && text[end] != '\n') {
        end += text[end] == '\\' ? 2 : 1;
      }
      if (end < text.size() && text[end] == text[at]) {
        blank(at + 1, end);
        at = end;
      }
    }
  }
}

}  // namespace

std::string_view text_of(const std::string& path) {
  static auto& texts = *new std::map<std::string, std::string>;  // Still needed at exit.
  const auto [entry, is_new] = texts.try_emplace(path);
  if (is_new) {
    entry->second = report::read_file(path).value_or("");
    blank_comments(entry->second);
  }
  return entry->second;
}

std::string_view text_through(const report::Location& location) {
  const std::string_view whole = text_of(location.file);
  return whole.substr(0, whole.size() - text_from({location.file, location.line + 1}).size());
}

std::string_view line_text(const report::Location& location) {
  const std::string_view rest = text_from(location);
  return rest.substr(0, rest.find('\n'));
}

std::string real_file_name(const std::string& name) {
  constexpr std::size_t kDigits = 3;
  const auto byte_at = [&name](std::size_t at) {
    const std::string digits = name.substr(std::min(at, name.size()), kDigits);
    const bool octal = digits.size() == kDigits && digits.find_first_not_of("01234567") == kNowhere;
    return octal && digits < "400" ? static_cast<unsigned char>(std::stoi(digits, nullptr, 8))
                                   : static_cast<unsigned char>(0);
  };
  std::error_code ignored;
  if (std::filesystem::exists(name, ignored)) return name;
  std::string real;
  for (std::size_t at = 0; at < name.size();) {
    // In UTF-8, a letter's first byte has a leading one for each of its bytes, and the rest one.
    const auto length = static_cast<std::size_t>(std::countl_one(byte_at(at)));
    std::string letter(1, static_cast<char>(byte_at(at)));
    while (letter.size() < length && std::countl_one(byte_at(at + kDigits * letter.size())) == 1) {
      letter += static_cast<char>(byte_at(at + kDigits * letter.size()));
    }
    const bool is_letter = length > 1 && letter.size() == length;
    real += is_letter ? letter : name.substr(at, 1);
    at += is_letter ? kDigits * length : 1;
  }
  return real;
}

bool is_library_file(const std::string& path) {
  static auto& answers = *new std::map<std::string, bool>;
  const auto [entry, is_new] = answers.try_emplace(path);
  if (is_new) {
    std::error_code ignored;
    const std::filesystem::path file = std::filesystem::canonical(path, ignored);
    bool& library = entry->second;
    library = file.empty() || path.find("/include/c++/") != kNowhere ||
              path.find("/lib/gcc/") != kNowhere || path.find("/usr/include/") != kNowhere ||
              (file.parent_path().string().ends_with("/common/cuda") &&
               exists(file.parent_path() / "clinic.cuh", ignored));  // The course's own headers.
    for (auto folder = file.parent_path(); folder.has_relative_path();
         folder = folder.parent_path()) {
      library = library || exists(folder / "cuda_runtime_api.h", ignored);
    }
  }
  return entry->second;
}

std::string_view text_from(const report::Location& location) {
  std::string_view text = text_of(location.file);
  for (int line = 1; line < location.line && !text.empty(); ++line) {
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return text;
}

std::vector<std::string> arguments_at(const report::Location& location, std::string_view name) {
  const std::string_view text = text_from(location);
  const std::size_t at = find_word_start(text, name);
  if (at == kNowhere || at > text.find(';', text.find('\n'))) {
    return {};
  }
  const std::size_t open = text.find_first_of("(;", at);
  return open == kNowhere || text[open] != '(' ? std::vector<std::string>{}
                                               : split_arguments(text.substr(open));
}

}  // namespace clinic::checks
