#include "warpglass/compute/texture.hpp"

#include <cmath>
#include <cstdio>

#include "compute/cuda_api.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::detail {
namespace {

// The limits of every card from sm_60 on. The CPU keeps them too, so that both back ends take the same textures.
constexpr std::array<int, 3> largest_2d{131072, 65536, 1};
constexpr std::array<int, 3> largest_3d{16384, 16384, 16384};

std::string axis_name(int axis) {
    return {"xyz"[axis]};
}

std::string size_text(const std::array<int, 3>& size, int dimensions) {
    std::string text = std::to_string(size[0]);
    for (int axis = 1; axis < dimensions; ++axis) text.append("x").append(std::to_string(size[axis]));
    return text;
}

std::string domain_text(TextureDescription::Domain domain) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "from %g to %g", domain.low, domain.high);
    return text.data();
}

// The coordinates that span an axis; none if they count texels.
std::optional<TextureDescription::Domain> domain_of(const TextureDescription& description, int axis) {
    if (description.domain[axis] || !description.normalised) return description.domain[axis];
    return TextureDescription::Domain{0, 1};
}

void check(const TextureLayout& layout, const TextureDescription& description) {
    const std::array<int, 3>& largest = layout.dimensions == 2 ? largest_2d : largest_3d;
    if (layout.dimensions == 2 && description.domain[2]) throw UsageError("a 2D texture has no z axis for a domain");
    for (int axis = 0; axis < layout.dimensions; ++axis) {
        if (layout.size[axis] < 1 || layout.size[axis] > largest[axis]) {
            throw UsageError("a texture cannot be " + size_text(layout.size, layout.dimensions) + ": it must be from " +
                             size_text({1, 1, 1}, layout.dimensions) + " to " + size_text(largest, layout.dimensions));
        }
        const auto domain = domain_of(description, axis);
        if (domain && !std::isnormal(domain->high - domain->low)) {
            throw UsageError("the domain of " + axis_name(axis) + ", " + domain_text(*domain) +
                             ", must have a finite length that is not zero");
        }
        if (!domain && description.address == TextureAddress::wrap) {
            throw UsageError("CUDA wraps only normalised coordinates, and would clamp " + axis_name(axis) +
                             ": set `normalised`, or give that axis a domain");
        }
    }
}

}  // namespace

TextureStorage::TextureStorage(Device device, std::span<const int> size, int channels, int channel_bytes,
                               const TextureDescription& description, bool is_writable)
    : layout_{.dimensions = static_cast<int>(size.size()),
              .size = {size[0], size[1], size.size() > 2 ? size[2] : 1},
              .channels = channels,
              .channel_bytes = channel_bytes,
              .filter = description.filter,
              .address = description.address,
              .normalised = description.normalised || description.address == TextureAddress::wrap,
              .is_writable = is_writable},
      description_(description),
      device_(device) {
    check(layout_, description);
    const std::size_t bytes = layout_.texels() * layout_.texel_bytes();
    if (!device.is_cuda()) {
        host_ = Memory(device, Memory::Kind::device, bytes);
        return;
    }
    const DeviceScope scope(device);
    require_memory(device, bytes);
    array_ = {device.cuda().create_array(layout_), Release{device, 0, 0}};
    array_.get_deleter().object = device.cuda().create_texture(array_.get(), layout_);
    if (is_writable) array_.get_deleter().surface = device.cuda().create_surface(array_.get());
}

void TextureStorage::Release::operator()(cudaArray* array) const noexcept {
    device.cuda().destroy_array(array, object);
    if (surface != 0) device.cuda().destroy_surface(surface);
}

void TextureStorage::require_texels() const {
    if (!array_ && host_.data() == nullptr) throw UsageError("the texture is empty");
}

void TextureStorage::require_writable() const {
    require_texels();
    if (!layout_.is_writable) throw UsageError("kernels can write only a texture that writable() has made");
}

void TextureStorage::upload(const Stream& stream, const void* texels, std::size_t count) {
    require_texels();
    if (stream.device() != device_) throw UsageError("the stream belongs to another device than the texture");
    if (count != layout_.texels()) {
        throw UsageError("a " + size_text(layout_.size, layout_.dimensions) + " texture takes " +
                         std::to_string(layout_.texels()) + " texels, not " + std::to_string(count));
    }
    if (array_) {
        device_.cuda().copy_to_array(array_.get(), texels, layout_, stream.handle());
    } else {
        stream.copy(host_.data(), texels, count * layout_.texel_bytes());
    }
}

SamplerState TextureStorage::sampler() const {
    require_texels();
    SamplerState state{.object = array_ ? array_.get_deleter().object : 0,
                       .texels = host_.data(),
                       .size = {layout_.size[0], layout_.size[1], layout_.size[2]},
                       .filter = layout_.filter,
                       .address = layout_.address};
    for (int axis = 0; axis < layout_.dimensions; ++axis) {
        const auto texels = static_cast<float>(layout_.size[axis]);
        const auto [low, high] = domain_of(description_, axis).value_or(TextureDescription::Domain{0, texels});
        state.scale[axis] = (array_ && layout_.normalised ? 1 : texels) / (high - low);
        state.offset[axis] = -low * state.scale[axis];
        if (!array_ && layout_.filter == TextureFilter::linear) state.offset[axis] -= 0.5F;
    }
    return state;
}

std::string TextureStorage::describe() const {
    require_texels();
    std::string text = size_text(layout_.size, layout_.dimensions);
    text += layout_.channel_bytes == 1 ? " uchar" : layout_.channel_bytes == 2 ? " uint16" : " float";
    if (layout_.channels > 1) text += std::to_string(layout_.channels);
    text += layout_.filter == TextureFilter::linear ? ", linear" : ", point";
    text += layout_.address == TextureAddress::wrap ? ", wrap" : ", clamp";
    for (int axis = 0; axis < layout_.dimensions; ++axis) {
        const auto domain = domain_of(description_, axis);
        text.append(", ").append(axis_name(axis)).append(" ").append(domain ? domain_text(*domain) : "in texels");
    }
    return text;
}

}  // namespace warpglass::detail
