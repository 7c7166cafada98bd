#pragma once

#include "spaces/followed_box.hpp"
#include "spaces/space.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/legend/ruler.hpp"

namespace warpglass {

// Looks straight down on a field's samples, or on scattered data.
class PlaneSpace final : public Space {
public:
    explicit PlaneSpace(const ViewContext& context) : ruler_(context) {}

    void frame(const Framing& framing, const Page& page) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    std::vector<Viewpoint> viewpoints() const override { return {viewpoint()}; }
    bool steer(const Pointer& pointer) override;
    std::string controls() const override;
    bool has_ruler() const override { return ruler_.is_set(); }
    void measure() override;
    void draw_legend(Overlay& overlay, const Page& page) override;
    std::vector<Stat> stats() override { return ruler_.stats(glm::abs(extent_) / sample_counts_); }
    std::vector<Stat> readout() override;
    void exchange_state(StateArchive& archive) override;

    // Takes the pan and zoom of another.
    void look_as(const PlaneSpace& other) { camera_.restore(other.camera_.camera()); }
    // Puts a sample in the middle, with a few dozen around it in view.
    void look_at(int cell, int column, int row);
    // Of a place in a cell, as shares of its sides from its first sample. Nothing if that is out of view.
    std::optional<glm::vec2> position_of(int cell, glm::dvec2 share) const;
    // Empty if that row has none.
    std::string row_label_at(glm::vec2 position) const;
    // It is not framed on indices.
    bool has_extent() const { return samples_ && samples_->coordinates.extent; }

private:
    void frame_samples(Rect viewport, bool fills_picture);
    // Between the camera's places and (column, row), with the middle of a sample at i + 0.5.
    glm::dvec2 sample_at(glm::dvec2 place) const;
    glm::dvec2 place_of(glm::dvec2 sample) const;
    void draw_cell_numbers(Overlay& overlay, Rect area) const;
    void draw_row_labels(Overlay& overlay, Rect area) const;
    Viewpoint viewpoint() const;

    Size picture_;
    std::optional<PlaneFraming::Samples> samples_;
    std::optional<Scalars> measured_;
    SampleArea area_;
    glm::dvec2 sample_counts_{1};  // of the whole grid
    int columns_ = 1;
    FollowedBox box_;
    // The data's coordinates in the middle of the camera's content, and their change from its top left to its bottom
    // right.
    glm::dvec2 middle_{}, extent_{1};
    PlaneController camera_;
    Ruler ruler_;
};

}  // namespace warpglass
