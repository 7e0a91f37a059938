#include "grader/sandbox_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

void show(View& view, const fs::path& path) {
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  if (missing) return;
  view.shown.insert(real);
  if (real != path.lexically_normal()) view.aliases[path.lexically_normal()] = real;
}

// A prefix is a folder such as /usr, a CUDA toolkit or a conda environment.
void show_prefix(View& view, const fs::path& prefix) {
  for (const char* name : {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets",
                           "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"}) {
    show(view, prefix / name);
  }
}

std::vector<fs::path> folders_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    while (folder.ends_with('/')) folder.pop_back();
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

std::vector<fs::path> tools_in_use() {
  std::vector tools{installation().host_compiler, installation().nvcc};
  // That may be a script which starts the real one.
  constexpr std::string_view kHome = "#$ _HERE_=";
  const ProcessResult plan = run_process({.arguments = {installation().nvcc, "--dryrun", "-ccbin",
                                                        tools[0], "-E", "-x", "cu", "/dev/null"}});
  for (const std::string& line : report::split_lines(plan.output)) {
    if (line.starts_with(kHome)) tools.push_back(fs::path(line.substr(kHome.size())) / "nvcc");
  }
  for (const char* name : {"as", "ld", "addr2line"}) {
    for (const fs::path& folder : folders_in("PATH")) {
      if (access((folder / name).c_str(), X_OK) != 0) continue;
      tools.push_back(folder / name);
      break;
    }
  }
  return tools;
}

}  // namespace

View toolchain_view() {
  View view;
  std::vector<std::string> programs;
  for (const fs::path& tool : tools_in_use()) {
    show(view, tool);
    for (const fs::path& name : {tool.lexically_normal(), fs::weakly_canonical(tool)}) {
      show_prefix(view, name.parent_path().parent_path());
    }
    if (std::ranges::count(programs, tool.parent_path().string()) == 0) {
      programs.push_back(tool.parent_path());
    }
  }
  view.search_path = fmt::format("{}:/usr/bin:/bin", fmt::join(programs, ":"));
  for (const char* prefix : {"/", "/usr"}) show_prefix(view, prefix);
  for (const char* path : {"/etc/ld.so.cache", "/etc/alternatives", "/etc/nvcc.profile"}) {
    show(view, path);
  }
  show(view, installation().headers);
  for (const char* part : {"bin/clinic_warden", "lib"}) show(view, installation().build / part);
  // The simulator's runtime needs some of the libraries that we have loaded, wherever they are.
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* seen) {
        if (library->dlpi_name[0] == '/') show(*static_cast<View*>(seen), library->dlpi_name);
        return 0;
      },
      &view);
  // A cluster's compilers find their own libraries this way.
  for (const fs::path& folder : folders_in("LD_LIBRARY_PATH")) {
    if (!folder.filename().string().starts_with("lib")) continue;
    show(view, folder);
    view.library_path += (view.library_path.empty() ? "" : ":") + folder.string();
  }
  return view;
}

std::vector<std::string> mount_options(const View& view, const std::vector<fs::path>& hidden) {
  std::map<fs::path, bool> is_shown;  // In this order, a folder comes before what it holds.
  for (const fs::path& path : view.shown) is_shown[path] = true;
  for (const fs::path& path : hidden) is_shown[path] = false;
  const auto is_in_sight = [&is_shown](fs::path path) {
    while (path.has_relative_path()) {
      path = path.parent_path();
      if (const auto found = is_shown.find(path); found != is_shown.end()) return found->second;
    }
    return false;
  };

  std::vector<std::string> options;
  const auto add = [&options](std::initializer_list<std::string> more) {
    options.insert(options.end(), more);
  };
  std::vector<fs::path> covers;
  for (const auto& [path, shown] : is_shown) {
    if (shown == is_in_sight(path)) continue;
    if (shown) {
      add({"--ro-bind", path, path});
    } else if (fs::is_directory(path)) {
      add({"--tmpfs", covers.emplace_back(path)});
    } else {
      add({"--ro-bind", "/dev/null", path});
    }
  }
  fs::path last_link;
  for (const auto& [alias, real] : view.aliases) {
    if (is_in_sight(alias) || (!last_link.empty() && lies_within(alias, last_link))) continue;
    add({"--symlink", real, last_link = alias});
  }
  for (const fs::path& cover : covers) add({"--remount-ro", cover});
  return options;
}

}  // namespace clinic::grader
