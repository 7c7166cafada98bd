#include "kernels/depth/sensor.hpp"
#include "kernels/histogram.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::depth {
namespace {

struct Capture {
    ImageView<uchar4> mapped_colours;
    ImageView<float> mapped_depths;
    uchar4* colours;
    float* depths;

    WARPGLASS_HD void operator()(int x, int y) const {
        colours[y * mapped_colours.width() + x] = mapped_colours.load(x, y);
        depths[y * mapped_colours.width() + x] = mapped_depths.load(x, y);
    }
};

struct Unproject {
    SensorView sensor;
    Cloud cloud;
    int columns;

    WARPGLASS_HD void operator()(int column, int row) const {
        const int x = column * Sensor::cloud_stride, y = row * Sensor::cloud_stride, point = row * columns + column;
        const Vec3 position = sensor.lens.eye + sensor.to_world(sensor.seen_at(x, y));
        const Vec3 normal = sensor.to_world(sensor.normal_at(x, y));
        uchar4 colour = sensor.colours[sensor.index(x, y)];
        colour.w = sensor.depth(x, y) < sky_depth ? 255 : 0;
        cloud.positions[point] = {position.x, position.y, position.z};
        cloud.normals[point] = {normal.x, normal.y, normal.z};
        cloud.colours[point] = colour;
    }
};

struct BinsOfPixel {
    SensorView sensor;

    WARPGLASS_HD std::array<int, 4> operator()(int x, int y) const {
        constexpr int width = 256 / Census::bins;
        const int at = y * sensor.size.width + x;
        const uchar4 colour = sensor.colours[at];
        return {colour.x / width, colour.y / width, colour.z / width, sensor.depths[at] < sky_depth ? 1 : 0};
    }
};

}  // namespace

Sensor::Sensor(const Stream& stream, Size size)
    : size_(size), colours_(stream, size.area()), depths_(stream, size.area()), census_(stream, 1) {}

void Sensor::capture(const Stream& stream, const Lens& lens, ImageView<uchar4> colours, ImageView<float> depths) {
    lens_ = lens;
    for_each(stream, size_, Capture{colours, depths, colours_.data(), depths_.data()});
}

void Sensor::write_cloud(const Stream& stream, const Cloud& cloud) const {
    for_each(stream, cloud_size(size_), Unproject{view(), cloud, cloud_size(size_).width});
}

const Census* Sensor::count(const Stream& stream) {
    census_.clear(stream);
    count_pixels(stream, size_, BinsOfPixel{view()}, census_.data()->counts);
    return census_.data();
}

}  // namespace warpglass::depth
