// A libcuda.so.1 with one GPU, in the state that MOCK_GPU names. It can run nothing.
#include <cstdlib>
#include <cstring>

namespace {
bool is(const char* state) { return std::strcmp(std::getenv("MOCK_GPU"), state) == 0; }

template <class T>
int give(T* place, T value) {
  *place = value;
  return 0;
}
}  // namespace

extern "C" {
int cuInit(unsigned) { return is("mismatched") ? 803 : 0; }
int cuGetErrorString(int, const char** words) { return give(words, "the kernel module differs"); }
int cuDriverGetVersion(int* version) { return give(version, is("old") ? 11080 : 99000); }
int cuDeviceGet(int* device, int) { return give(device, 0); }
int cuDeviceGetName(char* name, int, int) { return std::strcpy(name, "Mock GPU") == nullptr; }
int cuDeviceGetAttribute(int* value, int which, int) { return give(value, which == 75 ? 8 : 0); }
int cuDevicePrimaryCtxRetain(void**, int) { return is("busy") ? 46 : is("full") ? 2 : 0; }
int cuDevicePrimaryCtxRelease_v2(int) { return 0; }
int cuCtxSetCurrent(void*) { return 0; }
int cuMemGetInfo_v2(size_t* free, size_t*) { return give(free, 1UL << (is("tight") ? 20 : 34)); }
}
