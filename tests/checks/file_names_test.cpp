#include <doctest/doctest.h>

#include "checks/source_text.hpp"
#include "grader/files.hpp"

TEST_CASE("letters that nvcc spelled in octal are restored, unless the digits are the name") {
  using clinic::checks::real_file_name;
  CHECK(real_file_name("/no/caf303251/k.cu") == "/no/café/k.cu");
  CHECK(real_file_name("/no/hw3303251201.cu") == "/no/hw3é201.cu");
  CHECK(real_file_name("/no/350241214345210227") == "/no/行列");
  CHECK(real_file_name("/no/cs303/251/350241") == "/no/cs303/251/350241");

  const clinic::grader::ScratchFolder scratch;
  const std::string digits = scratch.path() / "303251.cu";
  clinic::grader::write_file(digits, "");
  CHECK(real_file_name(digits) == digits);
}
