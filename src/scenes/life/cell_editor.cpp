#include "scenes/life/cell_editor.hpp"

#include <fmt/format.h>

#include <tuple>

#include "core/input_error.hpp"
#include "core/random.hpp"
#include "core/text.hpp"
#include "scenes/life/parameters.hpp"
#include "scenes/life/pattern_file.hpp"

namespace warpglass::life {
namespace {

constexpr std::size_t max_populations = 600;
constexpr double fill_density = 0.5;

bool is_spelling_of(const Rule& rule, std::string_view text) try {
    return parse_rule(text) == rule;
} catch (const InputError&) {
    return false;
}

}  // namespace

CellEditor::CellEditor(const ViewContext& context, World& world, std::function<void()> fit_view)
    : stream_(context.stream),
      warn_(context.warn),
      seed_(context.seed),
      is_interactive_(context.is_interactive),
      world_(world),
      fit_view_(std::move(fit_view)) {
    populations_.generations.reserve(max_populations);
    populations_.counts.reserve(max_populations);
}

void CellEditor::restart_history() {
    if (is_interactive_) history_.emplace(world_, selection_, stream_.device());
    first_generation_ = world_.facts().generation;
    has_later_edits_ = false;
    pointer_ = {world_.cells().size().width / 2, world_.cells().size().height / 2};
}

void CellEditor::edit(const std::function<void()>& change) {
    if (!history_) {
        change();
    } else if (!history_->record(change) && !std::exchange(told_of_no_undo_, true)) {
        warn_("this universe is too large for its edits to be undone");
    }
    count_edit();
    note_edit();
}

void CellEditor::count_edit() {
    ++edits_;
    if (world_.facts().generation != first_generation_) has_later_edits_ = true;
}

// A run that goes on through an edit is undone with it.
void CellEditor::note_edit() {
    if (next_steps_ == Steps::go_on) next_steps_ = Steps::follow_edit;
}

void CellEditor::change_shape(const UniverseShape& shape) {
    const UniverseShape& now = world_.facts().shape;
    if (shape == now) return;
    // The parameters may only be catching up with a universe that has grown.
    if (shape.rule == now.rule && shape.topology == now.topology && world_.size_for(shape) == world_.cells().size())
        return world_.change(shape);
    const std::pair by_hand{edits_, has_later_edits_};
    edit([&] { world_.change(shape); });
    std::tie(edits_, has_later_edits_) = by_hand;
    floating_.reset();
    selection_ = selection_.within(world_.cells().whole());
}

void CellEditor::run(int generations) {
    const Steps steps = std::exchange(next_steps_, Steps::go_on);
    if (history_ && steps == Steps::start_run) history_->record([] {});
    if (history_ && steps == Steps::follow_edit) history_->record_within_change();
    world_.advance(generations);
}

void CellEditor::note_population(std::int64_t generation, std::uint64_t count) {
    auto& [generations, counts] = populations_;
    generations.erase(std::ranges::lower_bound(generations, generation), generations.end());
    counts.resize(generations.size());
    if (generations.size() == max_populations) {
        generations.erase(generations.begin());
        counts.erase(counts.begin());
    }
    generations.push_back(generation);
    counts.push_back(static_cast<double>(count));
}

void CellEditor::follow(int2 by) {
    const auto moved = [by](int2 cell) { return Box{cell, {}}.moved(by.x, by.y).corner; };
    pointer_ = moved(pointer_);
    anchor_ = moved(anchor_);
    stroke_.to = moved(stroke_.to);
    if (floating_) floating_->corner = moved(floating_->corner);
    // A spaceship may leave the selection too far behind to count in cells.
    selection_ = selection_.moved(by.x, by.y).within(world_.cells().whole().widened(CellGrid::max_side));
}

// The nearest place for a box in a bounded universe, or the box itself in an unbounded one.
Box CellEditor::allowed(Box box) const {
    if (world_.facts().shape.is_unbounded()) return box;
    const Size room = world_.cells().size();
    if (box.size.width > room.width || box.size.height > room.height) {
        throw InputError(fmt::format("{}x{} cells do not fit in a universe of {}x{}", box.size.width, box.size.height,
                                     room.width, room.height));
    }
    return {{std::clamp(box.corner.x, 0, room.width - box.size.width),
             std::clamp(box.corner.y, 0, room.height - box.size.height)},
            box.size};
}

// The box may reach outside the grid.
CellGrid CellEditor::copy_of(const CellGrid& from, Box box, Turn turn) const {
    CellGrid copy(stream_, Placement{box, {}, turn}.target().size, from.states());
    copy.add(from, {box, {}, turn});
    stream_.synchronize();
    return copy;
}

void CellEditor::press(int2 cell, bool with_shift, double brush) {
    move(cell);
    drag_ = Drag::spent;
    if (floating_) return put_down();
    if (tool == Tool::select && !with_shift && selection_.contains({cell, {1, 1}})) {
        floating_ = {copy_of(world_.cells(), selection_, Turn::none),
                     selection_.corner,
                     {cell.x - selection_.corner.x, cell.y - selection_.corner.y},
                     false};
        drag_ = Drag::move;
    } else if (tool == Tool::select) {
        selection_ = {};
        anchor_ = cell;
        drag_ = Drag::selection;
    } else {
        // As in Golly, a stroke of single cells that starts on a live one erases.
        const Box under{cell, {1, 1}};
        const bool starts_on_cell =
            brush <= 1 && world_.cells().whole().contains(under) && world_.cells().get(under).at(0, 0) == 1;
        stroke_ = {cell, cell, static_cast<float>(std::max(brush, 1.0) / 2), !with_shift && !starts_on_cell};
        edit([&] { draw_to(cell); });
        drag_ = Drag::stroke;
    }
}

void CellEditor::draw_to(int2 cell) {
    if (stroke_.alive) {
        const Box tip = Stroke{cell, cell, stroke_.radius, true}.box();
        const Box moved = world_.make_room(tip);
        cell = {cell.x + moved.corner.x - tip.corner.x, cell.y + moved.corner.y - tip.corner.y};
    }
    stroke_.from = std::exchange(stroke_.to, cell);
    if (world_.edit().draw(stroke_)) count_edit();
}

void CellEditor::move(int2 cell) {
    const bool has_moved = cell.x != pointer_.x || cell.y != pointer_.y;
    pointer_ = cell;
    if (floating_) {
        floating_->corner =
            allowed({{cell.x - floating_->grip.x, cell.y - floating_->grip.y}, floating_->cells.size()}).corner;
    } else if (drag_ == Drag::selection && has_moved) {
        const Box whole = world_.cells().whole();
        selection_ = Box{anchor_, {1, 1}}
                         .joined({cell, {1, 1}})
                         .within(world_.facts().shape.is_unbounded() ? whole.widened(CellGrid::max_side) : whole);
    } else if (drag_ == Drag::stroke) {
        drag_ = Drag::spent;  // One refusal ends the stroke.
        draw_to(cell);
        drag_ = Drag::stroke;
    }
}

void CellEditor::release() {
    const Drag ended = std::exchange(drag_, Drag::none);
    if (ended == Drag::stroke) note_edit();
    if (ended != Drag::move || !floating_) return;
    const int2 corner = std::exchange(floating_, std::nullopt).value().corner;
    if (corner.x != selection_.corner.x || corner.y != selection_.corner.y) place_selection(corner, Turn::none);
}

void CellEditor::put_down() {
    edit([&] {
        const Box box = world_.make_room(floating_.value().box());
        world_.edit().add(floating_->cells, {floating_->cells.whole(), box.corner});
        stream_.synchronize();
    });
    floating_.reset();
}

void CellEditor::place_selection(int2 corner, Turn how) {
    const CellGrid cells = copy_of(world_.cells(), selection_, how);
    edit([&] {
        // A loose selection needs room only for its cells.
        Box target = allowed({corner, cells.size()});
        const Box occupied = world_.survey().bounds(cells.view()).moved(target.corner.x, target.corner.y);
        const Box placed = world_.make_room(occupied);
        target = target.moved(placed.corner.x - occupied.corner.x, placed.corner.y - occupied.corner.y);
        world_.edit().fill(selection_.within(world_.cells().whole()), 0, 0);
        world_.edit().add(cells, {cells.whole(), target.corner});
        stream_.synchronize();
        selection_ = target;
    });
}

void CellEditor::turn(Turn how) {
    const Box box = floating_ ? floating_->box() : selection_;
    const Size size = Placement{box, {}, how}.target().size;
    // The division rounds towards zero, so two turns bring a box back to its place.
    const int2 corner = box.moved((box.size.width - size.width) / 2, (box.size.height - size.height) / 2).corner;
    if (!floating_) return place_selection(corner, how);
    floating_ = {copy_of(floating_->cells, floating_->cells.whole(), how),
                 allowed({corner, size}).corner,
                 {size.width / 2, size.height / 2},
                 true};
}

bool CellEditor::can(Command command) const {
    const bool has_selection = !selection_.is_empty();
    if (command == Command::fit_view) return true;
    if (command == Command::deselect) return has_selection || floating_;
    if (drag_ == Drag::move) return false;
    switch (command) {
        case Command::select_all: return true;
        case Command::undo: return history_ && history_->can_undo();
        case Command::redo: return history_ && history_->can_redo();
        case Command::erase:
        case Command::erase_outside:
        case Command::fill_at_random: return has_selection;
        default: return has_selection || floating_;
    }
}

void CellEditor::perform(Command command) {
    if (!can(command)) return;
    const auto selected = [this] { return selection_.within(world_.cells().whole()); };
    switch (command) {
        case Command::select_all:
            selection_ = world_.bounds();
            tool = Tool::select;
            return;
        case Command::deselect:
            if (!std::exchange(floating_, std::nullopt)) selection_ = {};
            if (is_dragging()) drag_ = Drag::spent;
            return;
        case Command::erase: return edit([&] { world_.edit().fill(selected(), 0, 0); });
        case Command::erase_outside: {
            const CellGrid kept = copy_of(world_.cells(), selection_, Turn::none);
            return edit([&] {
                world_.edit().words().clear(stream_);
                world_.edit().add(kept, {kept.whole(), selection_.corner});
                stream_.synchronize();
            });
        }
        case Command::fill_at_random:
            return edit([&] {
                const Box box = world_.make_room(selection_);
                world_.edit().fill(box, fill_density, random_bits(seed_, edits_));
            });
        case Command::turn_left: return turn(Turn::anticlockwise);
        case Command::turn_right: return turn(Turn::clockwise);
        case Command::flip_left_right: return turn(Turn::left_right);
        case Command::flip_top_bottom: return turn(Turn::top_bottom);
        case Command::fit_view: return fit_view_();
        case Command::undo: history_.value().undo(); return leave_state();
        case Command::redo: history_.value().redo(); return leave_state();
    }
}

// Another state has replaced the one that was being edited.
void CellEditor::leave_state() {
    end_run();
    floating_.reset();
    if (is_dragging()) drag_ = Drag::spent;
    if (edits_ > 0) ++edits_;
}

std::int64_t CellEditor::rewind_for(std::int64_t generation) {
    end_run();
    if (generation < world_.facts().generation) {
        history_.value().rewind_for(generation);
        leave_state();
        next_steps_ = Steps::go_on;  // The steps from there are part of the same change.
    }
    return generation - world_.facts().generation;
}

bool CellEditor::rewind_to_edited_start() {
    if (!history_ || edits_ == 0 || has_later_edits_ || world_.facts().generation == first_generation_ ||
        !history_->has_change_from(first_generation_))
        return false;
    rewind_for(first_generation_);
    return true;
}

// topology=auto stays for as long as it is right.
std::vector<std::string> CellEditor::assignments(const Settings& settings) const {
    const UniverseShape &shape = world_.facts().shape, set = shape_of(settings);
    std::vector<std::string> all = assignments_of(shape);
    if (set.size == shape.size && set.topology == shape.topology &&
        set.rule.fills_empty_space() == shape.rule.fills_empty_space())
        all.resize(1);
    return all;
}

std::string CellEditor::copy(Progress& progress) {
    if (selection_.is_empty()) return to_rle(world_, progress);
    const World::Facts& facts = world_.facts();
    io::Pattern pattern =
        pattern_of(copy_of(world_.cells(), selection_, Turn::none),
                   {facts.origin.x + selection_.corner.x, facts.origin.y + selection_.corner.y}, progress);
    pattern.rule = to_string(facts.shape.rule);
    return io::write_rle(pattern);
}

void CellEditor::paste(std::string_view text, Progress& progress) {
    const io::Pattern pattern = io::read_pattern(text, progress);
    if (pattern.runs.empty()) throw InputError("the pattern on the clipboard has no live cells");
    const Rule& rule = world_.facts().shape.rule;
    const int2 grip{pattern.size.width / 2, pattern.size.height / 2};
    const Box box = allowed({{pointer_.x - grip.x, pointer_.y - grip.y}, pattern.size});
    CellGrid cells(stream_, pattern.size, rule.states);
    put_runs(pattern, {0, 0}, cells, progress);
    floating_ = {std::move(cells), box.corner, grip, true};
    if (is_dragging()) drag_ = Drag::spent;
    if (!pattern.rule.empty() && !is_spelling_of(rule, pattern.rule)) {
        warn_(
            fmt::format("the pasted cells are for rule {}, and this universe runs {}. Edit > Open the clipboard runs "
                        "them in their own",
                        excerpt(pattern.rule), to_string(rule)));
    }
}

}  // namespace warpglass::life
