#pragma once

#include <memory>
#include <type_traits>

#include "gl/api.hpp"

namespace warpglass::gl {

// A point in GL's command stream that the host can wait for.
class Fence {
public:
    // Also flushes, so that GL starts on the work before anyone waits.
    void insert() {
        sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
        glFlush();
    }

    // Returns at once if the fence was never inserted.
    void wait() {
        constexpr GLuint64 one_second = 1'000'000'000;
        while (sync_ && glClientWaitSync(sync_.get(), 0, one_second) == GL_TIMEOUT_EXPIRED) {
        }
        sync_.reset();
    }

private:
    struct Delete {
        void operator()(GLsync sync) const { glDeleteSync(sync); }
    };

    std::unique_ptr<std::remove_pointer_t<GLsync>, Delete> sync_;
};

}  // namespace warpglass::gl
