#include "scenes/arrays/frame_cases.hpp"

#include <cmath>
#include <list>

#include "core/random.hpp"
#include "scenes/arrays/grouping.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {
namespace {

ViewContext with_neighbours(ViewContext context) {
    context.has_neighbours = true;
    return context;
}

// Each name goes through the first axis of its array. Together the arrays are larger than the device's cache.
class CyclingTiles final : public Scene {
public:
    explicit CyclingTiles(const SceneContext& context) : context_(with_neighbours(context)), tiles_(context_) {}

    // element(index) gives each in turn.
    template <class Element>
    ArrayView make(ElementType type, const ArrayShape& shape, const Element& element) {
        std::vector<decltype(element(0))> values(ArrayView::dense(nullptr, type, shape).count());
#pragma omp parallel for
        for (std::int64_t index = 0; index < std::ssize(values); ++index) values[index] = element(index);
        const Array<std::byte>& memory = memory_.emplace_back(context_.stream, std::as_bytes(std::span(values)));
        return ArrayView::dense(memory.data(), type, shape, context_.stream.device().index());
    }

    void add(StoredArray all) {
        order_.push_back(
            &arrays_.emplace_back(tiles_.context_for_tiles(), all.name, ShownArray::Saved(), context_.warn));
        sources_.push_back(std::move(all));
    }

    void resize(Size picture) override {
        tiles_.arrange(order_, nullptr, {context_.picture = picture});
    }
    std::span<const Use> outputs() override {
        return tiles_.outputs();
    }
    void write(const Frame& frame) override {
        tiles_.write(frame);
    }
    void draw(const Canvas& canvas) override {
        tiles_.draw(canvas);
    }

    void step(int /*count*/) override {
        for (std::size_t index = 0; index < order_.size(); ++index) {
            StoredArray next = sources_[index];
            next.version = StoredArray::new_version();
            const auto turn = static_cast<std::int64_t>(steps_ + 4 * index) % next.array.shape[0];
            next.array = next.array.select(0, turn);
            if (next.values) next.values = next.values.select(0, turn);
            order_[index]->take(next);
        }
        ++steps_;
        assign_roles(order_);
        resize(context_.picture);
    }

private:
    ViewContext context_;
    std::list<Array<std::byte>> memory_;
    Tiles tiles_;
    Store sources_;
    std::list<ShownArray> arrays_;
    std::vector<ShownArray*> order_;
    std::size_t steps_ = 0;
};

float along(std::int64_t index, std::int64_t stride, std::int64_t length) {
    return static_cast<float>(index / stride % length);  // NOLINT(bugprone-integer-division)
}

void add_64_fields(CyclingTiles& scene) {
    constexpr std::int64_t count = 64, side = 256;
    const ArrayView all = scene.make(ElementType::float32, {4 * count + 1, side, side}, [](std::int64_t index) {
        return std::sin(along(index, 1, side) / 20 +
                        std::cos(along(index, side, side) / (9 + along(index, side * side, 23)))) +
               0.1F * random_unit(0, index);
    });
    for (int tile = 0; tile < count; ++tile) scene.add({.name = "array " + std::to_string(tile), .array = all});
}

// A stream with eddies of three sizes, which has open lines and closed ones.
void add_flow(CyclingTiles& scene) {
    constexpr std::int64_t times = 3, width = 3840, height = 2160, particles = 1'000'000;
    const auto at = [](std::int64_t sample, int part) {
        const float x = along(sample, 1, width), y = along(sample, width, height),
                    time = along(sample, width * height, times);
        float sum = part == 0 ? 0.6F : 0;
        for (const float size : {420.0F, 190.0F, 77.0F}) {
            const float across = x / size + time + size, down = y / size - time;
            sum += size / 420 *
                   (part == 0   ? std::sin(across) * std::cos(down)
                    : part == 1 ? -std::cos(across) * std::sin(down)
                                : std::sin(across) * std::sin(down));
        }
        return sum;
    };
    scene.add({.name = "flow",
               .array = scene.make(ElementType::float32, {times, height, width},
                                   [&](std::int64_t index) { return at(index, 2); })});
    scene.add({.name = "velocity",
               .array = scene.make(ElementType::float32, {times, height, width, 2},
                                   [&](std::int64_t index) { return at(index / 2, static_cast<int>(index % 2)); }),
               .parameters = {{"group", "flow"}, {"vector", "streamlines"}}});
    scene.add({.name = "particles",
               .kind = ArrayKind::points,
               .array = scene.make(
                   ElementType::float32, {times, particles, 2},
                   [](std::int64_t index) { return random_unit(1, index) * (index % 2 == 0 ? width : height); }),
               .parameters = {{"group", "flow"}}});
}

void add_labelled_batch(CyclingTiles& scene) {
    constexpr std::int64_t times = 3, batch = 64, side = 224;
    const auto wave = [](std::int64_t index, float phase) {
        return std::sin(along(index, 1, side) / 30 + phase) * std::cos(along(index, side, side) / 25 + 2 * phase);
    };
    scene.add({.name = "inputs",
               .array = scene.make(ElementType::float32, {times, batch, 3, side, side}, [&](std::int64_t index) {
                   return 0.45F + 0.4F * wave(index, along(index, side * side, 3 * batch * times)) +
                          0.1F * random_unit(0, index);
               })});
    scene.add({.name = "classes",
               .array = scene.make(ElementType::int64, {times, batch, side, side},
                                   [&](std::int64_t index) {
                                       return static_cast<std::int64_t>(
                                           5 * std::abs(wave(index, along(index, side * side, batch * times))));
                                   }),
               .parameters = {{"group", "inputs"}}});
}

// A thousand knots around a ring, coloured along their lengths. A segment is about 8 pixels long at 1920x1080.
void add_lines(CyclingTiles& scene) {
    constexpr std::int64_t times = 4, paths = 1000, vertices = 1001;
    const auto coordinate = [](std::int64_t index) {
        const std::int64_t path = index / (3 * vertices);
        const float turn = along(index, 3, vertices) * 0.02F + 6.3F * random_unit(0, path),
                    tube = 0.1F + 0.3F * random_unit(1, path);
        const float twist = 2.3F * turn + 6.3F * random_unit(2, path), radius = 1 + tube * std::cos(twist);
        return index % 3 == 0   ? radius * std::cos(turn)
               : index % 3 == 1 ? radius * std::sin(turn)
                                : tube * std::sin(twist);
    };
    scene.add({.name = "paths",
               .kind = ArrayKind::lines,
               .array = scene.make(ElementType::float32, {times, paths, vertices, 3}, coordinate),
               .values = scene.make(ElementType::float32, {times, paths, vertices},
                                    [](std::int64_t index) { return along(index, 1, vertices); })});
}

// A history plays, so each frame takes another field from host memory.
class ScrubbedHistory final : public Scene {
public:
    explicit ScrubbedHistory(const SceneContext& context)
        : scene_({context, history_of_fields(), context.progress},
                 Settings(array_scene().parameters, context.stream.device().backend())) {}

    void resize(Size picture) override { scene_.resize(picture); }
    std::span<const Use> outputs() override { return scene_.outputs(); }
    void write(const Frame& frame) override { scene_.write(frame); }
    void draw(const Canvas& canvas) override { scene_.draw(canvas); }
    void step(int /*count*/) override { scene_.show_moment(++steps_ % moments); }

private:
    static constexpr int moments = 8;

    static std::shared_ptr<ArrayDocument> history_of_fields() {
        constexpr std::int64_t width = 3840, height = 2160;
        const auto document = std::make_shared<ArrayDocument>();
        for (int step = 0; step < moments; ++step) {
            std::vector<float> values(width * height);
            for (std::int64_t index = 0; index < std::ssize(values); ++index)
                values[index] = along(index + 40 * std::int64_t{step}, 1, width) + along(index, width, height);
            StoredArray field{.name = "field", .version = StoredArray::new_version(), .step = step};
            field.array = ArrayView::dense(field.keep(std::move(values)).data(), ElementType::float32, {height, width});
            document->store = {field};
            document->history.add(document->store);
        }
        return document;
    }

    ArrayScene scene_;
    std::size_t steps_ = 0;
};

SceneInfo scrub_case() {
    return {.name = "scrub-3840x2160",
            .title = {},
            .summary = {},
            .controls = {},
            .parameters = {},
            .create = [](const SceneContext& context, const Settings& /*settings*/) -> std::unique_ptr<Scene> {
                return std::make_unique<ScrubbedHistory>(context);
            }};
}

template <void (*AddArrays)(CyclingTiles&)>
SceneInfo tile_case(const char* name) {
    return {.name = name,
            .title = {},
            .summary = {},
            .controls = {},
            .parameters = {},
            .create = [](const SceneContext& context, const Settings& /*settings*/) -> std::unique_ptr<Scene> {
                auto scene = std::make_unique<CyclingTiles>(context);
                AddArrays(*scene);
                scene->step(1);
                return scene;
            }};
}

}  // namespace

std::vector<SceneInfo> tile_cases() {
    return {tile_case<add_64_fields>("tiles-64"), tile_case<add_flow>("flow-3840x2160"),
            tile_case<add_labelled_batch>("grid-64x3x224x224"), tile_case<add_lines>("lines-1000000"), scrub_case()};
}

}  // namespace warpglass
