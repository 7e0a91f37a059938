// C = A^H A, where A has rows x cols complex numbers and C has cols x cols, both row-major and on
// the device. Any sizes from 1 up.
//
// Tensor cores multiply real numbers, so we compute the real matrix M = Re C + Im C. Nothing is
// lost, because C is Hermitian: M[j][i] is Re C[i][j] - Im C[i][j]. A row of A whose entries are
// x + iy adds (x_i - y_i) x_j + (x_i + y_i) y_j to M[i][j].
#include <cuComplex.h>

#include <algorithm>

#include "clinic.cuh"
#include "ptx.cuh"
#include "slicing.cuh"

using Complex = cuDoubleComplex;

constexpr int kStep = 4;     // Rows of A that one tensor-core instruction takes.
constexpr int kStrip = 16;   // A warp computes this many rows of a tile of M.
constexpr int kPatch = 4;    // Copies of M are stored in square patches, each one cache line.
constexpr int kAdders = 16;  // The most warps that add up one patch's copies,
constexpr int kBatch = 9;    // and the copies that each of them loads at once.

// A block computes a kTile x kTile tile of M. It has kTeams teams, which take turns at the rows of
// A, and a team has one warp for each strip. Each team has room for kStages steps. With one panel,
// the tile is all of M; otherwise its rows and its columns each need their own panel of A.
template <int tile, int teams, int stages, int panels = 1, bool direct = false>
struct Plan {
  static constexpr int kTile = tile, kTeams = teams, kStages = stages, kPanels = panels;
  static constexpr int kTeamSize = tile / kStrip * 32;
  static constexpr int kPieces = kStrip * tile / 64;  // A strip is made of 8x8 pieces.
  static constexpr bool kDirect = direct;
  static constexpr int kHeight = direct ? tile / 2 : tile;
};

// A plan for sums that need no slices, and so no copies of M and no second kernel. A block computes
// half a tile of C itself: each strip is the real and the imaginary parts of 8 rows.
template <int tile, int stages>
using Direct = Plan<tile, 2, stages, 2, true>;

template <typename P>
union Shared {
  // 8 lanes are served at once, and they read 2 columns of 4 rows. The padding starts each row 2
  // entries further round the banks, so that those 8 entries cover each bank once.
  Complex steps[P::kTeams][P::kStages][P::kPanels][kStep][P::kTile + 2];
  double2 sums[P::kTeams - 1][P::kPieces][P::kTeamSize];  // Once the steps are used up.
};

// The slices' copies of M, rounded up to whole tiles.
struct Copies {
  double* data = nullptr;
  unsigned slices = 1, patches = 0;  // Patches along one side.

  __device__ unsigned offset(unsigned slice, unsigned i, unsigned j) const {
    const unsigned patch = (slice * patches + i / kPatch) * patches + j / kPatch;
    return (patch * kPatch + i % kPatch) * kPatch + j % kPatch;
  }
};

// Block (x, y, z) sums slice z of the rows into tile (y, x) of the slice's own copy of M.
template <typename P>
__global__ void __launch_bounds__(P::kTeamSize* P::kTeams, P::kDirect ? 2 : 1)
    gram_tiles(const Complex* a, Complex* c, Copies copies, unsigned rows, unsigned cols) {
  extern __shared__ double2 shared_memory[];
  Shared<P>& shared = *reinterpret_cast<Shared<P>*>(shared_memory);
  ptx::let_next_kernel_start();

  const unsigned member = threadIdx.x, team = threadIdx.y, slice = blockIdx.z;
  const unsigned strip = member / 32 * kStrip, g = member % 32 / 4, t = member % 4;
  const unsigned top = P::kPanels > 1 ? blockIdx.y * P::kHeight : 0;
  const unsigned side = P::kPanels > 1 ? blockIdx.x * P::kTile : 0;
  if (P::kDirect && top >= side + P::kTile) return;  // Its entries mirror other blocks'.

  const int last_panel = top != side;  // On the diagonal, one panel serves for both.
  const unsigned first = (slice * P::kTeams + team) * kStep;
  const unsigned stride = gridDim.z * P::kTeams * kStep;

  // Starts copying the step that begins at `first_row`. What lies outside A becomes zero.
  const auto fetch = [&](int stage, unsigned first_row) {
    for (int pass = 0; pass < kStep; pass += P::kTeamSize / P::kTile) {
      const unsigned k = pass + member / P::kTile, row = first_row + k, x = member % P::kTile;
      for (int panel = 0; panel <= last_panel; ++panel) {
        if (panel < last_panel && x >= P::kHeight) continue;
        const unsigned col = (panel == 0 ? top : side) + x;
        ptx::start_copy(&shared.steps[team][stage][panel][k][x], a + size_t{row} * cols + col,
                        row < rows && col < cols);
      }
    }
    ptx::close_batch();
  };

  double2 sums[P::kPieces] = {};  // For each 8 columns of the strip, the upper and the lower piece.
  int ready = 0, spare = P::kStages - 1;
  for (int stage = 0; stage < spare; ++stage) fetch(stage, first + stage * stride);
  // The teams of a block all take as many turns as its first. A step past the end is all zeros.
  for (unsigned row = first; row - team * kStep < rows; row += stride) {
    // Load: wait for the oldest step, and ask for a new one, which travels while we multiply.
    ptx::wait_for_batches<P::kStages - 2>();
    ptx::sync_team<P::kTeamSize>(team);  // All have filled `ready` and are done with `spare`.
    fetch(spare, row + (P::kStages - 1) * stride);

    // Multiply: lane (g, t) supplies row t of the step, and column g of every 8.
    const auto& step = shared.steps[team][ready];
    double2 left[2];
    for (int half = 0; half < 2; ++half) {
      const Complex z = step[0][t][strip + 8 * half + g];
      left[half] = {z.x - z.y, z.x + z.y};
    }
    if constexpr (P::kDirect) {  // Re C gains x_i x_j + y_i y_j, and Im C gains x_i y_j - y_i x_j.
      left[0] = step[0][t][strip / 2 + g];
      left[1] = {-left[0].y, left[0].x};
    }
    for (int n = 0; n < P::kTile / 8; ++n) {
      const Complex right = step[last_panel][t][8 * n + g];
      ptx::mma_16x8x8(sums[2 * n], sums[2 * n + 1], left[0], left[1], right);
    }
    spare = ready;
    ready = ready + 1 < P::kStages ? ready + 1 : 0;
  }

  // Combine: the other teams hand their sums to team 0.
  ptx::wait_for_batches<0>();
  __syncthreads();  // The sums overwrite steps that a slower team may still be using.
  if (team > 0) {
    for (int p = 0; p < P::kPieces; ++p) shared.sums[team - 1][p][member] = sums[p];
  }
  __syncthreads();  // Team 0 reads what the others wrote.
  if (team > 0) return;
#pragma unroll 1  // Unrolled, it takes the registers that `finish` needs in order to start early.
  for (const auto& other : shared.sums) {
    for (int p = 0; p < P::kPieces; ++p) sums[p] = cuCadd(sums[p], other[p][member]);
  }

  // Store: a thread has two neighbouring entries of each piece.
  if constexpr (P::kDirect) {  // Upper pieces are real parts, and lower ones imaginary.
#pragma unroll
    for (int e = 0; e < P::kPieces; ++e) {
      const size_t i = top + strip / 2 + g, j = side + e / 2 * 8 + 2 * t + e % 2;
      const double2 re = sums[e / 2 * 2], im = sums[e / 2 * 2 + 1];
      const Complex entry = e % 2 == 0 ? Complex{re.x, im.x} : Complex{re.y, im.y};
      if (i > j || j >= cols) continue;
      c[i * cols + j] = {entry.x, i == j ? 0 : entry.y};
      if (i < j) c[j * cols + i] = cuConj(entry);
    }
  } else {
    double* corner = copies.data + copies.offset(slice, top + strip + g, side + 2 * t);
    for (int p = 0; p < P::kPieces; ++p) {
      *reinterpret_cast<double2*>(corner + copies.offset(0, p % 2 * 8, p / 2 * 8)) = sums[p];
    }
  }
}

// Adds up the copies of M, always in the same order, and turns the total into C. Lanes 0 to 15 take
// a patch, and lanes 16 to 31 its mirror image. With few copies, a block takes several patches.
__global__ void __launch_bounds__(32 * kAdders, 1)
    finish(Complex* c, Copies copies, unsigned cols) {
  __shared__ double sums[kAdders][32];
  if (blockIdx.y >= (blockIdx.x + 1) * blockDim.z) return;
  const unsigned down = blockIdx.y, across = blockIdx.x * blockDim.z + threadIdx.z;
  const unsigned lane = threadIdx.x, adder = threadIdx.y, adders = blockDim.y;
  const unsigned warp = threadIdx.z * adders + adder;
  const unsigned y = down * kPatch + lane % 16 / kPatch, x = across * kPatch + lane % kPatch;
  const bool mirror = lane >= 16, inside = down <= across && y < cols && x < cols;
  const unsigned i = mirror ? x : y, j = mirror ? y : x;
  const double* entry = copies.data + copies.offset(0, i, j);
  ptx::wait_for_previous_kernel();

  double sum = 0;
#pragma unroll 1
  for (unsigned first = adder; inside && first < copies.slices; first += kBatch * adders) {
    double loaded[kBatch];  // All are asked for before the first is needed.
    for (int k = 0; k < kBatch; ++k) {
      const unsigned slice = first + k * adders;
      loaded[k] = slice < copies.slices ? entry[slice * copies.offset(1, 0, 0)] : 0;
    }
    for (const double value : loaded) sum += value;
  }
  sums[warp][lane] = sum;
  __syncthreads();  // A patch's first warp reads the sums of its others.
  if (adder > 0) return;
  for (int other = 1; other < kAdders; ++other)
    sum += other < adders ? sums[warp + other][lane] : 0;

  const double opposite = __shfl_xor_sync(~0u, sum, 16);  // M[j][i]
  if (!inside || (mirror && down == across)) return;
  c[size_t{i} * cols + j] = {(sum + opposite) / 2, (sum - opposite) / 2};
}

size_t divide_up(size_t count, size_t each) { return (count + each - 1) / each; }

template <typename P>
void launch_tiles(const Complex* a, Complex* c, Copies copies, int rows, int cols,
                  cudaStream_t stream) {
  constexpr int kBytes = sizeof(Shared<P>);
  static_assert(kBytes <= 64 << 10, "a T4 has no more shared memory for a block");
  CUDA_CHECK(
      cudaFuncSetAttribute(gram_tiles<P>, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  const dim3 grid(divide_up(cols, P::kTile), divide_up(cols, P::kHeight), copies.slices);
  gram_tiles<P><<<grid, dim3(P::kTeamSize, P::kTeams), kBytes, stream>>>(a, c, copies, rows, cols);
  CUDA_CHECK_LAUNCH();
}

template <typename P>
void launch(const Complex* a, Complex* c, int rows, int cols, void* workspace,
            size_t workspace_bytes, cudaStream_t stream) {
  const unsigned across = divide_up(cols, P::kTile), patches = across * P::kTile / kPatch;
  const size_t room = workspace_bytes / sizeof(double[kPatch][kPatch]) / patches / patches;
  // Slices are no help if the tiles fill the GPU many times over, or if the rows are few.
  if (cols > 1536 || room == 0) return launch_tiles<Direct<64, 3>>(a, c, {}, rows, cols, stream);
  if (rows <= 64) return launch_tiles<Direct<32, 4>>(a, c, {}, rows, cols, stream);

  const unsigned slices =
      slicing::choose(across * across, divide_up(rows, P::kTeams * kStep), room);
  const Copies copies{static_cast<double*>(workspace), slices, patches};
  launch_tiles<P>(a, c, copies, rows, cols, stream);
  const unsigned adders = std::min<size_t>(divide_up(slices, kBatch), kAdders);
  const unsigned used = divide_up(cols, kPatch), together = kAdders / adders;
  CUDA_CHECK(ptx::launch_early(finish, dim3(divide_up(used, together), used),
                               dim3(32, adders, together), stream, c, copies, cols));
}

void gram(const cuDoubleComplex* a, cuDoubleComplex* c, int rows, int cols, void* workspace,
          size_t workspace_bytes, cudaStream_t stream) {
  // Narrow matrices get narrow tiles, and more teams or stages to keep as many bytes on their way.
  const auto run = cols <= 16   ? launch<Plan<16, 8, 7>>
                   : cols <= 32 ? launch<Plan<32, 6, 4>>
                   : cols <= 48 ? launch<Plan<48, 4, 3>>
                   : cols <= 64 ? launch<Plan<64, 3, 4>>
                   : cols <= 96 ? launch<Plan<48, 3, 3, 2>>
                                : launch<Plan<64, 2, 3, 2>>;
  run(a, c, rows, cols, workspace, workspace_bytes, stream);
}
