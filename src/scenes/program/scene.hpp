#pragma once

#include <list>

#include "scenes/program/tiles.hpp"
#include "scenes/scene.hpp"

namespace warpglass {

// It is not among all_scenes(), since it needs a program.
const SceneInfo& program_scene();

// Names the program that the scene attaches to.
struct ProgramDocument final : Document {
    // Throws InputError: the arrays belong to the program.
    void exchange_state(StateArchive& archive) override;

    RunningProgram program;
    bool is_guest = false;  // It leaves the other viewers attached.
    std::vector<program::ArraySetting> array_settings;
    // A second scene, as in a benchmark, shows the arrays of the first. The last one to go detaches.
    mutable std::weak_ptr<Feed> feed;
};

// The arrays of a running program, each in a tile with its view.
class ProgramScene final : public Scene {
public:
    using ShownArray = program::ShownArray;

    ProgramScene(const SceneContext& context, const Settings& settings);
    ~ProgramScene() override;
    ProgramScene(const ProgramScene&) = delete;
    ProgramScene& operator=(const ProgramScene&) = delete;

    // Takes what the program has sent. With `keeps_arrays` it only keeps in touch. Returns whether any array changed.
    bool poll(bool keeps_arrays = false);
    Feed& feed() { return *feed_; }
    // Holds the program at its sync(), or else only the pictures. Each step() then lets one through.
    void set_paused(bool is_paused);

    // In the order of their tiles.
    std::span<ShownArray* const> arrays() const { return order_; }
    // The one that the panel describes, and that a save writes. Null before the first.
    ShownArray* selected() const { return selected_; }
    void select(ShownArray& array);
    // Throws InputError, and then all goes on as it was.
    void set(ShownArray& array, const std::string& key, const std::string& text);
    // Of the selected array's parameters.
    ParameterReport selected_report() const;
    bool is_enlarged() const { return enlarged() != nullptr; }
    // Between the selected array alone, and all of them.
    void toggle_enlarged();

    // For the window to mark: the selected tile among several, and the strip or the tile that the pointer would act on.
    std::optional<Rect> selected_area() const;
    std::optional<Rect> pointed_area() const;

    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override;
    bool is_still() const override;
    void step(int count) override;
    std::span<const Use> outputs() override { return tiles_.outputs(); }
    void write(const Frame& frame) override { tiles_.write(frame); }
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe() override;
    void exchange_state(StateArchive& archive) override;
    std::string export_as(std::string_view extension, Progress& progress) override;

private:
    using Tile = program::Tiles::Tile;

    bool take_arrays();
    void remove(const ShownArray& array);
    void arrange();
    ShownArray* enlarged() const;
    View* selected_view() const { return selected_ != nullptr ? selected_->view() : nullptr; }
    std::optional<Rect> handle_of(const Tile* tile) const;
    void drop_tile(const Tile* target);

    ViewContext context_;
    std::shared_ptr<Feed> feed_;
    std::vector<program::ArraySetting> array_settings_;
    Settings settings_;
    program::Tiles tiles_{context_};
    std::list<ShownArray> arrays_;
    std::vector<ShownArray*> order_;
    ShownArray* selected_ = nullptr;
    std::string enlarged_name_;

    bool is_paused_ = false;
    bool is_stepping_ = false;

    ShownArray* pointed_ = nullptr;  // It keeps the pointer while a button is down.
    glm::vec2 position_{};
    bool is_moving_tile_ = false;
};

}  // namespace warpglass
