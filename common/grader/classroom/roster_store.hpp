// The folder in which a class's texts are kept, each once.
#pragma once

#include <filesystem>
#include <string>

namespace clinic::classroom::intake {

// Returns the text's name for `collected_file`: its digest, and a count after that if another text
// has the same digest. Throws std::system_error if it cannot be written.
std::string store_text(const std::filesystem::path& store, const std::string& text);

}  // namespace clinic::classroom::intake
