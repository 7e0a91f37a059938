#include <algorithm>
#include <random>

#include "classroom/handing_in.hpp"

namespace clinic::testing {
namespace {

using classroom::zip_bytes;

Uploads repository_with(const Uploads& work) {
  Uploads files{{".git/objects/03.cu", "no"},
                {".clinic/cache/kernel.cu", "no"},
                {"build/03.cu", "no"},
                {"solutions/03_sizeof_pointer/kernel.cu", "no"},
                {"tests/lesson3.cu", "no"},
                {"common/cuda/clinic.cuh", "no"},
                {"CMakeLists.txt", "no"},
                {"lessons/03_sizeof_pointer/README.md", "__global__"},
                {"lessons/19_scan/kernel.cu", "not wanted"}};
  files.insert(files.end(), work.begin(), work.end());
  return files;
}

TEST_CASE_FIXTURE(Intake, "a file's name gives its lesson, or the file is listed") {
  const auto fate = [&](const std::string& name) {
    return read(as_zip({{"ada/" + name, "a"}, {"bo/"}}));
  };
  for (const std::string name :
       {"03_sizeof_pointer.cu", "3_sizeof_pointer-2.cu", "SizeofPointer.CU", "lesson3.cu",
        "Lesson-3.cu", "lesson-3-1.cu", "03-1.cu", "3 (14).cu", "03 - Copy.cu", "kernel_03.cu",
        "ada_hw01_03.cu", "03.cu.txt", "03/kernel (1).cu", "lesson 1/03_sizeof_pointer/kernel.cu",
        "lessons\\03_sizeof_pointer\\kernel.cu", "03_sizeof_pointer/1.cu"}) {
    CHECK_MESSAGE(fate(name) == "ada: 03=a; bo:", name);
  }
  for (const std::string name :
       {"kernel.cu", "kernel-1.cu", "kernel (3).cu", "hw3.cu", "3d.cu", "student19.cu", "01_03.cu",
        "01_sizeof_pointer.cu", "lesson77.cu", "03_sizeof_pointer/01.cu", "03.cpp", "work.rar",
        "essay.pdf", "solutions/03_sizeof_pointer/kernel.cu", "03/kernel.saved-1.cu",
        "lessons/03_sizeof_pointer/kernelcu"}) {
    CHECK(fate(name) == "ada: ?ada/" + name + "; bo:");
  }
  for (const char* name : {"19.cu", "lesson19.pdf", "31_single_pass_scan.cu", "README.md"}) {
    CHECK(fate(name) == "ada:; bo:");
  }
}

TEST_CASE_FIXTURE(Intake, "with one lesson wanted, a file need not name it") {
  wanted = {lessons[1]};
  CHECK(read_both({{"a/kernel (1).cu", "a"},
                   {"b/mine.cu", "b"},
                   {"c/kernel.cu", "c"},
                   {"c/try.cu", "x"},
                   {"d/01.cu", "x"},
                   {"e/1.cu", "x"},
                   {"f/lessons/77_other/kernel.cu", "x"}}) ==
        "a: 03=a; b: 03=b; c: 03=c ?c/try.cu; d:; e: ?e/1.cu; f: ?f/lessons/77_other/kernel.cu");
}

TEST_CASE_FIXTURE(Intake, "documents are listed only if they may hold what is missing") {
  CHECK(read_both({{"a/03.cu", "a"},
                   {"a/essay.pdf"},
                   {"a/lesson3.png"},
                   {"a/lesson14.docx"},
                   {"a/notes.txt", "hello"},
                   {"a/pasted.txt", "__global__ void f()"},
                   {"b/"},
                   {"roll.csv"},
                   {"stray.cu"}}) ==
        "a: 03=a ?a/lesson14.docx ?a/pasted.txt; b:; nobody's ?stray.cu");
}

TEST_CASE_FIXTURE(Intake,
                  "in a repository the lesson's own file counts, and other tries are listed") {
  const Uploads work{{"lessons/03_sizeof_pointer/kernel.cu", "a"},
                     {"lessons/03_sizeof_pointer/kernel.saved-1.cu", "old"},
                     {"lessons/03_sizeof_pointer/kernel.cu~", "old"},
                     {"lessons/03_sizeof_pointer/fixed.cu", "b"},
                     {"submission.zip", zip_bytes({{"lessons/03_sizeof_pointer/kernel.cu", "a"}})}};
  CHECK(read_both(under("ada/", repository_with(work))) ==
        "ada: 03=a ?ada/lessons/03_sizeof_pointer/fixed.cu");
}

TEST_CASE_FIXTURE(Intake, "a class of one keeps its student's name") {
  for (const char* around : {"", "all/", "solutions/week 3/"}) {
    for (const std::string path :
         {"ada/lessons/03_sizeof_pointer/kernel.cu", "ada/03_sizeof_pointer/kernel.cu", "ada/03.cu",
          "ada/kernel-clinic/lessons/03_sizeof_pointer/kernel.cu", "ada/src/03.cu"}) {
      CHECK_MESSAGE(read_both({{around + path, "a"}, {"__MACOSX/ada/._03.cu"}}) == "ada: 03=a",
                    path);
    }
    const std::string zip = zip_bytes({{"03.cu", "a"}});
    CHECK(read_both(under(around, {{"ada/submission.zip", zip}})) == "ada: 03=a");
    CHECK(read_both(under(around, {{"ada_7_9_03.cu", "a"}})) == "ada#7: 03=a");
    CHECK(read_both(under(around, {{"ada.zip", zip}, {"bo.zip", zip}})) == "ada: 03=a; bo: 03=a");
  }
  CHECK(read_both(repository_with({{"03.cu", "a"}})) == "class: 03=a");
  roster = classroom::collect_one(as_folder({{"x/01.cu", "a"}, {"y/03.cu", "b"}}) / "", lessons,
                                  wanted, store);
  CHECK(summary() == "class: 01=a 03=b");
}

TEST_CASE_FIXTURE(Intake, "a student's name is never taken for a lesson or a platform's") {
  CHECK(
      read_both({{"03/kernel.cu"}, {"cs_1_2_a/01.cu", "a"}, {"cs_1_2_b/b_5_6_lesson1.cu", "b"}}) ==
      "03: ?03/kernel.cu; cs_1_2_a: 01=a; cs_1_2_b: 01=b");
  CHECK(roster.platform == classroom::Platform::folders);
}

TEST_CASE_FIXTURE(Intake, "Canvas's names are taken apart, and its latest upload wins") {
  CHECK(read_both({{"li_12_999_03.cu", "old"},
                   {"li_12_1000_03-1.cu", "new"},
                   {"li_LATE_13_500_14_missing_sync.cu", "b"},
                   {"van_der_berg3_14_501_01_copy_direction.cu", "c"},
                   {"team_2_4021_88310_03.cu", "d"},
                   {"wu_4022_88311_20261234_lesson3.cu", "e"},
                   {"LATE_anon_x7Kq2_77_03.cu", "f"},
                   {"typist_15_text.html"},
                   {"03.cu"}}) ==
        "anon_x7Kq2 late: 03=f; li#12: 03=new; li#13 late: 14=b; team_2#4021: 03=d; "
        "typist#15: ?typist_15_text.html; van_der_berg3#14: 01=c; wu#4022: 03=e; nobody's ?03.cu");
  CHECK(roster.platform == classroom::Platform::canvas);

  const std::string download = zip_bytes({{"li_1_5_03.cu", "a"},
                                          {"li_1_6_all.zip", zip_bytes({{"03.cu", "b"}})},
                                          {"wu_2_7_all.zip", zip_bytes({{"03.cu", "old"}})},
                                          {"wu_2_8_all-1.zip", zip_bytes({{"03.cu", "new"}})}});
  CHECK(read(as_folder({{"submissions.zip", download}})) ==
        "li#1: 03=b ?li_1_5_03.cu; wu#2: 03=new");
}

TEST_CASE_FIXTURE(Intake, "where nothing says which upload is meant, none is guessed") {
  const std::string ada = "Ada L_5_assignsubmission_file/";
  CHECK(read_both({{ada + "03.cu", "a"},
                   {ada + "03 (1).cu", "b"},
                   {ada + "01.cu", "same\n"},
                   {ada + "01 (1).cu", "same\r\n"},
                   {". Cher_6_assignsubmission_onlinetext/onlinetext.html"}}) ==
        ". Cher#6: ?. Cher_6_assignsubmission_onlinetext/onlinetext.html; Ada L#5: 01=same ?" +
            ada + "03 (1).cu ?" + ada + "03.cu");
  CHECK(roster.platform == classroom::Platform::moodle);
  CHECK_MENTIONS(roster.unplaced.back().reason, "keep one");
}

TEST_CASE_FIXTURE(Intake, "names come out as composed UTF-8, and UTF-16 keeps its mark") {
  CHECK(read_both({{"Jose\xCC\x81/03.cu", "a"}, {"李雷/03.cu", "\xFF\xFEx"}}) ==
        "José: 03=a; 李雷: 03=\xFF\xFEx");
  CHECK(read(as_folder({{"M\x81ller/03.cu", "a"}})) == "Müller: 03=a");
  const auto zip = scratch.path() / "unflagged.zip";  // An ASCII name is written without the flag.
  const std::string bytes = zip_bytes({{"QQQQQQ/03.cu", "a"}, {"Z####/03.cu", "b"}});
  grader::write_file(zip, replaced(replaced(bytes, "QQQQQQ", "李雷"), "Z####", "Zo\x89 K"));
  CHECK(read(zip) == "Zoë K: 03=b; 李雷: 03=a");
}

TEST_CASE_FIXTURE(Intake, "one class gives one roster in every layout and order") {
  const std::vector<std::string> names{"ada", "o_neil2", "Ωμέγα", "محمد", "李雷"};
  for (unsigned seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto pick = [&](const std::vector<std::string>& some) {
      return some[random() % some.size()];
    };
    std::vector<Uploads> layouts(4);
    std::string plain;
    std::string numbered;
    const std::size_t size = 1 + random() % names.size();
    for (std::size_t i = 0; i < size; ++i) {
      Uploads tree;
      Uploads loose;
      std::string expected;
      for (const grader::Lesson& lesson : wanted) {
        if (random() % 4 == 0 && !tree.empty()) continue;
        const std::string text = std::to_string(random());
        const std::string saved = pick({"", "\xEF\xBB\xBF"}) + text + pick({"", "\n", "\r\n"});
        tree.push_back({"lessons/" + lesson.name + "/kernel.cu", saved});
        loose.push_back({pick({lesson.name, lesson.number(), "Lesson " + lesson.number()}) +
                             pick({"", "-1", " (2)"}) + ".cu",
                         saved});
        expected += fmt::format(" {}={}", lesson.number(), text);
      }
      plain += fmt::format("{}{}:{}", i > 0 ? "; " : "", names[i], expected);
      numbered += fmt::format("{}{}#{}:{}", i > 0 ? "; " : "", names[i], 700 + i, expected);
      const std::vector<Uploads> forms{
          loose,
          {{"submission.zip", zip_bytes(tree)}},
          {{"mine.zip", zip_bytes(under("course/", repository_with(tree)))}},
          {{"twice.zip", zip_bytes({{"inner.zip", zip_bytes(loose)}})}}};
      const std::string moodle = fmt::format("{}_{}_assignsubmission_file", names[i], 700 + i);
      const std::vector<std::string> prefixes{names[i] + "/",
                                              fmt::format("{}_{}_9{}_", names[i], 700 + i, i),
                                              moodle + pick({"/", "_/"}), moodle + "_"};
      for (std::size_t layout = 0; layout < layouts.size(); ++layout) {
        const bool cloned = layout == 0 && random() % 2 == 0;
        const Uploads files = under(
            prefixes[layout], cloned ? repository_with(tree) : forms[random() % forms.size()]);
        layouts[layout].insert(layouts[layout].end(), files.begin(), files.end());
      }
    }
    for (Uploads& files : layouts) {
      std::ranges::shuffle(files, random);
      CHECK(read_both(under(pick({"", "download/", "a/b/"}), files)) ==
            (&files == layouts.data() ? plain : numbered));
    }
  }
}

}  // namespace
}  // namespace clinic::testing
