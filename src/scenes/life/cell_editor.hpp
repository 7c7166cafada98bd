#pragma once

#include "scenes/editor.hpp"
#include "scenes/life/history.hpp"
#include "views/view_context.hpp"

namespace warpglass::life {

// The brush, the selection and the paste, and the undoing of what they do. Places are cells of the world's grid.
class CellEditor final : public Editor {
public:
    // Cells that follow the pointer: a paste, or the picture of a selection that is being moved.
    struct Floating {
        Box box() const { return {corner, cells.size()}; }

        CellGrid cells;
        int2 corner;
        int2 grip;  // from the corner to the pointer
        bool is_paste;
    };

    // The world must outlive this. Nothing is kept for undoing unless someone is watching.
    CellEditor(const ViewContext& context, World& world, std::function<void()> fit_view);

    // Forgets all earlier states.
    void restart_history();
    // The left button goes down, moves and comes up. The brush's width is in cells.
    void press(int2 cell, bool with_shift, double brush);
    void move(int2 cell);
    void release();
    // The cells have moved within the grid.
    void follow(int2 by);

    void change_shape(const UniverseShape& shape);
    void run(int generations);
    void note_population(std::int64_t generation, std::uint64_t count);

    std::uint64_t edits() const { return edits_; }
    bool is_dragging() const { return drag_ != Drag::none; }
    // Empty if there is none.
    Box selection() const { return selection_; }
    const std::optional<Floating>& floating() const { return floating_; }

    bool can(Command command) const override;
    void perform(Command command) override;
    std::string copy(Progress& progress) override;
    void paste(std::string_view text, Progress& progress) override;
    void end_run() override { next_steps_ = Steps::start_run; }
    std::int64_t rewind_for(std::int64_t generation) override;
    bool rewind_to_edited_start() override;
    std::vector<std::string> assignments(const Settings& settings) const override;
    const Populations& populations() const override { return populations_; }

private:
    enum class Drag { none, stroke, selection, move, spent };
    // What the next steps are to an undo.
    enum class Steps { go_on, follow_edit, start_run };

    void edit(const std::function<void()>& change);
    void count_edit();
    void note_edit();
    void leave_state();
    void draw_to(int2 cell);
    Box allowed(Box box) const;
    CellGrid copy_of(const CellGrid& from, Box box, Turn turn) const;
    void turn(Turn how);
    void place_selection(int2 corner, Turn how);
    void put_down();

    const Stream& stream_;
    World::Warn warn_;
    std::uint64_t seed_;
    bool is_interactive_;
    World& world_;
    std::function<void()> fit_view_;

    std::optional<History> history_;
    // The run that a scene starts with is no step of its own, so that an undo brings back the scene before it.
    Steps next_steps_ = Steps::go_on;
    std::int64_t first_generation_ = 0;
    bool told_of_no_undo_ = false;
    std::uint64_t edits_ = 0;
    bool has_later_edits_ = false;  // than the first generation
    Populations populations_;

    int2 pointer_{};
    Drag drag_ = Drag::none;
    int2 anchor_{};  // where a selection's drag began
    Stroke stroke_{};
    Box selection_;
    std::optional<Floating> floating_;
};

}  // namespace warpglass::life
