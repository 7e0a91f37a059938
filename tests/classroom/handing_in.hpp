// Classes as folders and zips, and rosters as text that a test can state whole.
#pragma once

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "grader/classroom/archive.hpp"
#include "grader/classroom/submissions/collect.hpp"
#include "grader/classroom/submissions/store.hpp"
#include "grader/files.hpp"
#include "report/text.hpp"
#include "support/text.hpp"

namespace clinic::testing {

using Uploads = std::vector<classroom::ZipEntry>;

inline Uploads under(const std::string& prefix, Uploads files) {
  for (classroom::ZipEntry& file : files) file.path.insert(0, prefix);
  return files;
}

struct Intake {
  grader::ScratchFolder scratch;
  std::filesystem::path store = scratch.path() / "store";
  const problems::Problem* add = &problems::problem_named("matrix_add");
  std::vector<grader::Lesson> lessons{{"01_copy_direction", "", add},
                                      {"03_sizeof_pointer", "", add},
                                      {"14_missing_sync", "", add},
                                      {"19_scan", "", add},
                                      {"31_single_pass_scan", "", add}};
  std::vector<grader::Lesson> wanted{lessons[0], lessons[1], lessons[2]};
  classroom::Roster roster;
  int made = 0;

  std::filesystem::path as_folder(const Uploads& files) {
    auto folder = scratch.path() / std::to_string(++made) / "class";
    create_directories(folder);
    for (const classroom::ZipEntry& file : files) {
      create_directories((folder / file.path).parent_path());
      if (!file.path.ends_with('/')) grader::write_file(folder / file.path, file.content);
    }
    return folder;
  }

  std::filesystem::path as_zip(const Uploads& files) {
    auto zip = scratch.path() / std::to_string(++made) / "class.zip";
    classroom::write_zip(zip, files);
    return zip;
  }

  // Such as "ada#7 late: 01=a 03=b ?ada/x.cu; bo:". Each text is shown without its last line end.
  std::string read(const std::filesystem::path& input) {
    roster = classroom::collect(input, lessons, wanted, store);
    return summary();
  }

  // The same, having checked that a folder and a zip agree.
  std::string read_both(const Uploads& files) {
    std::string zipped = read(as_zip(files));
    CHECK(read(as_folder(files)) == zipped);
    return zipped;
  }

  [[nodiscard]] std::string listed(std::optional<std::size_t> student) const {
    std::string text;
    for (const classroom::Unplaced& file : roster.unplaced) {
      if (file.student == student) text += " ?" + file.origin;
    }
    return text;
  }

  [[nodiscard]] std::string summary() const {
    std::string text;
    for (std::size_t place = 0; place < roster.students.size(); ++place) {
      const classroom::Student& student = roster.students[place];
      text += fmt::format("{}{}{}{}{}:", place > 0 ? "; " : "", student.name,
                          student.id.empty() ? "" : "#", student.id, student.late ? " late" : "");
      for (const auto& [lesson, file] : student.files) {
        const auto stored =
            report::read_file(classroom::collected_file(store, file.digest)).value();
        text += fmt::format(" {}={}", lesson.substr(0, 2), stored.substr(0, stored.size() - 1));
      }
      text += listed(place);
    }
    const std::string strays = listed(std::nullopt);
    return strays.empty() ? text : text + "; nobody's" + strays;
  }
};

}  // namespace clinic::testing
