// Each kind of memory holds what was put there, and its fair use gives no finding.
#include <algorithm>

#include "support/scenarios.cuh"

__constant__ int weights[3];
__device__ int totals[2] = {5, 6};
__managed__ int visits = 1;

__global__ void twice(int* x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }

__global__ void weigh() {
  totals[1] += weights[0] * weights[2];
  ++visits;
}

__global__ void number_cells(cudaPitchedPtr box) {
  const size_t row = threadIdx.z * box.ysize + threadIdx.y;
  reinterpret_cast<int*>(static_cast<char*>(box.ptr) + row * box.pitch)[threadIdx.x] +=
      100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}

__global__ void count_with_host(int* counter) { atomicAdd_system(counter, 1); }

__global__ void tell_host(int* message) {
  message[1] = 7;
  __threadfence_system();
  *static_cast<volatile int*>(message) = 1;
}

SCENARIO(mapped) {
  int *host, *device;
  CHECK(cudaHostAlloc(&host, 8 * sizeof(int), cudaHostAllocMapped));
  CHECK(cudaHostGetDevicePointer(&device, host, 0));
  std::fill_n(host, 8, 21);
  twice<<<1, 8>>>(device);
  CHECK(cudaDeviceSynchronize());
  EXPECT(host[7] == 42);
  CHECK(cudaFreeHost(host));
}

SCENARIO(registered) {
  std::vector<int> values = counting<int>(64);
  CHECK(cudaHostRegister(values.data(), 64 * sizeof(int), cudaHostRegisterMapped));
  twice<<<2, 32>>>(values.data());
  CHECK(cudaHostUnregister(values.data()));
  EXPECT(values[63] == 126);
}

int* managed_ones(int count) {
  int* x;
  CHECK(cudaMallocManaged(&x, count * sizeof(int)));
  std::fill_n(x, count, 1);
  return x;
}

SCENARIO(host_beside_the_kernel) {
  int* x = managed_ones(64);
  twice<<<1, 32>>>(x);
  for (int i = 32; i < 64; ++i) x[i] += i;
  CHECK(cudaDeviceSynchronize());
  EXPECT(x[0] == 2 && x[63] == 64);
  CHECK(cudaFree(x));
}

SCENARIO(early_read_after_a_fair_one) {
  volatile int* x = managed_ones(64);
  twice<<<1, 32>>>(const_cast<int*>(x));  // also in early_read_after_a_fair_one: only queues
  EXPECT(x[40] == 1);
  EXPECT(x[0] != 0);  // finds missing-wait in early_read_after_a_fair_one: the host touches
}

SCENARIO(atomics_shared_with_the_host) {
  int* counter = managed_ones(1);
  count_with_host<<<2, 32>>>(counter);
  __sync_fetch_and_add(counter, 10);
  CHECK(cudaDeviceSynchronize());
  EXPECT(*counter == 75);
  CHECK(cudaFree(counter));
}

SCENARIO(host_polls_a_flag) {
  int* message;
  CHECK(cudaMallocHost(&message, 2 * sizeof(int)));
  message[0] = 0;
  tell_host<<<1, 1>>>(message);
  while (__atomic_load_n(message, __ATOMIC_ACQUIRE) == 0) {
  }
  EXPECT(message[1] == 7);
  CHECK(cudaFreeHost(message));
}

SCENARIO(pitched) {
  const cudaExtent extent{5 * sizeof(int), 4, 3};
  cudaPitchedPtr box;
  CHECK(cudaMalloc3D(&box, extent));
  CHECK(cudaMemset3D(box, 0, extent));
  number_cells<<<1, dim3(5, 4, 3)>>>(box);
  int plane[4][5];
  CHECK(cudaMemcpy2D(plane, sizeof plane[0], box.ptr, box.pitch, extent.width, 4,
                     cudaMemcpyDeviceToHost));
  EXPECT(plane[3][4] == 34);
  int corner[2][2][2];
  const cudaMemcpy3DParms copy{.srcPos = {3 * sizeof(int), 2, 1},
                               .srcPtr = box,
                               .dstPtr = {corner, sizeof corner[0][0], 2, 2},
                               .extent = {sizeof corner[0][0], 2, 2},
                               .kind = cudaMemcpyDeviceToHost};
  CHECK(cudaMemcpy3D(&copy));
  EXPECT(corner[0][0][0] == 123 && corner[1][1][1] == 234);
  CHECK(cudaFree(box.ptr));
}

SCENARIO(symbols) {
  const int given[] = {3, 4};
  CHECK(cudaMemcpyToSymbol(weights, given, sizeof(int)));
  CHECK(cudaMemcpyToSymbol(weights, given + 1, sizeof(int), 2 * sizeof(int)));
  weigh<<<1, 1>>>();
  int* address;
  CHECK(cudaGetSymbolAddress(reinterpret_cast<void**>(&address), totals));
  twice<<<1, 2>>>(address);
  int back[2];
  CHECK(cudaMemcpyFromSymbol(back, totals, sizeof back));
  EXPECT(back[0] == 10 && back[1] == 36 && visits == 2);
}

SCENARIO(stack_overrun_after_a_failed_call) {
  const OnDevice<int> x(8, 1);
  int few[4];
  // finds note invalid-call in stack_overrun_after_a_failed_call: there is one device
  EXPECT(cudaSetDevice(99) != cudaSuccess);
  // finds copy-overrun in stack_overrun_after_a_failed_call: `few`
  cudaMemcpy(few, x, 8 * sizeof(int), cudaMemcpyDeviceToHost);
}

// As cublas.h declares them; not every toolkit has it.
extern "C" {
int cublasAlloc(int count, int size, void** result);
int cublasFree(void* pointer);
int cublasSetVector(int count, int size, const void* from, int from_stride, void* to,
                    int to_stride);
int cublasSetMatrix(int rows, int cols, int size, const void* from, int from_stride, void* to,
                    int to_stride);
int cublasGetVector(int count, int size, const void* from, int from_stride, void* to,
                    int to_stride);
}

SCENARIO(legacy_cublas) {
  int* matrix;
  EXPECT(cublasAlloc(6, sizeof(int), reinterpret_cast<void**>(&matrix)) == 0);
  EXPECT(cublasSetMatrix(2, 3, sizeof(int), counting<int>(12).data(), 4, matrix, 2) == 0);
  twice<<<1, 6>>>(matrix);
  std::vector<int> row(3);
  EXPECT(cublasGetVector(3, sizeof(int), matrix + 1, 2, row.data(), 1) == 0);
  EXPECT(row == std::vector{2, 10, 18});
  EXPECT(cublasSetVector(3, sizeof(int), row.data(), 1, matrix + 2, 1) == 0);
  EXPECT(cublasGetVector(3, sizeof(int), matrix + 1, 1, row.data(), 1) == 0);
  EXPECT(row == std::vector{2, 2, 10});
  EXPECT(cublasFree(matrix) == 0);
}

__global__ void mirror(cudaTextureObject_t from, cudaSurfaceObject_t to, int last) {
  // finds out-of-bounds in destroyed_texture: has been destroyed
  // finds uninitialized in empty_texture: nothing has written
  const int value = tex2D<int>(from, last - threadIdx.x, threadIdx.y);
  // finds out-of-bounds in surface_overrun: byte 16 of a surface that has only 16
  // also in empty_texture: result
  surf2Dwrite(value + 1, to, threadIdx.x * sizeof(int), threadIdx.y);
}

// Four by two ints.
struct Picture {
  Picture() {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
    // also in empty_texture: allocated
    cudaMallocArray(&array, &format, 4, 2, cudaArraySurfaceLoadStore);
    cudaResourceDesc resource{cudaResourceTypeArray};
    resource.res.array.array = array;
    const cudaTextureDesc how{};
    CHECK(cudaCreateTextureObject(&texture, &resource, &how, nullptr));
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
  }
  ~Picture() { cudaFreeArray(array); }

  void fill() const {
    CHECK(cudaMemcpyToArray(array, 0, 0, counting<int>(8).data(), 32, cudaMemcpyDefault));
  }

  cudaArray_t array;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
};

SCENARIO(texture_to_surface) {
  const Picture from, to;
  from.fill();
  mirror<<<1, dim3(4, 2)>>>(from.texture, to.surface, 3);
  std::vector<int> part(3);
  CHECK(cudaMemcpy2DFromArray(part.data(), 12, to.array, 4, 1, 12, 1, cudaMemcpyDeviceToHost));
  EXPECT(part == std::vector{7, 6, 5});
}

SCENARIO(empty_texture) {
  const Picture from, to;
  mirror<<<1, dim3(4, 2)>>>(from.texture, to.surface, 3);
}

SCENARIO(destroyed_texture) {
  const Picture from, to;
  CHECK(cudaDestroyTextureObject(from.texture));
  mirror<<<1, dim3(4, 2)>>>(from.texture, to.surface, 3);
}

SCENARIO(surface_overrun) {
  const Picture from, to;
  from.fill();
  mirror<<<1, 5>>>(from.texture, to.surface, 4);
}

__device__ int set_by_host[2] = {5};
__device__ int set_by_host_alone;
SCENARIO(reset_undoes_copies_to_variables) {
  int values[2] = {7, 8};
  CHECK(cudaMemcpyToSymbol(set_by_host, values, sizeof values));
  CHECK(cudaMemcpyToSymbol(set_by_host_alone, values, sizeof(int)));
  CHECK(cudaDeviceReset());
  CHECK(cudaMemcpyFromSymbol(values, set_by_host, sizeof values));
  EXPECT(values[0] == 5 && values[1] == 0);
  CHECK(cudaMemcpyFromSymbol(values, set_by_host_alone, sizeof(int)));
  EXPECT(values[0] == 0);
}
