#include "checks/outcomes.hpp"

#include <fmt/format.h>

#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

using sim::Outcome;

std::string rounded(u64 number) {
  const auto value = static_cast<double>(number);
  if (value >= 1e9) {
    return fmt::format("{:.{}f} billion", value / 1e9, value < 1e10 ? 1 : 0);
  }
  return value >= 1e6 ? fmt::format("{:.{}f} million", value / 1e6, value < 1e7 ? 1 : 0)
                      : std::to_string(number);
}

Finding too_much_work(const Casebook& book, const sim::Launch& launch, const Outcome& outcome) {
  const std::string kernel = short_name(launch.kernel->function->name);
  Finding finding{
      .kind = Kind::too_much_work,
      .message =
          outcome.projected == 0
              ? fmt::format("`{}` is still running after its budget of {} warp instructions",
                            kernel, rounded(launch.budget))
              : fmt::format("`{}` would run about {} warp instructions, and its budget is {}",
                            kernel, rounded(outcome.projected), rounded(launch.budget)),
      .help =
          "compare the loop's count and the number of blocks with the size of the result; a loop "
          "that never ends, or that waits for something that never comes, also lands here"};
  if (outcome.step != nullptr) {
    point_at(
        finding, book, *outcome.step,
        fmt::format("the busiest loop: {} {} turns in each warp",  // Unrolled, it has fewer.
                    outcome.blocks_run == 0 ? "so far" : "at least", rounded(outcome.loop_trips)));
  }
  finding.locations.push_back(book.launch_site.line(fmt::format(
      "{} of {}", counted(launch.grid.volume(), "block"), counted(launch.block, "thread"))));
  if (outcome.silent_blocks != 0) {
    finding.notes.push_back(fmt::format("{} of the {} that were run wrote nothing",
                                        outcome.silent_blocks,
                                        counted(outcome.blocks_run, "block")));
  }
  return finding;
}

}  // namespace

std::optional<Finding> describe_outcome(const Casebook& book, const sim::Launch& launch,
                                        const Outcome& outcome) {
  Finding finding{.kind = Kind::crash};
  switch (outcome.status) {
    case Outcome::over_budget:
      return too_much_work(book, launch, outcome);
    case Outcome::unsupported:
      return unsupported(outcome.detail, line_of(book, *outcome.step));
    case Outcome::assertion:
      finding.message = fmt::format("the assertion `{}` fails in a kernel", outcome.detail);
      break;
    case Outcome::illegal_address:
      if (outcome.detail.empty()) {  // Only the misuse of a texture or surface has one.
        return std::nullopt;
      }
      finding = {.kind = Kind::out_of_bounds, .message = outcome.detail};
      break;
    case Outcome::trap:
      finding.message = "a kernel traps";
      break;
    case Outcome::stack_overflow:
      finding.message = "a kernel's calls nest deeper than any GPU's stack allows";
      finding.help = "check that the recursion ends, or turn it into a loop";
      break;
    default:
      return std::nullopt;
  }
  point_at(finding, book, *outcome.step,
           fmt::format("{} of {}", thread_name(launch.block, outcome.thread),
                       block_name(launch.grid, outcome.block)));
  return finding;
}

Finding unsupported(const std::string& what, Location where) {
  return {.kind = Kind::unsupported,
          .message = fmt::format("the simulator does not model {}", what),
          .locations = {std::move(where)},
          .help =
              "this says nothing about your program; run it on a GPU, or see docs/simulator.md for "
              "what is modelled"};
}

}  // namespace clinic::checks
