#include "spaces/view.hpp"

#include <algorithm>

#include "views/target_area.hpp"

namespace warpglass {

View::View(const ViewContext& context, const Settings& settings, std::unique_ptr<Layer> layer)
    : context_(context),
      settings_(settings),
      layer_(std::move(layer)),
      layers_{layer_},
      legend_(context),
      plane_(context),
      slices_(context) {
    legend_.update(settings);
}

Space::Page View::page() const {
    const auto coloured = std::ranges::find_if(layers_, &Layer::legend_colours);
    return {context_.picture, legend_, coloured == layers_.end() ? nullptr : (*coloured)->legend_colours()};
}

Framing View::framing() const {
    Framing whole = layer_->framing();
    auto* world = std::get_if<WorldFraming>(&whole);
    for (const auto& guest : std::span(layers_).subspan(1)) {
        // Either may have left the world since the guests were set.
        const Framing own = guest->framing();
        if (const auto* other = std::get_if<WorldFraming>(&own); other != nullptr && world != nullptr)
            std::ranges::transform(world->box, other->box, world->box.begin(), hull_of);
    }
    return whole;
}

void View::arrange() {
    const Framing wanted = framing();
    Space* const last = std::exchange(space_, spaces_.at(wanted.index()));
    space_->frame(wanted, page());
    if (space_ != last) update_space();
    if (is_lent_) return;
    for (const auto& layer : layers_) layer->resize(space_->layer_area(context_.picture).pixels());
}

void View::update_space() {
    const std::string pose = settings_[keys::camera];
    std::string& own_pose = poses_.try_emplace(space_, "auto").first->second;
    if (std::exchange(last_pose_, pose) != pose) own_pose = pose;
    Settings settings = settings_;
    settings.adopt(keys::camera.name, own_pose);
    space_->update(settings);
    space_->frame(framing(), page());
}

void View::show(const LayerData& data) {
    layer_->show(data);
    frames_since_change_ = 0;
    arrange();
}

void View::set_guests(std::vector<std::shared_ptr<Layer>> guests) {
    guests.insert(guests.begin(), layer_);
    if (!std::exchange(is_lent_, false) && guests == layers_) return;
    layers_ = std::move(guests);
    for (const auto& layer : layers_) layer->set_shared(layers_.size() > 1);
    arrange();
}

std::shared_ptr<Layer> View::lend_layer() {
    layers_.resize(1);
    is_lent_ = true;
    return layer_;
}

void View::update(const Settings& settings) {
    const auto take = [this](const Settings& taken) {
        layer_->update(taken);
        settings_ = taken;
        legend_.update(taken);
        frames_since_change_ = 0;
        if (space_ == nullptr) return;
        arrange();
        update_space();
    };
    const Settings before = settings_;
    try {
        take(settings);
    } catch (const OutOfMemory&) {
        take(before);
        throw;
    }
}

void View::report(ParameterReport& report) const {
    if (const std::string& pose = poses_.at(space_); pose != last_pose_) report.value(keys::camera, pose);
    space_->report(report);
    layer_->report(report);
}

void View::resize(Size picture) {
    const Size before = std::exchange(context_.picture, picture);
    if (space_ == nullptr || picture == before) return;
    try {
        if (screen_) screen_->resize(picture);
        arrange();
    } catch (const OutOfMemory&) {
        context_.picture = before;
        arrange();
        throw;
    }
}

void View::pointer(const Pointer& pointer) {
    const Rect area = space_->layer_area(context_.picture);
    Pointer within = pointer;
    within.position -= glm::vec2(area.left, area.top);
    within.picture = area.pixels();
    pointer_ = pointer.is_inside ? std::optional(within.position) : std::nullopt;
    if (pointer.left) frames_since_change_ = 0;
    if (layer_->drag(within) || !space_->steer(within)) return;
    for (const auto& layer : layers_) layer->camera_moved();
}

std::vector<Viewpoint> View::viewpoints() const {
    std::vector<Viewpoint> all = space_->viewpoints();
    for (Viewpoint& viewpoint : all) {
        if (pointer_ && viewpoint.viewport.contains(*pointer_)) viewpoint.pointer = pointer_;
        viewpoint.has_legend = legend_.is_shown(context_.picture);
    }
    return all;
}

bool View::is_still() const {
    // A ruler's profile arrives a frame or two after it is asked for.
    constexpr int ruler_frames = 4;
    const bool awaits_ruler = context_.is_interactive && frames_since_change_ < ruler_frames && space_->has_ruler();
    return !awaits_ruler && space_->is_still() && std::ranges::all_of(layers_, &Layer::is_still);
}

void View::step(int count) {
    space_->step(count);
    for (const auto& layer : layers_) layer->step(count, viewpoints().front());
}

void View::add_outputs(std::vector<Use>& outputs) {
    for (const auto& layer : layers_) std::ranges::copy(layer->outputs(), std::back_inserter(outputs));
}

std::span<const Use> View::outputs() {
    outputs_.clear();
    add_outputs(outputs_);
    if (!is_painted()) {
        screen_.reset();
        return outputs_;
    }
    if (!screen_ || screen_->size() != context_.picture) screen_.emplace(context_.interop, context_.picture);
    outputs_.emplace_back(*screen_);
    return outputs_;
}

void View::start_scans() {
    for (const auto& layer : layers_) layer->start_scans();
}

void View::write(const Frame& frame) {
    write(frame, screen_ ? std::optional<ScreenPart>(frame[*screen_]) : std::nullopt);
}

void View::write(const Frame& frame, const std::optional<ScreenPart>& screen) {
    frames_since_change_ = std::min(frames_since_change_ + 1, 1000);
    for (const auto& layer : layers_) layer->refresh(viewpoints().front());
    space_->frame(framing(), page());
    std::vector<Viewpoint> all = viewpoints();
    if (!is_painted()) {
        for (const auto& layer : layers_) layer->write(frame, all.front());
    } else if (all.size() == 1) {
        layer_->paint(screen.value(), all.front());
    } else {
        clear(context_.stream, screen.value(), to_pixel(background_colour()));
        for (Viewpoint& pane : all) {
            const Rect area = std::exchange(pane.viewport, Rect::of(pane.viewport.pixels()));
            const int2 corner{screen->corner.x + static_cast<int>(area.left),
                              screen->corner.y + static_cast<int>(area.top)};
            if (area.width() > 0 && area.height() > 0)
                layer_->paint({screen->image, corner, area.pixels(), screen->queue}, pane);
        }
    }
    space_->measure();
}

void View::draw(const Canvas& canvas) {
    if (screen_) canvas.painter.draw(*screen_, Filter::nearest);
    draw_within(canvas, Rect::of(context_.picture));
}

void View::draw_within(const Canvas& canvas, Rect area) {
    if (layer_->drawing() != Layer::Drawing::with_depth) samples_.reset();
    if (!is_painted()) draw_layers(canvas, area);
    canvas.overlay.enter(area);
    space_->draw_legend(canvas.overlay, page());
    for (const auto& layer : layers_) layer->annotate(canvas.overlay, viewpoints().front());
}

void View::draw_layers(const Canvas& canvas, Rect area) {
    const Viewpoint viewpoint = viewpoints().front();
    const Size size = viewpoint.picture;
    const Rect own = space_->layer_area(context_.picture).moved({area.left, area.top});
    if (own != area) clear_area(canvas.target, area, layer_->background());
    canvas.overlay.enter(own);
    if (layer_->drawing() == Layer::Drawing::with_depth) {
        if (!samples_ || samples_->size() != size) samples_.emplace(size);
        samples_->begin();
        for (const auto& layer : layers_) layer->draw(canvas, viewpoint);
        copy_into_area(samples_->target(), canvas.target, own);
    } else if (size == canvas.target.size()) {
        layer_->draw(canvas, viewpoint);
    } else {
        if (target_.size() != size) target_ = {size, GL_RGBA8, gl::RenderTarget::Depth::attached};
        target_.bind();
        layer_->draw({target_, canvas.painter, canvas.filter, canvas.overlay}, viewpoint);
        copy_into_area(target_, canvas.target, own);
    }
    canvas.target.bind();
    gl::reset_draw_state();
}

std::vector<Stat> View::stats() {
    std::vector<Stat> stats = layer_->stats();
    append(stats, space_->stats());
    return stats;
}

// The layer's first figure is its size, which the camera's belong with.
std::vector<Stat> View::readout() {
    std::vector<Stat> stats = layer_->readout();
    const std::vector<Stat> of_space = space_->readout();
    stats.insert(stats.begin() + 1, of_space.begin(), of_space.end());
    return stats;
}

std::vector<Stat> View::probe() {
    for (const Viewpoint& viewpoint : viewpoints()) {
        if (!viewpoint.pointer) continue;
        for (const auto& layer : layers_) {
            if (std::vector<Stat> probed = layer->probe(viewpoint); !probed.empty()) return probed;
        }
    }
    return {};
}

void View::exchange_state(StateArchive& archive) {
    constexpr std::array names{"plane/", "world/", "plot/", "slices/"};
    for (std::size_t index = 0; index < spaces_.size(); ++index) {
        StateArchive of_space = archive.within(names.at(index));
        spaces_[index]->exchange_state(of_space);
    }
    arrange();
    layer_->exchange_state(archive);
}

}  // namespace warpglass
