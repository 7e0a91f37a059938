// Each link, anchor and path in the pages leads somewhere: in the checkout, and in copies of it.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <set>

#include "docs/pages.hpp"
#include "grader/course_copy.hpp"

using namespace clinic;
using testing::Page;

namespace {

using Texts = std::map<std::string, std::string>;

// As GitHub makes them.
std::set<std::string> anchors_of(const Page& page) {
  std::set<std::string> anchors;
  for (const std::string& heading : page.headings) {
    std::string name;
    for (const unsigned char c : heading) {
      if (std::isalnum(c) != 0 || c == '-' || c == '_') name += static_cast<char>(std::tolower(c));
      if (c == ' ') name += '-';
    }
    std::string anchor = name;
    for (int repeat = 1; !anchors.insert(anchor).second; ++repeat) {
      anchor = fmt::format("{}-{}", name, repeat);
    }
  }
  return anchors;
}

std::vector<std::string> relative_links(const Page& page) {
  std::vector<std::string> links;
  for (std::size_t at = 0; (at = page.prose.find("](", at)) != std::string::npos;) {
    at += 2;
    std::string link = page.prose.substr(at, page.prose.find_first_of(") ", at) - at);
    if (link.find(':') == std::string::npos) links.push_back(std::move(link));
  }
  return links;
}

// A line for each.
std::string dead_links(const Texts& pages, const std::function<bool(const std::string&)>& exists) {
  std::string dead;
  for (const auto& [path, text] : pages) {
    for (const std::string& link : relative_links(Page(text))) {
      const std::size_t hash = link.find('#');
      std::filesystem::path target = path;
      if (hash != 0) target = target.replace_filename(link.substr(0, hash)).lexically_normal();
      const bool alive =
          hash == std::string::npos
              ? exists(target)
              : pages.contains(target) &&
                    anchors_of(Page(pages.at(target))).contains(link.substr(hash + 1));
      if (!alive) dead += fmt::format("{}: {}\n", path, link);
    }
  }
  return dead;
}

std::string dead_links(const grader::CourseCopy& copy) {
  Texts pages;
  for (const auto& [path, file] : copy) {
    if (path.ends_with(".md")) pages[path] = file.content;
  }
  return dead_links(pages, [&](const std::string& path) { return copy.contains(path); });
}

bool is_in_checkout(const std::string& path) {
  return std::filesystem::exists(grader::installation().source / path);
}

}  // namespace

TEST_CASE("a missing file and a missing anchor are found, and code is no link") {
  const grader::CourseCopy copy{
      {"README.md", {"# Top\n[a](docs/a.md#the-x-file) [b](docs/b.md) [c](#top) [d](#bottom)\n"}},
      {"docs/a.md",
       {"## The `X` file!\n## Again\n## Again\n[`e`](#again-1) ![f](../README.md#no)\n"
        "[g](https://example.com) `[&](h)`\n```sh\n# code\n[&](i)\n```\n[j\nk](#code)\n"}}};
  CHECK(dead_links(copy) ==
        "README.md: docs/b.md\nREADME.md: #bottom\ndocs/a.md: ../README.md#no\ndocs/a.md: #code\n");
}

TEST_CASE("no link in the checkout is dead") {
  CHECK(dead_links(testing::project_pages(), is_in_checkout) == "");
}

TEST_CASE("no link in a copy is dead, whichever lessons it has") {
  const auto lessons = grader::load_lessons(grader::installation().source);
  CHECK(dead_links(grader::student_copy(lessons)) == "");
  CHECK(dead_links(grader::student_copy({lessons.at(8), lessons.at(19), lessons.at(26)})) == "");
  CHECK(dead_links(grader::workspace_copy(lessons)) == "");
}

TEST_CASE("the front page links to each page of the manual") {
  const Texts pages = testing::project_pages();
  const auto links = relative_links(Page(pages.at("README.md")));
  for (const auto& page : pages) {
    if (!page.first.starts_with("docs/")) continue;
    CHECK_MESSAGE(std::ranges::count(links, page.first) > 0, page.first);
  }
}

TEST_CASE("each of the project's files that a page names exists") {
  const std::set<std::string> folders{".ci",    ".devcontainer", ".github", "cmake",
                                      "common", "docs",          "tests",   "tools"};
  for (const auto& page : testing::project_pages()) {
    for (const std::string& span : Page(page.second).spans) {
      const std::size_t slash = span.find('/');
      if (slash == std::string::npos || !folders.contains(span.substr(0, slash))) continue;
      CHECK_MESSAGE(is_in_checkout(span.substr(0, span.find(' '))), page.first, ": ", span);
    }
  }
}
