#pragma once

#include <optional>
#include <string>

#include "state/transfer.hpp"

namespace warpglass::ui {

// A graph of opacity over a strip of colour, with points to drag, add, colour and remove.
class TransferEditor {
public:
    // Takes the width of the window. Returns the function's new text if the user has changed it.
    std::optional<std::string> draw(const std::string& text);

private:
    struct Graph;

    bool handle_pointer(const Graph& graph);
    void paint(const Graph& graph) const;
    bool edit_selected();

    std::string text_;  // that `transfer_` stands for
    volume::Transfer transfer_;
    std::size_t selected_ = 0;
};

}  // namespace warpglass::ui
