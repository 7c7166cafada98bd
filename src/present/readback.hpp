#pragma once

#include <atomic>
#include <deque>
#include <list>
#include <memory>

#include "gl/fence.hpp"
#include "gl/object.hpp"
#include "stream/picture.hpp"

namespace warpglass {

// Reads pictures into buffers that stay mapped, so that OpenGL never stalls and other threads need no copy.
// It must outlive the pictures that it gives.
class Readback {
public:
    // The picture has all but its pixels.
    void start(GLuint framebuffer, stream::Picture picture);
    bool is_pending() const { return !pending_.empty(); }
    // The newest that has arrived, or null.
    std::shared_ptr<const stream::Picture> take();
    // Frees the buffers that no picture uses.
    void trim();

private:
    struct Buffer {
        Size size;
        gl::Buffer storage;
        const uchar4* pixels = nullptr;
        gl::Fence fence;
        std::atomic<bool> is_in_use = false;
    };

    Buffer& free_buffer(Size size);

    std::list<Buffer> buffers_;
    std::deque<std::pair<Buffer*, std::shared_ptr<const stream::Picture>>> pending_;
};

}  // namespace warpglass
