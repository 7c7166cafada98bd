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
std::vector<double> block_means(std::span<const std::byte> rgba) {
    std::vector<double> means(reference_size.area() / block_side / block_side * 3);
    for (std::size_t pixel = 0; pixel < reference_size.area(); ++pixel) {
        const std::size_t x = pixel % reference_size.width / block_side;
        const std::size_t y = pixel / reference_size.width / block_side;
        for (int channel = 0; channel < 3; ++channel) {
            means[3 * (y * reference_size.width / block_side + x) + channel] +=
                static_cast<double>(rgba[4 * pixel + channel]) / block_side / block_side;
        }
    }
    return means;
}

std::vector<double> stored_means(const Reference& reference) {
    const std::filesystem::path path = test_data() / "reference_pictures" / (reference.name + ".png");
    const io::Raster raster = io::read_png(platform::read_file(path, 1 << 20), unwatched());
    if (raster.size != reference_size || raster.bytes() != 4 * reference_size.area())
        throw Error(path.string() + " is not a 160x90 RGBA picture");
    return block_means(raster.samples);
}

// In levels of 255.
struct PictureDifference {
    double mean = 0;
    double worst = 0;
    static constexpr std::size_t columns = reference_size.width / block_side, rows = reference_size.height / block_side;

    PictureDifference(const std::vector<double>& a, const std::vector<double>& b) {
        for (std::size_t i = 0; i < a.size(); ++i) {
            mean += std::abs(a[i] - b[i]) / static_cast<double>(a.size());
            // Some drivers draw a point whose centre is just outside the picture, and others clip it.
            const std::size_t x = i / 3 % columns, y = i / 3 / columns;
            if (x > 0 && x + 1 < columns && y > 0 && y + 1 < rows) worst = std::max(worst, std::abs(a[i] - b[i]));
        }
    }

    bool is_tolerable() const { return mean <= 3 && worst <= 32; }
};

using ReferencePictures = SceneTest;
ON_BOTH_BACKENDS(ReferencePictures);

TEST_P(ReferencePictures, MatchWhatEachSceneDraws) {
    std::set<std::string> covered;
    for (const Reference& reference : references()) {
        covered.insert(reference.scene);
        if (!scene_named(all_scenes(), reference.scene).obstacle(stream().device()).empty()) continue;
        const auto engine = start(reference.scene, reference.settings, reference_size);
        engine->frame(reference.steps);
        const std::vector<uchar4> pixels = picture(*engine);
        if (const char* folder = std::getenv("WARPGLASS_WRITE_PICTURES")) {
            const std::string name = reference.name + "-" + std::string(name_of(GetParam())) + ".png";
            io::write_png(std::filesystem::path(folder) / name, reference_size, pixels);
        }
        const PictureDifference difference(block_means(std::as_bytes(std::span(pixels))), stored_means(reference));
        std::printf("%-18s mean %.2f, worst %.1f\n", reference.name.c_str(), difference.mean, difference.worst);
        EXPECT_TRUE(difference.is_tolerable()) << reference.name;
    }
    EXPECT_EQ(covered.size(), all_scenes().size());
}

TEST_P(ReferencePictures, DifferFromEachOtherByMoreThanTheTolerance) {
    std::vector<std::pair<std::string, std::vector<double>>> earlier;
    for (const Reference& reference : references()) {
        if (!scene_named(all_scenes(), reference.scene).obstacle(stream().device()).empty()) continue;
        const std::vector<double> means = stored_means(reference);
        for (const auto& [name, other] : earlier)
            EXPECT_FALSE(PictureDifference(means, other).is_tolerable()) << reference.name << " and " << name;
        earlier.emplace_back(reference.name, means);
    }
}

}  // namespace
}  // namespace warpglass
