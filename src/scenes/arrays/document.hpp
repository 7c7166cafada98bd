#pragma once

#include "feed/feed.hpp"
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

// It owns all its memory, on the host, and has the same version. Throws OutOfMemory.
StoredArray copy_to_host(const StoredArray& array, const Stream& stream, Progress& progress);
// A dense copy of an array that lies on the host or on the stream's device.
HostArray download(const ArrayView& array, const Stream& stream, Progress& progress);

// As two blocks: KEY and KEY/layout. Loading checks that they agree, and gives the elements to the owner.
void exchange_array(StateArchive& archive, const std::string& key, ArrayView& array, StoredArray& owner);

}  // namespace warpglass
