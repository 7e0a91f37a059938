// Compounds percentage returns: total[i] is the gain, in percent, over periods 0 to i together.
// Both arrays are on the device, aligned as cudaMalloc leaves them. Any n from 1 up, given a
// workspace of n / 64 + 256 bytes. A block takes one tile, and each of its warps a stretch of that.
#include <cuda/atomic>

#include "clinic.cuh"
#include "ptx.cuh"

constexpr int kWarps = 8, kThreads = 32 * kWarps;
constexpr int kQuads = 8;  // A thread holds this many runs of four returns in its registers.
constexpr int kTile = kThreads * kQuads * 4;

// The gain of two stretches together: 10% and 10% make 21%. A gain of 0 changes nothing.
__device__ float chain(float a, float b) { return fmaf(a * 0.01f, b, a + b); }

__device__ float4 chain_each(float before, float4 quad) {
  return {chain(before, quad.x), chain(before, quad.y), chain(before, quad.z),
          chain(before, quad.w)};
}

// The whole warp calls this, and each lane gets the gain of all 32.
__device__ float warp_gain(float gain) {
  for (int reach = 16; reach > 0; reach /= 2) gain = chain(gain, __shfl_xor_sync(~0u, gain, reach));
  return gain;
}

// The whole warp calls this, and each lane gets the gain of the lanes before it.
__device__ float gain_of_earlier_lanes(float gain) {
  const int lane = threadIdx.x % 32;
  for (int reach = 1; reach < 32; reach *= 2) {
    const float earlier = __shfl_up_sync(~0u, gain, reach);
    if (lane >= reach) gain = chain(earlier, gain);
  }
  const float previous = __shfl_up_sync(~0u, gain, 1);
  return lane > 0 ? previous : 0;
}

// Elements i to i + 3, in one load unless the array ends among them.
__device__ float4 load_quad(const float* from, size_t i, size_t n) {
  if (i + 3 < n) return *reinterpret_cast<const float4*>(from + i);
  return {i < n ? from[i] : 0, i + 1 < n ? from[i + 1] : 0, i + 2 < n ? from[i + 2] : 0, 0};
}

__device__ void store_quad(float* to, size_t i, size_t n, float4 quad) {
  if (i + 3 < n) {
    __stcs(reinterpret_cast<float4*>(to + i), quad);  // The compiler may split a plain store.
    return;
  }
  if (i < n) to[i] = quad.x;
  if (i + 1 < n) to[i + 1] = quad.y;
  if (i + 2 < n) to[i + 2] = quad.z;
}

// What a tile tells the later ones. The gain and what it covers travel in one atomic word, so
// neither can be seen without the other, and no fence is needed.
enum class Covers { kNothing, kOwnTile, kAllSoFar };
struct alignas(8) Note {
  float gain;
  Covers covers;
};
struct alignas(128) Slot {  // A cache line each, or the readers of many notes queue at one line.
  cuda::atomic<Note, cuda::thread_scope_device> note;
};

// The gain of all the tiles before this one, whose own gain is `own`. One whole warp calls this.
__device__ float look_back(Slot* slots, int tile, float own) {
  constexpr auto kRelaxed = cuda::memory_order_relaxed;
  const int lane = threadIdx.x % 32;
  if (lane == 0) slots[tile].note.store({own, Covers::kOwnTile}, kRelaxed);

  // Read 32 notes at a time, the nearest in lane 0, up to the first that covers everything.
  float before = 0;
  unsigned complete = 0;
  for (int other = tile - 1 - lane; complete == 0; other -= 32) {
    Note note = {0, other < 0 ? Covers::kAllSoFar : Covers::kNothing};
    while (note.covers == Covers::kNothing) note = slots[other].note.load(kRelaxed);
    complete = __ballot_sync(~0u, note.covers == Covers::kAllSoFar);
    if (complete == 0 || lane < __ffs(complete)) before = chain(before, note.gain);
  }
  before = warp_gain(before);
  if (lane == 0) slots[tile].note.store({chain(before, own), Covers::kAllSoFar}, kRelaxed);
  return before;
}

// Does the work of cudaMemsetAsync, but lets the next kernel take its place on the GPU meanwhile.
__global__ void clear(uint4* words, size_t count) {
  ptx::wait_for_previous_kernel();
  ptx::let_next_kernel_start();
  const size_t i = size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (i < count) words[i] = {};
}

__global__ void __launch_bounds__(kThreads, 4)
    scan(const float* returns, float* total, size_t n, Slot* slots, unsigned* started) {
  __shared__ float gains[kWarps];
  __shared__ unsigned tile;
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  ptx::wait_for_previous_kernel();  // It is launched early, while the notes are being cleared.
  // Tiles go to blocks in the order in which they start, so a block waits only for running ones.
  if (threadIdx.x == 0) tile = gridDim.x == 1 ? 0 : atomicAdd(started, 1);
  __syncthreads();  // Every thread needs the tile's number.

  // Load: a warp takes 128 neighbouring returns at a time, and compounds within its stretch.
  const size_t first = size_t{tile} * kTile + warp * kQuads * 128 + lane * 4;
  float4 quads[kQuads];
  for (int k = 0; k < kQuads; ++k) quads[k] = load_quad(returns, first + k * 128, n);
  float gain = 0;
#pragma unroll  // Otherwise `quads` would be indexed as the kernel runs, which registers cannot be.
  for (float4& quad : quads) {
    quad.y = chain(quad.x, quad.y);
    quad.z = chain(quad.y, quad.z);
    quad.w = chain(quad.z, quad.w);
    quad = chain_each(chain(gain, gain_of_earlier_lanes(quad.w)), quad);
    gain = __shfl_sync(~0u, quad.w, 31);
  }
  if (lane == 0) gains[warp] = gain;
  __syncthreads();  // The first warp reads the gains of all the others.

  // Connect: replace each warp's own gain by the gain of everything before it.
  if (warp == 0) {
    const float own = lane < kWarps ? gains[lane] : 0;
    const float before_tile = look_back(slots, tile, warp_gain(own));
    const float before_warp = chain(before_tile, gain_of_earlier_lanes(own));
    if (lane < kWarps) gains[lane] = before_warp;
  }
  __syncthreads();  // Each warp reads what the first one wrote.

  // Store: put what came before in front of each quad.
  for (int k = 0; k < kQuads; ++k) {
    store_quad(total, first + k * 128, n, chain_each(gains[warp], quads[k]));
  }
}

void compound(const float* returns, float* total, size_t n, void* workspace, size_t workspace_bytes,
              cudaStream_t stream) {
  const size_t tiles = (n + kTile - 1) / kTile;
  const size_t bytes = sizeof(Slot) * (tiles + 1);  // The last slot's room holds the counter.
  CUDA_CHECK(bytes <= workspace_bytes ? cudaSuccess : cudaErrorInvalidValue);
  Slot* slots = static_cast<Slot*>(workspace);
  unsigned* started = reinterpret_cast<unsigned*>(slots + tiles);

  if (tiles > 1) {  // Every note must start out covering nothing. A tile on its own reads none.
    const size_t words = bytes / sizeof(uint4), blocks = (words + kThreads - 1) / kThreads;
    CUDA_CHECK(
        ptx::launch_early(clear, blocks, kThreads, stream, static_cast<uint4*>(workspace), words));
  }
  CUDA_CHECK(ptx::launch_early(scan, tiles, kThreads, stream, returns, total, n, slots, started));
}
