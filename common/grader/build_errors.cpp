#include "grader/build_errors.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "grader/pasted_text.hpp"
#include "grader/stand_ins.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

using report::Finding;
using report::Kind;

// Later errors are mostly consequences of the first.
constexpr std::size_t kMostErrors = 3;
constexpr std::size_t kMostLinkErrors = 20;
constexpr const char* kDefineIt =
    "define it with exactly these parameters; if it is in another file, `clinic run` needs that "
    "file too";

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::string_view between(std::string_view text, std::string_view opening, char closing) {
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find(closing));
}

// "FILE(12)" from nvcc; "FILE:12:5" or "FILE:12" from the host compiler.
std::optional<report::Location> parse_place(std::string_view place) {
  const bool bracketed = place.ends_with(')');
  if (bracketed) place.remove_suffix(1);
  int line = 0;
  for (int numbers = bracketed ? 1 : 2; numbers > 0; --numbers) {
    const std::size_t mark = place.find_last_not_of("0123456789");
    if (mark == std::string_view::npos || place[mark] != (bracketed ? '(' : ':')) break;
    std::from_chars(place.data() + mark + 1, place.data() + place.size(), line);
    place = place.substr(0, mark);
  }
  if (line == 0 || !place.starts_with('/')) return std::nullopt;
  return report::Location{std::string(place), line};
}

std::optional<Finding> parse_error(std::string_view line) {
  for (const char* marker : {": error", ": fatal error", ": catastrophic error"}) {
    const std::size_t at = line.find(marker);
    if (at == std::string_view::npos) continue;
    const std::size_t colon = line.find(": ", at + 1);
    const auto place = parse_place(line.substr(0, at));
    if (!place || colon == std::string_view::npos) continue;
    return Finding{.kind = Kind::compile_error,
                   .message = std::string(line.substr(colon + 2)),
                   .locations = {*place}};
  }
  return std::nullopt;
}

// "_Z1fi" becomes "f(int)".
std::string unmangled(const std::string& symbol) {
  constexpr int kMostBackReferences = 24;  // Each can double the name's length.
  if (std::ranges::count(symbol, 'S') > kMostBackReferences) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

// The assembler knows no source lines: "ptxas error   : Entry function '_Z1k' uses too much ...".
std::optional<Finding> parse_assembler_error(std::string_view line, const std::string& source) {
  if (!line.starts_with("ptxas ") || contains(line, "aborted due to errors") ||
      !(contains(line, " error   : ") || contains(line, " fatal   : "))) {
    return std::nullopt;
  }
  Finding error{.kind = Kind::compile_error,
                .message = std::string(line.substr(line.find("   : ") + 5)),
                .locations = {{source}}};
  const std::string function = unmangled(std::string(between(line, "function '", '\'')));
  const auto size = [line](std::string_view before) {
    return std::strtoull(std::string(between(line, before, ' ')).c_str(), nullptr, 0);
  };
  if (contains(line, "Unresolved extern function")) {
    error.message = fmt::format("{} `{}`", kUndefinedDeviceFunction, function);
    error.help = kDefineIt;
  } else if (contains(line, "too much shared data")) {
    error.message = fmt::format("the __shared__ arrays of `{}` take {} bytes, and the limit is {}",
                                function, size("data ("), size("bytes, "));
    error.help = "use smaller tiles";
  }
  return error;
}

Finding unparsed(std::string message, const ProcessResult& tool) {
  if (tool.ending == Ending::out_of_time) message += ": the compiler ran out of time";
  if (tool.ending == Ending::out_of_memory) message += ": the compiler ran out of memory";
  if (tool.ending == Ending::too_much_output) message += ": the compiler wrote too much";
  std::vector<std::string> lines = report::split_lines(tool.output);
  std::erase(lines, "");
  lines.resize(std::min(lines.size(), 2 * kMostErrors));
  return {.kind = Kind::compile_error, .message = std::move(message), .notes = std::move(lines)};
}

Finding undefined_symbol(const std::string& symbol) {
  if (symbol == "main") {
    return {.kind = Kind::compile_error, .message = "the program has no `int main()`"};
  }
  return {.kind = Kind::compile_error,
          .message = fmt::format("`{}` is declared and used, but never defined", symbol),
          .help = kDefineIt};
}

// Some errors come from how the program is compiled for the simulator, and are no fault of its own.
Finding interpreted(Finding error) {
  const std::string said = error.message;
  const auto unsupported = [&](std::string message) {
    return Finding{.kind = Kind::unsupported,
                   .message = std::move(message),
                   .locations = error.locations,
                   .notes = {"the compiler says: " + said}};
  };
  if (contains(said, "kernel launch from __device__") ||
      contains(said, "only allowed on the compute_35")) {
    return unsupported("the simulator does not model kernels that launch kernels");
  }
  if (contains(said, "not supported for this GPU architecture") ||
      contains(said, "requires .target") || contains(said, "not supported on .target")) {
    return unsupported("the simulator models compute capability 8.0, and this needs a later one");
  }
  if (!said.ends_with(": No such file or directory")) return error;
  for (const char* library : {"cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse", "nccl",
                              "npp", "nvml", "nvrtc"}) {
    if (said.starts_with(library)) {
      return unsupported("the program needs a library of NVIDIA's that is not installed here");
    }
  }
  error.help = "check its name; `clinic run` looks in further folders given with -I";
  return error;
}

}  // namespace

std::optional<Finding> encoding_error(const std::filesystem::path& source, std::string_view text) {
  if (!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF")) return std::nullopt;
  return Finding{.kind = Kind::compile_error,
                 .message = "the file is saved as UTF-16, which nvcc cannot read",
                 .locations = {{source.string()}},
                 .help = "save it as UTF-8"};
}

// The lines that quote the user's source are indented, so they cannot pass for the tools' own.
void throw_if_machine_failed(const ProcessResult& tool) {
  for (const std::string& line : report::split_lines(tool.output)) {
    if (line.starts_with(' ')) continue;
    if (line == "Killed") throw std::runtime_error(ended_from_outside(SIGKILL));
    for (const char* sign :
         {"No space left on device", "Disk quota exceeded", "nvcc fatal", "cannot find -l",
          "unsupported GNU version", "Killed signal", "died due to signal 9"}) {
      if (contains(line, sign)) throw std::runtime_error("the compiler cannot work: " + line);
    }
  }
}

std::vector<Finding> compile_errors(const std::filesystem::path& source, const ProcessResult& nvcc,
                                    MayRead may_read) {
  std::vector<Finding> findings;
  for (const std::string& line : report::split_lines(nvcc.output)) {
    auto finding = parse_error(line);
    if (!finding) finding = parse_assembler_error(line, source);
    if (!finding || findings.size() == kMostErrors) continue;
    if (findings.empty() || findings.back().locations != finding->locations) {
      findings.push_back(interpreted(std::move(*finding)));
    }
  }
  if (findings.empty()) {
    return {unparsed(source.filename().string() + " does not compile", nvcc)};
  }
  if (findings.front().kind == Kind::unsupported) return {findings.front()};
  if (may_read == MayRead::only_the_source && findings[0].locations.at(0).file != source) {
    return findings;
  }
  std::vector<Finding> damage = damage_from_pasting(findings.front());
  return damage.empty() ? findings : damage;
}

std::set<std::string> undefined_symbols(const ProcessResult& linker) {
  std::set<std::string> symbols;
  for (const std::string& line : report::split_lines(linker.output)) {
    symbols.emplace(between(line, "undefined reference to `", '\''));
  }
  symbols.erase("");
  return symbols;
}

std::vector<Finding> link_errors(const ProcessResult& linker, bool simulated) {
  std::vector<Finding> findings;
  const auto add = [&findings](Finding finding) {
    if (findings.size() == kMostLinkErrors || std::ranges::count(findings, finding) > 0) return;
    findings.push_back(std::move(finding));
  };
  for (const std::string& symbol : undefined_symbols(linker)) {
    if (!simulated || !is_nvidia_function(symbol)) add(undefined_symbol(symbol));
  }
  for (const std::string& line : report::split_lines(linker.output)) {
    const auto repeated = between(line, "multiple definition of `", '\'');
    if (repeated.empty()) continue;
    add({.kind = Kind::compile_error,
         .message = fmt::format("`{}` is defined twice", repeated),
         .help = repeated == "main" ? "a program has one `main`, and a lesson needs none: the "
                                      "grader calls its function"
                                    : ""});
  }
  if (findings.empty()) findings.push_back(unparsed("the program does not link", linker));
  return findings;
}

}  // namespace clinic::grader
