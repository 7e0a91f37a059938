#include "checks/log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace clinic::checks {
namespace {

using report::Finding;
using report::Location;

bool same_line(const Location& one, const Location& other) {
  return one.line == other.line && one.file == other.file;
}

bool alike(const Finding& one, const Finding& other) {
  if (one.kind != other.kind || one.severity != other.severity) {
    return false;
  }
  if (one.locations.empty() || other.locations.empty()) {
    return one.message == other.message;
  }
  return same_line(one.locations.front(), other.locations.front());
}

// Drops places that could not be found, and joins the labels of those on one line.
std::vector<Location> tidied(const std::vector<Location>& locations) {
  std::vector<Location> kept;
  for (const Location& location : locations) {
    const auto twin = std::ranges::find_if(
        kept, [&](const Location& other) { return same_line(location, other); });
    if (twin != kept.end() && twin->label == location.label) {
      continue;
    }
    if (twin != kept.end()) {
      twin->label += (twin->label.empty() || location.label.empty() ? "" : ", ") + location.label;
    } else if (location.line != 0) {
      kept.push_back(location);
    }
  }
  return kept;
}

}  // namespace

std::size_t Log::add(Finding finding, std::uint64_t times) {
  finding.locations = tidied(finding.locations);
  auto entry = std::ranges::find_if(
      entries_, [&](const Entry& known) { return alike(known.finding, finding); });
  if (entry == entries_.end()) {
    entry = entries_.insert(entry, {std::move(finding)});
  }
  news_ |= entry->times == 0;
  entry->times += times;
  return entry - entries_.begin();
}

void Log::retract(std::size_t number) { news_ |= --entries_[number].times == 0; }

std::vector<Finding> Log::findings() const {
  std::vector<Finding> findings;
  for (const auto& [finding, times] : entries_) {
    if (times > 0) {
      findings.push_back(finding);
    }
    if (times > 1) {
      findings.back().notes.push_back(fmt::format("this happened {} times", times));
    }
  }
  return findings;
}

bool Log::has_errors() const {
  return std::ranges::any_of(entries_, [](const Entry& entry) {
    return entry.times > 0 && entry.finding.severity == report::Severity::error;
  });
}

bool Log::take_news() { return std::exchange(news_, false); }

}  // namespace clinic::checks
