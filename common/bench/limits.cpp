#include "bench/limits.hpp"

#include <algorithm>

#include "bench/cublas.hpp"
#include "bench/device.hpp"
#include "bench/median.hpp"
#include "bench/stopwatch.hpp"

namespace clinic::bench {
namespace {

constexpr std::size_t kLimitBufferBytes = std::size_t{512} << 20;
constexpr int kLimitOrder = 4096;

double microseconds_of(const Contender& routine, const Call& call) {
  const Stopwatch stopwatch;
  return median_microseconds([&] {
    routine.enqueue(call);  // So that the GPU is not waiting for the host when the clock starts.
    return stopwatch.seconds(
        call.stream, [&] { routine.enqueue(call); },
        [](cudaError_t status) { require(status, "measure the GPU's limits"); });
  });
}

void copy_buffer(const Call& call) {
  require(cudaMemcpyAsync(call.outputs[0], call.inputs[0], kLimitBufferBytes,
                          cudaMemcpyDeviceToDevice, call.stream),
          "copy on the GPU");
}

cublasStatus_t read_both_buffers(cublasHandle_t handle, const Call& call) {
  auto* const second = static_cast<float*>(call.outputs[0]);
  cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
  return cublasSdot(handle, kLimitBufferBytes / sizeof(float) - 64,
                    static_cast<const float*>(call.inputs[0]), 1, second + 64, 1, second);
}

template <class Scalar>
Contender square_product(cudaDataType type, cublasComputeType_t sums) {
  return cublas_contender("cublasGemmEx", [=](cublasHandle_t handle, const Call& call) {
    const Scalar one = 1;
    const Scalar zero = 0;
    return cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, kLimitOrder, kLimitOrder, kLimitOrder,
                        &one, call.inputs[0], type, kLimitOrder, call.inputs[0], type, kLimitOrder,
                        &zero, call.outputs[0], type, kLimitOrder, sums, CUBLAS_GEMM_DEFAULT);
  });
}

}  // namespace

Limits measure_limits(Arithmetic arithmetic) {
  const Owned<void*> from = allocate(kLimitBufferBytes);
  const Owned<void*> to = allocate(kLimitBufferBytes);
  const Owned<void*> workspace = allocate(kWorkspaceBytes);
  const Owned<cudaStream_t> stream = make_stream();
  constexpr int kOrdinaryNumber = 0x3c;  // In each byte of any floating-point type.
  require(cudaMemset(from.get(), kOrdinaryNumber, kLimitBufferBytes), "fill a buffer");
  const Call call{.inputs = {from.get()},
                  .outputs = {to.get()},
                  .workspace = workspace.get(),
                  .workspace_bytes = kWorkspaceBytes,
                  .stream = stream.get()};

  const double copying = microseconds_of({"cudaMemcpy", copy_buffer}, call);
  const double reading = microseconds_of(cublas_contender("cublasSdot", read_both_buffers), call);
  const bool split = arithmetic == Arithmetic::three_half_products;
  const double multiplying = microseconds_of(
      arithmetic == Arithmetic::doubles
          ? square_product<double>(CUDA_R_64F, CUBLAS_COMPUTE_64F)
          : square_product<float>(split ? CUDA_R_16F : CUDA_R_32F, CUBLAS_COMPUTE_32F),
      call);
  return {2.0 * kLimitBufferBytes / std::min(copying, reading),
          2.0 * kLimitOrder * kLimitOrder * kLimitOrder / multiplying / (split ? 3 : 1)};
}

}  // namespace clinic::bench
