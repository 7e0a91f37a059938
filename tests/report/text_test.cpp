#include "report/text.hpp"

#include <algorithm>
#include <random>

#include "support/text.hpp"

using namespace clinic::report;

TEST_CASE("lines are the same whatever their ends, with or without a byte order mark") {
  const std::vector<std::string> lines{"a", "", "b"};
  CHECK(split_lines("a\n\nb\n") == lines);
  CHECK(split_lines("\xEF\xBB\xBF"
                    "a\r\n\r\nb") == lines);
  CHECK(split_lines("").empty());
}

TEST_CASE("printable text keeps letters of any script and spells out the rest") {
  CHECK(printable("naïve 行列") == "naïve 行列");
  CHECK(printable("\x1b[2J\a") == "\\x1b[2J\\x07");
  CHECK(printable("\xC2\x9B") == "\\xc2\\x9b");  // A control sequence in one character.
  CHECK(printable("caf\xE9") == "caf\\xe9");
  CHECK(printable("\xE2\x80\xAE") == "\\xe2\\x80\\xae");
  CHECK(printable("\xE0\x82\xA9") == "\\xe0\\x82\\xa9");  // Longer than it need be.
  CHECK(printable("\xED\xA0\x80") == "\\xed\\xa0\\x80");  // Half of a UTF-16 pair.
  CHECK(printable("\xEF\xBF\xBF") == "\\xef\\xbf\\xbf");  // XML forbids it.
  CHECK(printable("\xF4\x90\x80\x80") == "\\xf4\\x90\\x80\\x80");
  CHECK(printable("🙂") == "🙂");
  CHECK(width("naïve") == 5);
}

TEST_CASE("any bytes become printable, and wrap within the width without losing a character") {
  std::mt19937 random(1);
  const auto without_spaces = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  for (int round = 0; round < 500; ++round) {
    std::string bytes(random() % 200, ' ');
    for (char& byte : bytes) byte = random() % 6 == 0 ? ' ' : static_cast<char>(random());
    const std::string text = printable(bytes);
    REQUIRE(printable(text) == text);
    REQUIRE(std::ranges::none_of(text, [](unsigned char byte) { return byte < 0x20; }));

    const std::size_t columns = 1 + random() % 40;
    std::string joined;
    for (const std::string& line : wrap(text, columns)) {
      REQUIRE(width(line) <= columns);
      joined += line;
    }
    REQUIRE(without_spaces(joined) == without_spaces(text));
  }
}
