#include "grader/sandbox.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "grader/disk_room.hpp"
#include "grader/installation.hpp"
#include "grader/probe.hpp"
#include "grader/warden/protocol.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kConfinedDiskBytes = 128 << 20;
// With this much room, a command cannot have filled the disk itself.
constexpr std::size_t kConfinedRoomBytes = 2 * kConfinedDiskBytes;
constexpr std::size_t kConfinedOutputBytes = 16 << 20;
constexpr int kSecondsForWarden = 3600;  // The warden keeps the time; this is in case it hangs.
constexpr std::array kDevices{"/dev/null", "/dev/urandom"};

constexpr const char* kBubblewrapAdvice =
    "Students' code is never run unconfined. Install bubblewrap (`apt install bubblewrap`), and "
    "grade on a machine that allows user namespaces and ptrace; docs/sandbox.md says how to allow "
    "them.";
constexpr const char* kContainerAdvice =
    "In a platform's container the grader must be root, able to use setuid, ptrace and seccomp, "
    "and the course's build and the compilers must be readable by every user.";

// Prints the first argument that it can open or enter.
constexpr const char* kPeek = R"(for path; do
  if [ -r "$path" ]; then (: <"$path") 2>&-; else [ -x "$path" ]; fi &&
    { printf %s "$path"; exit 1; }
done; exit 0)";

// From the range that systemd sets aside for users that come and go. Files that are graded at the
// same time get different ones, so that their processes cannot reach each other.
unsigned unused_user() {
  constexpr unsigned kFirst = 61184;
  constexpr unsigned kCount = 4336;
  static std::atomic<unsigned> next = static_cast<unsigned>(getpid()) * 97;
  return kFirst + next++ % kCount;
}

void change_owner(const fs::path& path, uid_t user, gid_t group) {
  if (lchown(path.c_str(), user, group) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot hand over " + path.string());
}

void hand_over(const fs::path& folder, uid_t user, gid_t group) {
  change_owner(folder, user, group);
  fs::permissions(folder, fs::perms::group_read | fs::perms::group_exec, fs::perm_options::add);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    change_owner(entry, user, group);
  }
}

// The file in which the warden answers.
class ReportFile {
 public:
  ReportFile() : descriptor_(memfd_create("report", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "memfd_create");
  }
  ~ReportFile() { close(descriptor_); }
  ReportFile(const ReportFile&) = delete;
  ReportFile& operator=(const ReportFile&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::string content() const {
    std::string bytes(1024, '\0');
    bytes.resize(std::max<ssize_t>(pread(descriptor_, bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

 private:
  int descriptor_;
};

// `result` is the launcher's, and becomes the command's.
void apply_report(const std::string& answer, ProcessResult& result) {
  if (result.ending == Ending::too_much_output) return;
  warden::Report report;
  if (!result.succeeded() || answer.size() != sizeof report) {
    std::string why = answer;
    // With any other ending the command may have run, and the output would be its own.
    if (why.empty() && result.ending == Ending::exited && result.code < 128) {
      why = result.output.substr(0, result.output.find('\n'));
    }
    throw std::runtime_error("the sandbox failed: " +
                             (why.empty() ? "it was ended from outside" : why));
  }
  std::memcpy(&report, answer.data(), sizeof report);
  result.ending = report.ending;
  result.code = report.code;
}

}  // namespace

Sandbox::Sandbox(SandboxSettings settings) : settings_(std::move(settings)) {
  const bool contained = settings_.confinement == Confinement::platform_container;
  std::vector<fs::path>& hidden = settings_.hidden;
  for (const fs::path& course : {installation().course, installation().source}) {
    for (const char* part : {"lessons", "solutions", ".git"}) hidden.push_back(course / part);
    if (!contained) hidden.push_back(course);
  }
  std::erase_if(hidden, [](const fs::path& path) { return !fs::exists(path); });
  for (fs::path& path : hidden) path = fs::canonical(path);
  for_tools_ = view_for_tools();
  for_programs_ = view_for_programs();
  for (View* view : {&for_tools_, &for_programs_}) view->mounts = mount_options(*view, hidden);

  require_disk_room(fs::temp_directory_path(), kConfinedRoomBytes);
  try {
    const Cell cell(*this, "");
    Command command{.arguments = {"/bin/sh", "-c", ":"}, .folder = cell.build_folder()};
    const ProcessResult result = cell.run(command, command.folder);
    if (!result.succeeded()) throw std::runtime_error(result.output);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("no sandbox can be made here: {}\n{}", error.what(),
                                         contained ? kContainerAdvice : kBubblewrapAdvice));
  }
  if (contained) require_unreadable();
  try_toolchain();
}

void Sandbox::require_unreadable() const {
  const Cell cell(*this, "");
  Command command{.arguments = {"/bin/sh", "-c", kPeek, "sh"}, .folder = cell.build_folder()};
  command.arguments.insert(command.arguments.end(), settings_.hidden.begin(),
                           settings_.hidden.end());
  const ProcessResult result = cell.run(command, command.folder);
  if (result.succeeded()) return;
  throw std::runtime_error(fmt::format(
      "students' code could read {}; keep it from other users with `chmod go=`", result.output));
}

// Or a tool that is out of the sandbox's sight would fail every student.
void Sandbox::try_toolchain() const {
  const Cell cell(*this, kProbeProgram);
  const auto why = probe_failure({.sources = {cell.source()}, .cell = &cell}, cell.build_folder());
  if (!why) return;
  throw std::runtime_error(fmt::format(
      "a correct program fails in the sandbox: {}\nIt may use {} MiB of memory and run programs "
      "from TMPDIR; docs/sandbox.md lists the files that it sees.",
      *why, settings_.memory_bytes >> 20U));
}

Cell::Cell(const Sandbox& sandbox, std::string_view source_text)
    : sandbox_(sandbox), folder_(fs::canonical(scratch_.path())) {
  write_file(source(), source_text);
  fs::create_directory(build_folder());
  if (sandbox.settings_.confinement != Confinement::platform_container) return;
  user_ = unused_user();
  fs::permissions(source(), fs::perms::group_read, fs::perm_options::add);
  hand_over(folder_, geteuid(), user_);
}

std::vector<std::string> Cell::launcher(const Command& command, const View& view,
                                        const fs::path& writable) const {
  std::vector<std::string> words;
  const auto add = [&words](std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
  };
  if (user_ == 0) {
    add({"bwrap", "--unshare-all", "--hostname", "clinic", "--cap-drop", "ALL", "--as-pid-1",
         "--die-with-parent", "--proc", "/proc", "--remount-ro", "/proc"});
    for (const char* device : kDevices) add({"--dev-bind", device, device});
    words.insert(words.end(), view.mounts.begin(), view.mounts.end());
    add({"--ro-bind", folder_, folder_, "--bind", writable, writable, "--remount-ro", "/",
         "--chdir", command.folder});
  }
  add({installation().build / "bin/clinic_warden", std::to_string(command.limits.seconds),
       std::to_string(command.limits.memory_bytes), std::to_string(command.limits.file_bytes),
       std::to_string(user_), writable});
  if (user_ != 0) {
    add({folder_, "/proc"});
    words.insert(words.end(), kDevices.begin(), kDevices.end());
    words.insert(words.end(), view.shown.begin(), view.shown.end());
  }
  add({"--"});
  words.insert(words.end(), command.arguments.begin(), command.arguments.end());
  return words;
}

ProcessResult Cell::run(Command& command, const fs::path& writable,
                        const std::stop_token& stop) const {
  Limits& limits = command.limits;
  limits.memory_bytes = std::min(limits.memory_bytes, sandbox_.settings_.memory_bytes);
  limits.output_bytes = std::min(limits.output_bytes, kConfinedOutputBytes);
  limits.file_bytes = std::min(limits.file_bytes, kConfinedDiskBytes);

  const bool is_built_here = fs::path(command.arguments.front()).parent_path() == build_folder();
  const View& view = is_built_here ? sandbox_.for_programs_ : sandbox_.for_tools_;
  const ReportFile report;
  Command outer{.arguments = launcher(command, view, writable),
                .folder = command.folder,
                .environment = command.environment,
                .limits = {.seconds = kSecondsForWarden,
                           .memory_bytes = 0,
                           .output_bytes = limits.output_bytes,
                           .file_bytes = limits.file_bytes},
                .inherits_environment = false,
                .third_descriptor = report.descriptor()};
  outer.environment["PATH"] = view.search_path;
  if (!view.library_path.empty()) outer.environment["LD_LIBRARY_PATH"] = view.library_path;

  require_disk_room(writable, kConfinedRoomBytes);
  if (user_ != 0) hand_over(writable, user_, user_);
  ProcessResult result = run_process(outer, stop);
  throw_if_interrupted();
  apply_report(report.content(), result);
  if (result.ending == Ending::too_much_output) return result;
  if (user_ != 0) hand_over(writable, geteuid(), user_);
  if (fs::space(writable).available < kConfinedDiskBytes / 2) {
    require_disk_room(writable, kConfinedRoomBytes);
  }
  if (!result.succeeded()) require_quota(folder_);
  return result;
}

std::string Cell::without_paths(std::string text) const {
  for (const fs::path& folder : {folder_, installation().headers}) {
    const std::string prefix = folder.string() + '/';
    std::string rest;
    std::size_t from = 0;
    for (std::size_t at = 0; (at = text.find(prefix, from)) != std::string::npos;
         from = at + prefix.size()) {
      rest.append(text, from, at - from);
    }
    text = rest.append(text, from);
  }
  return text;
}

ProcessResult run_in(const Cell* cell, Command& command, const fs::path& writable,
                     const std::stop_token& stop) {
  if (cell != nullptr) return cell->run(command, writable, stop);
  require_disk_room(writable);
  ProcessResult result = run_process(command, stop);
  if (result.ending == Ending::too_much_output) return result;
  require_disk_room(writable);
  if (!result.succeeded()) require_quota(writable);
  if (result.ending == Ending::signalled && (result.code == SIGKILL || result.code == SIGTERM)) {
    throw std::runtime_error(ended_from_outside(result.code));
  }
  return result;
}

}  // namespace clinic::grader
