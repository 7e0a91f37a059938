// A program that meets a full disk fails in any number of ways, and none of them is its own fault.
#pragma once

#include <cstddef>
#include <filesystem>

namespace clinic::grader {

// More than the tools need to build a program.
inline constexpr std::size_t kWorkingRoomBytes = 32 << 20;

// Both throw std::runtime_error, saying what to do. `folder` lies in the temporary folder.
void require_disk_room(const std::filesystem::path& folder, std::size_t bytes = kWorkingRoomBytes);
// A quota does not show in the free space, so this writes. It is for after something has failed.
void require_quota(const std::filesystem::path& folder);

}  // namespace clinic::grader
