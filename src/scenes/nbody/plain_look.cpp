#include "scenes/nbody/plain_look.hpp"

#include <fmt/ranges.h>

#include <map>

#include "scenes/nbody/parameters.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass::nbody {
namespace {

Settings points_settings() {
    static const std::vector<Parameter> declared = points_parameters();
    return {declared, Backend::cpu};
}

struct Colours {
    std::vector<double> values;
    std::string title;
};

// Texts are numbered as they first appear.
Colours colours_of_column(const io::Bodies::Extra& column) {
    constexpr std::size_t max_listed = 8;
    Colours colours{column.numbers, column.name};
    std::map<std::string_view, std::size_t> numbers;
    std::vector<std::string> listed;
    for (const std::string& text : column.texts) {
        const auto [entry, is_new] = numbers.try_emplace(text, numbers.size());
        if (is_new && listed.size() <= max_listed) listed.push_back(fmt::format("{} {}", entry->second, text));
        colours.values.push_back(static_cast<double>(entry->second));
    }
    if (!listed.empty() && listed.size() <= max_listed) colours.title += fmt::format(": {}", fmt::join(listed, ", "));
    return colours;
}

Colours colours_of_file(const std::string& name, const io::Bodies& bodies) {
    const auto extra = std::ranges::find(bodies.extras, name, &io::Bodies::Extra::name);
    if (extra != bodies.extras.end()) return colours_of_column(*extra);
    Colours colours{{}, name == "mass" ? name : "family: 0 gas, 1 dark matter, 2 stars"};
    for (std::size_t index = 0; index < bodies.count(); ++index)
        colours.values.push_back(name == "mass"                          ? bodies.row(index)[0]
                                 : index < bodies.gas                    ? 0
                                 : index < bodies.count() - bodies.stars ? 1
                                                                         : 2);
    return colours;
}

Colours masses_of(const Simulation& simulation) {
    Colours colours{{}, "mass"};
    for (const Body& body : simulation.snapshot().bodies) colours.values.push_back(body.mass);
    return colours;
}

}  // namespace

std::vector<Parameter> plain_look_parameters() {
    std::vector<Parameter> all = points_parameters();
    std::erase_if(all, [](const Parameter& each) {
        return each.key == warpglass::keys::camera.name || each.key == warpglass::keys::turn.name;
    });
    parameter_in(all, keys::colour_by.name) = {
        .key = keys::colour_by,
        .label = "Colour by",
        .kind = Parameter::Kind::text,
        .initial = "speed",
        .implies = {{warpglass::keys::window, "auto"}, {"colour", "auto"}},
        .section = Parameter::Section::colour,
        .help = "speed, mass, a snapshot's family, or any further column of the file."};
    for (Parameter& parameter : all) parameter.shown_when.push_back({keys::renderer, {"plain"}});
    return all;
}

PlainLook::PlainLook(const ViewContext& context, const Simulation& simulation, std::size_t bodies, const Units& units)
    : stream_(context.stream),
      simulation_(simulation),
      units_(units),
      rows_(stream_, bodies),
      view_(context, points_settings(), std::make_unique<PointsLayer>(context, points_settings())) {}

void PlainLook::update(const Settings& settings, const BodyFile* file, bool is_new_file) {
    std::vector<std::string> names{"speed", "mass"};
    if (file != nullptr) {
        if (file->bodies.gas + file->bodies.stars > 0) names.emplace_back("family");
        for (const io::Bodies::Extra& extra : file->bodies.extras) names.push_back(extra.name);
    }
    const std::string name = settings[keys::colour_by];
    if (std::ranges::count(names, name) == 0)
        throw InputError(fmt::format("colour_by cannot be '{}': these bodies have {}", name, fmt::join(names, ", ")));
    if (name != colour_by_ || is_new_file) {
        const Colours colours = name == "speed"   ? Colours{{}, name}
                                : file != nullptr ? colours_of_file(name, file->bodies)
                                                  : masses_of(simulation_);
        Array<double> values =
            colours.values.empty() ? Array<double>() : Array<double>(stream_, std::span(colours.values));
        stream_.synchronize();  // Kernels may still be reading the last values.
        values_ = std::move(values);
        title_ = colours.title;
        colour_by_ = name;
        refresh();
    }
    column_names_ = std::move(names);

    Settings of_view = points_settings();
    for (const Parameter& parameter : of_view.parameters()) {
        if (parameter.key != keys::colour_by.name) of_view.adopt(parameter.key, settings.value(parameter.key));
    }
    if (settings[warpglass::keys::legend] && settings[warpglass::keys::title].empty())
        of_view.adopt(warpglass::keys::title.name, title_);
    view_.update(of_view);
}

void PlainLook::report(ParameterReport& report) const {
    view_.report(report);
    for (const std::string& name : column_names_) report.suggest(keys::colour_by, name);
}

void PlainLook::refresh() {
    const auto count = static_cast<std::int64_t>(rows_.size());
    const int device = stream_.device().index();
    simulation_.write_speeds(rows_.data(), units_.origin, units_.length, units_.speed());
    view_.show(
        {ArrayView::dense(rows_.data(), ElementType::float64, {count, 4}, device),
         values_.size() == 0 ? ArrayView{} : ArrayView::dense(values_.data(), ElementType::float64, {count}, device)});
}

}  // namespace warpglass::nbody
