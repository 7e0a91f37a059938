// Compounds percentage returns: total[i] is the gain, in percent, over periods 0 to i together.
// Both arrays are on the device, aligned as cudaMalloc leaves them. Any n from 1 up, given a
// workspace of n / 64 + 256 bytes. A block takes one tile, and each of its warps a stretch of that.
#include "clinic.cuh"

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

// Finds each tile's own gain.
__global__ void measure_tiles(const float* returns, size_t n, float* tile_gains) {
  __shared__ float gains[kWarps];
  const size_t first = size_t{blockIdx.x} * kTile + threadIdx.x * 4;
  float4 quads[kQuads];
  for (int k = 0; k < kQuads; ++k) quads[k] = load_quad(returns, first + k * kThreads * 4, n);
  float gain = 0;
  for (const float4 q : quads) gain = chain(gain, chain(chain(q.x, q.y), chain(q.z, q.w)));
  gain = warp_gain(gain);
  if (threadIdx.x % 32 == 0) gains[threadIdx.x / 32] = gain;
  __syncthreads();  // The first thread reads the gains of all the warps.
  if (threadIdx.x > 0) return;
  for (int warp = 1; warp < kWarps; ++warp) gain = chain(gain, gains[warp]);
  tile_gains[blockIdx.x] = gain;
}

__global__ void __launch_bounds__(kThreads, 4)
    scan(const float* returns, float* total, size_t n, const float* tile_totals) {
  __shared__ float gains[kWarps];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const unsigned tile = blockIdx.x;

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
    const float before_tile = tile > 0 ? tile_totals[tile - 1] : 0;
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
  const size_t bytes = sizeof(float4) * ((tiles + 3) / 4);
  CUDA_CHECK(bytes <= workspace_bytes ? cudaSuccess : cudaErrorInvalidValue);
  float* tile_totals = static_cast<float*>(workspace);

  if (tiles > 1) {  // The tiles' gains are a much shorter list of returns: compound it in place.
    measure_tiles<<<tiles, kThreads, 0, stream>>>(returns, n, tile_totals);
    CUDA_CHECK_LAUNCH();
    compound(tile_totals, tile_totals, tiles, static_cast<char*>(workspace) + bytes,
             workspace_bytes - bytes, stream);
  }
  scan<<<tiles, kThreads, 0, stream>>>(returns, total, n, tile_totals);
  CUDA_CHECK_LAUNCH();
}
