// The folder in which a class's texts are kept, each once. One run at a time writes to it.
#pragma once

#include <filesystem>
#include <string>

namespace clinic::classroom {

// Where the text of that digest lies.
std::filesystem::path collected_file(const std::filesystem::path& store, const std::string& digest);

// Returns the text's name for `collected_file`: its digest, and a count after that if another text
// has the same digest. Throws std::system_error if it cannot be written.
std::string store_text(const std::filesystem::path& store, const std::string& text);

}  // namespace clinic::classroom
