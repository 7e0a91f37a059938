#include "grader/exchange.hpp"

#include <fmt/format.h>

#include <cstring>

#include "grader/driver/protocol.hpp"
#include "grader/files.hpp"
#include "problems/compare.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;
using problems::Array;
using problems::Expected;
using report::Finding;
using report::Kind;

std::string guard_band(const Trial& trial) {
  constexpr std::size_t kGuardBytes = 4096;
  std::string band(trial.guarded ? kGuardBytes : 0, '\xA5');
  return band;
}

std::string_view bytes_of(const Array& array) {
  return {array.as<char>().data(), array.bytes.size()};
}

fs::path buffer_file(const fs::path& folder, std::size_t index) {
  return folder / fmt::format("{}{}", driver::kBufferPrefix, index);
}

Finding wrong(std::string message, std::string help = "") {
  return {.kind = Kind::wrong_result, .message = std::move(message), .help = std::move(help)};
}

bool was_left(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(file, ignored));
}

// Far more than any way of printing the numbers takes.
std::optional<Finding> read_output(const fs::path& file, Array& output) {
  const std::size_t most_bytes = 256 * output.cells() + (1 << 20);
  const auto text = read_untrusted(file, most_bytes);
  if (!text) return wrong(fmt::format("the program did not write {}", output.name));
  if (text->size() <= most_bytes) return problems::parse_output(*text, output);
  return wrong(fmt::format("{} is far too long for {} numbers", output.name, output.cells()));
}

Delivery ended_early(std::string message, std::string help) {
  return {.findings = {
              {.kind = Kind::early_exit, .message = std::move(message), .help = std::move(help)}}};
}

// Later outputs are computed from earlier ones, so only the first that is wrong is a cause.
void compare_outputs(const Trial& trial, Delivery& delivery) {
  for (std::size_t i = 0; i < delivery.outputs.size(); ++i) {
    if (auto finding = problems::compare(trial.data->expected[i], delivery.outputs[i])) {
      delivery.findings.push_back(std::move(*finding));
      return;
    }
  }
}

Delivery from_function(const Trial& trial, const fs::path& folder, const ProcessResult& process) {
  if (was_left(folder / driver::kUndefinedFile)) {
    return {.findings = {{.kind = Kind::compile_error,
                          .message = "the file does not define the function that the grader calls",
                          .notes = {fmt::format("expected `{}`", trial.problem->signature)},
                          .help = "match its name and each parameter's type, `const` included, "
                                  "and do not make it `static`"}}};
  }
  if (!was_left(folder / driver::kReturnedFile) || process.code != 0) {
    return ended_early(
        fmt::format("the program exited with status {} before it delivered a result", process.code),
        "let the function return; if a CUDA_CHECK stopped it, its message is printed below");
  }

  Delivery delivery{.complete = true};
  std::size_t index = 0;
  for (const Array& input : trial.data->inputs) {
    if (read_untrusted(buffer_file(folder, index++), input.bytes.size()) == bytes_of(input))
      continue;
    delivery.findings.push_back(
        wrong(fmt::format("the input `{}` was changed", input.name),
              "the caller still needs it: look for a copy or a store with the wrong destination"));
  }
  for (const Expected& expected : trial.data->expected) {
    Array& output = delivery.outputs.emplace_back(expected.blank);
    std::string content =
        read_untrusted(buffer_file(folder, index++), output.bytes.size() + guard_band(trial).size())
            .value_or("");
    if (content.size() < output.bytes.size()) content = bytes_of(output);
    std::memcpy(output.bytes.data(), content.data(), output.bytes.size());
    if (content.substr(output.bytes.size()) == guard_band(trial)) continue;
    delivery.findings.push_back(
        wrong(fmt::format("memory past the end of `{}`, which has {} cells, was overwritten",
                          output.name, output.cells())));
  }
  compare_outputs(trial, delivery);
  return delivery;
}

Delivery from_program(const Trial& trial, const fs::path& folder, const ProcessResult& process) {
  if (process.code != 0) {
    return ended_early(
        fmt::format("the program exited with status {}, though its files are valid", process.code),
        trial.files.description.empty()
            ? ""
            : "accept numbers separated by any white space, after an optional byte order mark");
  }
  Delivery delivery{.complete = true};
  std::vector<Finding> malformed;
  for (const Expected& expected : trial.data->expected) {
    Array output = expected.blank;
    if (auto fault = read_output(folder / output.name, output)) {
      malformed.push_back(std::move(*fault));
    } else if (malformed.empty()) {
      delivery.outputs.push_back(std::move(output));
    }
  }
  compare_outputs(trial, delivery);
  if (!malformed.empty()) delivery.outputs.clear();
  delivery.findings.insert(delivery.findings.end(), malformed.begin(), malformed.end());
  return delivery;
}

// Given a bad file, the right result is a refusal that names it and writes nothing.
Delivery from_refusal(const Trial& trial, const fs::path& folder, const ProcessResult& process) {
  const std::string& culprit = trial.files.culprit;
  std::string fault;
  for (const Expected& expected : trial.data->expected) {
    if (fault.empty() && was_left(folder / expected.blank.name)) {
      fault =
          fmt::format("the program refused {}, but left {} behind", culprit, expected.blank.name);
    }
  }
  if (process.output.find(culprit) == std::string::npos) {
    fault = fmt::format("the program stopped without saying that the fault is in {}", culprit);
  }
  if (process.code == 0) fault = fmt::format("the program accepted a bad {}", culprit);
  if (fault.empty()) return {.complete = true};
  return {.complete = true,
          .findings = {wrong(fault,
                             "read and check all input before writing any output; for a bad file, "
                             "print its name and exit with a status other than 0")}};
}

}  // namespace

std::vector<std::string> hand_out(const Trial& trial, const fs::path& folder) {
  if (trial.problem->entry == problems::Entry::program) {
    for (const auto& [name, text] : trial.files.content) write_file(folder / name, text);
    return {};
  }
  std::size_t index = 0;
  for (const Array& input : trial.data->inputs) {
    write_file(buffer_file(folder, index++), bytes_of(input));
  }
  for (const Expected& expected : trial.data->expected) {
    write_file(buffer_file(folder, index++),
               std::string(bytes_of(expected.blank)) + guard_band(trial));
  }
  std::vector arguments{std::string(trial.problem->name)};
  for (const int extent : trial.data->shape) arguments.push_back(std::to_string(extent));
  return arguments;
}

Delivery take_delivery(const Trial& trial, const fs::path& folder, const ProcessResult& process) {
  if (trial.problem->entry != problems::Entry::program)
    return from_function(trial, folder, process);
  return trial.files.culprit.empty() ? from_program(trial, folder, process)
                                     : from_refusal(trial, folder, process);
}

}  // namespace clinic::grader
