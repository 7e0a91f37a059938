#include "grader/trial.hpp"

#include <utility>

namespace clinic::grader {
namespace {

Trial make_trial(const problems::Problem& problem, const problems::Shape& shape,
                 std::uint64_t seed) {
  TrialData data{shape, problem.inputs(shape, seed)};
  data.expected = problem.reference(shape, data.inputs);
  Trial trial{&problem, std::make_shared<const TrialData>(std::move(data))};
  if (problem.entry == problems::Entry::program) {
    trial.files = problems::plain_files(shape, trial.data->inputs);
  }
  return trial;
}

}  // namespace

std::size_t TrialData::input_bytes() const {
  std::size_t bytes = 0;
  for (const problems::Array& input : inputs) bytes += input.bytes.size();
  return bytes;
}

std::size_t TrialData::output_bytes() const {
  std::size_t bytes = 0;
  for (const problems::Expected& output : expected) bytes += output.blank.bytes.size();
  return bytes;
}

std::string Trial::circumstances() const {
  return files.description.empty() ? "at size " + problems::to_string(data->shape)
                                   : "when " + files.description;
}

std::vector<Trial> plan_trials(const problems::Problem& problem, const problems::Shape& size,
                               std::uint64_t seed, const std::vector<problems::Shape>& more_sizes) {
  std::vector trials{make_trial(problem, size, seed)};
  for (const auto* shapes : {&problem.awkward_shapes, &more_sizes}) {
    for (const problems::Shape& shape : *shapes) {
      trials.push_back(make_trial(problem, shape, seed + trials.size()));
    }
  }
  // The second awkward shape is small and prime, which suits the variations.
  Trial variation = trials.at(2);
  if (problem.entry == problems::Entry::program) {
    for (problems::InputFiles& files : problems::awkward_files(trials.at(2).files)) {
      variation.files = std::move(files);
      trials.push_back(variation);
    }
  } else if (problem.entry == problems::Entry::host_function) {
    variation.guarded = true;
    trials.push_back(variation);
  }
  return trials;
}

}  // namespace clinic::grader
