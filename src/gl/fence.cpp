#include "gl/fence.hpp"

namespace warpglass::gl {

void Fence::insert() {
    sync_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
}

bool Fence::is_reached() const {
    return !sync_ || glClientWaitSync(sync_.get(), 0, 0) != GL_TIMEOUT_EXPIRED;
}

void Fence::wait() {
    constexpr GLuint64 one_second = 1'000'000'000;
    while (sync_ && glClientWaitSync(sync_.get(), 0, one_second) == GL_TIMEOUT_EXPIRED) {
    }
    sync_.reset();
}

void Fence::Delete::operator()(GLsync sync) const {
    glDeleteSync(sync);
}

}  // namespace warpglass::gl
