#include "app/commands.hpp"
#include "app/json.hpp"
#include "compute/cuda_api.hpp"
#include "interop/mode_traits.hpp"
#include "layers/kinds.hpp"
#include "scenes/arrays/parameters.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

Json describe(const Parameter& parameter, const Value& initial) {
    constexpr std::array types{"integer", "real", "boolean", "choice", "text", "transfer", "text"};
    Json entry{{"key", parameter.key},
               {"label", parameter.label},
               {"type", types.at(static_cast<std::size_t>(parameter.kind))},
               {"default", to_json_value(initial)},
               {"unit", parameter.unit},
               {"help", parameter.help}};
    if (parameter.kind == Parameter::Kind::integer || parameter.kind == Parameter::Kind::real) {
        entry["min"] = parameter.min;
        entry["max"] = parameter.max;
    }
    for (const Choice& choice : parameter.choices) entry["choices"].push_back(choice.name);
    for (const Condition& condition : parameter.shown_when) entry["shown_when"][condition.key] = condition.values;
    return entry;
}

Json describe(const std::vector<Parameter>& parameters, Backend backend) {
    const Settings defaults(parameters, backend);
    Json list = Json::array();
    for (const Parameter& parameter : parameters) list.push_back(describe(parameter, defaults.value(parameter.key)));
    return list;
}

void print_parameters(const std::vector<Parameter>& parameters, Backend backend) {
    const Settings defaults(parameters, backend);
    for (const Parameter& parameter : parameters) {
        fmt::print("  {:<26} {} [{}{}]\n", parameter.key + "=" + to_text(defaults.value(parameter.key)), parameter.help,
                   parameter.valid_values(), parameter.unit.empty() ? "" : " " + parameter.unit);
    }
}

std::vector<Parameter> parameters_of_arrays() {
    return joined({array_scene_parameters(), common_array_parameters()});
}

// The others have their parameters listed with the scenes of their names.
std::vector<ArrayKind> kinds_without_a_scene(std::span<const SceneInfo> scenes) {
    std::vector<ArrayKind> kinds(all_array_kinds.begin(), all_array_kinds.end());
    std::erase_if(kinds,
                  [&](ArrayKind kind) { return std::ranges::count(scenes, name_of(kind), &SceneInfo::name) > 0; });
    return kinds;
}

void list_as_json(std::span<const SceneInfo> scenes, Backend backend) {
    Json document{{"backend", name_of(backend)}};
    for (const SceneInfo& scene : scenes)
        document["scenes"].push_back(
            {{"name", scene.name}, {"summary", scene.summary}, {"parameters", describe(scene.parameters, backend)}});
    document["array_parameters"] = describe(parameters_of_arrays(), backend);
    for (const ArrayKind kind : kinds_without_a_scene(scenes))
        document["kinds"].push_back(
            {{"name", name_of(kind)}, {"parameters", describe(layer_parameters(kind), backend)}});
    for (const Mode mode : all_modes)
        document["modes"].push_back({{"name", name_of(mode)}, {"summary", traits_of(mode).summary}});
    print_json(document);
}

void list_as_text(std::span<const SceneInfo> scenes, Backend backend) {
    fmt::print("Scenes (--scene NAME), with their parameters (--set KEY=VALUE) and defaults on the {} back end\n",
               name_of(backend));
    for (const SceneInfo& scene : scenes) {
        fmt::print("\n{}: {}\n", scene.name, scene.summary);
        print_parameters(scene.parameters, backend);
    }
    fmt::print("\nThe arrays of files and programs take the parameters of their views, and these\n");
    print_parameters(parameters_of_arrays(), backend);
    for (const ArrayKind kind : kinds_without_a_scene(scenes)) {
        fmt::print("\nkind={}\n", name_of(kind));
        print_parameters(layer_parameters(kind), backend);
    }
    fmt::print("\nModes (--mode NAME); `warpglass doctor` says which work here\n\n");
    fmt::print("  {:<10} {}\n", "auto", "the fastest, by a short measurement");
    for (const Mode mode : all_modes) fmt::print("  {:<10} {}\n", name_of(mode), traits_of(mode).summary);
}

}  // namespace

void run_list(const Options& options) {
    const auto detected = [&] {
        return why_cuda_is_unusable(system_cuda(), options.interop.device.value_or(0)).empty() ? Backend::cuda
                                                                                               : Backend::cpu;
    };
    const Backend backend = options.interop.backend ? *options.interop.backend : detected();
    (options.json ? list_as_json : list_as_text)(options.scenes, backend);
}

}  // namespace warpglass
