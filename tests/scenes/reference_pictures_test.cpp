// With WARPGLASS_WRITE_PICTURES=FOLDER, each picture is also written there as NAME-BACKEND.png.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "io/png.hpp"
#include "io/raster.hpp"
#include "platform/file.hpp"
#include "support/scene_test.hpp"
#include "support/test_data.hpp"

namespace warpglass {
namespace {

constexpr Size reference_size{160, 90};
constexpr int block_side = 5;

struct Reference {
    std::string name;
    std::string scene;
    int steps = 0;
    std::vector<std::string> settings;
};

std::vector<Reference> references() {
    std::ifstream list(test_data() / "reference_pictures/pictures.txt");
    std::vector<Reference> all;
    for (std::string line; std::getline(list, line);) {
        if (line.starts_with('#')) continue;
        std::istringstream words(line);
        Reference& reference = all.emplace_back();
        words >> reference.name >> reference.scene >> reference.steps;
        reference.settings.assign(std::istream_iterator<std::string>(words), {});
    }
    return all;
}

// The mean red, green and blue of each 5x5 block. OpenGL drivers and back ends differ in single pixels.
struct BlockMeans {
    Size blocks;
    std::vector<double> means;

    BlockMeans(std::span<const std::byte> rgba, Size size)
        : blocks{size.width / block_side, size.height / block_side}, means(3 * blocks.area()) {
        for (std::size_t pixel = 0; pixel < size.area(); ++pixel) {
            const std::size_t block = pixel / size.width / block_side * blocks.width + pixel % size.width / block_side;
            for (int channel = 0; channel < 3; ++channel)
                means.at(3 * block + channel) +=
                    static_cast<double>(rgba[4 * pixel + channel]) / block_side / block_side;
        }
    }
};

BlockMeans stored_means(const std::filesystem::path& path) {
    const io::Raster raster = io::read_png(platform::read_file(path, 1 << 20), unwatched());
    if (raster.bytes() != 4 * raster.size.area()) throw Error(path.string() + " is not an RGBA picture");
    return {raster.samples, raster.size};
}

BlockMeans stored_means(const Reference& reference) {
    return stored_means(test_data() / "reference_pictures" / (reference.name + ".png"));
}

// In levels of 255.
struct PictureDifference {
    double mean = 0;
    double worst = 0;

    PictureDifference(const BlockMeans& a, const BlockMeans& b) {
        const std::size_t columns = a.blocks.width, rows = a.blocks.height;
        for (std::size_t i = 0; i < a.means.size(); ++i) {
            const double difference = std::abs(a.means[i] - b.means.at(i));
            mean += difference / static_cast<double>(a.means.size());
            // Some drivers draw a point whose centre is just outside the picture, and others clip it.
            const std::size_t x = i / 3 % columns, y = i / 3 / columns;
            if (x > 0 && x + 1 < columns && y > 0 && y + 1 < rows) worst = std::max(worst, difference);
        }
    }

    bool is_tolerable() const { return mean <= 3 && worst <= 32; }
};

void expect_picture(Engine& engine, const std::string& name, const BlockMeans& expected) {
    const std::vector<uchar4> pixels = engine.picture();
    if (const char* folder = std::getenv("WARPGLASS_WRITE_PICTURES")) {
        const std::string file = name + "-" + std::string(name_of(engine.backend())) + ".png";
        io::write_png(std::filesystem::path(folder) / file, engine.target().size(), pixels);
    }
    const PictureDifference difference({std::as_bytes(std::span(pixels)), engine.target().size()}, expected);
    std::printf("%-18s mean %.2f, worst %.1f\n", name.c_str(), difference.mean, difference.worst);
    EXPECT_TRUE(difference.is_tolerable()) << name;
}

using ReferencePictures = SceneTest;
ON_BOTH_BACKENDS(ReferencePictures);

TEST_P(ReferencePictures, MatchWhatEachSceneDraws) {
    std::set<std::string> covered;
    for (const Reference& reference : references()) {
        covered.insert(reference.scene);
        if (!scene_named(all_scenes(), reference.scene).obstacle(stream().device()).empty()) continue;
        const auto engine = start(reference.scene, reference.settings, reference_size);
        engine->frame(reference.steps);
        expect_picture(*engine, reference.name, stored_means(reference));
    }
    EXPECT_EQ(covered.size(), all_scenes().size());
}

// Each NAME.wgs is of version 1, and NAME.png is its view with the legend.
TEST_P(ReferencePictures, MatchWhatEachSavedViewDraws) {
    int count = 0;
    for (std::filesystem::path path : std::filesystem::directory_iterator(test_data() / "saved_views")) {
        if (path.extension() != ".wgs") continue;
        const auto engine = open(path, std::nullopt, {}, {480, 300});
        engine->frame(0);
        expect_picture(*engine, path.stem(), stored_means(std::filesystem::path(path).replace_extension(".png")));
        ++count;
    }
    EXPECT_GE(count, 17);
}

TEST_P(ReferencePictures, DifferFromEachOtherByMoreThanTheTolerance) {
    std::vector<std::pair<std::string, BlockMeans>> earlier;
    for (const Reference& reference : references()) {
        if (!scene_named(all_scenes(), reference.scene).obstacle(stream().device()).empty()) continue;
        const BlockMeans means = stored_means(reference);
        for (const auto& [name, other] : earlier)
            EXPECT_FALSE(PictureDifference(means, other).is_tolerable()) << reference.name << " and " << name;
        earlier.emplace_back(reference.name, means);
    }
}

}  // namespace
}  // namespace warpglass
