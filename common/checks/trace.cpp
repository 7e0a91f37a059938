#include "checks/trace.hpp"

#include <algorithm>
#include <utility>

#include "checks/array_name.hpp"
#include "checks/host_memory.hpp"
#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

std::string unquoted_name(const ArrayName& array) {
  std::string name = array.whole();
  std::erase(name, '`');
  return name;
}

}  // namespace

class Tracer::Recorder : public sim::Observer {
 public:
  explicit Recorder(Tracer& tracer) : tracer_(tracer), trace_(tracer.trace_) {}

  [[nodiscard]] bool watches_accesses() const override { return !trace_.cut; }

  void on_launch(const sim::Launch& launch) override {
    if (!std::exchange(tracer_.launch_is_noted_, false)) {  // A graph is being replayed.
      tracer_.add(launch);
    }
    named_in_launch_.clear();
  }

  void on_access(const Place& place, const sim::Access& access) override {
    const ptx::Variable* variable = access.region->variable;
    const bool is_literal = variable != nullptr && variable->name.starts_with("$str");
    if (!access.completes_copy && !is_literal && access.region->kind <= Region::Kind::shared) {
      add_request(place, request(access.intent, access.width), access.region, access.lanes,
                  [&](u32 lane) { return s64{access.offsets[lane]}; });
    }
  }

  void on_fault(const Place& place, const sim::Fault& fault) override {
    Trace::Event event = request(fault.intent, fault.width);
    event.refused = true;
    const bool is_placed = fault.region != nullptr && !fault.region->freed &&
                           fault.region->kind <= Region::Kind::shared &&
                           fault.addresses[sim::first_lane(fault.lanes)] == fault.address;
    add_request(place, event, is_placed ? fault.region : nullptr, fault.lanes, [&](u32 lane) {
      return is_placed ? static_cast<s64>(fault.addresses[lane] - fault.region->address) : 0;
    });
  }

  void on_warp_sync(const Place& place, Mask lanes) override {
    add_request(place, {.act = Trace::Act::warp_sync}, nullptr, lanes, [](u32) { return s64{0}; });
  }

  void on_barrier(const Place& place, const sim::BarrierRelease& release) override {
    const auto add_party = [&](const sim::Party& party, const sim::Step& step, Trace::Act act) {
      add(place, step,
          {.thread = static_cast<std::uint16_t>(party.first_thread),
           .size = static_cast<std::uint16_t>(party.threads),
           .act = act});
    };
    for (const sim::Party& party : release.waiting) {
      add_party(party, *party.step, Trace::Act::barrier);
    }
    if (release.whole_block && release.gone.threads != 0 && !release.waiting.empty()) {
      add_party(release.gone, *release.waiting.front().step, Trace::Act::absent);
    }
  }

  void on_release(const Region& region) override {
    tracer_.regions_.erase({region.address, region.variable});
  }

 private:
  static Trace::Event request(sim::Intent intent, u32 width) {
    constexpr std::array kActs{Trace::Act::read, Trace::Act::write, Trace::Act::atomic};
    return {.size = static_cast<std::uint16_t>(width),
            .act = kActs.at(static_cast<std::size_t>(intent))};
  }

  template <class Offset>
  void add_request(const Place& place, Trace::Event event, const Region* region, Mask lanes,
                   Offset offset_of) {
    if (trace_.cut || lanes == 0) {
      return;
    }
    event.thread = place.thread(0);
    event.offset = offset_of(sim::first_lane(lanes));
    Trace::Pattern pattern{lanes};
    for (const u32 lane : LanesOf(lanes)) {
      pattern.distances[lane] = offset_of(lane) - event.offset;
    }
    const auto [known, is_new] = patterns_.try_emplace(pattern, patterns_.size());
    if (is_new) {
      trace_.patterns.push_back(pattern);
    }
    event.pattern = known->second;
    if (region != nullptr) {
      event.array = array_in_kernel(*region, *place.step, event.size);
    }
    add(place, *place.step, event);
  }

  void add(const Place& place, const sim::Step& step, Trace::Event event) {
    trace_.cut |=
        trace_.events.size() == Trace::kMostEvents || patterns_.size() > Trace::kMostPatterns;
    if (trace_.cut) {
      return;
    }
    const auto [line, is_new] = lines_.try_emplace(&step);
    if (is_new) {
      line->second = tracer_.line_number(line_of(tracer_.book_, step));
    }
    event.line = line->second;
    event.launch = static_cast<int>(trace_.launches.size()) - 1;
    event.block = place.block;
    trace_.events.push_back(event);
  }

  int array_in_kernel(const Region& region, const sim::Step& step, s64 width) {
    const int number = tracer_.array_number(region);
    if (named_in_launch_.insert(number).second) {
      const auto seen = ArrayName::in_kernel(tracer_.book_, region, line_of(tracer_.book_, step));
      Trace::Array& array = trace_.arrays[number];
      const bool agreed = ever_named_.insert(number).second || array.name == unquoted_name(seen);
      array.name = agreed ? unquoted_name(seen) : array.host_name;
      array.bytes = std::max(array.bytes, static_cast<s64>(region.size));
      array.element_bytes =
          seen.element_bytes() != 0 ? static_cast<s64>(seen.element_bytes()) : std::max(width, 1L);
      array.columns = seen.columns();
    }
    return number;
  }

  Tracer& tracer_;
  Trace& trace_;
  std::map<Trace::Pattern, int> patterns_;
  std::map<const sim::Step*, int> lines_;
  std::set<int> named_in_launch_;
  std::set<int> ever_named_;
};

std::unique_ptr<sim::Observer> Tracer::make_observer() { return std::make_unique<Recorder>(*this); }

void Tracer::note_allocation(HostCall& call, const Region& region) {
  if (!trace_.cut) {
    add(call, {.action = Trace::Action::allocate,
               .to = array_number(region),
               .bytes = static_cast<s64>(region.size)});
  }
}

void Tracer::note_copy(HostCall& call, const CopyEnd& to, const CopyEnd& from) {
  const auto side = [](const CopyEnd& end) {
    return end.declared == Side::host ? "Host" : "Device";
  };
  if (!trace_.cut) {
    add(call,
        {.action = Trace::Action::copy,
         .to = array_number(call, to),
         .from = array_number(call, from),
         .bytes = static_cast<s64>(to.bytes),
         .direction =
             to.declared == Side::either ? "Default" : std::string(side(from)) + "To" + side(to)});
  }
}

void Tracer::note_fill(HostCall& call, const CopyEnd& to) {
  if (!trace_.cut) {
    add(call, {.action = Trace::Action::fill,
               .to = array_number(call, to),
               .bytes = static_cast<s64>(to.bytes)});
  }
}

void Tracer::note_launch(HostCall& call, const sim::Launch& launch) {
  add(call, {.action = Trace::Action::launch, .launch = static_cast<int>(trace_.launches.size())});
  add(launch);
  launch_is_noted_ = true;
}

void Tracer::end_call(HostCall& call, const char* error) {
  if (!call_is_noted_ && (waited_ || error != nullptr)) {
    add(call, {.action = waited_ ? Trace::Action::wait : Trace::Action::other});
  }
  if (call_is_noted_ && error != nullptr) {
    trace_.calls.back().error = error;
  }
  call_is_noted_ = launch_is_noted_ = waited_ = false;
}

void Tracer::note_touch(const Region& region) {
  HostCall code("host code");
  add(code, {.action = Trace::Action::touch, .to = array_number(region)});
  call_is_noted_ = false;
}

void Tracer::add(HostCall& call, Trace::Call entry) {
  trace_.cut |= trace_.calls.size() == Trace::kMostCalls;
  call_is_noted_ = !trace_.cut;
  if (call_is_noted_) {
    entry.name = call.name;
    entry.line = line_number(call.site().line());
    trace_.calls.push_back(std::move(entry));
  }
}

void Tracer::add(const sim::Launch& launch) {
  trace_.cut |= trace_.launches.size() == Trace::kMostCalls;
  if (!trace_.cut) {
    trace_.launches.push_back({short_name(launch.kernel->function->name),
                               {launch.grid.x, launch.grid.y, launch.grid.z},
                               {launch.block.x, launch.block.y, launch.block.z}});
  }
}

int Tracer::line_number(const Location& location) {
  auto known = std::ranges::find(trace_.lines, location);
  if (known == trace_.lines.end()) {
    known = trace_.lines.insert(known, location);
  }
  return static_cast<int>(known - trace_.lines.begin());
}

int Tracer::array_number(const Region& region) {
  const auto [known, is_new] =
      regions_.try_emplace({region.address, region.variable}, trace_.arrays.size());
  if (is_new) {
    const ArrayName seen = ArrayName::on_host(book_, region);
    Trace::Array array{
        .name = unquoted_name(seen),
        .space = region.is_host_visible() ? Trace::Space::mapped : Trace::Space::device,
        .bytes = static_cast<s64>(region.size),
        .element_bytes = static_cast<s64>(seen.element_bytes())};
    if (region.kind == Region::Kind::shared) {
      array.space = Trace::Space::shared;
    } else {
      array.host_name = array.name;
    }
    trace_.arrays.push_back(std::move(array));
  }
  return known->second;
}

int Tracer::array_number(HostCall& call, const CopyEnd& end) {
  if (end.region != nullptr) {
    return array_number(*end.region);
  }
  const HostBuffer buffer =
      host_buffer_at(end.address).value_or(HostBuffer{end.address, end.bytes});
  std::string name = call.variable(end.argument);
  name = name.empty() ? "a host buffer" : name;
  const auto [known, is_new] =
      host_buffers_.try_emplace({buffer.address, name}, trace_.arrays.size());
  if (is_new) {
    trace_.arrays.push_back({name, name, Trace::Space::host, static_cast<s64>(buffer.size)});
  }
  return known->second;
}

}  // namespace clinic::checks
