// How many files this machine can grade at once.
#pragma once

#include <filesystem>

namespace clinic::classroom {

// One for each core, but no more than fit in the free memory and in the limits of any container or
// batch job around us, and at least one. `root` holds proc/ and sys/.
int affordable_jobs(int cores, const std::filesystem::path& root = "/");

}  // namespace clinic::classroom
