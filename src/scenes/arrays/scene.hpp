#pragma once

#include <list>
#include <set>

#include "scenes/arrays/program_source.hpp"
#include "scenes/arrays/rewind.hpp"
#include "scenes/arrays/tile_input.hpp"
#include "scenes/arrays/tiles.hpp"
#include "scenes/scene.hpp"

namespace warpglass {

// It is not among all_scenes(), since it needs an ArrayDocument.
const SceneInfo& array_scene();

// The arrays of files, of a saved state or of a running program, as tiles. Each array has settings of its own.
class ArrayScene final : public Scene {
public:
    ArrayScene(const SceneContext& context, const Settings& settings);

    // Null unless the arrays come from a program now.
    ProgramSource* program() { return program_.get(); }
    // Takes what the program has sent. With `keeps_arrays` it only keeps in touch. Returns whether any array changed.
    bool poll(bool keeps_arrays = false);
    // They come from a program or from several files, so each tile has a title, and the panel lists them.
    bool has_tiles() const { return context_.has_neighbours; }
    // "program", the kind of a single array, or else "arrays".
    std::string name() const;
    // Its arrays in host memory, with the settings that they have now as their defaults. Throws OutOfMemory.
    std::shared_ptr<ArrayDocument> snapshot(Progress& progress) const;
    // A state for the next run of its program: the tiles and what the user has set, but nothing of the data.
    SceneState layout();
    // That a snapshot would copy.
    std::size_t lent_bytes() const;

    // In the order of their tiles.
    std::span<ShownArray* const> shown_arrays() const { return order_; }
    // The one that the panel describes, and that an export writes. Null before the first.
    ShownArray* selected() const { return selected_; }
    // It scrolls to the array's tile.
    void select(ShownArray& array);
    // Of the selected array's parameters.
    void report_selected(ParameterReport& report) const;

    // Throws InputError for a setting that no array takes, and then all goes on as it was. One for a camera or a
    // range also goes to the arrays that are linked with the one that it names.
    void assign(std::span<const ArraySetting> settings);
    void set(ShownArray& array, const std::string& key, const std::string& text);
    // What the user has set.
    std::vector<ArraySetting> chosen() const;
    void go_to_first_not_finite(ShownArray& array);

    // The slider through a program's history, whose last place is the newest arrays.
    struct Moments {
        int index = 0, length = 0;
        std::int64_t step = 0;
        bool is_live = true, is_pinned = false;
    };
    // Nothing unless there is an earlier step.
    std::optional<Moments> moments() const;
    const History& history() const { return rewind_.history(); }
    // Without an index, the newest arrays.
    void show_moment(std::optional<std::size_t> index);
    // A pinned one is never thinned out, and `compare` offers it.
    void pin_moment(bool is_pinned);
    Rewind::Trace trace_under_pointer() const;

    bool is_enlarged() const { return !enlarged().empty(); }
    // Between the selected array alone, and all of them.
    void toggle_enlarged();
    // It has arrived, and passes the filter of names.
    bool is_listed(const ShownArray& array) const;
    // A section is a start of names that ends with a slash. Those in a folded one have no tiles.
    bool is_folded(const std::string& section) const { return folded_.contains(section); }
    void set_folded(const std::string& section, bool is_folded);
    const Tiles& tiles() const { return tiles_; }
    void scroll_to(int row);
    // What a picture for a file is to show. It has every tile, however small that makes them, unless it names some.
    struct Figure {
        std::string name{};  // of an array or a group
        std::optional<Theme> theme{};
        std::optional<float> scale{};
        bool is_live = false;  // whichever step is in view
    };
    // Until it is called with nothing. Throws InputError for a name that no array or group has.
    void set_figure(const std::optional<Figure>& figure);
    // Its program is making a film, whose ranges must stay steady however long each frame takes.
    void set_filmed(bool is_filmed) { is_filmed_ = is_filmed; }
    const PageStyle& style() const { return tiles_.style(); }

    // For the window to mark: the selected tile among several, and what the pointer would act on.
    std::optional<Rect> selected_area() const;
    std::optional<Rect> pointed_area() const;

    ArrayScene* arrays() override { return this; }
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override;
    bool is_still() const override;
    void step(int count) override;
    std::span<const Use> outputs() override { return tiles_.outputs(); }
    void write(const Frame& frame) override;
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe() override;
    // A state is loaded when the scene is made, from its context, so that no view is made twice.
    void exchange_state(StateArchive& archive) override;
    bool take_document(const std::shared_ptr<const Document>& next, const Settings& settings) override;
    std::string export_as(std::string_view extension, Progress& progress) override;

private:
    using Tile = Tiles::Tile;
    using SavedTiles = std::vector<std::pair<std::string, ShownArray::Saved>>;

    const Store& live_store() const { return program_ ? program_->feed().arrays() : document_->store; }
    bool shows_live() const { return figure_ && figure_->is_live; }
    void follow_history_settings(const Settings& settings, const Settings* before);
    void mark_moment();
    void click_on_curve(const Tile& tile, const Pointer& pointer);
    void exchange_layout(StateArchive& archive, SavedTiles tiles);
    void exchange_views(StateArchive& archive);
    bool take_arrays();
    ShownArray& add(const std::string& name);
    void remove(const ShownArray& array);
    // Returns whether the program has asked for any.
    bool follow_cameras();
    void spread_in_groups(std::span<const ArraySetting> settings);
    void apply(std::span<const ArraySetting> settings);
    void require_taken(const ArraySetting& setting) const;
    // A single array that cannot be drawn is an error, where one of several is a tile with a message.
    void require_drawn() const;
    void arrange(Progress& progress = unwatched());
    // The one that is named, or else the members of that group.
    std::vector<ShownArray*> arrays_named(const std::string& name) const;
    std::vector<ShownArray*> enlarged() const;
    ShownArray* find(const std::string& name) const;
    void draw_offer(Overlay& overlay);
    View* selected_view() const { return selected_ != nullptr ? selected_->view() : nullptr; }
    std::optional<Rect> handle_of(const Tile* tile) const;
    std::optional<Rect> pointed_count() const;
    void drop_tile(const Tile* target);

    ViewContext context_;
    std::shared_ptr<const ArrayDocument> document_;
    std::unique_ptr<ProgramSource> program_;
    History saved_history_;  // in place of the program's
    Rewind rewind_{program_ ? program_->feed().history() : saved_history_};
    std::uint64_t bad_values_told_ = 0;
    Settings settings_;
    // For the names that are yet to come.
    std::vector<ArraySetting> requested_;
    SavedTiles saved_;

    Tiles tiles_{context_};
    std::list<ShownArray> arrays_;
    std::vector<ShownArray*> order_;
    ShownArray* selected_ = nullptr;
    std::string first_selected_;
    std::string enlarged_name_;
    std::set<std::string> folded_;
    int first_row_ = 0;
    std::optional<Figure> figure_;
    bool is_filmed_ = false;

    ShownArray* pointed_ = nullptr;  // It keeps the pointer while a button is down.
    glm::vec2 position_{};
    std::optional<glm::vec2> curve_press_;
    float scrolled_notches_ = 0;  // that have not made a whole row yet
    bool is_moving_tile_ = false;
    bool has_used_press_ = false;          // The rest of that click must not pan or measure.
    std::vector<Rect> not_finite_counts_;  // of the last frame
    std::optional<Rect> offer_;            // the button for the pointed array's other kind
    TileInput input_;
};

}  // namespace warpglass
