#include "layers/field/labels_layer.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"
#include "layers/field/field_source.hpp"
#include "layers/field/plane_picture.hpp"
#include "layers/parameters.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/colour/plain_colour.hpp"

namespace warpglass {
namespace {

constexpr Key<std::string> label_style_key{"style"}, ignore_key{"ignore"};
constexpr Key<std::optional<double>> label_opacity_key{"opacity"};

std::string checked_ignore(const std::string& text) {
    const std::optional<std::vector<double>> labels = parse_number_list(text);
    if (text == "auto" || text == "none" || (labels && labels->size() <= field::IgnoredLabels::capacity)) return text;
    throw InputError("ignore cannot be '" + text + "': it must be auto, none, or up to 8 labels");
}

}  // namespace

std::vector<Parameter> labels_parameters() {
    Parameter opacity = opacity_parameter();
    opacity.initial = "auto";
    opacity.choices = {{"auto"}};
    opacity.help = "Of the filling. auto lets a field below show through.";
    const std::vector<Parameter> own{{.key = label_style_key,
                                      .label = "Style",
                                      .kind = Parameter::Kind::choice,
                                      .initial = "filled",
                                      .choices = {{"filled"}, {"outlines"}},
                                      .help = "Whole areas, or only their edges."},
                                     {.key = ignore_key,
                                      .label = "Ignore",
                                      .kind = Parameter::Kind::text,
                                      .initial = "auto",
                                      .choices = {{"auto"}, {"none"}},
                                      .normalise = checked_ignore,
                                      .help = "Labels that are left empty, besides the negative ones. auto takes 255 "
                                              "where it stands above a few classes."},
                                     line_width_parameter(),
                                     parts_parameter(),
                                     plain_colour_parameter(),
                                     opacity};
    return joined({own,
                   plane_camera_parameters(),
                   {magnification_parameter()},
                   legend_parameters(true),
                   {classes_parameter()},
                   sample_coordinate_parameters()});
}

LabelsLayer::LabelsLayer(const ViewContext& context, Settings settings)
    : context_(context),
      settings_(std::move(settings)),
      values_(without_notices(context)),
      query_(context.stream),
      element_(context.stream) {}

void LabelsLayer::show(const LayerData& data) {
    const ArrayView labels = data.array.rank == 2 ? data.array.with_new_axis(0) : data.array;
    labels.require_readable_on(context_.stream.device().index());
    if (std::max(labels.shape[0] * labels.shape[1], labels.shape[2]) > FieldSource::max_side)
        throw InputError(
            fmt::format("labels of shape {} are too large: the limit is {} columns, and as many rows in all",
                        shape_text(data.array.lengths()), FieldSource::max_side));
    labels_ = labels;
    facts_ = data.facts;
    is_grid_ = data.array.rank == 3;
    values_.show(labels);
    has_new_labels_ = true;
    query_.invalidate();
}

void LabelsLayer::refresh(const Viewpoint& /*viewpoint*/) {
    values_.refresh();
    if (std::exchange(has_new_labels_, false) || query_.is_due()) {
        query_.request(labels_);
        if (!context_.is_interactive) context_.stream.synchronize();
    }
    set_ = query_.latest();
}

field::IgnoredLabels LabelsLayer::ignored() const {
    field::IgnoredLabels labels;
    if (settings_[ignore_key] == "auto") return labels;
    const std::vector<double> listed = parse_number_list(settings_[ignore_key]).value_or(std::vector<double>());
    labels.count = static_cast<int>(std::ranges::copy(listed, labels.labels).out - labels.labels);
    return labels;
}

std::vector<KeyEntry> LabelsLayer::key() const {
    const std::optional<Vec3> colour = plain_colour(settings_);
    if (colour || labels_.type == ElementType::boolean)
        return {{"", colour.value_or(field::class_colour(1)), KeyEntry::Mark::patch}};
    std::vector<KeyEntry> entries;
    const field::IgnoredLabels left_out = ignored();
    for (int label = 1; set_ && label < field::LabelSet::listed; ++label) {
        if (set_->has[label] != 0 && !left_out.has(label, *set_))
            entries.push_back(
                {class_name(settings_[keys::classes], label), field::class_colour(label), KeyEntry::Mark::patch});
    }
    return entries;
}

void LabelsLayer::paint(const ScreenPart& screen, const Viewpoint& viewpoint) {
    const std::optional<Vec3> colour = plain_colour(settings_);
    const bool is_filled = settings_[label_style_key] == "filled";
    const auto fill = static_cast<float>(settings_[label_opacity_key].value_or(is_overlay_ && !colour ? 0.45 : 1));
    const field::SampleMap map = sample_map(viewpoint, size(), coordinates(), cells());
    const float cell_pixels = static_cast<float>(size().width) / std::abs(map.pixel.x);
    field::paint_labels(
        context_.stream,
        {.labels = labels_,
         .map = map,
         .set = query_.on_device(),
         .ignored = ignored(),
         .fill_opacity = is_filled ? fill : 0,
         .outline_width =
             std::max(std::round(settings_[keys::line_width] * std::min(viewpoint.em / 9, cell_pixels / 90)), 1.0F),
         .zero = {{0.5F, 0.52F, 0.58F}, is_overlay_ ? 0 : 0.25F},
         .has_one_colour = colour.has_value(),
         .one_colour = colour.value_or(Vec3{})},
        screen);
    if (const std::optional<PointedSample> sample = pointed_sample(viewpoint, map)) {
        const ArrayView element = labels_.select(0, sample->cell).select(0, sample->row).slice(0, sample->column, 1);
        element_.request({&element, 1}, {sample->column, sample->row, sample->cell});
    }
}

std::vector<Stat> LabelsLayer::stats() {
    std::vector<Stat> stats{{"width", "Width", labels_.shape[2]}, {"height", "Height", labels_.shape[1]}};
    if (is_grid_) stats.push_back({"cells", "Cells", labels_.shape[0]});
    append(stats, summary_stats(values_.exact_summary()));
    return stats;
}

std::vector<Stat> LabelsLayer::readout() {
    std::vector<Stat> stats{
        {"size", "Size", fmt::format("{}x{} {}", size().width, size().height, name_of(labels_.type))}};
    append(stats, values_.readout());
    return stats;
}

std::optional<Pick> LabelsLayer::pick(const Viewpoint& viewpoint) {
    const std::optional<PointedSample> sample =
        pointed_sample(viewpoint, sample_map(viewpoint, size(), coordinates(), cells()));
    if (!sample) return std::nullopt;
    return Pick{is_grid_ ? ArrayShape{sample->cell, sample->row, sample->column}
                         : ArrayShape{sample->row, sample->column}};
}

std::vector<Stat> LabelsLayer::probe(const Viewpoint& viewpoint) {
    const std::optional<ProbedElements>& probed = element_.latest();
    if (!probed || !pick(viewpoint)) return {};
    const double label = probed->number(0);
    const std::string name = std::abs(label) < 1e9 ? class_name(settings_[keys::classes], std::llround(label)) : "";
    const bool is_named = !name.empty() && !parse_number<double>(name);
    return {{"pixel", "Column, row", fmt::format("{}, {}", probed->indices[0], probed->indices[1])},
            {"value", "Label", is_named ? fmt::format("{} ({})", name, probed->text(0)) : probed->text(0)}};
}

}  // namespace warpglass
