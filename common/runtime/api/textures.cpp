// Texture and surface objects.
#include "runtime/runtime.hpp"

using namespace clinic::runtime;
using clinic::sim::Texture;

namespace {

Texture placed_at(Runtime& runtime, Texture texels, const void* pointer) {
  texels.address = address_of(pointer);
  const Region* region = runtime.region_near(pointer);
  require(region != nullptr && !region->freed, "the resource is not in memory that CUDA allocated");
  require(texels.address % clinic::sim::kTextureAlignment == 0,
          "the resource's address is not a multiple of textureAlignment");
  return texels;
}

Texture texels_in(Runtime& runtime, const cudaResourceDesc& resource) {
  if (resource.resType == cudaResourceTypeArray) {
    return runtime.arrays.at(resource.res.array.array).texels;
  }
  if (resource.resType == cudaResourceTypeLinear) {
    const auto& linear = resource.res.linear;
    const size_t count = linear.sizeInBytes / texels_of(linear.desc, {1, 0, 0}).texel_bytes();
    return placed_at(runtime, texels_of(linear.desc, {count, 0, 0}), linear.devPtr);
  }
  require(resource.resType == cudaResourceTypePitch2D, "the type of resource is unknown");
  const auto& rows = resource.res.pitch2D;
  Texture texels = texels_of(rows.desc, {rows.width, rows.height, 0});
  require(rows.pitchInBytes >= texels.pitch &&
              rows.pitchInBytes % clinic::sim::kTexturePitchAlignment == 0,
          "the pitch is less than a row, or not a multiple of texturePitchAlignment");
  texels.pitch = rows.pitchInBytes;
  return placed_at(runtime, texels, rows.devPtr);
}

void describe_reading(Texture& texture, const cudaTextureDesc& how, bool by_index) {
  const bool holds_floats = texture.number == Texture::floating;
  texture.scaled = how.readMode == cudaReadModeNormalizedFloat && !holds_floats;
  require(how.readMode != cudaReadModeNormalizedFloat || texture.channel_bytes <= 2,
          "only texels of 8 or 16 bits can be read as normalized floats",
          cudaErrorInvalidNormSetting);
  texture.filtered = how.filterMode == cudaFilterModeLinear;
  require(!texture.filtered || holds_floats || texture.scaled,
          "only texels that are read as floats can be filtered", cudaErrorInvalidFilterSetting);
  texture.normalized = how.normalizedCoords != 0;
  for (size_t axis = 0; axis < texture.edges.size(); ++axis) {
    texture.edges.at(axis) = static_cast<Texture::Edge>(how.addressMode[axis]);
  }
  if (!by_index) {
    texture.border_bits = std::bit_cast<decltype(texture.border_bits)>(how.borderColor);
  }
}

u64 new_object(Runtime& runtime, const Texture& texture) {
  static u64 last_handle = 0;
  runtime.device.textures[++last_handle] = texture;
  return last_handle;
}

// Work that was queued with the object has already run.
cudaError_t destroy_object(const char* name, u64 handle) {
  return api(name,
             [&](Runtime& runtime, HostCall& /*call*/) { runtime.device.textures.erase(handle); });
}

}  // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* pTexObject,
                                    const cudaResourceDesc* pResDesc,
                                    const cudaTextureDesc* pTexDesc,
                                    const cudaResourceViewDesc* pResViewDesc) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    require(pResDesc != nullptr && pTexDesc != nullptr, "a description is null");
    if (pResViewDesc != nullptr || pTexDesc->sRGB != 0 || pTexDesc->seamlessCubemap != 0) {
      throw Unsupported{"textures with a resource view, sRGB or seamless cube faces"};
    }
    Texture texture = texels_in(runtime, *pResDesc);
    describe_reading(texture, *pTexDesc, pResDesc->resType == cudaResourceTypeLinear);
    give(pTexObject, new_object(runtime, texture));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* pSurfObject,
                                    const cudaResourceDesc* pResDesc) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    require(pResDesc != nullptr && pResDesc->resType == cudaResourceTypeArray,
            "a surface's resource must be an array");
    give(pSurfObject, new_object(runtime, texels_in(runtime, *pResDesc)));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return destroy_object(__func__, texObject);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
  return destroy_object(__func__, surfObject);
}
