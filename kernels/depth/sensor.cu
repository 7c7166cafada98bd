#include "compute/for_each.hpp"
#include "kernels/atomic_add.hpp"
#include "kernels/depth/sensor.hpp"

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

// A thread counts a stretch of pixels on its own, and so touches the shared totals once for each bin that it met.
struct Count {
    static constexpr std::size_t stretch = 256;

    SensorView sensor;
    Census* total;

    WARPGLASS_HD void operator()(std::size_t part) const {
        constexpr int width = 256 / Census::bins;
        Census own{};
        for (std::size_t at = part * stretch; at < (part + 1) * stretch && at < sensor.size.area(); ++at) {
            const uchar4 colour = sensor.colours[at];
            ++own.counts[0][colour.x / width];
            ++own.counts[1][colour.y / width];
            ++own.counts[2][colour.z / width];
            own.hits += sensor.depths[at] < sky_depth ? 1 : 0;
        }
        for (int channel = 0; channel < 3; ++channel) {
            for (int bin = 0; bin < Census::bins; ++bin) {
                if (own.counts[channel][bin] != 0) atomic_add(&total->counts[channel][bin], own.counts[channel][bin]);
            }
        }
        atomic_add(&total->hits, own.hits);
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
    for_each(stream, divide_up(size_.area(), Count::stretch), Count{view(), census_.data()});
    return census_.data();
}

}  // namespace warpglass::depth
