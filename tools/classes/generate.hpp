// A class whose marks are known beforehand, in each of the forms that an instructor may have.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clinic::classes {

// Writes folders/, canvas.zip, moodle.zip, worksheet.csv and marks.yaml. Grade into its graded/.
void write_class(const std::filesystem::path& folder, std::size_t students);

// How the grades in that folder differ from those that a class of its size must get.
std::vector<std::string> wrong_marks(const std::filesystem::path& graded, std::size_t students);

}  // namespace clinic::classes
