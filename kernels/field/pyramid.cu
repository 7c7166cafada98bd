#include "kernels/field/pyramid.hpp"

#include <algorithm>

#include "kernels/for_each_queued.hpp"
#include "warpglass/compute/half.hpp"

namespace warpglass::field {
namespace {

// Together the reduced levels of a scalar or a colour never take more memory than the array.
struct LevelFormat {
    ElementType type = ElementType::float32;
    Form form;
    int channels;
    // Otherwise they hold working values. Those of bytes could pass the range of a half.
    bool holds_raw_values;

    explicit LevelFormat(const Plane& full)
        : form(full.form() == Form::magnitude   ? Form::scalar
               : full.form() == Form::direction ? Form::colour
                                                : full.form()),
          holds_raw_values(size_of(full.type()) == 1 && !full.is_vector()) {
        if (holds_raw_values) type = ElementType::float16;
        if (holds_raw_values && full.type() == ElementType::uint8 && form >= Form::colour) {
            type = ElementType::uint8;
            form = Form::colour_alpha;
        }
        channels = static_cast<int>(form) + 1;
    }

    bool operator==(const LevelFormat&) const = default;
    std::size_t bytes(Size size) const { return size.area() * channels * size_of(type); }

    WARPGLASS_HD void store(std::byte* level, std::size_t pixel, Vec4 value) const {
        if (type == ElementType::uint8) {
            reinterpret_cast<uchar4*>(level)[pixel] = {to_byte(value.xyz.x), to_byte(value.xyz.y), to_byte(value.xyz.z),
                                                       to_byte(value.w)};
            return;
        }
        const float values[4]{value.xyz.x, channels == 2 ? value.w : value.xyz.y, value.xyz.z, value.w};
        for (int channel = 0; channel < 4; ++channel) {
            if (channel == channels) return;
            if (type == ElementType::float16) {
                reinterpret_cast<Half*>(level)[pixel * channels + channel] = to_half(values[channel]);
            } else {
                reinterpret_cast<float*>(level)[pixel * channels + channel] = values[channel];
            }
        }
    }
};

// Weighs by alpha, so that the colour of a transparent pixel does not show. What is not finite outweighs the rest.
struct Halve {
    Plane from;
    LevelFormat format;
    std::byte* to;
    int width, first_row;

    WARPGLASS_HD void operator()(int x, int row) const {
        const int y = first_row + row;
        Vec4 four[4];
        float total = 0;
        for (int i = 0; i < 4; ++i) {
            four[i] = from.nearest(2 * x + i % 2, 2 * y + i / 2);
            four[i].w = max(four[i].w, 1e-6F);
            total += four[i].w;
        }
        Vec3 mean;
        const float share = 1 / total;
        for (const Vec4& pixel : four) mean += pixel.xyz * (pixel.w * share);
        format.store(to, Size{width, y}.area() + x, {mean, total / 4});
    }
};

Size halved(Size size) {
    return {divide_up(size.width, 2), divide_up(size.height, 2)};
}

}  // namespace

Pyramid::Pyramid(const Stream& stream, const Plane& full) {
    require_memory(stream.device(), bytes_for(full));
    for (Size size = full.size(); size.area() > 1;) {
        size = halved(size);
        reduced_.push_back({{stream, LevelFormat(full).bytes(size)}, size, {}});
    }
    show(full);
}

std::size_t Pyramid::bytes_for(const Plane& full) {
    return LevelFormat(full).bytes(halved(full.size())) / 3 * 4;
}

bool Pyramid::fits(const Plane& full) const {
    return full.size() == full_.size() && LevelFormat(full) == LevelFormat(full_);
}

void Pyramid::show(const Plane& full) {
    full_ = full;
    invalidate({0, full.size().height});
}

void Pyramid::invalidate(image::Rows rows) {
    if (rows.count() == 0) return;
    for (Level& level : reduced_) {
        rows = {rows.first / 2, divide_up(rows.end, 2)};
        level.stale = level.stale.count() == 0
                          ? rows
                          : image::Rows{std::min(level.stale.first, rows.first), std::max(level.stale.end, rows.end)};
    }
}

Plane Pyramid::plane_at(int level) const {
    if (level == 0) return full_;
    const LevelFormat format(full_);
    const auto& [memory, size, stale] = reduced_[level - 1];
    Plane plane(ArrayView::dense(memory.data(), format.type, {size.height, size.width, format.channels}), format.form);
    if (format.holds_raw_values) plane.set_rebase(full_.rebase());
    return plane;
}

LevelSampler Pyramid::sampler(const Stream& stream, const Rebase& rebase, Sampling sampling, float detail,
                              LaunchQueue* queue) {
    const LevelFormat format(full_);
    if (rebase != full_.rebase() && !format.holds_raw_values) invalidate({0, full_.size().height});
    full_.set_rebase(rebase);
    if (!(detail > 0)) return {full_, full_, sampling};

    const int last = static_cast<int>(reduced_.size());
    const int fine = std::min(static_cast<int>(detail), last), coarse = std::min(fine + 1, last);
    for (int index = 0; index < coarse; ++index) {
        Level& level = reduced_[index];
        Plane from = plane_at(index);
        if (format.holds_raw_values) from.set_rebase({});
        const image::Rows rows = std::exchange(level.stale, {});
        for_each(stream, queue, index, Size{level.size.width, rows.count()},
                 Halve{from, format, level.memory.data(), level.size.width, rows.first});
    }
    const float share =
        coarse == fine ? 0 : detail - static_cast<float>(fine);  // squared below, since an even blend looks soft
    return {plane_at(fine), plane_at(coarse), Sampling::bilinear, true, std::ldexp(1.0F, -fine), share * share};
}

}  // namespace warpglass::field
