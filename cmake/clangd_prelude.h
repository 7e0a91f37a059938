// What nvcc declares before a file's first line, for clangd and clang-tidy: Clang's own prelude,
// made to work with toolkits that are newer than Clang.
#pragma once
#pragma clang system_header

#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__  // They need a type that CUDA 12 removed.
#define _NV_RSQRT_SPECIFIER
#include <__clang_cuda_runtime_wrapper.h>

// What `<<<>>>` calls when Clang does not know the toolkit's version.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

// Loads and stores with a cache hint, which Clang's prelude leaves out.
template <class T>
__device__ T __ldcs(const T* address);
template <class T>
__device__ void __stcs(T* address, T value);
