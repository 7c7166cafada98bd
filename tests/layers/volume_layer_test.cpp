#include "layers/volume/volume_layer.hpp"

#include <gmock/gmock.h>

#include <complex>
#include <numeric>

#include "core/random.hpp"
#include "scenes/view_scene.hpp"
#include "support/scene_test.hpp"
#include "warpglass/compute/half.hpp"

namespace warpglass {
namespace {

using volume::corner_of;
using Index3 = std::array<std::int64_t, 3>;

// Shows whatever the test hands it.
const SceneInfo& fed_volume() {
    static const SceneInfo info{
        .name = "fed",
        .title = "",
        .summary = "",
        .controls = "",
        .parameters = volume_parameters(),
        .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
            return std::make_unique<ViewScene>(context, settings, ArrayKind::volume);
        }};
    return info;
}

// A whole number from 0 to 127, which every type but bool holds exactly.
void store_whole(ElementType type, int value, std::byte* element) {
    const auto put = [&](auto stored) { std::memcpy(element, &stored, sizeof stored); };
    const auto real = static_cast<float>(value);
    switch (type) {
        case ElementType::float16: return put(to_half(real));
        case ElementType::bfloat16: return put(static_cast<std::uint16_t>(bits_as<std::uint32_t>(real) >> 16));
        case ElementType::float32: return put(real);
        case ElementType::float64: return put(static_cast<double>(value));
        case ElementType::complex64: return put(std::complex<float>(0, -real));
        case ElementType::complex128: return put(std::complex<double>(-value, 0));
        default: *element = static_cast<std::byte>(value);
    }
}

class VolumeLayers : public SceneTest {
protected:
    void begin(std::vector<std::string> assignments, Size size = {64, 48}, bool is_interactive = false) {
        InteropOptions options = strict_options(stream().device());
        options.warn = [this](const std::string& text) { warnings.push_back(text); };
        engine = std::make_unique<Engine>(options, size);
        engine->is_interactive = is_interactive;
        assignments.insert(assignments.begin(), {"detail=1", "legend=false"});
        engine->load(built_in(fed_volume(), stream().device(), assignments));
    }

    View& view() { return static_cast<ViewScene&>(engine->scene()).view(); }

    // `array` looks into `bytes`.
    void show(const std::vector<std::byte>& bytes, ArrayView array) {
        array.data = memory.emplace_back(stream(), bytes).data() + (array.data - bytes.data());
        array.device = stream().device().index();
        view().show({array});
    }

    template <class Function>
    void show_floats(Index3 size, Function value) {
        HostArray array{ElementType::float32, {size[2], size[1], size[0]}, {}};
        for (int i = 0; i < size[0] * size[1] * size[2]; ++i) {
            const float stored = value(i % size[0], i / size[0] % size[1], i / size[0] / size[1]);
            for (const std::byte byte : std::as_bytes(std::span(&stored, 1))) array.bytes.push_back(byte);
        }
        show(array.bytes, array.view());
    }

    std::vector<uchar4> drawn() {
        engine->frame(0);
        return picture(*engine);
    }

    void point(Pointer pointer) {
        pointer.picture = engine->target().size();
        view().pointer(pointer);
    }

    // The value's text and the voxel, or an empty text.
    std::pair<std::string, Index3> probed(glm::vec2 position) {
        point({.position = position});
        engine->frame(0);
        const std::vector<Stat> found = view().probe();
        if (found.empty()) return {};
        const auto index = [&](int axis) { return std::get<std::int64_t>(found.at(1 + axis).value); };
        return {to_text(found[0].value), {index(0), index(1), index(2)}};
    }

    Value reported(const std::string& key) { return engine->report()[key].value.value(); }
    Index3 crosshair() {
        return {std::get<std::int64_t>(reported("slice_x")), std::get<std::int64_t>(reported("slice_y")),
                std::get<std::int64_t>(reported("slice_z"))};
    }

    std::vector<Array<std::byte>> memory;
    std::unique_ptr<Engine> engine;
};
ON_BOTH_BACKENDS(VolumeLayers);

TEST_P(VolumeLayers, EveryTypeAndStrideDrawsWhatDenseFloatsDo) {
    begin({"transfer=0:000000:0,1:ffffff:1", "low=0", "high=128", "view=slice", "slice_z=2", "surface_value=0.5"},
          {33, 33});
    for (int number = 0; number < element_type_count; ++number) {
        const auto type = static_cast<ElementType>(number);
        std::vector<std::byte> bytes(size_of(type) * 21 * 21 * 21);
        const ArrayView cube = ArrayView::dense(bytes.data(), type, {21, 21, 21});
        for (int i = 0; i < cube.count(); ++i)
            store_whole(type, static_cast<int>(random_bits(1, i) >> (type == ElementType::boolean ? 63 : 57)),
                        &bytes[i * size_of(type)]);
        const ArrayView padded = cube.slice(0, 1, 9).slice(1, 2, 10).slice(2, 0, 10, 2);
        ArrayView repeated = padded;
        repeated.strides[1] = 0;
        for (const ArrayView& array :
             {padded, repeated, cube.slice(0, 20, 9, -2).slice(1, 9, 10, -1).slice(2, 19, 10, -1),
              cube.with_axis_moved(2, 0).slice(0, 0, 9).slice(1, 0, 10).slice(2, 3, 10)}) {
            SCOPED_TRACE(std::string(name_of(type)) + " with strides " + shape_text({array.strides, 3}));
            const auto value = [&](int x, int y, int z) { return load_scalar<float>(type, array.at(z, y, x)); };
            set(*engine, "view", "slice");
            show(bytes, array);
            // The slice takes 30 of the 33 pixels.
            const std::vector<uchar4> slice = drawn();
            for (int i = 0; i < 100; ++i) {
                const int x = i % 10, y = i / 10;
                ASSERT_NEAR(slice[(3 * y + 3) * 33 + 3 * x + 3].y, value(x, y, 2) * 255.0 / 128, 0.6) << i;
            }
            EXPECT_EQ(probed({24, 9}), std::pair(element_text(type, array.at(2, 2, 7)), Index3{7, 2, 2}));
            double sum = 0;
            for (int i = 0; i < 900; ++i) sum += value(i % 10, i / 10 % 10, i / 100);
            EXPECT_EQ(stat<double>(*engine, "sum"), sum);

            set(*engine, "view", "mip");
            const std::vector<uchar4> projected = drawn();
            show_floats({10, 10, 9}, value);
            const std::vector<uchar4> expected = drawn();
            for (std::size_t i = 0; i < expected.size(); ++i) ASSERT_NEAR(projected[i].y, expected[i].y, 1) << i;
            EXPECT_GT(std::ranges::max(expected, {}, &uchar4::y).y, 0);
        }
    }
}

TEST_P(VolumeLayers, ValuesThatAFloatCannotTellApartStillDiffer) {
    begin({"view=mip", "transfer=grey", "camera=z"});
    HostArray array{ElementType::int64, {2, 2, 2}, std::vector<std::byte>(64)};
    for (int i = 0; i < 8; ++i) {
        const std::int64_t value = 9'000'000'000'000 + i % 2;
        std::memcpy(&array.bytes[8 * i], &value, 8);
    }
    show(array.bytes, array.view());
    const std::vector<uchar4> pixels = drawn();
    EXPECT_EQ(pixels[24 * 64 + 22].y, 0);
    EXPECT_EQ(pixels[24 * 64 + 42].y, 255);
    EXPECT_EQ(probed({42, 20}).first, "9000000000001");
}

TEST_P(VolumeLayers, TheProbeFindsTheVoxelThatIsSeenAndRespectsTheCut) {
    begin({"camera=y", "surface_value=0.25", "density=2000"}, {65, 49});
    show_floats({15, 20, 15}, [](int, int y, int) { return y == 5 ? 0.5F : y == 14 ? 1.0F : 0.0F; });
    const glm::vec2 middle{32.5F, 24.5F};
    const std::pair<std::string, Index3> near{"0.5", {7, 5, 7}}, far{"1", {7, 14, 7}};
    for (const std::string style : {"mip", "composite", "path-trace", "surface"}) {
        assign(*engine, {"view=" + style, "clip=none"});
        EXPECT_EQ(probed(middle), style == "mip" ? far : near) << style;
        EXPECT_EQ(probed({1, 1}).first, "") << style;
        set(*engine, "clip", "-y");
        EXPECT_EQ(probed(middle), far) << style;
        set(*engine, "clip", "0,3,0");
        EXPECT_EQ(probed(middle), near) << style;
    }
    point({.position = middle, .is_inside = false});
    EXPECT_TRUE(view().probe().empty());
}

TEST_P(VolumeLayers, SpacingShapesTheBoxAndTheRuler) {
    begin({"view=slice", "transfer=grey", "spacing=1,0.5,3", "ruler=0,0,6,16"}, {110, 110});
    show_floats({20, 20, 10}, [](int, int, int) { return 1.0F; });
    const auto white_sides = [&] {
        const std::vector<uchar4> pixels = drawn();
        std::pair<int, int> sides;
        for (int i = 0; i < 110; ++i) {
            sides.first += pixels[60 * 110 + i].x == 255 ? 1 : 0;
            sides.second += pixels[i * 110 + 75].x == 255 ? 1 : 0;
        }
        return sides;
    };
    EXPECT_EQ(stat<double>(*engine, "ruler_length"), 10);
    set(*engine, "ruler", "");
    EXPECT_EQ(white_sides(), std::pair(100, 50));
    set(*engine, "axis", "y");
    EXPECT_NEAR(white_sides().first, 66.7, 1);
    assign(*engine, {"view=mip", "camera=y"});
    const auto [width, height] = white_sides();
    EXPECT_NEAR(1.0 * height / width, 1.5, 0.06);
    for (const char* wrong : {"1,2", "1,0,1", "1,1,1e9"})
        EXPECT_THROW(set(*engine, "spacing", wrong), InputError) << wrong;
    EXPECT_THROW(set(*engine, "clip", "0,0,0"), InputError);
}

TEST_P(VolumeLayers, ThreeSlicesShareACrosshairAndAZoom) {
    // In a row, across z, y and x, with 10 pixels to a voxel and a margin of 5.
    begin({"view=slices", "slice_x=1", "slice_z=7"}, {330, 110});
    show_floats({10, 10, 10}, [](int x, int y, int z) { return static_cast<float>(x + 10 * y + 100 * z); });
    EXPECT_EQ(crosshair(), (Index3{1, 5, 7}));
    point({.position = {30, 90}, .left = true, .pressed = true});
    EXPECT_EQ(crosshair(), (Index3{2, 8, 7}));
    // A drag that strays into the next pane stays with its own.
    point({.position = {150, 40}, .motion = {120, -50}, .left = true});
    EXPECT_EQ(crosshair(), (Index3{9, 3, 7}));
    EXPECT_EQ(probed({120, 10}), std::pair(std::string("930"), Index3{0, 3, 9}));
    EXPECT_EQ(probed({240, 100}), std::pair(std::string("19"), Index3{9, 1, 0}));

    point({.position = {55, 55}, .scroll = 4});
    EXPECT_EQ(reported("zoom"), Value(2.0));
    EXPECT_EQ(probed({210, 55}).second[0], 7);
    set(*engine, "slice_z", "0");
    EXPECT_EQ(crosshair(), (Index3{9, 3, 0}));
    set(*engine, "slice_y", "10");
    EXPECT_THAT(warnings, testing::ElementsAre("slice_y is 10, past the last layer, so layer 9 is shown"));
}

TEST_P(VolumeLayers, ShiftDragMeasuresInThePaneThatItBeganIn) {
    begin({"view=slices"}, {330, 110});
    show_floats({10, 10, 10}, [](int x, int y, int z) { return static_cast<float>(x + 10 * y + 100 * z); });
    point({.position = {120, 100}, .left = true, .pressed = true, .shift = true});
    point({.position = {150, 60}, .motion = {30, -40}, .left = true, .shift = true});
    engine->frame(0);
    EXPECT_EQ(reported("axis"), Value("y"));
    EXPECT_EQ(reported("ruler"), Value("0,0,3,4"));
    EXPECT_EQ(stat<double>(*engine, "ruler_length"), 5);
    EXPECT_EQ(stat<double>(*engine, "ruler_max"), 453);
    EXPECT_EQ(crosshair(), (Index3{5, 5, 5}));
}

TEST_P(VolumeLayers, WhatIsNotFiniteIsCountedAndShowsInEveryView) {
    begin({"camera=z", "slice_z=4"}, {96, 72});
    show_floats({9, 9, 9}, [](int x, int y, int z) {
        return y != 4 || z != 4 ? 1 : x == 4 ? NAN : x == 7 ? -INFINITY : 0.5F;
    });
    const auto count = [&](uchar4 colour) {
        return std::ranges::count_if(
            drawn(), [&](uchar4 pixel) { return pixel.x == colour.x && pixel.y == colour.y && pixel.z == colour.z; });
    };
    for (const std::string style : {"slice", "mip", "composite", "path-trace", "surface"}) {
        set(*engine, "view", style);
        EXPECT_GT(count(to_pixel(ColourScale::nan_colour())), 9) << style;
        EXPECT_GT(count({0, 255, 255, 255}), 9) << style;
        EXPECT_EQ(probed({48, 36}), std::pair(std::string("nan"), Index3{4, 4, 4})) << style;
        EXPECT_EQ(stat<std::int64_t>(*engine, "not_finite"), 2);
        EXPECT_EQ(stat<double>(*engine, "min"), 0.5);
    }
    set(*engine, "mark_not_finite", "false");
    EXPECT_EQ(count(to_pixel(ColourScale::nan_colour())), 0);
    set(*engine, "mark_not_finite", "true");
    show_floats({9, 9, 9}, [](int, int, int) { return NAN; });
    EXPECT_GT(count(to_pixel(ColourScale::nan_colour())), 1000);
}

TEST_P(VolumeLayers, TheDefaultsShowABallOnAnyBackground) {
    struct Case {
        float background, ball, other_ball;
    };
    for (const Case values : {Case{0, 1, 1}, {1, 0.2F, 0.2F}, {0, 3e-9F, -3e-9F}, {-1000, 400, 400}}) {
        begin({"camera=y"});
        show_floats({24, 24, 24}, [&](int x, int y, int z) {
            const auto is_near = [&](float middle) { return length(corner_of({x, y, z}) - Vec3{middle, 12, 12}) < 4; };
            return is_near(12) ? values.ball : is_near(3) ? values.other_ball : values.background;
        });
        const std::vector<uchar4> pixels = drawn();
        EXPECT_GT(pixels[24 * 64 + 32].x, 100) << values.ball;
        EXPECT_LT(pixels[14 * 64 + 42].y, 20) << values.ball;
    }
}

TEST_P(VolumeLayers, LiveDataSettleOnThePictureThatExactFramesDraw) {
    for (const std::string style : {"slices", "composite", "surface"}) {
        const auto last_picture = [&](bool is_interactive) {
            begin({"view=" + style, "low=0", "high=1", "transfer=ice", "surface_value=0.5"}, {64, 48}, is_interactive);
            for (const float radius : {3.0F, 8.0F, 22.0F}) {
                show_floats({26, 26, 26}, [&](int x, int y, int z) {
                    return 1 - length(corner_of({x, y, z}) - Vec3{13, 13, 13}) / radius;
                });
                EXPECT_FALSE(view().is_still());
                engine->frame();
            }
            for (int frame = 0; frame < 8 && !view().is_still(); ++frame) {
                engine->finish();
                engine->frame();
            }
            EXPECT_TRUE(view().is_still()) << style;
            const std::vector<uchar4> pixels = picture(*engine);
            return std::string(reinterpret_cast<const char*>(pixels.data()), 4 * pixels.size());
        };
        EXPECT_TRUE(last_picture(true) == last_picture(false)) << style;
    }
}

TEST_P(VolumeLayers, ARefusedArrayLeavesTheLastOneInView) {
    begin({});
    show_floats({5, 6, 7}, [](int x, int, int) { return static_cast<float>(x); });
    const std::uint64_t hash = hash_after(*engine, {1});
    const std::vector<std::byte> bytes(5000);
    EXPECT_THAT(message_of<InputError>([&] {
                    show(bytes, ArrayView::dense(bytes.data(), ElementType::uint8, {4, 4}));
                }),
                testing::HasSubstr("three axes"));
    EXPECT_THAT(message_of<InputError>([&] {
                    show(bytes, ArrayView::dense(bytes.data(), ElementType::uint8, {1, 1, 5000}));
                }),
                testing::HasSubstr("4096 a side"));
    EXPECT_EQ(hash_after(*engine, {1}), hash);
    show_floats({3, 2, 1}, [](int x, int, int) { return static_cast<float>(x); });
    EXPECT_NE(hash_after(*engine, {1}), hash);
}

TEST_P(VolumeLayers, ThePanelFollowsTheMouseAndHidesWhatDoesNotApply) {
    begin({});
    show_floats({5, 6, 7}, [](int x, int, int) { return static_cast<float>(x); });
    engine->frame();
    for (const char* key : {"clip_at", "mark_not_finite"}) EXPECT_TRUE(engine->report()[key].is_hidden) << key;
    EXPECT_FALSE(engine->report()["camera"].value);
    point({.motion = {9, 0}, .left = true});
    const Value orbit = reported("camera");
    // A slice's camera is its own.
    assign(*engine, {"view=slice", "camera=1,2"});
    EXPECT_EQ(engine->report()["slice_z"].span, std::pair(0.0, 6.0));
    EXPECT_TRUE(engine->report()["slice_x"].is_hidden);
    set(*engine, "view", "mip");
    EXPECT_EQ(reported("camera"), orbit);
}

}  // namespace

}  // namespace warpglass
