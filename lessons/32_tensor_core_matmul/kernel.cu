// C = A B, as accurate as with float arithmetic. A is m x k, B is k x n and C is m x n, all
// row-major and on the device. Any sizes from 1 up, and any values.
//
// Tensor cores multiply halves, which have 11 of a float's 24 bits and little of its range. So each
// line (a row of A or a column of B) is scaled into that range, and each number is split into two
// halves. The tensor cores are used if the workspace has room for that copy of A and B.
#include <algorithm>

#include "clinic.cuh"
#include "hopper.cuh"
#include "slicing.cuh"

using hopper::From;

constexpr int kTile = 128;  // A block computes kTile x kTile entries of C,
constexpr int kDepth = 32;  // taking this many numbers from each line in one step.
constexpr int kBand = 16;   // Blocks go down this many tiles, then across, and so share the cache.
constexpr int kPatch = 32;  // The tile of the kernel that uses no tensor cores.
constexpr float kBoost = 2048;  // Low parts are stored this much too large, to stay in range.

// One step of kTile lines, as the tensor cores read it. A number is high + low / kBoost.
struct Panel {
  hopper::Octet high[kDepth / 8][kTile], low[kDepth / 8][kTile];
};

struct Line {
  unsigned largest;  // The bits of the largest magnitude.
  unsigned faint;    // How many numbers are so much smaller that they lose bits in the split.

  // The power of two that brings the largest just under 2^15. A half ends at 65504.
  __device__ int shift() const { return 14 + 127 - int(largest >> 23); }
};

// A or B, with its part of the workspace. Lines are padded with zeros to whole panels.
struct Factor {
  const float* data;
  size_t count, length;  // Of its lines.
  bool lines_are_rows;
  Line* lines;
  Panel* panels;
};

__host__ __device__ size_t divide_up(size_t count, size_t each) {
  return (count + each - 1) / each;
}

// A double, because the exponent may be beyond a float's.
__device__ double power_of_two(int exponent) {
  return __hiloint2double((1023 + exponent) << 20, 0);
}

// Block p of kTile threads loads the numbers of panel p, counting through A and then B. Each thread
// gets those of one line.
__device__ Line& load_panel(const Factor& a, const Factor& b, float (&numbers)[kDepth]) {
  __shared__ float tile[kTile][kDepth + 1];
  const unsigned panels_of_a = b.panels - a.panels;
  const Factor factor = blockIdx.x < panels_of_a ? a : b;
  const unsigned panel = blockIdx.x < panels_of_a ? blockIdx.x : blockIdx.x - panels_of_a;
  const unsigned steps = divide_up(factor.length, kDepth), t = threadIdx.x;
  const size_t first_line = panel / steps * kTile, first = panel % steps * kDepth;
  if (factor.lines_are_rows) {  // Read along the rows, and turn them in shared memory.
    for (int i = 0; i < kDepth; ++i) {
      const size_t line = first_line + i * (kTile / kDepth) + t / kDepth, at = first + t % kDepth;
      const bool inside = line < factor.count && at < factor.length;
      numbers[i] = inside ? factor.data[line * factor.length + at] : 0;
    }
    for (int i = 0; i < kDepth; ++i)
      tile[i * (kTile / kDepth) + t / kDepth][t % kDepth] = numbers[i];
    __syncthreads();  // A line was loaded by other threads.
    for (int i = 0; i < kDepth; ++i) numbers[i] = tile[t][i];
  } else {
    for (int i = 0; i < kDepth; ++i) {
      const bool inside = first_line + t < factor.count && first + i < factor.length;
      numbers[i] = inside ? factor.data[(first + i) * factor.count + first_line + t] : 0;
    }
  }
  return factor.lines[first_line + t];
}

// Phase 1: find each line's largest number. Magnitudes are in the same order as their bits.
__global__ void __launch_bounds__(kTile) measure(Factor a, Factor b) {
  float numbers[kDepth];
  Line& line = load_panel(a, b, numbers);
  unsigned largest = 0;
  for (const float x : numbers) largest = max(largest, __float_as_uint(fabsf(x)));
  atomicMax(&line.largest, largest);
}

// Phase 2: scale and split.
__global__ void __launch_bounds__(kTile) split(Factor a, Factor b) {
  float numbers[kDepth];
  Line& line = load_panel(a, b, numbers);
  const int shift = line.shift();
  unsigned faint = 0;
#pragma unroll
  for (int octet = 0; octet < kDepth / 8; ++octet) {
    hopper::Octet high, low;
    for (int i = 0; i < 8; ++i) {
      const float x = numbers[8 * octet + i], scaled = ldexpf(x, shift);
      high.numbers[i] = __float2half(scaled);
      low.numbers[i] = __float2half((scaled - __half2float(high.numbers[i])) * kBoost);
      faint += x != 0 && fabsf(scaled) < 0x1p-13f;
    }
    a.panels[blockIdx.x].high[octet][threadIdx.x] = high;
    a.panels[blockIdx.x].low[octet][threadIdx.x] = low;
  }
  if (faint > 0) atomicAdd(&line.faint, faint);
}

// Phase 3: multiply. Block (x, y) sums slice y of the steps into tile x of the slice's own copy of
// C. It has two warpgroups, and each computes 64 rows of the tile.
__global__ void __launch_bounds__(256, 1) multiply(Factor a, Factor b, float* c, unsigned* doubts) {
  const unsigned down = divide_up(a.count, kTile), across = divide_up(b.count, kTile);
  const unsigned band = blockIdx.x / (kBand * across) * kBand, place = blockIdx.x - band * across;
  const unsigned height = min(kBand, down - band), steps = divide_up(a.length, kDepth);
  const size_t tile_row = band + place % height, tile_col = place / height;
  const int top = __shfl_sync(~0u, threadIdx.x / 128 * 64, 0);  // Shows that a warp agrees on it.
  const slicing::Share share = slicing::share_of(steps);
  c += a.count * b.count * blockIdx.y;

  hopper::Conveyor<Panel> conveyor(a.panels + tile_row * steps + share.first,
                                   b.panels + tile_col * steps + share.first, share.count);
  hopper::Fragment sums = {}, run = {}, fine = {};  // `fine` gathers the terms with a low part.
  for (unsigned step = 0; step < share.count; ++step) {
    const auto& [left, right] = conveyor.take(step);
    hopper::open_batch(run, fine);
    hopper::start_product(run, From::zero, left.high, top, right.high);
    hopper::start_product(fine, From::before, left.low, top, right.high);
    hopper::close_batch();
    conveyor.refill(step);
    hopper::wait_for_batch(run, fine);
    // Tensor cores always round toward zero, so a long sum would drift. Ordinary additions do not.
    for (int e = 0; e < 64; ++e) sums[e] += run[e];
  }

  // A faint number is off by up to 2^-36 and meets factors of up to 2^15, so with its roundings it
  // costs under 2^-19. If they could add up to a float's rounding, 2^-24, leave NaN for phase 4.
  bool doubt = false;
#pragma unroll
  for (int e = 0; e < 64; ++e) {
    const size_t row = tile_row * kTile + top + hopper::fragment_row(e);
    const size_t col = tile_col * kTile + hopper::fragment_col(e);
    const Line left = a.lines[row], right = b.lines[col];
    const float sum = sums[e] + fine[e] / kBoost;
    const bool trusted = fabsf(sum) >= (left.faint + right.faint) * 0x1p5f;
    sums[e] = trusted ? float(sum * power_of_two(-left.shift() - right.shift())) : NAN;
    doubt |= !trusted;
  }
#pragma unroll
  for (int e = 0; e < 64; ++e) {
    const size_t row = tile_row * kTile + top + hopper::fragment_row(e);
    const size_t col = tile_col * kTile + hopper::fragment_col(e);
    if (row < a.count && col < b.count) c[row * b.count + col] = sums[e];
  }
  if (doubt) atomicOr(doubts, 1);
}

// Phase 4: compute each patch that holds a NaN again, with ordinary arithmetic. An infinity in A or
// B ends up here too, because its low part is NaN. If `doubts` is null, there was no phase 3, and
// every patch is computed. A block is kPatch x kPatch / 4 threads, and its y is the slice.
__global__ void __launch_bounds__(kPatch* kPatch / 4, 4)
    repair(const float* a, const float* b, float* c, size_t m, size_t n, size_t k,
           const unsigned* doubts) {
  static_assert(kPatch == kDepth);
  __shared__ float left[kPatch][kPatch], right[kPatch][kPatch];
  const unsigned across = divide_up(n, kPatch), x = threadIdx.x, y = 4 * threadIdx.y;
  const size_t row = blockIdx.x / across * kPatch + y, col = blockIdx.x % across * kPatch + x;
  c += m * n * blockIdx.y;
  if (doubts) {
    if (*doubts == 0) return;  // The usual case, in which C need not be read.
    bool wanted = false;
    for (int i = 0; i < 4; ++i) wanted |= row + i < m && col < n && isnan(c[(row + i) * n + col]);
    if (!__syncthreads_or(wanted)) return;
  }

  const slicing::Share share = slicing::share_of(divide_up(k, kDepth));
  float sums[4] = {};
  for (unsigned turn = 0; turn < share.count; ++turn) {
    const size_t first = (share.first + turn) * kDepth;
    for (int i = 0; i < 4; ++i) {
      left[y + i][x] = row + i < m && first + x < k ? a[(row + i) * k + first + x] : 0;
      right[y + i][x] = first + y + i < k && col < n ? b[(first + y + i) * n + col] : 0;
    }
    __syncthreads();  // Each thread reads what the others loaded.
    for (int i = 0; i < 4; ++i) {
      float run = 0;
      for (int j = 0; j < kPatch; ++j) run += left[y + i][j] * right[j][x];
      sums[i] += run;
    }
    __syncthreads();  // The next load overwrites it.
  }
  for (int i = 0; i < 4; ++i) {
    if (row + i < m && col < n) c[(row + i) * n + col] = sums[i];
  }
}

void matmul(const float* a, const float* b, float* c, int m, int n, int k, void* workspace,
            size_t workspace_bytes, cudaStream_t stream) {
  const size_t down = divide_up(m, kTile), across = divide_up(n, kTile);
  const size_t steps = divide_up(k, kDepth);
  const size_t line_bytes = (down + across + 1) * sizeof(Line[kTile]);  // With room for `doubts`.
  const size_t split_bytes = line_bytes + (down + across) * steps * sizeof(Panel);
  // A short sum is not worth splitting, and has too few roundings to hide the split's own error.
  const bool use_halves = k >= 64 && split_bytes <= workspace_bytes;

  // Few tiles would leave the GPU idle, so their sums are cut into slices of at least four steps.
  const size_t taken = use_halves ? split_bytes : 0, cells = size_t(m) * n;
  const size_t most = std::min(steps / 4, (workspace_bytes - taken) / sizeof(float) / cells);
  const unsigned slices =
      slicing::choose(down * across, steps, most, /*resident=*/1, /*copy_turns=*/24);
  float* copies = slices > 1 ? static_cast<float*>(workspace) + taken / sizeof(float) : c;

  unsigned* doubts = nullptr;
  if (use_halves) {
    Line* lines = static_cast<Line*>(workspace);
    doubts = reinterpret_cast<unsigned*>(lines + (down + across) * kTile);
    Panel* panels = reinterpret_cast<Panel*>(lines + (down + across + 1) * kTile);
    const Factor left{a, size_t(m), size_t(k), true, lines, panels};
    const Factor right{b, size_t(n), size_t(k), false, lines + down * kTile, panels + down * steps};
    CUDA_CHECK(cudaMemsetAsync(lines, 0, line_bytes, stream));
    const unsigned blocks = (down + across) * steps;
    measure<<<blocks, kTile, 0, stream>>>(left, right);
    CUDA_CHECK_LAUNCH();
    split<<<blocks, kTile, 0, stream>>>(left, right);
    CUDA_CHECK_LAUNCH();
    int device = 0, major = 0;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
    const int bytes = hopper::Conveyor<Panel>::shared_bytes(major);
    CUDA_CHECK(cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    multiply<<<dim3(down * across, slices), 256, bytes, stream>>>(left, right, copies, doubts);
    CUDA_CHECK_LAUNCH();
  }
  const dim3 patches(divide_up(m, kPatch) * divide_up(n, kPatch), slices);
  repair<<<patches, dim3(kPatch, kPatch / 4), 0, stream>>>(a, b, copies, m, n, k, doubts);
  CUDA_CHECK_LAUNCH();
  if (slices > 1) slicing::add_up(copies, slices, c, cells, stream);
}
