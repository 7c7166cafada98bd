#include "gl/pixel_transfer.hpp"

#include "gl/context.hpp"

namespace warpglass::gl {

PixelTransfer::PixelTransfer(Direction direction, GLuint buffer) {
    const auto pick = [&](GLenum unpack, GLenum pack) { return direction == Direction::to_texture ? unpack : pack; };
    target_ = pick(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_PACK_BUFFER);
    saved_buffer_ = integer(pick(GL_PIXEL_UNPACK_BUFFER_BINDING, GL_PIXEL_PACK_BUFFER_BINDING));
    settings_ = {{{pick(GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT), 1},
                  {pick(GL_UNPACK_ROW_LENGTH, GL_PACK_ROW_LENGTH), 0},
                  {pick(GL_UNPACK_SKIP_ROWS, GL_PACK_SKIP_ROWS), 0},
                  {pick(GL_UNPACK_SKIP_PIXELS, GL_PACK_SKIP_PIXELS), 0},
                  {pick(GL_UNPACK_SWAP_BYTES, GL_PACK_SWAP_BYTES), 0}}};
    glBindBuffer(target_, buffer);
    for (Setting& setting : settings_) {
        setting.saved = integer(setting.name);
        if (setting.saved != setting.wanted) glPixelStorei(setting.name, setting.wanted);
    }
}

PixelTransfer::~PixelTransfer() {
    for (const Setting& setting : settings_) {
        if (setting.saved != setting.wanted) glPixelStorei(setting.name, setting.saved);
    }
    glBindBuffer(target_, saved_buffer_);
}

}  // namespace warpglass::gl
