#pragma once

#include "kernels/screen_part.hpp"
#include "views/view.hpp"

namespace warpglass {

// A view whose picture CUDA paints whole, with only a legend on top. Tiles of such views share one image.
class FlatView : public View {
public:
    // While it is, paint() and draw_legend() do all that write() and draw() would.
    virtual bool is_flat() const { return true; }
    virtual void paint(const ScreenPart& screen) = 0;
    virtual void draw_legend(Overlay& overlay) = 0;

    std::span<const Use> outputs() override { return {&output_, 1}; }
    void write(const Frame& frame) override { paint(frame[screen_]); }
    void draw(const Canvas& canvas) override {
        canvas.painter.draw(screen_, Filter::nearest);
        draw_legend(canvas.overlay);
    }

protected:
    explicit FlatView(const ViewContext& context) : screen_(context.interop, screen_size(context, context.picture)) {}

    // A tile paints the shared image, and has no use for its own.
    static Size screen_size(const ViewContext& context, Size picture) {
        return context.is_tile() ? Size{1, 1} : picture;
    }

    Image<uchar4> screen_;

private:
    Use output_{screen_};
};

}  // namespace warpglass
