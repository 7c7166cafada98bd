#include "scenes/program/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenes/array_file.hpp"
#include "show/pace.hpp"
#include "state/parameter_lists.hpp"
#include "views/field/parameters.hpp"
#include "views/mesh/mesh_view.hpp"
#include "views/plot/plot_view.hpp"
#include "views/points/points_view.hpp"
#include "views/volume/parameters.hpp"

namespace warpglass::program {
namespace {

std::vector<Parameter> with_own(const std::vector<Parameter>& of_view) {
    std::vector<Choice> kinds;
    kinds.reserve(protocol::kind_names.size());
    for (const std::string_view name : protocol::kind_names) kinds.push_back({std::string(name)});
    const std::vector<Parameter> own{
        {.key = keys::kind,
         .label = "Show as",
         .kind = Parameter::Kind::choice,
         .initial = "auto",
         .choices = kinds,
         .help = "auto goes by the shape."},
        {.key = keys::group,
         .label = "Share with",
         .kind = Parameter::Kind::text,
         .initial = "",
         .help = "The name of another array, or of a group. Points and meshes then share one picture. Fields of one "
                 "size share their pan, zoom and range."},
        {.key = keys::hidden,
         .label = "Hidden",
         .kind = Parameter::Kind::toggle,
         .initial = "false",
         .help = "Gives its room to the other arrays."}};
    return joined({own, leading_axis_parameters(), of_view});
}

const auto& parameters_by_kind() {
    static const std::array all{with_own(plot_parameters()), with_own(points_parameters()),
                                with_own(field_parameters()), with_own(volume_parameters()),
                                with_own(mesh_parameters())};
    return all;
}

}  // namespace

std::vector<Parameter> scene_parameters() {
    return {{.key = keys::share,
             .label = "Time share",
             .initial = to_text(client::Pace::default_share),
             .min = protocol::min_share,
             .max = 1,
             .logarithmic = true,
             .help = "The share of the program's time that watching may take. The frame rate adapts to it."},
            {.key = keys::fps,
             .label = "Fixed FPS",
             .kind = Parameter::Kind::integer,
             .initial = "0",
             .min = 0,
             .max = 240,
             .help = "Holds this frame rate, whatever it costs the program. 0 adapts to the time share."},
            {.key = keys::columns,
             .label = "Columns",
             .kind = Parameter::Kind::integer,
             .initial = "0",
             .min = 0,
             .max = 8,
             .help = "Of tiles. 0 makes them as large as they can be."},
            {.key = keys::enlarge,
             .label = "Enlarge",
             .kind = Parameter::Kind::text,
             .initial = "",
             .help = "The name of the array that fills the picture."}};
}

std::span<const Parameter> array_parameters(protocol::Kind kind) {
    return parameters_by_kind().at(static_cast<std::size_t>(kind) - 1);
}

ArraySetting ArraySetting::parse(const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) throw InputError(fmt::format("'{}' is not KEY=VALUE", assignment));
    ArraySetting setting{std::nullopt, assignment.substr(0, equals), assignment.substr(equals + 1)};
    if (const std::size_t slash = setting.key.rfind('/'); slash != std::string::npos) {
        setting.name = setting.key.substr(0, slash);
        setting.key.erase(0, slash + 1);
    }
    std::string fault = fmt::format("unknown parameter '{}': `warpglass list` gives those of each view", setting.key);
    for (const std::vector<Parameter>& parameters : parameters_by_kind()) {
        const auto known = std::ranges::find(parameters, setting.key, &Parameter::key);
        if (known == parameters.end()) continue;
        try {
            known->parse(setting.text);
            return setting;
        } catch (const InputError& error) {
            fault = error.what();
        }
    }
    throw InputError(fault);
}

}  // namespace warpglass::program
