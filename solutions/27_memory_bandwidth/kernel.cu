// y = x B, where x has `rows` floats, B is rows x cols and row-major, and y has `cols`. All three
// are on the device, aligned as cudaMalloc leaves them. Any sizes from 1 up.
//
// Memory is fast only with megabytes on their way at once. So the rows are shared out until the GPU
// is full, and each thread asks for several quads, of four floats each, before it uses the first.
#include <algorithm>

#include "clinic.cuh"
#include "ptx.cuh"

constexpr unsigned kThreads = 256;
constexpr unsigned kResident = 4;  // Blocks on one multiprocessor.
constexpr unsigned kBatch = 4;     // Loads that a thread asks for at once.

size_t divide_up(size_t count, size_t each) { return (count + each - 1) / each; }

// A quad must start at a multiple of 16 bytes, which a row need not. So B is read in lines of
// `fold` rows each, laid end to end: four rows of 7 floats are one line of 7 quads.
struct Lines {
  unsigned count, fold, quads;
};

// The row of its line that a float is in: place / cols, without the cost of dividing.
__device__ unsigned row_in_line(size_t place, size_t cols) {
  return (place >= cols) + (place >= 2 * cols) + (place >= 3 * cols);
}

// Sets y to the sum of the rows that are in no line, or to zero. Each thread takes one column.
__global__ void start_sums(const float* x, const float* b, float* y, unsigned first_row,
                           unsigned rows, unsigned cols) {
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();  // Whatever wrote x and B has ended, so sum_columns may read them.
  const unsigned col = blockIdx.x * kThreads + threadIdx.x;
  if (col >= cols) return;
  float sum = 0;
#pragma unroll 1
  for (unsigned first = first_row; first < rows; first += kBatch) {
    float entries[kBatch] = {}, weights[kBatch] = {};
    for (unsigned k = 0; k < kBatch; ++k) {
      if (first + k >= rows) continue;
      entries[k] = b[size_t{first + k} * cols + col];
      weights[k] = x[first + k];
    }
    for (unsigned k = 0; k < kBatch; ++k) sum += weights[k] * entries[k];
  }
  y[col] = sum;
}

// A thread's x picks a quad of the line, and its y picks its turns at the lines. If `alone`, no
// other block has a share in these columns.
__global__ void __launch_bounds__(kThreads, kResident)
    sum_columns(const float* __restrict__ x, const float* __restrict__ b, float* y, Lines lines,
                unsigned cols, bool alone) {
  __shared__ __align__(16) float sums[4 * kThreads];
  const size_t quad = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned stride = gridDim.y * blockDim.y;
  unsigned row_of[4];
  for (int j = 0; j < 4; ++j) row_of[j] = row_in_line(4 * quad + j, cols);

  // Multiply: ask for a whole batch, and only then use it. __ldcs says not to keep it in a cache.
  float4 sum = {};
  const unsigned end = quad < lines.quads ? lines.count : 0;
#pragma unroll 1
  for (unsigned first = blockIdx.y * blockDim.y + threadIdx.y; first < end;
       first += kBatch * stride) {
    float4 entries[kBatch] = {};
    float weights[kBatch][4] = {};
    for (unsigned k = 0; k < kBatch; ++k) {
      const unsigned line = first + k * stride;
      if (line >= end) continue;
      entries[k] = __ldcs(reinterpret_cast<const float4*>(b) + size_t{line} * lines.quads + quad);
      for (int j = 0; j < 4; ++j) weights[k][j] = x[line * lines.fold + row_of[j]];
    }
    for (unsigned k = 0; k < kBatch; ++k) {
      sum.x += weights[k][0] * entries[k].x;
      sum.y += weights[k][1] * entries[k].y;
      sum.z += weights[k][2] * entries[k].z;
      sum.w += weights[k][3] * entries[k].w;
    }
  }

  // Combine: sums that are `span` apart belong to one column. Each round adds eight into one.
  const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x, threads = blockDim.x * blockDim.y;
  const unsigned span = gridDim.x == 1 ? cols : 4 * blockDim.x;
  reinterpret_cast<float4*>(sums)[thread] = sum;
  __syncthreads();  // The sums read next are other threads'.
  for (unsigned left = 4 * threads; left > span;) {
    const unsigned kept = max(left / 8, span);
    for (unsigned i = thread; i < kept; i += threads) {
      float total = sums[i];
      for (unsigned k = 1; k < 8; ++k) total += i + k * kept < left ? sums[i + k * kept] : 0;
      sums[i] = total;
    }
    left = kept;
    __syncthreads();  // The next round reads what this one wrote.
  }

  // Store: one addition for each column of the block.
  ptx::wait_for_previous_kernel();  // Until now, start_sums may have been writing y.
  for (unsigned i = thread; i < span; i += threads) {
    const size_t place = size_t{blockIdx.x} * span + i;
    if (place >= size_t{4} * lines.quads) return;
    if (alone) {
      y[place] = sums[i];
    } else {
      atomicAdd(&y[place - size_t{cols} * row_in_line(place, cols)], sums[i]);
    }
  }
}

void vecmat(const float* x, const float* b, float* y, int rows, int cols, void* /*workspace*/,
            size_t /*workspace_bytes*/, cudaStream_t stream) {
  int device = 0, multiprocessors = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const unsigned wanted = multiprocessors * kResident;

  const unsigned fold = cols % 4 == 0 ? 1 : cols % 2 == 0 ? 2 : 4;
  // Folded rows need atomic additions. With few rows, or with columns enough to fill the GPU, it is
  // quicker to make no lines, and leave all the rows to start_sums.
  const bool no_lines = fold > 1 && (rows < 8 || unsigned(cols) >= wanted * kThreads);
  const Lines lines{no_lines ? 0 : rows / fold, fold, unsigned(size_t{fold} * cols / 4)};

  // Narrow, deep blocks make fewer atomic additions. Widen them only while 32 fit side by side.
  dim3 block(std::min(lines.quads, 32u));
  while (block.x < kThreads && lines.quads / (2 * block.x) >= 32) block.x *= 2;
  while (2 * block.x * block.y <= kThreads && block.y < lines.count) block.y *= 2;
  dim3 grid(divide_up(lines.quads, block.x));
  grid.y = std::max<size_t>(std::min<size_t>(wanted / grid.x, divide_up(lines.count, block.y)), 1);

  const bool alone = grid.y == 1 && fold == 1;
  if (alone) {
    sum_columns<<<grid, block, 0, stream>>>(x, b, y, lines, cols, alone);
    CUDA_CHECK_LAUNCH();
    return;
  }
  CUDA_CHECK(ptx::launch_early(start_sums, divide_up(cols, kThreads), kThreads, stream, x, b, y,
                               lines.count * fold, rows, cols));
  if (no_lines) return;
  CUDA_CHECK(ptx::launch_early(sum_columns, grid, block, stream, x, b, y, lines, cols, alone));
}
