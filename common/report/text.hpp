// Reading users' text and making it fit, and safe, for a terminal.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::report {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";  // UTF-8's.

// Nothing unless it is a regular file that can be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

// Without a byte order mark or line ends, whether LF or CRLF.
std::vector<std::string> split_lines(std::string_view text);

// The same lines, each ended by LF.
std::string plain_lines(std::string_view text);

// One line that cannot command a terminal: tabs become spaces, and control characters, direction
// overrides and invalid UTF-8 are spelled as \xNN.
std::string printable(std::string_view text);

// "1 launch", "2 launches".
std::string quantity(std::size_t count, std::string_view one, std::string_view several);

// In characters, not bytes.
std::size_t width(std::string_view text);

// Lines of at most `columns`, broken at spaces where there are any.
std::vector<std::string> wrap(std::string_view text, std::size_t columns);

// "did you mean a or b?", for the names that `typed` is a part of or a slip away from.
std::optional<std::string> did_you_mean(std::string_view typed,
                                        const std::vector<std::string>& names);

}  // namespace clinic::report
