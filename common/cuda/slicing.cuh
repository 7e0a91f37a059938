// Lesson 29's cure for a result with too few tiles to fill the GPU: cut the long sum into slices,
// give each slice its own blocks and its own copy of the result, and add up the copies afterwards.
#pragma once

#include <algorithm>

#include "clinic.cuh"

namespace slicing {

// The number of slices, up to `most`, that should finish soonest if a tile's loop has `turns`
// turns. Blocks run in waves, `resident` to a multiprocessor. Storing the copies of one wave, and
// adding them up, takes as long as `copy_turns` turns.
inline unsigned choose(size_t tiles, size_t turns, size_t most, size_t resident = 1,
                       double copy_turns = 0) {
  constexpr double kBlockTurns = 8;  // Starting and ending a block.
  int device = 0, multiprocessors = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const size_t wave = resident * multiprocessors;
  const auto time = [&](size_t slices) {
    const size_t waves = (tiles * slices + wave - 1) / wave;
    const double copying = slices > 1 ? copy_turns * tiles * slices / wave : 0;
    return waves * (double(turns) / slices + kBlockTurns) + copying;
  };
  unsigned best = 1;
  for (unsigned slices = 2; slices <= std::min({most, turns, wave}); ++slices) {
    if (time(slices) < time(best)) best = slices;
  }
  return best;
}

struct Share {
  unsigned first, count;
};

// The turns that fall to this block, in a grid whose y is the slice.
__device__ inline Share share_of(unsigned turns) {
  const unsigned each = turns / gridDim.y, spare = turns % gridDim.y;
  return {blockIdx.y * each + min(blockIdx.y, spare), each + (blockIdx.y < spare)};
}

// Each thread adds up one cell, always in the same order.
template <typename T>
__global__ void add_copies(const T* copies, unsigned slices, T* result, size_t cells) {
  constexpr unsigned kBatch = 8;  // Loads that are on their way together.
  const size_t cell = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (cell >= cells) return;
  T sum = 0;
  for (unsigned first = 0; first < slices; first += kBatch) {
    T batch = 0;
    for (unsigned k = 0; k < kBatch; ++k) {
      batch += first + k < slices ? copies[(first + k) * cells + cell] : 0;
    }
    sum += batch;
  }
  result[cell] = sum;
}

// Sets `result` to the sum of `slices` copies of it, which lie end to end.
template <typename T>
void add_up(const T* copies, unsigned slices, T* result, size_t cells, cudaStream_t stream) {
  constexpr unsigned kThreads = 256;
  add_copies<<<(cells - 1) / kThreads + 1, kThreads, 0, stream>>>(copies, slices, result, cells);
  CUDA_CHECK_LAUNCH();
}

}  // namespace slicing
