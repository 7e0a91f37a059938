#include "sim/ops/builtins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "sim/access.hpp"

namespace clinic::sim {
namespace {

// Far more than a GPU's buffer, which overwrites its oldest lines instead.
constexpr std::size_t kMaxPrinted = 64 << 20;

// One thread's call.
class Call {
 public:
  Call(const Step& step, Context& context, u32 lane)
      : step_(step), context_(context), lane_(lane) {}

  void print() {
    const std::string format = string_at(argument(0));
    next_value_ = argument(1);
    std::string text;
    u64 values = 0;
    for (std::size_t at = 0; at < format.size(); ++at) {
      const std::size_t last =
          format[at] == '%' ? format.find_first_not_of("#0- +.*123456789hlzjt", at + 1) : at;
      if (last == at || last == std::string::npos) {
        text += format[at];
        continue;
      }
      text += formatted(format.substr(at, last + 1 - at));
      values += format[last] == '%' ? 0 : 1;
      at = last;
    }
    if (device().printed.size() < kMaxPrinted) {
      device().printed += text;
    }
    give(values);
  }

  [[noreturn]] void fail_assertion() {
    const Dim3 block = context_.block.position;
    const Dim3 thread =
        context_.executor.launch->block.position(context_.place(step_).thread(lane_));
    const std::string condition = string_at(argument(0));
    fmt::print(stderr, "{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
               string_at(argument(1)), argument(2), string_at(argument(3)), block.x, block.y,
               block.z, thread.x, thread.y, thread.z, condition);
    context_.stop(Outcome::assertion, step_, lane_bit(lane_), condition);
  }

  void allocate() {
    const u64 bytes = argument(0);
    if (bytes > device().heap_limit - std::min(device().heap_used, device().heap_limit)) {
      return give(0);
    }
    device().heap_used += bytes;
    give(device().memory.allocate(Region::Kind::heap, bytes).address);
  }

  void release() {
    const u64 address = argument(0);
    Region* region = device().memory.near(address);
    if (region != nullptr && region->kind == Region::Kind::heap && !region->freed &&
        region->address == address) {
      device().heap_used -= region->size;
      context_.executor.announce<&Observer::on_release>(*region);
      device().memory.release(*region);
    } else if (address != 0) {
      fault({Fault::bad_free, region, address, lane_bit(lane_)});
    }
  }

 private:
  [[nodiscard]] Device& device() const { return context_.executor.device; }

  [[nodiscard]] u8* bytes_of(FramePart part) const {
    return &context_.frame.bytes[context_.frame.offset(lane_, part)];
  }

  [[nodiscard]] u64 argument(std::size_t nth) const {
    const FramePart part = step_.arguments[nth];
    return load_bits(bytes_of(part), std::min<u32>(part.bytes, sizeof(u64)));
  }

  void give(u64 value) const {
    for (const FramePart part : step_.returns) {
      std::memcpy(bytes_of(part), &value, std::min<u32>(part.bytes, sizeof value));
      context_.frame.local.defined.set(context_.frame.offset(lane_, part), part.bytes, kDefined);
    }
  }

  void fault(const Fault& what) const {
    context_.executor.announce<&Observer::on_fault>(context_.place(step_), what);
  }

  // Reads as a load by this thread would, with the same checks.
  u64 load(u64 address, u32 bytes) {
    Context alone = context_;
    alone.lanes = lane_bit(lane_);
    PerLane<u64> addresses{};
    addresses[lane_] = address;
    u64 value = 0;
    for_each_access(step_, alone, Request::at_full_addresses(bytes, Intent::read), &addresses, {},
                    [&](const Access& access) {
                      value = load_bits(access.region->data + access.offsets[lane_], bytes);
                      if (const Taint taint = taint_in_memory(step_, alone, access, 0, bytes);
                          taint.lanes != 0) {
                        announce_use(step_, alone, taint, Use::print);
                      }
                    });
    return value;
  }

  std::string string_at(u64 address, std::size_t longest = std::string::npos) {
    if (address == 0) {
      return "(null)";
    }
    std::string text;
    while (text.size() < longest) {
      const auto next = static_cast<char>(load(address + text.size(), 1));
      if (next == 0) {
        break;
      }
      text += next;
    }
    return text;
  }

  // A format that asks for more than was passed prints junk on a GPU; it does not fault.
  u64 next_value(u32 bytes) {
    const u64 address = ptx::rounded_up(next_value_, bytes);
    next_value_ = address + bytes;
    return region_holding(context_, address, bytes) == nullptr ? 0 : load(address, bytes);
  }

  template <class T>
  static std::string through_printf(const std::string& specification, T value) {
    constexpr int kLongest = 1 << 16;
    const int length = std::snprintf(nullptr, 0, specification.c_str(), value);
    std::string text(std::clamp(length, 0, kLongest), '\0');
    std::snprintf(text.data(), text.size() + 1, specification.c_str(), value);
    return text;
  }

  std::string formatted(std::string specification) {
    for (std::size_t star = 0; (star = specification.find('*')) != std::string::npos;) {
      specification.replace(star, 1, std::to_string(static_cast<s32>(next_value(sizeof(s32)))));
    }
    const char conversion = specification.back();
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(conversion) != std::string_view::npos;
    };
    const bool is_long = specification.find_first_of("lzjt") != std::string::npos;
    if (conversion == 'p' || (is_one_of("diouxX") && is_long)) {
      return through_printf(specification, next_value(sizeof(u64)));
    }
    if (is_one_of("diouxXc")) {
      return through_printf(specification, static_cast<u32>(next_value(sizeof(u32))));
    }
    if (is_one_of("aAeEfFgG")) {
      return through_printf(specification, std::bit_cast<double>(next_value(sizeof(double))));
    }
    if (conversion == 's' && !is_long) {
      const std::size_t dot = specification.find('.');
      const std::size_t longest =
          dot == std::string::npos ? dot : std::strtoul(&specification[dot + 1], nullptr, 10);
      return through_printf(specification, string_at(next_value(sizeof(u64)), longest).c_str());
    }
    return conversion == '%' ? "%" : specification;
  }

  const Step& step_;
  Context& context_;
  u32 lane_;
  u64 next_value_ = 0;
};

struct Builtin {
  std::string_view name;
  std::size_t arguments;
  void (Call::*run)();
};

constexpr Builtin kBuiltins[] = {
    {"vprintf", 2, &Call::print},
    {"__assertfail", 5, &Call::fail_assertion},
    {"malloc", 1, &Call::allocate},
    {"free", 1, &Call::release},
};

}  // namespace

Effect builtin(const std::string& name, const Step& call) {
  const auto* known = std::ranges::find(kBuiltins, name, &Builtin::name);
  if (known == std::end(kBuiltins) || call.arguments.size() != known->arguments) {
    return [name](const Step& step, Context& context) {
      context.stop(Outcome::unsupported, step, context.lanes, "the device function `" + name + "`");
    };
  }
  return [known](const Step& step, Context& context) {
    for (const u32 lane : LanesOf(context.lanes)) {
      (Call(step, context, lane).*known->run)();
    }
  };
}

}  // namespace clinic::sim
