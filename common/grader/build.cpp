#include "grader/build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <stdexcept>

#include "grader/build_errors.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/object_cache.hpp"
#include "grader/process.hpp"
#include "grader/stand_ins.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::uintmax_t kMostSourceBytes = 4 << 20;
constexpr int kConfinedToolSeconds = 30;

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

// The simulator reads the PTX from the object. It is also assembled, so that what no GPU could
// load, such as too large a shared array, is refused here too. AddressSanitizer checks nothing
// unless a request says so: it lets the runtime ask for the extent of a host buffer. With DWARF 5,
// addr2line names the wrong file for templates and inline functions.
Arguments target_flags(const BuildRequest& request) {
  if (request.gpu_architecture) return {"-O2", "-arch=" + *request.gpu_architecture};
  const std::string host_flags =
      "-gdwarf-4,-g1,-fsanitize=address,--param=asan-instrument-reads=0,--param=asan-instrument-"
      "writes=0,"
      "--param=asan-use-after-return=0";
  return {"-arch=compute_80", "-code=compute_80,sm_80",
          "-Xptxas=-O0",      "-Xfatbin=-compress=false",
          "-Xcompiler",       host_flags};
}

Arguments runtime_flags(const BuildRequest& request) {
  if (request.gpu_architecture) return {toolchain().cuda_runtime, "-ldl", "-lrt", "-pthread"};
  const fs::path libraries = installation().build / "lib";
  return {"-no-pie",
          "-fsanitize=address",
          "-Wl,--wrap=free,--wrap=_ZdlPvm,--wrap=_ZdaPv,--wrap=memset,--wrap=memcpy,--wrap=memmove",
          "-L",
          libraries,
          "-lclinic_runtime",
          "-Xlinker",
          "-rpath",
          "-Xlinker",
          libraries};
}

// nvcc pastes its arguments into shell commands, and splits some of them at commas.
bool survives_nvcc(const std::string& argument) {
  return argument.find_first_of("$`\"\\\n,") == std::string::npos;
}

std::string include_line(const fs::path& source) {
  if (source.string().find_first_of("\"\\\n") != std::string::npos) {
    throw std::invalid_argument(
        fmt::format("nvcc cannot compile {}: its path has a quote, a backslash or a line break",
                    source.string()));
  }
  return fmt::format("#include \"{}\"\n", source.string());
}

// The extension under which nvcc should see the source.
std::string language_of(const fs::path& source, std::string_view text) {
  const fs::path extension = source.extension();
  for (const char* sign : {"__global__", "__device__", "<<<"}) {
    if (text.find(sign) != std::string_view::npos) return ".cu";
  }
  if (extension == ".c") return ".c";
  return extension == ".cpp" || extension == ".cc" || extension == ".cxx" ? ".cpp" : ".cu";
}

// A source whose name nvcc would mangle or mistake is reached through an #include, after the
// definitions that it would mangle. Line information still names the real file.
fs::path name_for_nvcc(const fs::path& source, const std::string& language,
                       const std::string& preamble, const fs::path& scratch) {
  if (survives_nvcc(source) && source.extension() == language && preamble.empty()) return source;
  const std::string wrapper = "source" + language;
  write_file(scratch / wrapper, preamble + include_line(source));
  return wrapper;
}

// Returns, as #define lines, those that cannot go on the command line.
std::string add_definitions(const std::vector<std::string>& definitions, Arguments& arguments) {
  std::string preamble;
  for (std::string definition : definitions) {
    if (definition.empty() || (std::isalpha(definition.front()) == 0 && definition[0] != '_')) {
      throw std::invalid_argument(fmt::format("-D {} does not start with a name", definition));
    }
    if (survives_nvcc(definition)) {
      append(arguments, {"-D", definition});
      continue;
    }
    if (const std::size_t at = definition.find('='); at != std::string::npos) definition[at] = ' ';
    preamble += fmt::format("#define {}\n", definition);
  }
  return preamble;
}

// The tools' messages are parsed, so they must be in English. Their temporary files go with ours.
ProcessResult run_tool(Arguments arguments, const BuildRequest& request, const fs::path& scratch,
                       const std::stop_token& stop) {
  Command command{.arguments = std::move(arguments),
                  .folder = scratch,
                  .environment = {{"LC_ALL", "C"}, {"TMPDIR", "."}}};
  if (request.cell != nullptr) {
    // A source can make the tools print anything, so here the sandbox judges the machine.
    command.limits.seconds = kConfinedToolSeconds;
    return request.cell->run(command, scratch, stop);
  }
  ProcessResult result = run_process(command, stop);
  if (!result.succeeded()) throw_if_machine_failed(result);
  return result;
}

// A third of nvcc's time goes on std::beta and its kin, which every CUDA file gets with <cmath>. A
// source that compiles without them means the same with them, unless it has `using namespace`.
ProcessResult compile_quickly(const Arguments& arguments, std::string_view text,
                              const BuildRequest& request, const fs::path& scratch,
                              const std::stop_token& stop) {
  if (text.find("namespace", text.find("using")) == std::string_view::npos) {
    Arguments without = arguments;
    without.emplace_back("-D_GLIBCXX_BITS_SPECFUN_H");
    ProcessResult result = run_tool(std::move(without), request, scratch, stop);
    if (result.succeeded() || result.ending != Ending::exited) return result;
  }
  return run_tool(arguments, request, scratch, stop);
}

// In the sources' order, on all cores.
std::vector<Built> compile_all(const BuildRequest& request, const fs::path& scratch,
                               const std::stop_token& stop) {
  std::vector<Built> objects(request.sources.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < objects.size();) {
      const fs::path folder = scratch / std::to_string(i);
      fs::create_directory(folder);
      objects[i] = compile(request.sources[i], request, folder, stop);
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(objects.size(), usable_cores())) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
  return objects;
}

bool uses_others_device_code(const Built& object) {
  return std::ranges::any_of(object.findings, [](const report::Finding& error) {
    return error.message.ends_with("is treated as a static definition") ||
           error.message.starts_with(kUndefinedDeviceFunction);
  });
}

// The simulator links no device code, so the CUDA files are compiled again, as one.
std::vector<Built> join_device_code(BuildRequest request, std::vector<Built> apart,
                                    const fs::path& scratch, const std::stop_token& stop) {
  std::vector<Built> objects;
  std::string includes;
  for (std::size_t i = 0; i < apart.size(); ++i) {
    const fs::path source = fs::absolute(request.sources[i]).lexically_normal();
    if (language_of(source, read_source(source)) == ".cu") {
      includes += include_line(source);
    } else {
      objects.push_back(std::move(apart[i]));
    }
  }
  const fs::path folder = scratch / "joined";
  replace_file(folder / "joined.cu", includes);
  request.nvcc_flags.emplace_back("-rdc=true");
  Built joined = compile(folder / "joined.cu", request, folder, stop);
  if (!joined.succeeded()) {
    for (const Built& alone : compile_all(request, folder, stop)) {
      if (!alone.succeeded()) return {alone};  // The program's own fault.
    }
    const report::Finding error = joined.findings.front();
    joined.findings = {
        {.kind = report::Kind::unsupported,
         .message = "these files share device code, which the simulator can run only if they also "
                    "compile as one file, and they do not",
         .locations = error.locations,
         .notes = {"the compiler says: " + error.message},
         .help = "give each header a `#pragma once`, and rename what two files both define"}};
  }
  objects.push_back(std::move(joined));
  return objects;
}

}  // namespace

std::string read_source(const fs::path& source) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(source, error);
  if (error) throw std::system_error(error, "cannot read " + source.string());
  if (size > kMostSourceBytes) {
    throw std::invalid_argument(fmt::format("{} has {} bytes; the limit for a source file is {}",
                                            source.string(), size, kMostSourceBytes));
  }
  auto text = report::read_file(source);
  if (!text) throw std::runtime_error("cannot read " + source.string());
  return std::move(*text);
}

std::string toolkit_identity() {
  // The nvcc on PATH may be a script that stays the same when the toolkit behind it changes.
  std::string identity = run_process({.arguments = {toolchain().nvcc, "--version"}}).output;
  for (const fs::path& tool : {toolchain().nvcc, toolchain().host_compiler}) {
    identity += file_identity(tool);
  }
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    const char* value = std::getenv(name);
    identity += fmt::format("{}\n", value != nullptr ? value : "");
  }
  return identity;
}

Built compile(const fs::path& source, const BuildRequest& request, const fs::path& scratch,
              const std::stop_token& stop) {
  const fs::path file = fs::absolute(source).lexically_normal();
  const std::string text = read_source(file);
  if (auto finding = encoding_error(file, text)) return {.findings = {std::move(*finding)}};

  Arguments arguments{toolchain().nvcc, "-ccbin", toolchain().host_compiler, "-lineinfo"};
  const std::string language = language_of(file, text);
  if (language != ".c") arguments.push_back("-std=" + request.standard);
  const std::string preamble = add_definitions(request.definitions, arguments);
  append(arguments, target_flags(request));
  if (request.sources.size() > 1 && !request.gpu_architecture) {
    // Or each file would silently get its own copy of an `extern __device__` variable.
    arguments.emplace_back("--diag-error=20044");
  }
  append(arguments, request.nvcc_flags);
  std::vector<fs::path> folders = request.include_folders;
  folders.push_back(installation().headers);
  for (fs::path& folder : folders) {
    folder = fs::absolute(folder);
    if (!survives_nvcc(folder)) {
      throw std::invalid_argument(fmt::format(
          "nvcc cannot search {}: its path has one of the characters $`\"\\,", folder.string()));
    }
    append(arguments, {"-I", folder});
  }
  folders.push_back(file.parent_path());

  const fs::path object = scratch / "source.o";
  append(arguments, {"-o", "source.o", "-c", name_for_nvcc(file, language, preamble, scratch)});
  if (request.cell != nullptr) {
    const ProcessResult result = compile_quickly(arguments, text, request, scratch, stop);
    if (result.succeeded()) return {.file = object};
    return {.findings = compile_errors(file, result, MayRead::only_the_source)};
  }

  std::string recipe = toolkit_identity() + preamble;
  for (const std::string& argument : arguments) recipe += argument + '\0';
  const CacheEntry cached(installation().state / "cache", recipe + file.string() + '\0' + text,
                          folders);
  if (const auto content = cached.load()) {
    write_file(object, *content);
    return {.file = object, .inputs = cached.inputs()};
  }

  append(arguments, {"-MD", "-MF", "source.d"});
  const ProcessResult result = run_tool(std::move(arguments), request, scratch, stop);
  std::vector<std::string> inputs =
      prerequisites(report::read_file(scratch / "source.d").value_or(""));
  std::erase(inputs, "source" + language);  // Our own wrapper, which the recipe covers.
  if (!result.succeeded()) {
    return {.findings = compile_errors(file, result, MayRead::any_file), .inputs = inputs};
  }
  // An edit that was saved meanwhile must not be filed under the old text.
  if (report::read_file(file) == text) cached.store(report::read_file(object).value(), inputs);
  return {.file = object, .inputs = inputs};
}

Built build_program(const BuildRequest& request, const fs::path& scratch,
                    const std::stop_token& stop) {
  const bool simulated = !request.gpu_architecture;
  std::vector<Built> objects = compile_all(request, scratch, stop);
  if (simulated && objects.size() > 1 && std::ranges::any_of(objects, uses_others_device_code)) {
    objects = join_device_code(request, std::move(objects), scratch, stop);
  }
  Arguments arguments{toolchain().host_compiler, "-o", "program"};
  std::vector<std::string> inputs;
  for (Built& object : objects) {
    if (!object.succeeded()) return std::move(object);
    arguments.push_back(object.file);
    append(inputs, object.inputs);
  }
  append(arguments, request.link_flags);
  append(arguments, runtime_flags(request));
  ProcessResult result = run_tool(arguments, request, scratch, stop);
  if (const auto source = stand_ins_for(undefined_symbols(result)); source && simulated) {
    write_file(scratch / "stand_ins.c", *source);
    arguments.insert(arguments.begin() + 1, {"-x", "c", "stand_ins.c", "-x", "none"});
    result = run_tool(arguments, request, scratch, stop);
  }
  if (!result.succeeded()) return {.findings = link_errors(result, simulated), .inputs = inputs};
  // In a sandbox, the linker cannot.
  fs::permissions(scratch / "program", fs::perms::owner_exec | fs::perms::group_exec,
                  fs::perm_options::add);
  return {.file = scratch / "program", .inputs = inputs};
}

}  // namespace clinic::grader
