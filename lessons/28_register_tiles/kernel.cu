// C = A B, where A is m x k, B is k x n and C is m x n, all row-major and on the device. Any sizes
// from 1 up. It uses the ordinary float units, and the workspace only if C has few tiles.
#include <algorithm>
#include <climits>
#include <cstdint>

#include "clinic.cuh"
#include "ptx.cuh"
#include "slicing.cuh"

constexpr int kRows = 1, kCols = 1;     // The entries of C that a thread computes.
constexpr int kDown = 16, kAcross = 8;  // A block's threads.
constexpr int kDepth = 8;               // Columns of A, and rows of B, in one step.
constexpr int kStages = 4;              // The steps that shared memory has room for.
constexpr int kResident = 2;            // Blocks on one multiprocessor.

constexpr int kThreads = kDown * kAcross, kTileRows = kDown * kRows, kTileCols = kAcross * kCols;
constexpr int kRowRun = kRows % 4 == 0 ? 4 : 1, kColRun = kCols % 4 == 0 ? 4 : 1;

// Neighbouring floats that one instruction moves.
template <int kWidth>
struct alignas(4 * kWidth) Run {
  float numbers[kWidth];
};

struct alignas(16) Step {
  float a[kDepth][kTileRows + 4];  // Transposed, and padded so that writing it uses every bank.
  float b[kDepth][kTileCols];
};

// What a thread needs for one term of its sums: some of a column of A, and some of a row of B.
struct Factors {
  Run<kRowRun> left[kRows / kRowRun];
  Run<kColRun> right[kCols / kColRun];
};

// Thread (y, x) takes turns with its neighbours at the runs, so that they read different banks.
__device__ Factors read_factors(const Step& step, int term, unsigned y, unsigned x) {
  Factors factors;
  for (int i = 0; i < kRows / kRowRun; ++i) {
    factors.left[i] = reinterpret_cast<const Run<kRowRun>*>(step.a[term])[i * kDown + y];
  }
  for (int j = 0; j < kCols / kColRun; ++j) {
    factors.right[j] = reinterpret_cast<const Run<kColRun>*>(step.b[term])[j * kAcross + x];
  }
  return factors;
}

// Adds the product of every pair to its sum.
__device__ void add_products(float (&sums)[kRows][kCols], const Factors& factors) {
  for (int j = 0; j < kCols; ++j) {
    for (int turn = 0; turn < kRows; ++turn) {
      const int i = j % 2 != 0 ? turn : kRows - 1 - turn;  // Up, then down: one factor stays.
      sums[i][j] += factors.left[i / kRowRun].numbers[i % kRowRun] *
                    factors.right[j / kColRun].numbers[j % kColRun];
    }
  }
}

// Starts copying kHeight x kLength numbers from `from` to the places that `to` names. Only `rows` x
// `cols` of them exist, and the others become zero.
template <int kHeight, int kLength, int kWidth, int kMostLanes, typename Place>
__device__ void start_copies(Place to, const float* from, size_t pitch, int rows, int cols) {
  constexpr int kLanes = kLength / kWidth < kMostLanes ? kLength / kWidth : kMostLanes;  // A row's.
  const int row = threadIdx.x / kLanes, col = threadIdx.x % kLanes * kWidth;
  from += row * pitch + col;
#pragma unroll
  for (int y = 0; y < kHeight; y += kThreads / kLanes) {
#pragma unroll
    for (int x = 0; x < kLength; x += kLanes * kWidth) {
      if (kHeight % (kThreads / kLanes) != 0 && row + y >= kHeight) continue;
      if (kLength % (kLanes * kWidth) != 0 && col + x >= kLength) continue;
      ptx::start_copy(reinterpret_cast<Run<kWidth>*>(to(row + y, col + x)),
                      reinterpret_cast<const Run<kWidth>*>(from + y * pitch + x),
                      y < rows - row && x < cols - col);
    }
  }
}

// Block (x, y) sums slice y of the terms into tile x of the slice's own copy of C. Every row of B
// and of C starts at a multiple of kWidth floats.
template <int kWidth>
__global__ void __launch_bounds__(kThreads, kResident)
    multiply(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ Step steps[kStages];
  const unsigned across = (n - 1) / kTileCols + 1;
  const int top = blockIdx.x / across * kTileRows, side = blockIdx.x % across * kTileCols;
  const unsigned y = threadIdx.x / kAcross, x = threadIdx.x % kAcross;
  const slicing::Share share = slicing::share_of((k - 1) / kDepth + 1);
  const int first = share.first * kDepth;
  a += size_t(top) * k + first;
  b += size_t(first) * n + side;
  c += size_t(m) * n * blockIdx.y;

  int terms_to_fetch = min(share.count * kDepth, k - first);
  const auto fetch = [&](Step& step) {
    const auto copy = [&](int rows, int cols, int terms) {
      start_copies<kTileRows, kDepth, 1, 8>([&](int i, int j) { return &step.a[j][i]; }, a, k, rows,
                                            terms);
      start_copies<kDepth, kTileCols, kWidth, 32>([&](int i, int j) { return &step.b[i][j]; }, b, n,
                                                  terms, cols);
    };
    if (m - top >= kTileRows && n - side >= kTileCols && terms_to_fetch >= kDepth) {
      copy(INT_MAX, INT_MAX, INT_MAX);  // Far from any edge, the compiler can drop the tests.
    } else {
      copy(m - top, n - side, terms_to_fetch);
    }
    ptx::close_batch();
    a += kDepth;
    b += size_t(n) * kDepth;
    terms_to_fetch -= kDepth;
  };
  const auto wait_for_step = [] {
    ptx::wait_for_batches<kStages - 2>();
    __syncthreads();  // All have filled the next step, and are done reading this one.
  };

  int ready = 0, spare = kStages - 1;
  for (int stage = 0; stage < spare; ++stage) fetch(steps[stage]);
  wait_for_step();
  float sums[kRows][kCols] = {};
  Factors next = read_factors(steps[0], 0, y, x);
  while (terms_to_fetch > -(kStages - 1) * kDepth) {  // Fetching is that far ahead.
    // Load: ask for a later step, which travels while we multiply.
    fetch(steps[spare]);
    spare = ready;

    // Multiply: each term's factors are asked for while the term before is being added.
#pragma unroll
    for (int term = 1; term <= kDepth; ++term) {
      const Factors factors = next;
      if (term == kDepth) {
        wait_for_step();
        ready = ready + 1 < kStages ? ready + 1 : 0;
      }
      next = read_factors(steps[ready], term % kDepth, y, x);
      add_products(sums, factors);
    }
  }
  ptx::wait_for_batches<0>();

  // Store, in the turns that read_factors took. A run must be in neighbouring registers. Adding 0
  // copies it there, and so leaves the compiler free to place the sums where the loop is fastest.
#pragma unroll
  for (int i = 0; i < kRows; ++i) {
#pragma unroll
    for (int j = 0; j < kCols; j += kWidth) {
      const size_t row = top + (i / kRowRun * kDown + y) * kRowRun + i % kRowRun;
      const size_t col = side + (j / kColRun * kAcross + x) * kColRun + j % kColRun;
      Run<kWidth> run;
      for (int e = 0; e < kWidth; ++e) run.numbers[e] = sums[i][j + e] + 0.0f;
      if (row < size_t(m) && col < size_t(n))
        reinterpret_cast<Run<kWidth>&>(c[row * n + col]) = run;
    }
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k, void* workspace,
            size_t workspace_bytes, cudaStream_t stream) {
  const unsigned tiles = ((m - 1) / kTileRows + 1) * ((n - 1) / kTileCols + 1);
  // Few tiles would leave the GPU idle, so their sums are cut into slices of at least four steps.
  const size_t cells = size_t(m) * n, steps = k / kDepth;
  const size_t most = std::min(steps / 4, workspace_bytes / sizeof(float) / cells);
  const unsigned slices = slicing::choose(tiles, steps, most, kResident, /*copy_turns=*/10);
  float* copies = slices > 1 ? static_cast<float*>(workspace) : c;

  const bool aligned =
      n % kColRun == 0 && (uintptr_t(b) | uintptr_t(copies)) % sizeof(Run<kColRun>) == 0;
  const auto kernel = aligned ? multiply<kColRun> : multiply<1>;
  kernel<<<dim3(tiles, slices), kThreads, 0, stream>>>(a, b, copies, m, n, k);
  CUDA_CHECK_LAUNCH();
  if (slices > 1) slicing::add_up(copies, slices, c, cells, stream);
}
