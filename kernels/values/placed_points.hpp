#pragma once

#include "core/array_view.hpp"
#include "core/vec3.hpp"

namespace warpglass {

// From the data's coordinates to ones that suit floats, however large or far from the origin the data are.
struct Placement {
    double origin[3]{};
    double scale[3]{1, 1, 1};

    bool operator==(const Placement&) const = default;
};

// Rows of two or three coordinates, as kernels read them.
class PlacedPoints {
public:
    PlacedPoints() = default;
    PlacedPoints(const ArrayView& rows, const Placement& placement)
        : data_(rows.data),
          count_(rows.shape[0]),
          stride_(rows.strides[0]),
          column_stride_(rows.strides[1]),
          placement_(placement),
          type_(rows.type),
          has_z_(rows.shape[1] > 2),
          in_floats_(fits_float(rows.type)) {
        for (int axis = 0; axis < 3; ++axis)
            in_floats_ = in_floats_ && std::abs(placement.scale[axis]) > 1e-30 &&
                         std::abs(placement.scale[axis]) < 1e30 && std::abs(placement.origin[axis]) < 1e38;
        if (!in_floats_) return;
        const auto narrowed = [](const double(&v)[3]) {
            return Vec3{static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
        };
        origin_ = narrowed(placement.origin);
        scale_ = narrowed(placement.scale);
    }

    WARPGLASS_HD std::int64_t count() const { return count_; }
    WARPGLASS_HD bool is_float3() const { return type_ == ElementType::float32 && has_z_ && in_floats_; }

    WARPGLASS_HD Vec3 operator()(std::int64_t index) const {
        const std::byte* row = data_ + index * stride_;
        if (in_floats_) {
            const auto coordinate = [&](int axis) { return load_real<float>(type_, row + axis * column_stride_); };
            return (Vec3{coordinate(0), coordinate(1), has_z_ ? coordinate(2) : 0} - origin_) * scale_;
        }
        const auto placed = [&](int axis) {
            const double value = axis < 2 || has_z_ ? load_real<double>(type_, row + axis * column_stride_) : 0;
            const double moved = (value - placement_.origin[axis]) * placement_.scale[axis];
            return std::abs(moved) < 1e38 ? static_cast<float>(moved) : NAN;
        };
        return {placed(0), placed(1), placed(2)};
    }

    // The same for several rows. Their type is tested once, so that the loads overlap.
    template <int count>
    WARPGLASS_HD void load(const std::uint32_t (&indices)[count], Vec3 (&placed)[count]) const {
        if (is_float3()) {
            for (int i = 0; i < count; ++i) {
                const std::byte* row = data_ + indices[i] * stride_;
                const Vec3 own{stored_at<float>(row), stored_at<float>(row + column_stride_),
                               stored_at<float>(row + 2 * column_stride_)};
                placed[i] = (own - origin_) * scale_;
            }
        } else {
            for (int i = 0; i < count; ++i) placed[i] = load_any(indices[i]);
        }
    }

#ifdef __CUDACC__
    // The same where is_float3(). The rows are read once, so they are kept from pushing the picture out of the cache.
    __device__ __forceinline__ Vec3 stream_float3(std::int64_t index) const {
        const std::byte* row = data_ + index * stride_;
        const auto coordinate = [&](int axis) {
            return __ldcs(reinterpret_cast<const float*>(row + axis * column_stride_));
        };
        return (Vec3{coordinate(0), coordinate(1), coordinate(2)} - origin_) * scale_;
    }
#endif

private:
    WARPGLASS_OUT_OF_LINE Vec3 load_any(std::uint32_t index) const {
        return (*this)(index);
    }

    const std::byte* data_ = nullptr;
    std::int64_t count_ = 0, stride_ = 0, column_stride_ = 0;
    Placement placement_;
    Vec3 origin_, scale_;
    ElementType type_ = ElementType::float32;
    bool has_z_ = true;
    bool in_floats_ = true;
};

}  // namespace warpglass
