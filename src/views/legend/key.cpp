#include <cmath>

#include "views/legend/legend.hpp"

namespace warpglass {
namespace {

constexpr float entry_gap = 1.1F;  // in em

float mark_room(const KeyEntry& entry) {
    return entry.mark == KeyEntry::Mark::line ? 1.6F : 1.15F;
}

}  // namespace

int key_rows_for(std::span<const KeyEntry> entries, float width) {
    constexpr float letter_width = 0.56F;
    int rows = 0;
    float left = 0;
    for (const KeyEntry& entry : entries) {
        const float own = mark_room(entry) + letter_width * static_cast<float>(entry.text.size());
        if (own > left) {
            ++rows;
            left = width;
        }
        left -= own + entry_gap;
    }
    return rows;
}

void draw_key(Overlay& overlay, Rect over, std::span<const KeyEntry> entries, int rows) {
    const float scale = overlay.is_small() ? small_text_scale : 1, em = overlay.em() * scale;
    const TextStyle style{.scale = scale};
    const float right = static_cast<float>(overlay.picture().width) - 2 * em;
    glm::vec2 pen{over.left, over.top - em * (key_row_height * static_cast<float>(rows) - 0.45F)};
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const KeyEntry& entry = entries[index];
        const float width = mark_room(entry) * em + overlay.width_of(entry.text, style);
        if (index > 0 && pen.x + width > (rows > 1 ? std::max(over.right, right - 6 * em) : right)) {
            if (--rows == 0)
                return overlay.text(pen - glm::vec2(0.4F * em, 0), "+" + std::to_string(entries.size() - index), style);
            pen = {over.left, pen.y + key_row_height * em};
        }
        if (entry.mark == KeyEntry::Mark::line) {
            overlay.line(pen + glm::vec2(0.1F * em, 0), pen + glm::vec2(1.1F * em, 0), 0.22F * em,
                         ink_of(entry.colour));
        } else {
            const glm::vec2 corner = glm::round(pen - glm::vec2(0, 0.4F * em));
            overlay.fill(Rect::between(corner, corner + std::round(0.8F * em)), ink_of(entry.colour));
        }
        overlay.text(pen + glm::vec2(mark_room(entry) * em, 0), entry.text, style);
        pen.x += width + entry_gap * em;
    }
}

}  // namespace warpglass
