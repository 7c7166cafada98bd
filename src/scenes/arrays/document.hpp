#pragma once

#include "feed/feed.hpp"
#include "feed/host_copies.hpp"
#include "scenes/document.hpp"
#include "show/curve.hpp"
#include "store/store.hpp"

namespace warpglass {

// The arrays of files or of a saved state, or the name of a program that shows some.
struct ArrayDocument final : Document {
    // It leaves out the program.
    void exchange_state(StateArchive& archive) override;
    // A picture keeps the look that it opened with, and a single number joins the curve of those before it.
    void continue_from(const Document& earlier) override;

    Store store;  // in host memory
    History history;

    std::optional<RunningProgram> program;
    // The store then stands in for a program that has gone.
    bool attaches = false;
    bool is_guest = false;  // It leaves the program's other viewers attached.
    // A second scene, as in a benchmark, shows the arrays of the first. The last one to go detaches.
    mutable std::weak_ptr<Feed> feed;

private:
    // Of names whose files each hold one number.
    std::map<std::string, client::Curve> curves_;
};

// As two blocks: KEY and KEY/layout. Loading checks that they agree, and gives the elements to the owner.
void exchange_array(StateArchive& archive, const std::string& key, ArrayView& array, StoredArray& owner);

}  // namespace warpglass
