// A frame that OpenGL drew, seen as a depth camera would see it. Row 0 is the bottom row, as in OpenGL.
#pragma once

#include "core/vec3.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::depth {

// Where the camera stands. The ray through a pixel is `forward` plus multiples of the other two axes.
struct Lens {
    Vec3 eye;
    Vec3 right, up, forward;
    float pixel_angle = 0;  // the width of a pixel at depth 1
};

// Depth is measured along the lens's forward axis.
inline constexpr float sky_depth = 1e4F;

struct SensorView {
    Size size;
    Lens lens;
    const uchar4* colours;
    const float* depths;

    WARPGLASS_HD int index(int x, int y) const {
        return clamp(y, 0, size.height - 1) * size.width + clamp(x, 0, size.width - 1);
    }
    WARPGLASS_HD float depth(int x, int y) const { return depths[index(x, y)]; }

    // Right, up and forward of the eye.
    WARPGLASS_HD Vec3 seen_at(int x, int y) const {
        const auto slope = [&](int pixel, int side) {
            return (clamp(pixel, 0, side - 1) + 0.5F - 0.5F * side) * lens.pixel_angle;
        };
        return Vec3{slope(x, size.width), slope(y, size.height), 1} * depth(x, y);
    }

    // In the same axes. Each tangent comes from the neighbour that is nearer in depth, so that it never spans an edge.
    WARPGLASS_HD Vec3 normal_at(int x, int y) const {
        const Vec3 here = seen_at(x, y);
        const auto tangent = [&](int dx, int dy, bool first, bool last) {
            const Vec3 ahead = seen_at(x + dx, y + dy) - here, behind = here - seen_at(x - dx, y - dy);
            return first || (!last && std::fabs(ahead.z) < std::fabs(behind.z)) ? ahead : behind;
        };
        return normalize(cross(normalize(tangent(0, 1, y == 0, y == size.height - 1)),
                               normalize(tangent(1, 0, x == 0, x == size.width - 1))));
    }

    WARPGLASS_HD Vec3 to_world(Vec3 v) const { return lens.right * v.x + lens.up * v.y + lens.forward * v.z; }
};

struct Census {
    static constexpr int bins = 64;

    unsigned counts[4][bins];  // of red, green and blue, and then of sky and the rest in two bins

    unsigned hits() const { return counts[3][1]; }
};

struct Cloud {
    BufferView<float3> positions;
    BufferView<float3> normals;
    BufferView<uchar4> colours;  // alpha is 0 where there is only sky
};

class Sensor {
public:
    // The cloud takes every second pixel each way.
    static constexpr int cloud_stride = 2;
    static Size cloud_size(Size size) {
        return {divide_up(size.width, cloud_stride), divide_up(size.height, cloud_stride)};
    }

    Sensor(const Stream& stream, Size size);

    // Reads each mapped pixel once: in zero-copy mode every read crosses the bus.
    void capture(const Stream& stream, const Lens& lens, ImageView<uchar4> colours, ImageView<float> depths);
    SensorView view() const { return {size_, lens_, colours_.data(), depths_.data()}; }

    // In world coordinates.
    void write_cloud(const Stream& stream, const Cloud& cloud) const;
    // Queues a count of the last capture, and returns where on the device it will be.
    const Census* count(const Stream& stream);

private:
    Size size_;
    Lens lens_;
    Array<uchar4> colours_;
    Array<float> depths_;
    Array<Census> census_;
};

}  // namespace warpglass::depth
