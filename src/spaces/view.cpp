#include "spaces/view.hpp"

#include <algorithm>

#include "spaces/legend_contents.hpp"
#include "views/target_area.hpp"

namespace warpglass {

View::View(const ViewContext& context, const Settings& settings, std::unique_ptr<Layer> layer)
    : context_(context),
      settings_(settings),
      layer_(std::move(layer)),
      members_{own_member()},
      legend_(context),
      plane_(context),
      world_(context),
      slices_(context) {
    introduce_members();
    legend_.update(settings);
}

View::Member View::own_member() const {
    return {layer_, context_.name, settings_[keys::label], settings_[keys::xlabel], settings_[keys::ylabel]};
}

Framing View::framing() const {
    Framing whole = layer_->framing();
    for (const Member& guest : std::span(members_).subspan(1)) widen(whole, guest.layer->framing());
    return whole;
}

void View::frame_space() {
    const Framing wanted = framing();
    const auto* plane = std::get_if<PlaneFraming>(&wanted);
    Legend::Contents contents = legend_contents(members_, plane == nullptr || !plane->samples);
    contents.title = settings_[keys::title];
    if (!group_title_.empty() && contents.title == context_.name) contents.title = group_title_;
    if (contents.bars.size() == 1 && contents.bars.front().label == contents.title) contents.bars.front().label.clear();
    legend_.set_contents(std::move(contents), context_.picture);
    space_ = spaces_.at(wanted.index());
    space_->frame(wanted, page());
}

void View::arrange() {
    Space* const last = space_;
    frame_space();
    if (space_ != last) update_space();
    if (is_lent_) return;
    for (const Member& member : members_) {
        const ColourMapping* colours = member.layer->legend_colours();
        member.layer->resize(space_->layer_area(context_.picture).pixels());
        // The legend points to them.
        if (member.layer->legend_colours() != colours) frame_space();
    }
    const bool has_coats = is_painted() && (members_.size() > 1 || layer_->has_faint_part());
    if (const std::size_t pixels = has_coats ? context_.picture.area() : 0; pixels != lower_layers_.size())
        lower_layers_ = Array<uchar4>(context_.stream, pixels);
}

void View::update_space() {
    const std::string pose = settings_[keys::camera];
    std::string& own_pose = poses_.try_emplace(space_, "auto").first->second;
    if (std::exchange(last_pose_, pose) != pose) own_pose = pose;
    Settings settings = settings_;
    settings.adopt(keys::camera.name, own_pose);
    space_->update(settings);
    frame_space();
}

void View::show(const LayerData& data) {
    layer_->show(data);
    frames_since_change_ = 0;
    arrange();
}

void View::introduce_members() {
    Layer::Company company{.is_shared = members_.size() > 1};
    for (const Member& member : members_) {
        if (!company.volume) company.volume = member.layer->volume_box();
    }
    for (const Member& member : members_) {
        member.layer->set_company(company, legend_.style);
        company.is_overlay = true;
        company.first_colour += member.layer->colours_taken();
    }
}

void View::set_guests(std::vector<Member> guests, const std::string& title) {
    guests.insert(guests.begin(), own_member());
    group_title_ = title;
    const bool is_same = !std::exchange(is_lent_, false) && guests == members_;
    if (is_same && members_.size() == 1) return;
    if (!is_same && layer_->drawing() != Layer::Drawing::painted) layer_->window().widen(std::nullopt);
    members_ = std::move(guests);
    introduce_members();
    arrange();
}

View::Member View::lend_layer() {
    members_.resize(1);
    is_lent_ = true;
    return own_member();
}

void View::set_style(const PageStyle& style) {
    if (std::exchange(legend_.style, style) == style) return;
    if (!is_lent_) introduce_members();
    if (space_ != nullptr) arrange();
}

void View::update(const Settings& settings) {
    const auto take = [this](const Settings& taken) {
        layer_->update(taken);
        settings_ = taken;
        members_.front() = own_member();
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
    for (const Member& member : members_) member.layer->camera_moved();
}

std::vector<Viewpoint> View::viewpoints() const {
    std::vector<Viewpoint> all = space_->viewpoints();
    const ColourMapping* lowest = layer_->legend_colours();
    for (Viewpoint& viewpoint : all) {
        viewpoint.style = legend_.style;
        viewpoint.em = legend_.style.text_size(context_.picture);
        viewpoint.contrast = contrast_to(!viewpoint.samples || members_.size() == 1 ? legend_.style.inks().background
                                         : lowest != nullptr                        ? lowest->colour_at(0.45F)
                                                                                    : Vec3{});
        if (pointer_ && viewpoint.viewport.contains(*pointer_)) viewpoint.pointer = pointer_;
        viewpoint.has_legend = legend_.is_shown(context_.picture);
    }
    return all;
}

bool View::is_still() const {
    // A ruler's profile arrives a frame or two after it is asked for.
    constexpr int ruler_frames = 4;
    const bool awaits_ruler = context_.is_interactive && frames_since_change_ < ruler_frames && space_->has_ruler();
    return !awaits_ruler && space_->is_still() && std::ranges::all_of(members_, &Layer::is_still, &Member::layer);
}

void View::step(int count) {
    space_->step(count);
    for (const Member& member : members_) member.layer->step(count, viewpoint());
}

void View::add_outputs(std::vector<Use>& outputs) {
    for (const Member& member : members_) std::ranges::copy(member.layer->outputs(), std::back_inserter(outputs));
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
    for (const Member& member : members_) member.layer->start_scans();
}

void View::write(const Frame& frame) {
    write(frame, screen_ ? std::optional<ScreenPart>(frame[*screen_]) : std::nullopt);
}

// Histograms can be compared only if their bins are the same.
void View::share_bins() const {
    if (members_.size() == 1 || space_ != &plot_ || !std::get<PlotFraming>(layer_->framing()).are_bins) return;
    std::optional<Interval> whole;
    for (const Member& member : members_) {
        ValueWindow& window = member.layer->window();
        window.refresh();
        whole = hull_of(window.range(), whole.value_or(window.range()));
    }
    for (const Member& member : members_) member.layer->window().widen(whole);
}

void View::share_ranges() const {
    if (members_.size() == 1 || is_painted()) return;
    std::map<const Member*, Interval> ranges;
    for (const Member& member : members_) {
        const Interval own = member.layer->window().range();
        Interval& shared = ranges.try_emplace(&bar_leader(members_, member), own).first->second;
        shared = hull_of(shared, own);
    }
    for (const Member& member : members_) {
        const Interval shared = ranges[&bar_leader(members_, member)];
        member.layer->window().widen(shared == member.layer->window().range() ? std::nullopt : std::optional(shared));
    }
}

// Each but the last paints into memory of the view's own, since the screen cannot be read in every mode.
void View::paint_layers(const ScreenPart& screen, const Viewpoint& viewpoint) {
    if (lower_layers_.size() == 0) return layer_->paint(screen, viewpoint);
    ScreenPart lower(ImageView<uchar4>(lower_layers_.data(), screen.size)), last = screen;
    lower.backdrop = screen.backdrop;
    const Backdrop painted{screen.backdrop.colour, lower_layers_.data(), screen.size.width};
    for (const Member& member : members_) {
        if (!member.layer->has_faint_part()) continue;
        member.layer->paint_faint_part(lower, viewpoint);
        lower.backdrop = painted;
    }
    for (const Member& member : std::span(members_).first(members_.size() - 1)) {
        member.layer->paint(lower, viewpoint);
        lower.backdrop = painted;
    }
    last.queue = nullptr;  // Another tile may paint the same guest before the queue is launched.
    last.backdrop = painted;
    members_.back().layer->paint(last, viewpoint);
}

void View::write(const Frame& frame, const std::optional<ScreenPart>& given) {
    frames_since_change_ = std::min(frames_since_change_ + 1, 1000);
    share_bins();
    for (const Member& member : members_) member.layer->refresh(viewpoint());
    share_ranges();
    // A new legend may leave a world another area, which its layers cannot take while their outputs are mapped.
    is_painted() ? frame_space() : space_->frame(framing(), page());
    std::vector<Viewpoint> all = viewpoints();
    std::optional<ScreenPart> screen = given;
    if (screen) screen->backdrop.colour = legend_.style.inks().background;
    if (!is_painted()) {
        for (const Member& member : members_) member.layer->write(frame, all.front());
    } else if (all.size() == 1) {
        paint_layers(screen.value(), all.front());
    } else {
        clear(context_.stream, screen.value(), to_pixel(screen->backdrop.colour));
        for (Viewpoint& pane : all) {
            const Rect area = std::exchange(pane.viewport, Rect::of(pane.viewport.pixels()));
            ScreenPart part = *screen;
            part.corner = {screen->corner.x + static_cast<int>(area.left),
                           screen->corner.y + static_cast<int>(area.top)};
            part.size = area.pixels();
            if (area.width() > 0 && area.height() > 0) layer_->paint(part, pane);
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
    canvas.overlay.enter(area, legend_.style);
    space_->draw_legend(canvas.overlay, page());
    canvas.overlay.enter(space_->layer_area(context_.picture).moved({area.left, area.top}), legend_.style);
    for (const Member& member : members_) member.layer->annotate(canvas.overlay, viewpoint());
    canvas.overlay.enter(area, legend_.style);
}

void View::draw_with_depth(const Canvas& canvas, const Viewpoint& viewpoint) const {
    std::vector<Layer*> translucent;
    for (const Member& member : members_)
        member.layer->surface_opacity() < 1 ? translucent.push_back(member.layer.get())
                                            : member.layer->draw(canvas, viewpoint);
    for (const Member& member : members_) member.layer->draw_strokes(viewpoint);
    for (const Member& member : members_) member.layer->draw_fog(canvas, viewpoint);

    // Only the nearest surface of each is blended, which needs no sorted triangles. A small one may lie within a large
    // one.
    std::ranges::stable_sort(translucent, {}, [](const Layer* layer) {
        const Framing own = layer->framing();
        const auto* world = std::get_if<WorldFraming>(&own);
        return world != nullptr ? std::hypot(world->box[0].width(), world->box[1].width(), world->box[2].width()) : 0;
    });
    for (Layer* layer : translucent) {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        layer->draw(canvas, viewpoint);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glEnable(GL_BLEND);
        glBlendColor(0, 0, 0, layer->surface_opacity());
        glBlendFuncSeparate(GL_CONSTANT_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA, GL_ZERO, GL_ONE);
        glDepthFunc(GL_LEQUAL);
        layer->draw(canvas, viewpoint);
        glDepthFunc(GL_LESS);
        glDisable(GL_BLEND);
    }
}

void View::draw_layers(const Canvas& canvas, Rect area) {
    const Viewpoint viewpoint = viewpoints().front();
    const Size size = viewpoint.picture;
    const Rect own = space_->layer_area(context_.picture).moved({area.left, area.top});
    clear_around(canvas.target, area, own, layer_->background().value_or(legend_.style.inks().background));
    canvas.overlay.enter(own, legend_.style);
    if (layer_->drawing() == Layer::Drawing::with_depth) {
        if (!samples_ || samples_->size() != size) samples_.emplace(size);
        samples_->begin(legend_.style.inks().background);
        draw_with_depth({samples_->target(), canvas.painter, canvas.filter, canvas.overlay}, viewpoint);
        copy_into_area(samples_->target(), canvas.target, own);
    } else {
        bind_area(canvas.target, own);
        layer_->draw(canvas, viewpoint);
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

// In a flat space every layer has something to say. In a world only the first that has does.
std::vector<Stat> View::probe() {
    std::vector<Stat> all;
    for (const Viewpoint& viewpoint : viewpoints()) {
        if (!viewpoint.pointer) continue;
        for (const Member& member : members_) {
            if (!all.empty() && !viewpoint.is_flat()) break;
            for (Stat& stat : member.layer->probe(viewpoint)) {
                if (stat.key == "value" && members_.size() > 1) stat.label = member.name;
                if (stat.key == "value" || std::ranges::count(all, stat.label, &Stat::label) == 0)
                    all.push_back(std::move(stat));
            }
        }
        if (all.empty() || plane() == nullptr) continue;
        if (std::string label = plane_.row_label_at(*viewpoint.pointer); !label.empty())
            all.insert(all.begin(), {"row_label", "Name", std::move(label)});
        if (!plane_.has_extent()) continue;
        const glm::dvec2 place = viewpoint.data_at(*viewpoint.pointer);
        all.insert(all.begin(), {"place", "x, y", label_text(place.x, 5) + ", " + label_text(place.y, 5)});
    }
    return all;
}

std::optional<Pick> View::pick(Layer& layer) {
    for (const Viewpoint& seen : viewpoints()) {
        if (!seen.pointer) continue;
        Pick pick = layer.pick(seen).value_or(Pick{});
        if (pick.position) return pick;
        if (seen.orbit) {
            // On the plane through the camera's target that faces it.
            const Ray ray = seen.ray();
            const float depth = -(seen.view() * glm::vec4(ray.direction.x, ray.direction.y, ray.direction.z, 0)).z;
            const Vec3 placed = ray.at(seen.orbit->distance / depth);
            pick.position = seen.unplaced({placed.x, placed.y, placed.z});
        } else if (space_ == &plot_) {
            const glm::vec2 share =
                (*seen.pointer - glm::vec2(seen.viewport.left, seen.viewport.top)) / seen.viewport.size();
            pick.position = {AxisScale{seen.steps}.value_at(share.x), seen.values.value_at(1 - share.y), 0};
        } else {
            pick.position = glm::dvec3(seen.data_at(*seen.pointer), 0);
        }
        return pick;
    }
    return std::nullopt;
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
