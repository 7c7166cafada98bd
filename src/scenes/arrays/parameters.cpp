#include "scenes/arrays/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "layers/kinds.hpp"
#include "scenes/file_parameters.hpp"
#include "show/pace.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

std::string checked_step(const std::string& text) {
    if (text == "auto" || text == "last" || parse_number<std::int64_t>(text)) return text;
    throw InputError("step cannot be '" + text + "': it must be auto, last or a whole number");
}

}  // namespace

std::string index_key(int axis) {
    return "index" + std::to_string(axis);
}

std::vector<Parameter> common_array_parameters() {
    std::vector<Choice> kinds{{"auto"}};
    for (const ArrayKind kind : all_array_kinds) {
        if (kind != ArrayKind::mesh) kinds.push_back({std::string(name_of(kind))});
    }
    kinds.push_back({"mesh"});  // It is last, so that the panel can leave it out.
    std::vector<Parameter> all{
        {.key = array_keys::kind,
         .label = "Show as",
         .kind = Parameter::Kind::choice,
         .initial = "auto",
         .choices = kinds,
         .help = "auto goes by the source and the shape."},
        {.key = array_keys::group,
         .label = "Share with",
         .kind = Parameter::Kind::text,
         .initial = "",
         .help = "The name of another array, or of a group. They are then drawn in one tile. Plain fields stay side by "
                 "side, and share their pan, zoom and range."},
        {.key = array_keys::compare,
         .label = "Compare with",
         .kind = Parameter::Kind::text,
         .initial = "",
         .help = "The name of an array of the same shape, which is subtracted from this one. NAME@STEP is an earlier "
                 "step of it."},
        {.key = array_keys::hidden,
         .label = "Hidden",
         .kind = Parameter::Kind::toggle,
         .initial = "false",
         .help = "Gives its room to the other arrays."}};
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        all.push_back(
            {.key = index_key(axis),
             .label = fmt::format("Index {}", axis),
             .kind = Parameter::Kind::integer,
             .initial = "0",
             .min = 0,
             .max = INT32_MAX,
             .help = "The place along one of the leading axes of an array that has more than its view takes."});
    }
    return all;
}

std::vector<Parameter> array_scene_parameters() {
    const std::vector<Parameter> own{
        {.key = array_keys::share,
         .label = "Time share",
         .initial = to_text(client::Pace::default_share),
         .min = protocol::min_share,
         .max = 1,
         .logarithmic = true,
         .help = "The share of the program's time that watching may take. The frame rate adapts to it."},
        {.key = array_keys::fps,
         .label = "Fixed FPS",
         .kind = Parameter::Kind::integer,
         .initial = "0",
         .min = 0,
         .max = 240,
         .help = "Holds this frame rate, whatever it costs the program. 0 adapts to the time share."},
        {.key = array_keys::history,
         .label = "History",
         .initial = "auto",
         .min = 0,
         .max = 1 << 20,
         .unit = "MiB",
         .choices = {{"auto"}},
         .help = "The host memory for a program's earlier steps. auto is an eighth of what is free, up to 2048."},
        {.key = array_keys::step,
         .label = "Step",
         .kind = Parameter::Kind::text,
         .initial = "auto",
         .normalise = checked_step,
         .help = "Of a saved run. auto is the one that was in view, or that of the first bad value."},
        {.key = array_keys::columns,
         .label = "Columns",
         .kind = Parameter::Kind::integer,
         .initial = "0",
         .min = 0,
         .max = 8,
         .help = "Of tiles. 0 makes them as large as they can be."},
        {.key = array_keys::enlarge,
         .label = "Enlarge",
         .kind = Parameter::Kind::text,
         .initial = "",
         .help = "The name of the array, or of the group, that fills the picture."},
        {.key = array_keys::theme,
         .label = "Theme",
         .kind = Parameter::Kind::choice,
         .initial = "dark",
         .choices = {{"dark"}, {"light"}},
         .help = "Of the picture. light suits paper."},
        {.key = array_keys::scale,
         .label = "Text scale",
         .initial = "1",
         .min = 0.5,
         .max = protocol::max_picture_scale,
         .logarithmic = true,
         .help =
             "Lays the picture out as one that is this many times smaller, and enlarges its text and lines to match."},
        {.key = array_keys::names,
         .label = "Filter",
         .kind = Parameter::Kind::text,
         .initial = "",
         .help = "Only the arrays whose names hold this text, in any case, get a tile."},
        {.key = array_keys::mask,
         .label = "Mask file",
         .kind = Parameter::Kind::text,
         .initial = "",
         .is_path = true,
         .change = Parameter::Change::rereads,
         .help = "For a picture: an image of the same size whose values are labels. Each but 0 gets a tint."}};
    return joined({array_reading_parameters(), sequence_parameters(), own});
}

bool is_read_with_the_file(const std::string& key) {
    static const std::vector<Parameter> all = array_scene_parameters();
    const auto found = std::ranges::find(all, key, &Parameter::key);
    return found != all.end() && found->change == Parameter::Change::rereads;
}

std::span<const Parameter> array_parameters(ArrayKind kind) {
    static const auto by_kind = [] {
        std::array<std::vector<Parameter>, all_array_kinds.size()> all;
        std::ranges::transform(all_array_kinds, all.begin(), [](ArrayKind each) {
            return joined({common_array_parameters(), layer_parameters(each)});
        });
        return all;
    }();
    return by_kind.at(static_cast<std::size_t>(kind));
}

void require_known(const ArraySetting& setting) {
    std::string fault = fmt::format("unknown parameter '{}': `warpglass list` gives those of each view", setting.key);
    for (const ArrayKind kind : all_array_kinds) {
        const std::span<const Parameter> parameters = array_parameters(kind);
        const auto known = std::ranges::find(parameters, setting.key, &Parameter::key);
        if (known == parameters.end()) continue;
        try {
            known->parse(setting.text);
            return;
        } catch (const InputError& error) {
            fault = error.what();
        }
    }
    throw InputError(fault);
}

}  // namespace warpglass
