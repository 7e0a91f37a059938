#include "grader/sandbox_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <algorithm>
#include <sstream>

#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/toolchain.hpp"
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

std::vector<fs::path> folders_in(const char* variable) {
  std::istringstream list(path_in_variable(variable).string());
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    while (folder.ends_with('/')) folder.pop_back();
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

// As the compiler and the runtime find it.
fs::path binary_utility(const char* name) {
  const std::vector<fs::path> found = programs_on_path(name);
  return found.empty() ? fs::path("/usr/bin") / name : found.front();
}

// The one that we call may be a script which starts it.
fs::path real_nvcc() {
  constexpr std::string_view kHome = "#$ _HERE_=";
  const ProcessResult plan =
      run_process({.arguments = {toolchain().nvcc, "--dryrun", "-ccbin", toolchain().host_compiler,
                                 "-E", "-x", "cu", "/dev/null"}});
  for (const std::string& line : report::split_lines(plan.output)) {
    if (line.starts_with(kHome)) return fs::path(line.substr(kHome.size())) / "nvcc";
  }
  return toolchain().nvcc;
}

// Shows these parts of the folder in which each tool is installed, such as /usr, a CUDA toolkit or
// a conda environment.
View view_of(std::vector<fs::path> tools, std::initializer_list<const char*> parts) {
  View view;
  std::vector<std::string> folders;
  tools.insert(tools.end(), {"/usr/bin/env", "/bin/sh"});
  for (const fs::path& tool : tools) {
    for (const fs::path& name : {tool.lexically_normal(), fs::weakly_canonical(tool)}) {
      for (const char* part : parts) show(view, name.parent_path().parent_path() / part);
    }
    show(view, tool);
    const std::string folder = tool.parent_path();
    if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  view.search_path = fmt::to_string(fmt::join(folders, ":"));
  show(view, "/etc/ld.so.cache");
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

}  // namespace

View view_for_tools() {
  View view = view_of({toolchain().host_compiler, binary_utility("as"), binary_utility("ld"),
                       toolchain().nvcc, real_nvcc()},
                      {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets",
                       "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"});
  for (const char* path : {"/etc/alternatives", "/etc/nvcc.profile"}) show(view, path);
  return view;
}

View view_for_programs() {
  return view_of({toolchain().host_compiler, binary_utility("addr2line")}, {"bin", "lib", "lib64"});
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
