// uninitialized: a value that nothing wrote may be moved about, but not used or copied back.
#include "support/scenarios.cuh"

struct Padded {
  char tag;
  double value;
  short rank;
};

struct Point {
  float x, y, z;
};

struct View {
  float* cells;
  int count;
};

__device__ int starts_at_zero[4];

__global__ void add_into(const float* in, float* out) {
  // finds uninitialized in output_not_cleared: `out[0]` is read, but nothing has written it
  // finds uninitialized in input_copied_in_part: `in[8]` is read | not this part
  // finds uninitialized in cleared_in_part: `out[8]` is read
  out[threadIdx.x] += in[threadIdx.x];
}

SCENARIO(output_not_cleared) {
  OnDevice<float> out(32);
  add_into<<<1, 32>>>(OnDevice<float>(32, 1), out);
  out.copied_back();
}

SCENARIO(input_copied_in_part) {
  OnDevice<float> in(32), out(32, 0);
  cudaMemcpy(in, counting<float>(32).data(), 32, cudaMemcpyHostToDevice);
  add_into<<<1, 32>>>(in, out);
}

static float add_after_clearing(size_t bytes) {
  OnDevice<float> out(32);
  CHECK(cudaMemset(out, 0, bytes));
  add_into<<<1, 32>>>(OnDevice<float>(32, 1), out);
  return out.copied_back()[31];
}
SCENARIO(cleared_in_part) { add_after_clearing(32); }
SCENARIO(cleared) { EXPECT(add_after_clearing(128) == 1); }

__global__ void count(int* total) {
  atomicAdd(total, 1);  // finds uninitialized in total_not_cleared: `total[0]`
}

SCENARIO(total_not_cleared) {
  OnDevice<int> total(1);
  count<<<2, 32>>>(total);
  total.copied_back();
}

__global__ void count_in_variable(int* out) { *out = atomicAdd(&starts_at_zero[2], 1) + 1; }
SCENARIO(variables_start_at_zero) {
  OnDevice<int> out(1);
  count_in_variable<<<1, 1>>>(out);
  EXPECT(out.copied_back()[0] == 1);
}

__global__ void block_histogram(int* out, bool clear) {
  __shared__ int bins[8];
  if (clear && threadIdx.x < 8) bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x % 8], 1);  // finds uninitialized in bins_not_cleared: `bins[0]`
  __syncthreads();
  if (threadIdx.x < 8) out[threadIdx.x] = bins[threadIdx.x];
}

static int first_bin(bool clear) {
  OnDevice<int> out(8);
  block_histogram<<<1, 64>>>(out, clear);
  return out.copied_back()[0];
}
SCENARIO(bins_not_cleared) { first_bin(false); }
SCENARIO(bins_cleared) { EXPECT(first_bin(true) == 8); }

__global__ void block_sums(const float* in, float* sums, int n, bool pad) {
  __shared__ float partial[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  if (i < n || pad) partial[t] = i < n ? in[i] : 0;
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    // finds uninitialized in spare_slots: `partial[36]` | of block 1
    if (t < step) partial[t] += partial[t + step];
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

static float second_sum(bool pad) {
  OnDevice<float> sums(2);
  block_sums<<<2, 64>>>(OnDevice<float>(100, 1), sums, 100, pad);
  return sums.copied_back()[1];
}
SCENARIO(spare_slots) { second_sum(false); }
SCENARIO(spare_slots_padded) { EXPECT(second_sum(true) == 36); }

__global__ void gather(const int* indices, const int* flags, int* out) {
  if (flags[threadIdx.x]) {  // finds uninitialized in decides_branch: `flags[0]` | branch
    // finds uninitialized in used_as_index: `indices[0]` | address
    atomicAdd(&out[indices[threadIdx.x]], 1);
  }
}
SCENARIO(decides_branch) {
  gather<<<1, 4>>>(OnDevice<int>(4, 0), OnDevice<int>(4), OnDevice<int>(4, 0));
}
SCENARIO(used_as_index) {
  gather<<<1, 4>>>(OnDevice<int>(4), OnDevice<int>(4, 1), OnDevice<int>(4, 0));
}

__global__ void clear_rows(float** rows) {
  rows[threadIdx.y][threadIdx.x] = 0;  // finds uninitialized in used_as_pointer: `rows[0]`
}
SCENARIO(used_as_pointer) { clear_rows<<<1, dim3(4, 2)>>>(OnDevice<float*>(2)); }

__global__ void move(const int* from, int* to) {
  // finds uninitialized in moved_and_copied_back: `from[0]` | copied back
  to[threadIdx.x] = from[threadIdx.x];
}

SCENARIO(moved_and_copied_back) {
  OnDevice<int> to(32);
  move<<<1, 32>>>(OnDevice<int>(32), to);
  to.copied_back();
}

SCENARIO(moved_and_dropped) {
  OnDevice<int> from(32), to(32);
  CHECK(cudaMemset(from, 0, sizeof(int)));
  move<<<1, 32>>>(from, to);
  int first = 1;
  CHECK(cudaMemcpy(&first, to, sizeof first, cudaMemcpyDeviceToHost));
  EXPECT(first == 0);
}

__global__ void pick_defined(const float* in, float* out, int n) {
  __shared__ float tile[32];
  if (threadIdx.x < n) tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  const float mirrored = tile[31 - threadIdx.x] * 2;
  out[threadIdx.x] = 31 - threadIdx.x < n ? mirrored : 0;
}

SCENARIO(computed_and_dropped) {
  OnDevice<float> out(32);
  pick_defined<<<1, 32>>>(OnDevice<float>(5, 1), out, 5);
  EXPECT(out.copied_back()[31] == 2);
}

__global__ void ones(float* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

SCENARIO(grid_rounded_down) {
  float y[100];
  float* d_y;
  cudaMalloc(&d_y, sizeof y);
  ones<<<100 / 32, 32>>>(d_y);  // also in grid_rounded_down: the last launch
  // finds uninitialized in grid_rounded_down: 4 of its 100 elements | `d_y[96]` | rounded up
  cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
}

SCENARIO(square_block_for_a_line) {
  float y[100];
  OnDevice<float> d_y(100);
  ones<<<1, dim3(16, 16)>>>(d_y);
  // finds uninitialized in square_block_for_a_line: 84 of its 100 | has 256 threads | shape
  cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
}

SCENARIO(wrong_array_copied_back) {
  float y[32];
  OnDevice<float> d_x(32), d_y(32);
  ones<<<1, 32>>>(d_x);
  // finds uninitialized in wrong_array_copied_back: `d_y` is copied back, but nothing
  cudaMemcpy(y, d_y, sizeof y, cudaMemcpyDeviceToHost);
}

__global__ void ones_in_view(View view) { view.cells[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

SCENARIO(short_tail_behind_struct) {
  float y[100];
  View view{nullptr, 100};
  cudaMalloc(&view.cells, sizeof y);
  ones_in_view<<<3, 33>>>(view);
  // finds uninitialized in short_tail_behind_struct: 1 of its 100 elements
  cudaMemcpy(y, view.cells, sizeof y, cudaMemcpyDeviceToHost);
}

__global__ void place(Point* points) { points[threadIdx.x] = {1, 2, 3}; }

SCENARIO(last_struct_unwritten) {
  Point points[33];
  Point* d_points;
  cudaMalloc(&d_points, sizeof points);
  place<<<1, 32>>>(d_points);
  // finds uninitialized in last_struct_unwritten: 1 of its 33 elements | `d_points[32]`
  cudaMemcpy(points, d_points, sizeof points, cudaMemcpyDeviceToHost);
}

__global__ void label(Padded* items) {
  items[threadIdx.x].tag = 'a';
  items[threadIdx.x].value = 2;
  items[threadIdx.x].rank = 3;
}
__global__ void copy_items(const Padded* from, Padded* to) { to[threadIdx.x] = from[threadIdx.x]; }

SCENARIO(padding_is_no_value) {
  for (const int count : {1, 20}) {
    OnDevice<Padded> items(count), copies(count);
    label<<<1, count>>>(items);
    copy_items<<<1, count>>>(items, copies);
    EXPECT(items.copied_back().back().rank == 3 && copies.copied_back().back().rank == 3);
  }
}

__global__ void ones_in_rows(float* image, size_t pitch) {
  image[threadIdx.y * pitch / sizeof(float) + threadIdx.x] = 1;
}

static void copy_back_pitched(int written_rows, bool with_padding) {
  float* d_image;
  size_t pitch;
  CHECK(cudaMallocPitch(&d_image, &pitch, 40, 4));
  std::vector<float> image(pitch);
  ones_in_rows<<<1, dim3(10, written_rows)>>>(d_image, pitch);
  if (with_padding) {
    CHECK(cudaMemcpy(image.data(), d_image, pitch * 4, cudaMemcpyDeviceToHost));
  } else {
    // finds uninitialized in last_row_unwritten: 10 of one row's 10 elements | `d_image[384]`
    CHECK(cudaMemcpy2D(image.data(), 40, d_image, pitch, 40, 4, cudaMemcpyDeviceToHost));
  }
  EXPECT(image[9] == 1);
  CHECK(cudaFree(d_image));
}
SCENARIO(every_row_written) { copy_back_pitched(4, false); }
SCENARIO(last_row_unwritten) { copy_back_pitched(3, false); }
SCENARIO(rows_copied_with_their_padding) { copy_back_pitched(4, true); }

__global__ void first_of_each_block(const float* in, float* out) {
  if (threadIdx.x == 0) out[blockIdx.x] = in[blockIdx.x * blockDim.x];
}

static void copy_back_partial_results(int blocks, int room) {
  std::vector<float> out(room);
  OnDevice<float> d_out(room);
  first_of_each_block<<<blocks, 64>>>(OnDevice<float>(256, 1), d_out);
  // finds warning uninitialized in room_for_a_value_a_thread: 252 of its 256 | no harm
  // finds uninitialized in one_block_too_few: 1 of its 4 elements
  CHECK(cudaMemcpy(out.data(), d_out, room * sizeof(float), cudaMemcpyDeviceToHost));
  EXPECT(out[0] == 1);
}
SCENARIO(room_for_a_value_a_block) { copy_back_partial_results(4, 4); }
SCENARIO(room_for_a_value_a_thread) { copy_back_partial_results(4, 256); }
SCENARIO(one_block_too_few) { copy_back_partial_results(3, 4); }

__global__ void keep_odd(int* kept, int* flags, int* count) {
  flags[threadIdx.x] = threadIdx.x % 2;
  if (threadIdx.x % 2 == 0) return;
  const int slot = atomicAdd(count, 1);
  kept[slot] = threadIdx.x;
}

SCENARIO(appended_to) {
  int values[40];
  OnDevice<int> kept(40), flags(40);
  keep_odd<<<1, 32>>>(kept, flags, OnDevice<int>(1, 0));
  // finds warning uninitialized in appended_to: 24 of its 40 elements
  cudaMemcpy(values, kept, sizeof values, cudaMemcpyDeviceToHost);
  // finds uninitialized in appended_to: 8 of its 40 elements
  cudaMemcpy(values, flags, sizeof values, cudaMemcpyDeviceToHost);
}

struct Packed {
  unsigned kind : 3, level : 7, alive : 1;
};

__global__ void pack(Packed* out, Packed* blank, int level) {
  __shared__ Packed staged[32];
  const int t = threadIdx.x;
  staged[t].kind = t;
  blank[t].kind = blank[t].level = 0;
  __syncthreads();
  out[t].kind = staged[31 - t].kind;
  out[t].level = level;
  out[t].alive = 1;
}
SCENARIO(bit_fields_are_set) {
  OnDevice<Packed> out(32), blank(32);
  pack<<<1, 32>>>(out, blank, 9);
  EXPECT(out.copied_back()[1].kind == 6 && blank.copied_back()[1].level == 0);
}

__global__ void raise_flag(unsigned* flags) {
  flags[threadIdx.x] |= 4;  // finds uninitialized in flags_not_cleared: `flags[0]` is read
}
SCENARIO(flags_not_cleared) { raise_flag<<<1, 32>>>(OnDevice<unsigned>(32)); }

__global__ void low_bytes(const unsigned* in, unsigned* out) {
  // finds uninitialized in masked_input_not_written: `in[0]` is read
  out[threadIdx.x] = (in[threadIdx.x] & 0xff) | 0x100;
}
SCENARIO(masked_input_not_written) {
  low_bytes<<<1, 32>>>(OnDevice<unsigned>(32), OnDevice<unsigned>(32));
}

__global__ void count_digits(const int* digits, int n, int cleared, int* out) {
  int counts[10];
  for (int digit = 0; digit < cleared; ++digit) counts[digit] = 0;
  // finds uninitialized in local_not_cleared: `counts[0]` is read | a local array starts with junk
  // finds uninitialized in local_cleared_in_part: `counts[9]` is read | thread 9 of
  for (int i = 0; i < n; ++i) ++counts[digits[(threadIdx.x + i) % 10]];
  out[threadIdx.x] = 2 * counts[(threadIdx.x + 2) % 10];
}

static int digit_count(int cleared) {
  OnDevice<int> out(10);
  count_digits<<<1, 10>>>(OnDevice<int>(counting<int>(10)), 3, cleared, out);
  return out.copied_back()[7];
}
SCENARIO(local_not_cleared) { digit_count(0); }
SCENARIO(local_cleared_in_part) { digit_count(9); }
SCENARIO(local_cleared) { EXPECT(digit_count(10) == 2); }

struct Label {
  int length;
  char text[20];
};

__device__ __noinline__ Label spell(int number) {
  Label label;
  for (label.length = 0; number > 0; number /= 10) label.text[label.length++] = '0' + number % 10;
  label.text[label.length] = 0;
  return label;
}

// Local arrays that are filled only in part, and then moved about whole.
__global__ void keep_parts(Label* labels, int* out, int n) {
  Packed stack[16];
  for (int i = 0; i < n; ++i) stack[i].alive = 1;
  out[threadIdx.x] = stack[threadIdx.x % n].alive;
  Label own;
  for (own.length = 0; own.length < n; ++own.length) own.text[own.length] = 'a';
  own.text[0] = 'b';
  labels[threadIdx.x] = threadIdx.x % 2 == 0 ? spell(threadIdx.x + 100) : own;
}
__global__ void first_letters(const Label* labels, int* out) {
  out[threadIdx.x] += labels[threadIdx.x].text[0] + labels[threadIdx.x].text[2];
}
SCENARIO(local_filled_in_part) {
  OnDevice<Label> labels(40);
  OnDevice<int> out(40);
  keep_parts<<<1, 40>>>(labels, out, 3);
  first_letters<<<1, 40>>>(labels, out);
  EXPECT(labels.copied_back()[2].text[0] == '2' && out.copied_back()[1] == 1 + 'b' + 'a');
}
