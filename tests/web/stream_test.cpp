#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "stream/frame_encoder.hpp"
#include "stream/rate_control.hpp"

namespace warpglass::stream {
namespace {

constexpr Size page_size{333, 217};
constexpr PixelRect page_scene{90, 20, 333, 217};

struct OwnedPicture : Picture {
    explicit OwnedPicture(std::vector<uchar4> values, std::vector<PixelRect> over = {})
        : Picture{page_size, values.data(), page_scene, std::move(over)}, storage(std::move(values)) {}

    std::vector<uchar4> storage;
};

PixelRect random_rect(std::mt19937& random) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int left = below(page_size.width), top = below(page_size.height);
    return PixelRect{left, top, left + 1 + below(150), top + 1 + below(90)}.within(PixelRect::of(page_size));
}

void scribble(std::vector<uchar4>& pixels, PixelRect area, std::mt19937& random) {
    const auto level = [&] { return static_cast<unsigned char>(random()); };
    for (int y = area.top; y < area.bottom; ++y) {
        for (int x = area.left; x < area.right; ++x)
            pixels[(page_size.height - 1 - y) * page_size.width + x] = {level(), level(), level(), 255};
    }
}

// Draws patches as the page does.
struct Page {
    void draw(const std::vector<Patch>& patches, const Picture& picture) {
        for (const Patch& patch : patches) {
            const io::Raster image = io::read_raster(patch.image, unwatched());
            for (int y = 0; y < patch.area.height(); ++y) {
                for (int x = 0; x < patch.area.width(); ++x) {
                    const int left = patch.area.left + x, top = patch.area.top + y;
                    const auto covers = [&](PixelRect card) {
                        return !card.within({left, top, left + 1, top + 1}).is_empty();
                    };
                    if (patch.spares_cards && std::ranges::any_of(picture.cards, covers)) continue;
                    std::memcpy(&rgb[3 * (top * page_size.width + left)],
                                &image.samples[y / patch.reduction * image.row_bytes() + 3 * (x / patch.reduction)], 3);
                }
            }
        }
    }

    bool equals(const Picture& picture, PixelRect area) const {
        for (int y = area.top; y < area.bottom; ++y) {
            for (int x = area.left; x < area.right; ++x) {
                if (std::memcmp(&rgb[3 * (y * page_size.width + x)], picture.row(y) + x, 3) != 0) return false;
            }
        }
        return true;
    }

    std::vector<std::byte> rgb = std::vector<std::byte>(3 * page_size.area(), std::byte{99});
};

TEST(FrameEncoder, KeepsThePanelExactAndMakesARestingPictureExact) {
    std::mt19937 random(1);
    GpuJpeg no_gpu;
    FrameEncoder encoder(no_gpu);
    Page page;
    std::vector<uchar4> pixels(page_size.area());
    std::vector<PixelRect> cards;
    double now = 0;
    for (int round = 0; round < 12; ++round) {
        std::shared_ptr<const Picture> picture;
        for (int frame = 0; frame < 4; ++frame, now += 0.15) {
            scribble(pixels, random_rect(random), random);
            if (const PixelRect card = random_rect(random).within(page_scene); frame == 1 && !card.is_empty())
                cards = {card};
            picture = std::make_shared<OwnedPicture>(pixels, cards);
            page.draw(encoder.encode(picture, 3000, now), *picture);
            ASSERT_TRUE(page.equals(*picture, {0, 0, page_scene.left, page_size.height}));
        }
        while (std::isfinite(encoder.next_refinement())) page.draw(encoder.encode(picture, 3000, now += 0.1), *picture);
        ASSERT_TRUE(page.equals(*picture, PixelRect::of(page_size))) << round;
        EXPECT_TRUE(encoder.encode(std::make_shared<OwnedPicture>(pixels, cards), 3000, now).empty());
    }
}

TEST(FrameEncoder, SendsOnlyWhatChangedAndMeetsItsBudget) {
    std::mt19937 random(2);
    GpuJpeg no_gpu;
    FrameEncoder encoder(no_gpu);
    std::vector<uchar4> pixels(page_size.area());
    std::vector<Patch> patches;
    for (const double budget : {3000.0, 30000.0}) {
        for (int frame = 0; frame < 12; ++frame) {
            scribble(pixels, page_scene, random);
            patches = encoder.encode(std::make_shared<OwnedPicture>(pixels), budget, 0);
        }
        ASSERT_EQ(patches.size(), 1U);
        EXPECT_NEAR(static_cast<double>(patches[0].image.size()) / budget, 1, 0.6);
    }
    scribble(pixels, {200, 100, 203, 102}, random);
    patches = encoder.encode(std::make_shared<OwnedPicture>(pixels), 1e6, 0);
    ASSERT_EQ(patches.size(), 1U);
    EXPECT_EQ(patches[0].area, (PixelRect{200, 100, 203, 116}));
}

TEST(Crop, AveragesEachSquareAndWhatTheEdgeLeavesOfOne) {
    std::vector<uchar4> pixels(page_size.area());
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i].y = static_cast<unsigned char>(i % page_size.width * 10);
    const io::Raster reduced = crop(OwnedPicture(pixels), {1, 0, 6, 4}, 3);
    EXPECT_EQ(reduced.size, (Size{2, 2}));
    EXPECT_EQ(reduced.row(1), (std::vector<float>{0, 20, 0, 0, 45, 0}));
}

TEST(StreamLink, SizesFramesToTheBandwidthAndHoldsTwo) {
    constexpr double round_trip = 0.05;
    RateControl link;
    std::uint64_t id = 0;
    double now = 0;
    for (const double bytes_per_second : {2.5e6, 0.5e6, 50e6}) {
        for (int frame = 0; frame < 60; ++frame) {
            const double transfer = link.budget() / bytes_per_second;
            link.note_sent(++id, static_cast<std::size_t>(link.budget()), now);
            link.note_confirmed(id, transfer, now += round_trip + transfer);
        }
        EXPECT_NEAR(link.budget() / bytes_per_second, 0.016, 0.001);
        EXPECT_NEAR(link.interval(), (round_trip + 0.016) / 2, 0.001);
    }
    link.note_sent(++id, 1, now);
    EXPECT_TRUE(link.has_room());
    link.note_sent(++id, 1, now);
    EXPECT_FALSE(link.has_room());
    EXPECT_THROW(link.note_confirmed(id, 0, now), InputError);
}

}  // namespace
}  // namespace warpglass::stream
