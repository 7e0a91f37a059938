#include "grader/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "grader/build_errors.hpp"
#include "grader/cache.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

constexpr int kConfinedToolSeconds = 30;

// The simulator reads the PTX from the object. It is also assembled, so that what no GPU could
// load, such as too large a shared array, is refused here too. AddressSanitizer checks nothing
// unless a request says so: it lets the runtime ask for the extent of a host buffer. With DWARF 5,
// addr2line names the wrong file for templates and inline functions.
Arguments target_flags(const BuildRequest& request) {
  if (request.gpu_architecture) return {"-O2", "-arch=" + *request.gpu_architecture};
  const std::string host_flags =
      "-gdwarf-4,-g1,-fsanitize=address,--param=asan-instrument-reads=0,"
      "--param=asan-instrument-writes=0,--param=asan-use-after-return=0";
  return {"-arch=compute_80", "-code=compute_80,sm_80",
          "-Xptxas=-O0",      "-Xfatbin=-compress=false",
          "-Xcompiler",       host_flags};
}

// nvcc pastes its arguments into shell commands, and splits some of them at commas.
bool survives_nvcc(const std::string& argument) {
  return argument.find_first_of("$`\"\\\n,") == std::string::npos;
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

// Whether a `using namespace` may be in the source, or in a header of the user's.
bool may_open_namespace(const fs::path& source, std::string_view text) {
  if (text.find("namespace", text.find("using")) != std::string_view::npos) return true;
  return std::ranges::any_of(report::split_lines(text), [&](const std::string& line) {
    const std::size_t quote = line.find('"', line.find("include", line.find('#')));
    if (quote == std::string::npos) return false;
    const fs::path name = line.substr(quote + 1, line.find('"', quote + 1) - quote - 1);
    std::error_code invalid;
    return !fs::exists(installation().headers / name, invalid) ||
           fs::exists(source.parent_path() / name, invalid);
  });
}

// Whether the errors would be the same with more of the standard library in sight: they are all in
// the source, which names nothing of it.
bool errors_stand(const fs::path& source, std::string_view text, const ProcessResult& nvcc) {
  for (std::size_t at = 0; (at = text.find("std", at)) != std::string_view::npos;) {
    at += 3;
    if (at == text.size() || std::isalnum(static_cast<unsigned char>(text[at])) == 0) return false;
  }
  return text.find("__gnu") == std::string_view::npos &&
         std::ranges::all_of(compile_errors(source, nvcc, MayRead::only_the_source),
                             [&](const report::Finding& error) {
                               return !error.locations.empty() && error.locations[0].file == source;
                             });
}

// A third of nvcc's time goes on std::beta and its kin, which every CUDA file gets with <cmath>. A
// source that compiles without them means the same with them, unless it opens their namespace.
ProcessResult run_nvcc(const Arguments& arguments, const fs::path& source, std::string_view text,
                       const BuildRequest& request, const fs::path& scratch,
                       const std::stop_token& stop) {
  if (language_of(source, text) == ".cu" && request.include_folders.empty() &&
      request.definitions.empty() && !may_open_namespace(source, text)) {
    Arguments without = arguments;
    without.emplace_back("-D_GLIBCXX_BITS_SPECFUN_H");
    ProcessResult result = run_tool(std::move(without), request, scratch, stop);
    if (result.succeeded() || result.ending != Ending::exited ||
        errors_stand(source, text, result)) {
      return result;
    }
  }
  return run_tool(arguments, request, scratch, stop);
}

}  // namespace

void append(Arguments& arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
}

std::string include_line(const fs::path& source) {
  if (source.string().find_first_of("\"\\\n") != std::string::npos) {
    throw std::invalid_argument(
        fmt::format("nvcc cannot compile {}: its path has a quote, a backslash or a line break",
                    source.string()));
  }
  return fmt::format("#include \"{}\"\n", source.string());
}

std::string language_of(const fs::path& source, std::string_view text) {
  const fs::path extension = source.extension();
  for (const char* sign : {"__global__", "__device__", "<<<"}) {
    if (text.find(sign) != std::string_view::npos) return ".cu";
  }
  if (extension == ".c") return ".c";
  return extension == ".cpp" || extension == ".cc" || extension == ".cxx" ? ".cpp" : ".cu";
}

// nvcc writes one prerequisite a line, with a backslash before each space in it.
std::vector<std::string> prerequisites(std::string_view rule) {
  std::vector<std::string> files;
  const std::size_t colon = rule.find(" : ");
  if (colon == std::string_view::npos) return files;
  for (std::string& line : report::split_lines(rule.substr(colon + 3))) {
    if (line.ends_with(" \\")) line.resize(line.size() - 2);
    line.erase(0, line.find_first_not_of(" \t"));
    for (std::size_t at = 0; (at = line.find("\\ ", at)) != std::string::npos;) line.erase(at, 1);
    if (!line.empty()) files.push_back(std::move(line));
  }
  return files;
}

// The tools' messages are parsed, so they must be in English. Their temporary files go with ours.
ProcessResult run_tool(Arguments arguments, const BuildRequest& request, const fs::path& scratch,
                       const std::stop_token& stop) {
  Command command{.arguments = std::move(arguments),
                  .folder = scratch,
                  .environment = {{"LC_ALL", "C"}, {"TMPDIR", "."}}};
  if (request.cell != nullptr) command.limits.seconds = kConfinedToolSeconds;
  ProcessResult result = run_in(request.cell, command, scratch, stop);
  // A source can make the tools print anything, so a stranger's is not believed.
  if (request.cell == nullptr && !result.succeeded()) throw_if_machine_failed(result);
  return result;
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
    const ProcessResult result = run_nvcc(arguments, file, text, request, scratch, stop);
    if (result.succeeded()) return {.file = object};
    return {.findings = compile_errors(file, result, MayRead::only_the_source)};
  }

  std::string recipe = toolkit_identity() + preamble;
  for (const std::string& argument : arguments) recipe += argument + '\0';
  const CacheEntry entry(Cache::of_course(), recipe + file.string() + '\0' + text, folders);
  if (const auto cached = entry.load()) {
    write_file(object, cached->result);
    return {.file = object, .inputs = cached->inputs};
  }

  append(arguments, {"-MD", "-MF", "source.d"});
  const ProcessResult result = run_nvcc(arguments, file, text, request, scratch, stop);
  std::vector<std::string> inputs =
      prerequisites(report::read_file(scratch / "source.d").value_or(""));
  std::erase(inputs, "source" + language);  // Our own wrapper, which the recipe covers.
  if (!result.succeeded()) {
    return {.findings = compile_errors(file, result, MayRead::any_file), .inputs = inputs};
  }
  // An edit that was saved meanwhile must not be filed under the old text.
  if (report::read_file(file) == text) entry.store({report::read_file(object).value(), inputs});
  return {.file = object, .inputs = inputs};
}

}  // namespace clinic::grader
