#include "bench/arena.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bench/median.hpp"
#include "problems/compare.hpp"
#include "report/terminal.hpp"

namespace clinic::bench {
namespace {

// An input is read again only after this many caches' worth of other copies.
constexpr std::size_t kCachesPerRotation = 4;
constexpr std::size_t kMostCalls = 2048;  // In one graph.
constexpr std::size_t kAlignment = 256;   // cudaMalloc's.
// A replay this long dwarfs the cost of starting it.
constexpr double kReplaySeconds = 2e-3;
// The GPU's clock drops while the CPU computes the reference.
constexpr double kWarmUpSeconds = 20e-3;

void blame_contender(cudaError_t error, const std::string& what) {
  if (error != cudaSuccess) throw Disqualified(what + ": " + cudaGetErrorString(error) + "\n");
}

}  // namespace

Arena::Arena(const Contest& contest, problems::Shape shape, std::size_t l2_bytes)
    : shape_(std::move(shape)), workspace_bytes_(contest.workspace_bytes) {
  const problems::Problem& problem = problems::problem_named(contest.problem);
  const std::vector<problems::Array> inputs = problem.inputs(shape_, problems::kDefaultSeed);
  if (contest.sample != nullptr) {
    Sample sample = contest.sample(shape_, inputs);
    blanks_.push_back(std::move(sample.blank));
    sampled_cells_ = std::move(sample.cells);
    expected_.push_back(std::move(sample.expected));
  } else {
    expected_ = problem.reference(shape_, inputs);
    for (const problems::Expected& output : expected_) blanks_.push_back(output.blank);
  }

  for (const problems::Array& input : inputs) bytes_ += input.bytes.size();
  const std::size_t wanted = kCachesPerRotation * l2_bytes / std::max<std::size_t>(bytes_, 1) + 2;
  copies_ = std::min(wanted, kMostCalls);
  cold_ = copies_ == wanted;
  for (const problems::Array& input : inputs) {
    const std::size_t size = input.bytes.size();
    const std::size_t stride = (size + kAlignment - 1) / kAlignment * kAlignment;
    inputs_.push_back({allocate(stride * copies_), stride});
    auto* first = static_cast<std::byte*>(inputs_.back().copies.get());
    for (std::size_t copy = 0; copy < copies_; ++copy) {
      const std::byte* source = copy == 0 ? input.bytes.data() : first;
      require(cudaMemcpy(first + copy * stride, source, size, cudaMemcpyDefault),
              "upload an input");
    }
  }
  for (const problems::Array& blank : blanks_) {
    outputs_.push_back(allocate(blank.bytes.size()));
    bytes_ += blank.bytes.size();
  }
}

Measurement Arena::measure(const Contender& contender) const {
  poison();
  contender.enqueue(call(0));
  verify();

  // Whole rotations only, so that the next replay starts with the copy that was read longest ago.
  const Owned<cudaGraphExec_t> rotation = record(contender, copies_);
  const double rotation_seconds =  // A graph's first replay also uploads it.
      std::min(replay_seconds(rotation.get()), replay_seconds(rotation.get()));
  const std::size_t most_rotations = kMostCalls / copies_;
  const double rotations =
      std::clamp(kReplaySeconds / rotation_seconds, 1.0, static_cast<double>(most_rotations));
  const std::size_t calls = static_cast<std::size_t>(rotations) * copies_;
  const Owned<cudaGraphExec_t> graph = record(contender, calls);

  // Work that the graph did not capture, and so would not be timed, leaves this poison in place.
  poison();
  double warmed = replay_seconds(graph.get());
  verify();
  while (warmed < kWarmUpSeconds) warmed += replay_seconds(graph.get());
  const double median =
      median_microseconds([&] { return replay_seconds(graph.get()) / static_cast<double>(calls); });
  verify();
  return {median, relative_error()};
}

Call Arena::call(std::size_t number) const {
  Call call{.shape = shape_,
            .workspace = workspace_.get(),
            .workspace_bytes = workspace_bytes_,
            .stream = stream_.get()};
  for (const Input& input : inputs_) {
    call.inputs.push_back(static_cast<std::byte*>(input.copies.get()) +
                          number % copies_ * input.stride);
  }
  for (const Owned<void*>& output : outputs_) call.outputs.push_back(output.get());
  return call;
}

Owned<cudaGraphExec_t> Arena::record(const Contender& contender, std::size_t calls) const {
  require(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeGlobal), "record a graph");
  for (std::size_t number = 0; number < calls; ++number) contender.enqueue(call(number));
  cudaGraph_t captured = nullptr;
  blame_contender(cudaStreamEndCapture(stream_.get(), &captured),
                  "it must put all its work on `stream`, and neither allocate nor wait");
  const Owned<cudaGraph_t> graph(captured, cudaGraphDestroy);
  cudaGraphExec_t ready = nullptr;
  require(cudaGraphInstantiateWithFlags(&ready, graph.get(), 0), "prepare a graph");
  return {ready, cudaGraphExecDestroy};
}

double Arena::replay_seconds(cudaGraphExec_t graph) const {
  return stopwatch_.seconds(
      stream_.get(), [&] { require(cudaGraphLaunch(graph, stream_.get()), "replay a graph"); },
      [](cudaError_t status) { blame_contender(status, "a kernel failed"); });
}

void Arena::poison() const {
  constexpr int kNanByte = 0xff;
  require(cudaMemset(workspace_.get(), kNanByte, workspace_bytes_), "fill the workspace");
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const std::vector<std::byte>& blank = blanks_[i].bytes;
    require(cudaMemcpy(outputs_[i].get(), blank.data(), blank.size(), cudaMemcpyHostToDevice),
            "fill an output");
  }
}

// The cells that have a reference.
problems::Array Arena::fetch(std::size_t output) const {
  problems::Array whole = blanks_[output];
  require(cudaMemcpy(whole.bytes.data(), outputs_[output].get(), whole.bytes.size(),
                     cudaMemcpyDeviceToHost),
          "fetch an output");
  if (sampled_cells_.empty()) return whole;
  problems::Array sample = expected_[output].blank;
  const std::size_t size = whole.bytes.size() / whole.cells();
  for (std::size_t i = 0; i < sampled_cells_.size(); ++i) {
    std::copy_n(&whole.bytes[sampled_cells_[i] * size], size, &sample.bytes[i * size]);
  }
  return sample;
}

void Arena::verify() const {
  blame_contender(cudaDeviceSynchronize(), "a kernel failed");
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    if (const auto finding = problems::compare(expected_[i], fetch(i))) {
      throw Disqualified(report::Terminal::for_standard_output().render(*finding));
    }
  }
}

double Arena::relative_error() const {
  double errors = 0;
  double values = 0;
  for (std::size_t i = 0; i < outputs_.size(); ++i) {
    const problems::Array got = fetch(i);
    for (std::size_t cell = 0; cell < got.cells(); ++cell) {
      const problems::Value right = expected_[i].values[cell];
      errors += std::pow(problems::distance(got.at(cell), right), 2);
      values += std::pow(problems::distance({}, right), 2);
    }
  }
  return std::sqrt(errors / values);
}

}  // namespace clinic::bench
