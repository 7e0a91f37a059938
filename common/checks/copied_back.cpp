// uninitialized: a copy brings the host bytes that nothing wrote, and they are not just padding.
#include <fmt/format.h>

#include "checks/array_name.hpp"
#include "checks/copies.hpp"
#include "checks/source_text.hpp"
#include "checks/undefined_values.hpp"
#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

constexpr u64 kLongestPadding = 64;  // In a struct.

struct Gap {
  u64 begin = 0;
  u64 end = 0;
};

// A gap is padding if it is short and leaves out no whole element, or if it ends a pitched row.
bool is_padding(Gap gap, Gap copied, u64 element_bytes, bool is_pitched) {
  const u64 length = gap.end - gap.begin;
  if (length == copied.end - copied.begin) {
    return false;
  }
  if (is_pitched && length < sim::kPitchAlignment && gap.end % sim::kPitchAlignment == 0) {
    return true;
  }
  const bool has_whole_element =
      element_bytes != 0 &&
      (gap.begin + element_bytes - 1) / element_bytes < gap.end / element_bytes;
  return !has_whole_element && length < kLongestPadding;
}

// The undefined bytes that are not padding.
struct Missing {
  u64 first = 0;
  u64 bytes = 0;
};

Missing find_missing(const sim::Definedness& defined, Gap copied, u64 element_bytes,
                     bool is_pitched) {
  Missing missing;
  for (Gap gap{.end = copied.begin};
       const std::optional<u64> begin = defined.first_undefined(gap.end, copied.end);) {
    for (gap = {*begin, *begin}; gap.end < copied.end && defined.at(gap.end) != sim::kDefined;) {
      ++gap.end;
    }
    if (!is_padding(gap, copied, element_bytes, is_pitched)) {
      // The gap may start with the padding of an element that was written.
      const u64 unit = std::max<u64>(element_bytes, 1);
      const u64 whole = ptx::rounded_up(gap.begin, unit);
      const u64 first = whole + unit <= gap.end ? whole : gap.begin;
      missing = {missing.bytes == 0 ? first : missing.first, missing.bytes + gap.end - first};
    }
  }
  return missing;
}

// Whether a kernel fills the array with one value a block, or appends to it with an atomic counter.
// Such an array is often given room to spare, and the program knows how much of it to read.
bool has_room_to_spare(const History& history, Missing missing, Gap copied) {
  if (history.kernel == nullptr || missing.first == copied.begin ||
      missing.first + missing.bytes != copied.end) {
    return false;
  }
  const std::string_view rest = text_from(declaration_of(*history.kernel));
  std::string body(
      rest.substr(0, std::min(rest.find("\n}"), rest.find("__global__", rest.find('{')))));
  std::erase_if(body, [](char c) { return c == ' ' || c == '\t'; });
  if (body.find("[blockIdx.x]=") != std::string::npos &&
      missing.bytes >= sim::kLanes * (missing.first - copied.begin)) {
    return true;
  }
  const std::string subscript = parameter_name(*history.kernel, history.parameter) + '[';
  for (std::size_t at = 0; (at = body.find(subscript, at)) != std::string::npos;) {
    at += subscript.size();
    const std::string index = body.substr(at, body.find(']', at) - at);
    if (index.starts_with("atomic") || body.find(index + "=atomic") != std::string::npos) {
      return history.is_whole_parameter;
    }
  }
  return false;
}

Finding never_written(const ArrayName& array, Missing missing, u64 bytes, bool is_one_row,
                      u64 threads) {
  const u64 unit = std::max<u64>(array.element_bytes(), 1);
  Finding finding{.kind = Kind::uninitialized};
  if (missing.bytes == bytes && (!is_one_row || missing.first == 0)) {
    finding.message = fmt::format("{} is copied back, but nothing has written {}", array.whole(),
                                  is_one_row ? "its first row" : "it");
    finding.help =
        "check that this is the array that the kernel writes, and that some thread reaches the "
        "store";
    return finding;
  }
  finding.message = fmt::format(
      "{} is copied back, but nothing has written {} of {} {}", array.whole(),
      (missing.bytes + unit - 1) / unit, is_one_row ? "one row's" : "its",
      counted((bytes + unit - 1) / unit, array.element_bytes() == 0 ? "byte" : "element"));
  finding.notes.push_back("the first is " + array.element(static_cast<s64>(missing.first)));
  if (!is_one_row && array.element_bytes() != 0 && threads >= bytes / unit) {
    finding.help = fmt::format(
        "the launch has {}, so see where they go: does the guard test this array's own sizes, and "
        "do the block and the grid have the shape that the index expects?",
        counted(threads, "thread"));
    return finding;
  }
  finding.help =
      "check that the launch has a thread for every element, with the number of blocks rounded "
      "up, and that each thread's index and guard lead to its own element";
  return finding;
}

}  // namespace

void check_copied_back(Casebook& book, const sim::Device& device, HostCall& call,
                       const CopyEnd& from, u64 offset, u64 bytes) {
  const Region& region = *from.region;
  if (!region.defined.first_undefined(offset, offset + bytes) || book.is_explained(region)) {
    return;
  }
  const History& history = book.history(region);
  const std::string_view allocator = history.allocator;
  const ArrayName array = ArrayName::on_host(book, region, call.variable(from.argument));
  const bool is_one_row = bytes < from.bytes;
  const Missing missing =
      find_missing(region.defined, {offset, offset + bytes}, array.element_bytes(),
                   !is_one_row && (allocator == "cudaMallocPitch" || allocator == "cudaMalloc3D"));
  if (missing.bytes == 0) {
    return;
  }
  const sim::Mark mark = region.defined.at(missing.first);
  if (mark == sim::kNeverWritten) {
    Finding finding = never_written(array, missing, bytes, is_one_row, history.threads);
    if (has_room_to_spare(history, missing, {offset, offset + bytes})) {
      finding.severity = Severity::warning;
      finding.help =
          "that does no harm if the host reads only the part that was written; copy just that part";
    }
    point_at_call(finding, call.site(), "", history.allocated);
    finding.locations.push_back(history.launched.line("the last launch that was given it"));
    const bool is_harmless = finding.severity == Severity::warning;
    book.log.add(std::move(finding));
    if (is_harmless) {
      return;
    }
  } else if (const sim::Origin& origin = device.origin(mark); !book.is_explained(origin.region)) {
    Finding finding = undefined_read(book, origin);
    finding.locations.push_back(
        call.site().line("it is copied back in " + array.element(static_cast<s64>(missing.first))));
    book.log.add(std::move(finding));
  }
  book.explain(region);
}

}  // namespace clinic::checks
