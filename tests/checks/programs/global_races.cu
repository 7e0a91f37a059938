// global-race: within a block, between blocks, and through flags and locks.
#include <cooperative_groups.h>

#include <cuda/atomic>

#include "support/scenarios.cuh"

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <bool Atomic>
__global__ void histogram(const int* values, int* bins) {
  int* bin = &bins[values[thread_number()] % 64];
  if (Atomic) {
    atomicAdd(bin, 1);
  } else {
    ++*bin;  // finds global-race in plain_histogram: `bins[0]` | atomicAdd
  }
}

template <bool Atomic>
int first_bin(int blocks) {
  OnDevice<int> bins(64, 0);
  histogram<Atomic><<<blocks, 64>>>(OnDevice<int>(counting<int>(256)), bins);
  return bins.copied_back()[0];
}
SCENARIO(plain_histogram) { first_bin<false>(4); }
SCENARIO(atomic_histogram) { EXPECT(first_bin<true>(4) == 4); }
SCENARIO(one_thread_a_bin) { EXPECT(first_bin<false>(1) == 1); }

__global__ void smooth(const float* in, float* out, int n) {
  const int i = thread_number();
  // finds global-race in stencil_in_place: written and read | second array
  if (i > 0 && i < n - 1) out[i] = (in[i - 1] + in[i + 1]) / 2;
}

SCENARIO(stencil_in_place) {
  std::vector<float> squares = counting<float>(64);
  for (float& value : squares) value *= value;
  OnDevice<float> x(squares);
  smooth<<<2, 32>>>(x, x, 64);
}

SCENARIO(stencil_between_two_arrays) {
  OnDevice<float> x(counting<float>(64)), y(counting<float>(64));
  for (int turn = 0; turn < 4; ++turn) smooth<<<2, 32>>>(turn % 2 ? y : x, turn % 2 ? x : y, 64);
  EXPECT(x.copied_back()[7] == 7);
}

__global__ void relax_one_colour(float* x, int n, int colour) {
  const int i = 2 * thread_number() + colour;
  if (i > 0 && i < n - 1) x[i] = x[i - 1] + x[i + 1];
}
SCENARIO(red_then_black) {
  OnDevice<float> x(128, 1);
  for (const int colour : {0, 1}) relax_one_colour<<<2, 32>>>(x, 128, colour);
  EXPECT(x.copied_back()[63] == 4);
}

__global__ void mirror(int* x) {
  const int i = thread_number(), n = gridDim.x * blockDim.x;
  const int other = x[n - 1 - i];
  __syncthreads();
  x[i] = other;  // finds global-race in barrier_across_blocks: two blocks | __syncthreads() cannot
}
SCENARIO(barrier_across_blocks) { mirror<<<2, 32>>>(OnDevice<int>(counting<int>(64))); }
SCENARIO(barrier_in_one_block) {
  OnDevice<int> x(counting<int>(64));
  mirror<<<1, 64>>>(x);
  EXPECT(x.copied_back()[0] == 63);
}

__global__ void mirror_with_grid_sync(int* x) {
  const int i = thread_number(), other = x[127 - i];
  cooperative_groups::this_grid().sync();
  x[i] = other;
}
SCENARIO(grid_sync) {
  OnDevice<int> x(counting<int>(128));
  int* pointer = x;
  void* arguments[] = {&pointer};
  CHECK(cudaLaunchCooperativeKernel(mirror_with_grid_sync, 4, 32, arguments));
  EXPECT(x.copied_back()[0] == 127);
}

__global__ void clear_and_add(int* total) {
  if (thread_number() == 0) *total = 0;  // finds global-race in cleared_in_the_launch: `total[0]`
  __syncthreads();
  atomicAdd(total, 1);
}
SCENARIO(cleared_in_the_launch) { clear_and_add<<<4, 32>>>(OnDevice<int>(1, 0)); }

__global__ void append(int* count, int* list, bool use_result) {
  const int slot = atomicAdd(count, 1);  // finds global-race in counter_read_again: `count[0]`
  list[use_result ? slot : *count - 1] = 1;
}
SCENARIO(counter_read_again) { append<<<2, 64>>>(OnDevice<int>(1, 0), OnDevice<int>(128), false); }
SCENARIO(slot_from_atomic) {
  OnDevice<int> list(128);
  append<<<2, 64>>>(OnDevice<int>(1, 0), list, true);
  EXPECT(list.copied_back()[127] == 1);
}

__global__ void number_without_block(int* out) {
  // finds global-race in index_forgets_block: `out[0]` is given different values
  out[threadIdx.x] = blockIdx.x;
}
SCENARIO(index_forgets_block) { number_without_block<<<2, 32>>>(OnDevice<int>(64)); }

__global__ void every_block_does_all(float* x, int n) {
  // finds global-race in stride_forgets_grid: `x[32]`
  for (int i = thread_number(); i < n; i += blockDim.x) x[i] += 1;
}
SCENARIO(stride_forgets_grid) { every_block_does_all<<<2, 32>>>(OnDevice<float>(128, 0), 128); }

__global__ void raise_flag(const int* x, bool* changed) {
  if (x[thread_number()] > 10) *changed = true;
}
SCENARIO(same_value_from_every_block) {
  OnDevice<char> changed(1, 0);
  raise_flag<<<4, 32>>>(OnDevice<int>(counting<int>(128)), reinterpret_cast<bool*>(+changed));
  EXPECT(changed.copied_back()[0] == 1);
}

__global__ void largest(const int* x, int* best) {
  const int value = x[thread_number()];
  // finds global-race in test_then_set: `best[0]`
  if (value > *best) *best = value;
}
SCENARIO(test_then_set) {
  largest<<<2, 32>>>(OnDevice<int>(counting<int>(64)), OnDevice<int>(1, 0));
}

__global__ void multiply(float* product) {
  int* bits = reinterpret_cast<int*>(product);
  int seen = *bits, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(bits, assumed, __float_as_int(__int_as_float(assumed) * 2));
  } while (seen != assumed);
}
SCENARIO(compare_and_swap_loop) {
  OnDevice<float> product(1, 1);
  multiply<<<4, 4>>>(product);
  EXPECT(product.copied_back()[0] == 65536);
}

enum Fence { no_fence, block_fence, device_fence };

template <Fence Kind>
__device__ void fence() {
  if (Kind == block_fence) __threadfence_block();
  if (Kind == device_fence) __threadfence();
}

template <Fence Kind>
__global__ void hand_over(int* data, int* flag, int* out) {
  if (blockIdx.x == 1) {
    // finds global-race in flag_without_fence, flag_with_block_fence: `data[0]` | __threadfence()
    *data = 42;
    fence<Kind>();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    fence<Kind>();
    *out = *data;
  }
}

template <Fence Kind>
int handed_over() {
  OnDevice<int> out(1);
  hand_over<Kind><<<2, 1>>>(OnDevice<int>(1, 0), OnDevice<int>(1, 0), out);
  return out.copied_back()[0];
}
SCENARIO(flag_without_fence) { handed_over<no_fence>(); }
SCENARIO(flag_with_block_fence) { handed_over<block_fence>(); }
SCENARIO(flag_with_fence) { EXPECT(handed_over<device_fence>() == 42); }

template <bool Ordered>
__global__ void hand_over_by_atomic_ref(int* data, int* flag, int* out) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (blockIdx.x == 0) {
    *data = 42;  // finds global-race in relaxed_flag: `data[0]`
    ready.store(1, Ordered ? cuda::memory_order_release : cuda::memory_order_relaxed);
  } else {
    while (ready.load(Ordered ? cuda::memory_order_acquire : cuda::memory_order_relaxed) == 0) {
    }
    *out = *data;
  }
}
SCENARIO(relaxed_flag) {
  OnDevice<int> data(1, 0), flag(1, 0), out(1);
  hand_over_by_atomic_ref<false><<<2, 1>>>(data, flag, out);
}
SCENARIO(release_and_acquire) {
  OnDevice<int> data(1, 0), flag(1, 0), out(1);
  hand_over_by_atomic_ref<true><<<2, 1>>>(data, flag, out);
  EXPECT(out.copied_back()[0] == 42);
}

template <Fence Kind>
__global__ void last_block_sums(int* partial, unsigned* done, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    // finds global-race in last_block_without_fence: `partial[0]` | __threadfence()
    partial[blockIdx.x] = blockIdx.x;
    fence<Kind>();
    is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
}

template <Fence Kind>
int total_of_last_block() {
  OnDevice<int> total(1, 0);
  last_block_sums<Kind><<<8, 64>>>(OnDevice<int>(8), OnDevice<unsigned>(1, 0), total);
  return total.copied_back()[0];
}
SCENARIO(last_block_without_fence) { total_of_last_block<no_fence>(); }
SCENARIO(last_block_with_fence) { EXPECT(total_of_last_block<device_fence>() == 28); }

template <Fence Kind>
__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  fence<Kind>();
  *total += 1;  // finds global-race in lock_without_fence: `total[0]`
  fence<Kind>();
  atomicExch(lock, 0);
}

template <Fence Kind>
int total_under_lock(int threads) {
  OnDevice<int> total(1, 0);
  add_under_lock<Kind><<<4, threads>>>(OnDevice<int>(1, 0), total);
  return total.copied_back()[0];
}
SCENARIO(lock_without_fence) { total_under_lock<no_fence>(1); }
SCENARIO(lock_for_each_block) { EXPECT(total_under_lock<device_fence>(1) == 4); }
SCENARIO(lock_for_each_thread) { EXPECT(total_under_lock<device_fence>(40) == 160); }

// Each block counts into the slot `blockIdx.x * stride`; those from `narrow_from` on do so with an
// atomic for their own block.
__global__ void count_threads(int* totals, int stride, int narrow_from) {
  int* const total = &totals[blockIdx.x * stride];
  if (blockIdx.x < narrow_from) {
    atomicAdd(total, 1);  // finds global-race in one_block_atomic_too_narrow: two blocks | `_block`
  } else {
    // finds global-race in block_atomic_across_blocks: `totals[0]` is atomically updated by two
    atomicAdd_block(total, 1);
  }
}
SCENARIO(block_atomic_across_blocks) { count_threads<<<2, 64>>>(OnDevice<int>(2, 0), 0, 0); }
SCENARIO(one_block_atomic_too_narrow) { count_threads<<<2, 64>>>(OnDevice<int>(2, 0), 0, 1); }
SCENARIO(block_atomic_in_own_slot) {
  OnDevice<int> totals(2, 0);
  count_threads<<<2, 64>>>(totals, 1, 0);
  count_threads<<<1, 64>>>(totals + 1, 0, 0);
  EXPECT(totals.copied_back()[1] == 128);
}

__global__ void bins_of_block_scope(int* tickets, int* bins) {
  const int ticket = atomicAdd(tickets, 1);
  cuda::atomic_ref<int, cuda::thread_scope_block> bin(bins[ticket % 32]);
  // finds global-race in block_scope_after_a_ticket: `bins[0]` | thread_scope_device
  bin.fetch_add(1, cuda::memory_order_relaxed);
}
SCENARIO(block_scope_after_a_ticket) {
  bins_of_block_scope<<<2, 32>>>(OnDevice<int>(1, 0), OnDevice<int>(32, 0));
}

__global__ void last_block_adds_counts(int* counts, unsigned* done, int* total) {
  atomicAdd_block(&counts[blockIdx.x], 1);
  __syncthreads();
  if (threadIdx.x != 0) return;
  __threadfence();
  if (atomicAdd(done, 1) != gridDim.x - 1) return;
  for (int block = 0; block < gridDim.x; ++block) *total += atomicAdd(&counts[block], 0);
}
SCENARIO(block_atomics_handed_over) {
  OnDevice<int> total(1, 0);
  last_block_adds_counts<<<3, 64>>>(OnDevice<int>(3, 0), OnDevice<unsigned>(1, 0), total);
  EXPECT(total.copied_back()[0] == 192);
}
