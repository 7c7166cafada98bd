// Filtered 2D and 3D data: CUDA texture objects, or host memory on the CPU back end.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "memory.hpp"
#include "stream.hpp"
#include "texture_sampler.hpp"

struct cudaArray;

namespace warpglass {

struct TextureDescription {
    // The coordinates of the two outer edges of an axis.
    struct Domain {
        float low = 0;
        float high = 1;
    };

    TextureFilter filter = TextureFilter::linear;
    TextureAddress address = TextureAddress::clamp;
    // Coordinates run from 0 to 1. Otherwise they count texels, whose centres lie at i + 0.5.
    bool normalised = false;
    // For each axis, a range of coordinates that replaces both of those conventions.
    std::array<std::optional<Domain>, 3> domain{};
};

// What kernels write a 3D texture through. Small, and passed by value.
template <class T>
class TextureWriter {
public:
    TextureWriter(T* data, unsigned long long surface, int width, int height)
        : data_(data), surface_(surface), width_(width), height_(height) {}

    // The texels in tight rows on the CPU back end, and null on CUDA.
    WARPGLASS_HD T* data() const { return data_; }

    // Writes one texel, which must lie inside the texture. Only later kernels may sample it.
    WARPGLASS_HD void store(int x, int y, int z, T texel) const {
#ifdef __CUDA_ARCH__
        surf3Dwrite(texel, surface_, x * static_cast<int>(sizeof texel), y, z, cudaBoundaryModeZero);
#else
        data_[(static_cast<std::size_t>(z) * height_ + y) * width_ + x] = texel;
#endif
    }

    // Writes eight bytes of texels along x in one instruction. They lie inside the texture, and x is a multiple of
    // their number.
    template <int count>
    WARPGLASS_HD void store(int x, int y, int z, const T (&texels)[count]) const {
        static_assert(sizeof texels == 8);
#ifdef __CUDA_ARCH__
        uint2 bytes;
        memcpy(&bytes, texels, sizeof bytes);
        surf3Dwrite(bytes, surface_, x * static_cast<int>(sizeof(T)), y, z, cudaBoundaryModeZero);
#else
        for (const T& texel : texels) store(x++, y, z, texel);
#endif
    }

private:
    T* data_;
    unsigned long long surface_;
    int width_, height_;
};

namespace detail {

// A texture as CUDA is asked for it.
struct TextureLayout {
    int dimensions = 2;
    std::array<int, 3> size{1, 1, 1};
    int channels = 1;
    int channel_bytes = 4;  // 1 and 2 are unsigned integers, 4 is float
    TextureFilter filter = TextureFilter::linear;
    TextureAddress address = TextureAddress::clamp;
    bool normalised = false;
    bool is_writable = false;

    std::size_t texels() const { return static_cast<std::size_t>(size[0]) * size[1] * size[2]; }
    std::size_t texel_bytes() const { return static_cast<std::size_t>(channels) * channel_bytes; }
};

class TextureStorage {
public:
    TextureStorage() = default;
    TextureStorage(Device device, std::span<const int> size, int channels, int channel_bytes,
                   const TextureDescription& description, bool is_writable = false);

    void upload(const Stream& stream, const void* texels, std::size_t count);
    SamplerState sampler() const;
    std::string describe() const;

    template <class T>
    TextureWriter<T> writer() {
        require_writable();
        return {reinterpret_cast<T*>(host_.data()), array_ ? array_.get_deleter().surface : 0, layout_.size[0],
                layout_.size[1]};
    }

private:
    struct Release {
        Device device;
        unsigned long long object, surface;
        void operator()(cudaArray* array) const noexcept;
    };

    void require_texels() const;
    void require_writable() const;

    TextureLayout layout_;
    TextureDescription description_;
    Device device_;
    Memory host_;
    std::unique_ptr<cudaArray, Release> array_;
};

}  // namespace detail

// T is uchar4, std::uint16_t, float or float4. Texels lie in tight rows, first axis fastest.
template <class T, int Dimensions>
class Texture {
    static_assert(Dimensions == 2 || Dimensions == 3);

public:
    Texture() = default;
    // Throws UsageError for a size or a description that CUDA would refuse or change, or OutOfMemory.
    Texture(const Stream& stream, const std::array<int, Dimensions>& size, std::span<const T> texels,
            const TextureDescription& description = {})
        : storage_(stream.device(), size, channels, sizeof(T) / channels, description) {
        upload(stream, texels);
    }

    // A 3D texture that kernels fill through writer(), with no second copy. Its texels are undefined until they have.
    static Texture writable(const Stream& stream, const std::array<int, Dimensions>& size,
                            const TextureDescription& description = {}) {
        static_assert(Dimensions == 3);
        Texture texture;
        texture.storage_ = {stream.device(), size, channels, sizeof(T) / channels, description, true};
        return texture;
    }

    // It is valid as long as a sampler is. Throws UsageError unless writable() made the texture.
    TextureWriter<T> writer() { return storage_.writer<T>(); }

    // Replaces every texel, in the stream's order. Device and pinned memory must last until the copy is done.
    void upload(const Stream& stream, std::span<const T> texels) {
        storage_.upload(stream, texels.data(), texels.size());
    }

    // What a kernel samples through. It is valid on the texture's device, until the texture is destroyed.
    Sampler<T, Dimensions> sampler() const { return Sampler<T, Dimensions>(storage_.sampler()); }
    // One line, such as "64x64 float4, linear, clamp, x in texels, y from -1 to 1"
    std::string describe() const { return storage_.describe(); }

private:
    static constexpr int channels = sizeof(typename Sampler<T, Dimensions>::Result) / sizeof(float);

    detail::TextureStorage storage_;
};

template <class T>
using Texture2D = Texture<T, 2>;
template <class T>
using Texture3D = Texture<T, 3>;

}  // namespace warpglass
