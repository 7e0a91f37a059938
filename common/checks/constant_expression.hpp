// Works out the length of an array from its source, so that a finding can say `tile[3][16]`.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace clinic::checks {

// Sums and products of whole numbers, and of names that `source` gives such a value.
std::optional<std::int64_t> evaluate(std::string_view expression, std::string_view source);

}  // namespace clinic::checks
