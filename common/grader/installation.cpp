#include "grader/installation.hpp"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "configured.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

fs::path chosen_course(const fs::path& source) {
  if (const fs::path named = path_in_variable("CLINIC_COURSE"); !named.empty()) {
    return fs::weakly_canonical(fs::absolute(named));
  }
  std::error_code deleted;
  for (fs::path folder = fs::current_path(deleted); folder.has_relative_path() && folder != source;
       folder = folder.parent_path()) {
    if (is_workspace(folder)) return folder;
  }
  return source;
}

fs::path user_cache() {
  if (fs::path cache = path_in_variable("XDG_CACHE_HOME"); cache.is_absolute()) return cache;
  if (const fs::path home = path_in_variable("HOME"); home.is_absolute()) return home / ".cache";
  const passwd* user = getpwuid(getuid());
  if (user == nullptr) throw std::runtime_error("set HOME, so that there is a place for the cache");
  return fs::path(user->pw_dir) / ".cache";
}

bool has_only_installed_course(const Installation& paths) {
  return paths.is_installed && paths.course == paths.source;
}

Installation locate() {
  const fs::path program = fs::read_symlink("/proc/self/exe");
  const fs::path prefix = program.parent_path().parent_path();
  Installation paths{.cuda_major_version = configured::kCudaMajorVersion,
                     .is_installed = fs::exists(prefix / configured::kInstalledBuild)};
  if (paths.is_installed) {
    paths.source = prefix / configured::kInstalledSource;
    paths.build = prefix / configured::kInstalledBuild;
    paths.command = program;
  } else {
    paths.source = fs::weakly_canonical(configured::kSource);
    paths.build = configured::kBuild;
    paths.command = paths.source / "clinic";
    paths.ctest = configured::kCtest;
  }
  paths.headers = paths.source / "common/cuda";
  paths.docs = paths.source / "docs";
  paths.course = chosen_course(paths.source);
  if (is_workspace(paths.course) && fs::exists(paths.course / "docs/findings.md")) {
    paths.docs = paths.course / "docs";
  }
  paths.state =
      has_only_installed_course(paths) ? user_cache() / "kernel-clinic" : paths.course / ".clinic";
  return paths;
}

}  // namespace

const Installation& installation() {
  static const Installation paths = locate();
  return paths;
}

bool is_workspace(const fs::path& folder) {
  std::error_code unreadable;
  return fs::exists(folder / kWorkspaceFile, unreadable);
}

const fs::path& writable_course() {
  if (has_only_installed_course(installation())) {
    throw std::runtime_error(
        "this folder is not in a workspace; go to yours, or make one: clinic init my-course");
  }
  return installation().course;
}

std::string command_name() {
  return installation().is_installed || is_workspace(installation().course) ? "clinic" : "./clinic";
}

fs::path path_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace clinic::grader
