// A 2D array as kernels read it, straight from its own memory.
#pragma once

#include "kernels/image/pixels.hpp"
#include "kernels/values/value_scale.hpp"

namespace warpglass::field {

// What the channels of an element mean, and what load() makes of them.
enum class Form : std::uint8_t {
    scalar,  // three equal colours
    scalar_alpha,
    colour,
    colour_alpha,
    magnitude,  // of two channels, as a scalar
    direction   // of two channels: the cosine, the sine and the magnitude
};

class Plane {
public:
    Plane() = default;

    // The array has rows, columns and channels, and is not complex.
    Plane(const ArrayView& array, Form form)
        : data_(array.data),
          row_stride_(array.strides[0]),
          column_stride_(array.strides[1]),
          channel_stride_(form == Form::scalar ? 0 : array.strides[2]),
          size_{static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])},
          type_(array.type),
          form_(form) {
        set_rebase({});
    }

    explicit Plane(const image::Pixels& pixels) : Plane(array_of(pixels), Form::colour_alpha) {}

    static ArrayView array_of(const image::Pixels& pixels, int device = -1) {
        const ElementType type = pixels.deep ? ElementType::float32 : ElementType::uint8;
        return ArrayView::dense(pixels.data, type, {pixels.size.height, pixels.pitch(), 4}, device)
            .slice(1, 0, pixels.size.width);
    }

    WARPGLASS_HD Size size() const { return size_; }
    ElementType type() const { return type_; }
    WARPGLASS_HD Form form() const { return form_; }
    const Rebase& rebase() const { return rebase_; }
    bool is_vector() const { return form_ >= Form::magnitude; }

    void set_rebase(const Rebase& rebase) {
        rebase_ = rebase;
        const bool is_aligned = ((reinterpret_cast<std::intptr_t>(data_) | row_stride_ | column_stride_) & 3) == 0;
        reading_ = Reading::any;
        if (!rebase.is_identity()) return;
        if (type_ == ElementType::float32 && form_ == Form::scalar) reading_ = Reading::one_float;
        if (type_ != ElementType::uint8) return;
        if (form_ == Form::scalar || form_ == Form::colour) reading_ = Reading::three_bytes;
        if (form_ == Form::colour_alpha && channel_stride_ == 1 && is_aligned) reading_ = Reading::one_word;
    }

    // Working values, and alpha as it is stored, or 1.
    WARPGLASS_HD Vec4 load(int x, int y) const {
        const std::byte* element = data_ + y * row_stride_ + x * column_stride_;
        const auto widened = [](std::uint8_t byte) { return static_cast<float>(byte); };
        if (reading_ == Reading::one_float) {
            const auto value = stored_at<float>(element);
            return {{value, value, value}, 1};
        }
        if (reading_ == Reading::one_word) {
            const auto pixel = stored_at<uchar4>(element);
            return {{widened(pixel.x), widened(pixel.y), widened(pixel.z)}, widened(pixel.w)};
        }
        if (reading_ == Reading::any) return load_any(element);
        const auto channel = [&](int index) {
            return widened(stored_at<std::uint8_t>(element + index * channel_stride_));
        };
        return {{channel(0), channel(1), channel(2)}, 1};
    }

    WARPGLASS_HD bool is_gap_at(int x, int y) const {
        return is_gap(type_, data_ + min(y, size_.height - 1) * row_stride_ + min(x, size_.width - 1) * column_stride_);
    }

    // The edges repeat for ever.
    WARPGLASS_HD Vec4 nearest(int x, int y) const {
        return load(clamp(x, 0, size_.width - 1), clamp(y, 0, size_.height - 1));
    }

private:
    // The commonest layouts are read in line.
    enum class Reading : std::uint8_t { one_float, one_word, three_bytes, any };

    WARPGLASS_HD float working(const std::byte* channel) const {
        if (fits_float(type_) && rebase_.is_identity()) return load_real<float>(type_, channel);
        return rebase_.to_working(load_real<double>(type_, channel));
    }

    template <class Real>
    WARPGLASS_HD Vec3 load_vector(const std::byte* element) const {
        const Real x = load_real<Real>(type_, element), y = load_real<Real>(type_, element + channel_stride_);
        const Real length = magnitude_of(x, y);
        const float value = sizeof(Real) == sizeof(float) ? static_cast<float>(length) : rebase_.to_working(length);
        if (form_ == Form::magnitude || !is_finite(length)) return {value, value, value};
        return length == 0 ? Vec3{1, 0, value}
                           : Vec3{static_cast<float>(x / length), static_cast<float>(y / length), value};
    }

    WARPGLASS_OUT_OF_LINE Vec4 load_any(const std::byte* element) const {
        if (form_ >= Form::magnitude)
            return {
                fits_float(type_) && rebase_.is_identity() ? load_vector<float>(element) : load_vector<double>(element),
                1};
        const int colours = form_ >= Form::colour ? 3 : 1;
        const float first = working(element);
        Vec4 value{{first, first, first}, 1};
        if (colours == 3)
            value.xyz = {first, working(element + channel_stride_), working(element + 2 * channel_stride_)};
        if (form_ == Form::scalar_alpha || form_ == Form::colour_alpha)
            value.w = load_real<float>(type_, element + colours * channel_stride_);
        return value;
    }

    const std::byte* data_ = nullptr;
    std::int64_t row_stride_ = 0, column_stride_ = 0, channel_stride_ = 0;
    Rebase rebase_;
    Size size_;
    ElementType type_ = ElementType::float32;
    Form form_ = Form::scalar;
    Reading reading_ = Reading::any;
};

}  // namespace warpglass::field
