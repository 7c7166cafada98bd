#include "scenes/arrays/frame_case.hpp"

#include <cmath>
#include <list>

#include "core/random.hpp"
#include "scenes/arrays/tiles.hpp"

namespace warpglass {
namespace {

ViewContext with_neighbours(ViewContext context) {
    context.has_neighbours = true;
    return context;
}

class CyclingTiles final : public Scene {
public:
    explicit CyclingTiles(const SceneContext& context) : tiles_(with_neighbours(context)), picture_(context.picture) {
        std::vector<float> values(Size{side, side}.area() * patterns);
        for (std::size_t index = 0; index < values.size(); ++index) {
            const std::size_t row = index / side, pattern = row / side;
            const auto x = static_cast<float>(index % side), y = static_cast<float>(row % side);
            values[index] =
                std::sin(x / 20 + std::cos(y / static_cast<float>(9 + pattern % 23))) + 0.1F * random_unit(0, index);
        }
        values_ = {context.stream, std::span<const float>(values)};
        all_ = ArrayView::dense(values_.data(), ElementType::float32, {patterns, side, side},
                                context.stream.device().index());
        for (int tile = 0; tile < count; ++tile) {
            order_.push_back(&arrays_.emplace_back(tiles_.context_for_tiles(), "array " + std::to_string(tile),
                                                   ShownArray::Saved(), context.warn));
        }
        show_next();
    }

    void resize(Size picture) override { tiles_.arrange(order_, nullptr, {picture_ = picture}); }
    void step(int /*count*/) override { show_next(); }
    std::span<const Use> outputs() override { return tiles_.outputs(); }
    void write(const Frame& frame) override { tiles_.write(frame); }
    void draw(const Canvas& canvas) override { tiles_.draw(canvas); }

private:
    // Together the patterns are larger than the device's cache.
    static constexpr int count = 64, side = 256, patterns = 4 * count + 1;

    void show_next() {
        for (ShownArray* array : order_) {
            ++version_;
            array->take({.name = {},
                         .version = version_,
                         .array = all_.select(0, static_cast<std::int64_t>(version_ % patterns))});
        }
        tiles_.arrange(order_, nullptr, {picture_});
    }

    Array<float> values_;
    ArrayView all_;
    Tiles tiles_;
    Size picture_;
    std::list<ShownArray> arrays_;
    std::vector<ShownArray*> order_;
    std::uint64_t version_ = 0;
};

}  // namespace

SceneInfo tiles_case() {
    return {.name = "tiles-64",
            .title = {},
            .summary = {},
            .controls = {},
            .parameters = {},
            .create = [](const SceneContext& context, const Settings& /*settings*/) -> std::unique_ptr<Scene> {
                return std::make_unique<CyclingTiles>(context);
            }};
}

}  // namespace warpglass
