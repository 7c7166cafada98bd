#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.hpp"
#include "state/settings.hpp"

namespace warpglass {

// What the window can do to a scene whose cells the user edits. A call that throws changes nothing.
class Editor {
public:
    enum class Tool { draw, select, pan };

    // Turns and flips act on a paste that is under way, or else on the selection.
    enum class Command {
        select_all,
        deselect,  // or give up a paste or a move
        erase,
        erase_outside,
        fill_at_random,
        turn_left,
        turn_right,
        flip_left_right,
        flip_top_bottom,
        fit_view,
        undo,
        redo
    };

    // The latest counts, oldest first.
    struct Populations {
        std::vector<std::int64_t> generations;
        std::vector<double> counts;
    };

    virtual ~Editor() = default;

    virtual bool can(Command command) const = 0;
    virtual void perform(Command command) = 0;
    // The selection, or else everything, as RLE.
    virtual std::string copy(Progress& progress) = 0;
    // The pattern follows the pointer until a click puts it down. Throws InputError if the text holds none.
    virtual void paste(std::string_view text, Progress& progress) = 0;

    // The next step starts a new run, which one undo takes back.
    virtual void end_run() = 0;
    // Goes back, if need be, to the latest state that is kept from no later than this generation. Returns the steps
    // from there to it. Throws InputError if there is none.
    virtual std::int64_t rewind_for(std::int64_t generation) = 0;
    // The same for the first generation, with the edits that were made in it. Returns false if there is no such way
    // back, or if it would lose later edits.
    virtual bool rewind_to_edited_start() = 0;
    // KEY=VALUE for what an undo, a redo or a rewind may have made different from these settings.
    virtual std::vector<std::string> assignments(const Settings& settings) const = 0;
    virtual const Populations& populations() const = 0;

    Tool tool = Tool::draw;
};

}  // namespace warpglass
