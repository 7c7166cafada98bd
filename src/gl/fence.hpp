#pragma once

#include <memory>
#include <type_traits>

#include "gl/api.hpp"

namespace warpglass::gl {

// A point in GL's command stream that the host can wait for.
class Fence {
public:
    // Also flushes, so that GL starts on the work before anyone waits.
    void insert();
    // Returns at once if the fence was never inserted.
    void wait();
    bool is_reached() const;

private:
    struct Delete {
        void operator()(GLsync sync) const;
    };

    std::unique_ptr<std::remove_pointer_t<GLsync>, Delete> sync_;
};

}  // namespace warpglass::gl
