#pragma once

#include <map>
#include <memory>

#include "spaces/layer.hpp"
#include "spaces/plane_space.hpp"
#include "spaces/plot_space.hpp"
#include "spaces/slice_space.hpp"
#include "spaces/world_space.hpp"
#include "views/multisample_target.hpp"

namespace warpglass {

// A layer in the space that it asks for, perhaps with the layers of other views. Each space keeps its camera while the
// layer is in another.
class View final : public Renderable {
public:
    // A layer, and what the legend calls it.
    struct Member {
        std::shared_ptr<Layer> layer;
        std::string name{}, label{}, xlabel{}, ylabel{};

        bool operator==(const Member&) const = default;
    };

    // The settings are those of the layer's kind, which include the camera's and the legend's.
    View(const ViewContext& context, const Settings& settings, std::unique_ptr<Layer> layer);

    // As Layer::show(). Call it before all but update() and resize().
    void show(const LayerData& data);
    // Draws these in its space too, in this order, until the next call. They must ask for the same kind of space. A
    // title replaces the name of its own array.
    void set_guests(std::vector<Member> guests, const std::string& title = {});
    // Makes its layer a guest, which other views size and draw, until set_guests() is called.
    Member lend_layer();
    void set_style(const PageStyle& style);
    // Of the first pane.
    Viewpoint viewpoint() const { return viewpoints().front(); }
    // What one of its layers has under the pointer, with the pointer's place where that is all there is.
    std::optional<Pick> pick(Layer& layer);

    Layer& layer() const { return *layer_; }
    // Null unless that is its space now.
    PlaneSpace* plane() { return space_ == &plane_ ? &plane_ : nullptr; }

    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override { return layer_->controls() + space_->controls(); }
    bool is_still() const override;
    void step(int count) override;
    std::span<const Use> outputs() override;
    void write(const Frame& frame) override;
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return layer_->histogram(); }
    std::vector<Stat> probe() override;
    void exchange_state(StateArchive& archive) override;

    // A tile's frame has these stages in place of outputs(), write() and draw(). Tiles that are painted share an image.
    bool is_painted() const { return layer_->drawing() == Layer::Drawing::painted; }
    void add_outputs(std::vector<Use>& outputs);
    void start_scans();
    // The part is needed only if it is painted.
    void write(const Frame& frame, const std::optional<ScreenPart>& given);
    // Any painted image has been drawn.
    void draw_within(const Canvas& canvas, Rect area);

private:
    Space::Page page() const { return {context_.picture, legend_}; }
    Member own_member() const;
    void introduce_members();
    void frame_space();
    void share_bins() const;
    void share_ranges() const;
    void paint_layers(const ScreenPart& screen, const Viewpoint& viewpoint);
    void draw_with_depth(const Canvas& canvas, const Viewpoint& viewpoint) const;
    Framing framing() const;
    // Lets the space frame the layers again, and gives them the size that it leaves.
    void arrange();
    void update_space();
    std::vector<Viewpoint> viewpoints() const;
    void draw_layers(const Canvas& canvas, Rect area);

    ViewContext context_;
    Settings settings_;
    std::shared_ptr<Layer> layer_;
    std::vector<Member> members_;  // its own, and then the guests
    std::string group_title_;
    bool is_lent_ = false;
    Legend legend_;

    PlaneSpace plane_;
    WorldSpace world_;
    PlotSpace plot_;
    SliceSpace slices_;
    // In the order of Framing's alternatives.
    std::array<Space*, 4> spaces_{&plane_, &world_, &plot_, &slices_};
    Space* space_ = nullptr;  // until there is an array
    // `camera` moves only the space that is in use when it changes. These are the last texts that each was meant for.
    std::map<const Space*, std::string> poses_;
    std::string last_pose_ = "auto";

    std::optional<glm::vec2> pointer_;  // in the layers' area
    int frames_since_change_ = 0;
    std::vector<Use> outputs_;
    std::optional<Image<uchar4>> screen_;       // only for a painted view that is no tile
    std::optional<MultisampleTarget> samples_;  // only while layers draw with depth
    Array<uchar4> lower_layers_;                // only while several are painted
};

}  // namespace warpglass
