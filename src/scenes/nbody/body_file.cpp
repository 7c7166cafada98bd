#include "scenes/nbody/body_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>
#include <string>

#include "core/bounds.hpp"
#include "core/input_error.hpp"
#include "io/body_array.hpp"
#include "io/physical_units.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/survey.hpp"
#include "scenes/file_parameters.hpp"
#include "scenes/nbody/parameters.hpp"

namespace warpglass::nbody {
namespace {

static_assert(io::Bodies::max_bodies == max_bodies);

const std::vector<std::string> extensions{".csv",  ".tsv", ".tab",  ".tipsy", ".std",
                                          ".tbin", ".npy", ".hdf5", ".txt",   ".dat"};
constexpr double widest_unit = 0x1p256;

double power_of_two_near(double value) {
    return std::clamp(std::exp2(std::round(std::log2(value))), 1 / widest_unit, widest_unit);
}

Units units_for(const Survey& found, double g) {
    Units units;
    units.length = power_of_two_near(found.radius);
    const double speed = std::max(found.speed, std::sqrt(g * found.mass / found.radius));
    units.time = speed > 0 ? power_of_two_near(found.radius / speed) : 1;
    // Far from the origin, a float would spend its digits on the way there.
    for (int axis = 0; axis < 3; ++axis) {
        const double steps = std::round(found.centre[axis] / units.length);
        units.origin[axis] = std::abs(steps) > 8 ? steps * units.length : 0;
    }
    return units;
}

// The header names some of a system's units, and no others.
bool names_part_of(const NamedG& system, const std::string& stated) {
    std::istringstream words(stated);
    bool names_one = false;
    for (std::string unit; words >> unit;) {
        if (unit == "?") continue;
        if (fmt::format(" {} ", system.units).find(' ' + unit + ' ') == std::string::npos) return false;
        names_one = true;
    }
    return names_one;
}

// Speeds alone only suggest units, since a cold cloud under G = 1 is as slow as orbits under a metric G. They can
// confirm a metric system that the header names in part.
std::string choose_g(const Survey& found, const std::string& stated, std::vector<std::string>& notices) {
    for (const auto& [name, g, units] : named_g) {
        // Bodies at rest have no unit of speed.
        if (stated != units && stated != units.substr(0, units.rfind(' ') + 1)) continue;
        notices.push_back(fmt::format("the file's units are '{}', so G is {:g}", name, g));
        return name;
    }
    if (const std::optional<double> g = io::g_in_units(stated); is_within(g.value_or(0), min_g, max_g)) {
        notices.push_back(fmt::format("the header's units make G {:g}", *g));
        return to_text(*g);
    }
    const double implied = found.orbital_g;
    for (const NamedG& system : std::span(named_g).first(3)) {
        if (implied < system.g / 20 || implied > system.g * 20) continue;
        if (names_part_of(system, stated)) {
            notices.push_back(fmt::format("the header and the speeds suit '{}', so G is {:g}: set G if it is not",
                                          system.name, system.g));
            return system.name;
        }
        notices.push_back(fmt::format(
            "G is 1, but the speeds would suit the units '{0}': if those are the file's, set G={0}", system.name));
        return "1";
    }
    constexpr NamedG au_year = named_g[3];
    if ((stated.empty() || stated.starts_with("msun au")) && implied > au_year.g / 3 && implied < au_year.g * 3) {
        notices.push_back(fmt::format(
            "G is 1, but the speeds would suit solar masses, au and years: if those are the units, set G={}",
            au_year.name));
    } else if (implied > 0 && (implied < 5e-4 || implied > 1e4)) {
        notices.push_back(
            fmt::format("G is 1, but the speeds would suit about {:.1g}: set G if the file has other units", implied));
    } else if (!stated.empty()) {
        notices.emplace_back("G is 1, which may not suit the units in the header: set G for them");
    }
    return "1";
}

const NamedG* system_with(double g) {
    const NamedG* found = std::ranges::find(named_g, g, &NamedG::g);
    return found != std::end(named_g) ? found : nullptr;
}

std::string g_as_text(double g) {
    const NamedG* system = system_with(g);
    return system != nullptr ? system->name : to_text(g);
}

std::vector<Body> in_units(const io::Bodies& bodies, const Units& units, double g, Progress& progress) {
    std::vector<Body> result;
    result.reserve(bodies.count());
    for_each_index(progress, bodies.count(),
                   [&](std::size_t index) { result.push_back(units.body_of(bodies.row(index), g)); });
    return result;
}

// A header has the units of a named G. It states any other G, unless a reader would choose that anyway.
void describe_units(io::Bodies& bodies, double g, Progress& progress) {
    bodies.g.reset();
    if (const NamedG* system = system_with(g)) {
        bodies.units = system->units;
        return;
    }
    std::vector<std::string> notices;
    if (io::g_in_units(bodies.units) == g) return;
    if (g != 1 || choose_g(survey(in_units(bodies, {}, 1, progress)), bodies.units, notices) != "1") bodies.g = g;
}

std::string with_two_digits(double value) {
    return fmt::format("{:.2g}", value);
}

void take_stated(BodyFile& file, const std::vector<Parameter>& ranges, const std::string& key,
                 std::optional<double> value) {
    if (!value) return;
    const Parameter& range = *std::ranges::find(ranges, key, &Parameter::key);
    if (is_within(*value, range.min, range.max)) {
        file.assignments.push_back(key + "=" + to_text(*value));
    } else {
        file.bodies.notices.push_back(
            fmt::format("the header's {} of {:g} is not used: it must be {}", key, *value, range.valid_values()));
    }
}

std::vector<Parameter> parameters_for(const Units& units, const Stepping& stepping) {
    std::vector<Parameter> widened = parameters();
    for (Parameter& parameter : widened) {
        if (parameter.key == keys::preset.name) {
            std::ranges::find(parameter.choices, "file", &Choice::name)->implies = {
                {keys::dt, with_two_digits(stepping.dt * units.time)},
                {keys::softening, with_two_digits(stepping.softening * units.length)}};
        }
        if (parameter.key != keys::dt.name && parameter.key != keys::softening.name) continue;
        const double unit = parameter.key == keys::dt.name ? units.time : units.length;
        parameter.min *= std::min(unit, 1.0);
        parameter.max *= std::max(unit, 1.0);
    }
    return widened;
}

io::Bodies bodies_in(const ReadRequest& request) {
    const std::string columns =
        request.settings[warpglass::keys::columns] == "auto" ? "" : request.settings[warpglass::keys::columns];
    if (request.dataset == nullptr) return io::read_bodies(request.contents, request.progress, columns);
    if (request.dataset->bodies) return std::move(*request.dataset->bodies);
    return io::bodies_of_array(*request.dataset, columns, request.progress);
}

std::unique_ptr<Document> read(const ReadRequest& request) {
    auto file = std::make_unique<BodyFile>();
    file->bodies = bodies_in(request);
    if (request.dataset != nullptr && !request.dataset->bodies) file->other_scenes = {"image", "plot"};
    const Survey found = survey(file->scaled(1));
    const bool g_is_set = std::ranges::count(request.keys_set_by_user, keys::g.name) != 0;
    io::Bodies& table = file->bodies;
    const std::string g_text = g_is_set  ? request.settings[keys::g]
                               : table.g ? g_as_text(*table.g)
                                         : choose_g(found, table.units, table.notices);
    const double g = parse_g(g_text);
    file->units = units_for(found, g);
    constexpr double min_dt = 2e-9;
    file->stepping = suggest_stepping(file->scaled(g));
    file->stepping.dt = std::max(file->stepping.dt, min_dt);
    file->declare(parameters_for(file->units, file->stepping));
    file->assignments = {"preset=file", "G=" + g_text};
    // A handful of bodies has trails, which show their orbits.
    if (table.count() > max_in_handful) file->assignments.emplace_back("renderer=plain");
    take_stated(*file, *file->parameters, keys::dt, file->bodies.dt);
    take_stated(*file, *file->parameters, keys::softening, file->bodies.softening);
    file->notices = std::move(table.notices);
    return file;
}

Claim claim(const FileHead& head) {
    const std::string& bytes = head.bytes;
    if (io::is_tipsy(bytes) || io::is_ascii_tipsy(bytes)) return Claim::certain;
    if (io::is_body_table(bytes)) return Claim::likely;
    return std::ranges::count(extensions, head.extension) != 0 ? Claim::possible : Claim::none;
}

// A column's texts are saved as one, each with a zero after it.
void exchange_extras(StateArchive& archive, io::Bodies& bodies) {
    for (std::size_t index = 0;; ++index) {
        StateArchive column = archive.within(fmt::format("column{}/", index));
        if (archive.is_loading() ? !column.has("name") : index == bodies.extras.size()) return;
        io::Bodies::Extra& extra = archive.is_loading() ? bodies.extras.emplace_back() : bodies.extras[index];
        std::string texts;
        for (const std::string& text : extra.texts) texts.append(text, 0, text.find('\0')).push_back('\0');
        column.text("name", extra.name);
        column.vector("numbers", extra.numbers);
        column.text("texts", texts);
        if (!archive.is_loading()) continue;
        for (std::size_t at = 0; at < texts.size(); at += extra.texts.back().size() + 1)
            extra.texts.emplace_back(&texts[at]);
        column.require((extra.texts.empty() ? extra.numbers.size() : extra.texts.size()) == bodies.count(), "numbers",
                       "they do not fit the bodies");
    }
}

}  // namespace

void BodyFile::exchange_state(StateArchive& archive) {
    archive.vector("file_bodies", bodies.values);
    archive.value("file_time", bodies.time);
    archive.value("file_gas", bodies.gas);
    archive.value("file_stars", bodies.stars);
    archive.value("file_units", units);
    archive.value("file_stepping", stepping);
    if (!archive.is_loading() || archive.has("file_header_units")) archive.text("file_header_units", bodies.units);
    exchange_extras(archive, bodies);
    if (!archive.is_loading()) return;

    const auto is_unit = [](double unit) { return unit >= 1 / widest_unit && unit <= widest_unit; };
    const std::size_t count = bodies.count();
    bool whole =
        count > 0 && bodies.values.size() % io::Bodies::columns.size() == 0 && bodies.gas <= count &&
        bodies.stars <= count - bodies.gas && is_unit(units.length) && is_unit(units.time) &&
        std::isfinite(bodies.time) && stepping.dt > 0 && stepping.softening >= 0 &&
        are_bounded({units.origin[0], units.origin[1], units.origin[2], stepping.dt, stepping.softening}, widest_unit);
    for_each_index(archive.progress(), count,
                   [&](std::size_t index) { whole = whole && io::fault_of(bodies.row(index)).empty(); });
    if (!whole) throw InputError("the saved bodies are damaged");
    declare(parameters_for(units, stepping));
}

void BodyFile::continue_from(const Document& earlier) {
    constexpr double widest_ratio = 256;
    const auto& file = static_cast<const BodyFile&>(earlier);
    const auto is_near = [](double one, double other) {
        return is_within(one / other, 1 / widest_ratio, widest_ratio);
    };
    const auto& [x, y, z] = units.origin;
    const auto& [old_x, old_y, old_z] = file.units.origin;
    if (!is_near(units.length, file.units.length) || !is_near(units.time, file.units.time) ||
        std::hypot(x - old_x, y - old_y, z - old_z) > widest_ratio * file.units.length)
        return;
    units = file.units;
    stepping = file.stepping;
    parameters = file.parameters;
}

std::vector<Body> BodyFile::scaled(double g, Progress& progress) const {
    return in_units(bodies, units, g, progress);
}

bool BodyFile::suggests(double dt, double softening) const {
    return with_two_digits(dt) == with_two_digits(stepping.dt * units.time) &&
           with_two_digits(softening) == with_two_digits(stepping.softening * units.length);
}

double BodyFile::total_mass() const {
    double mass = 0;
    for (std::size_t index = 0; index < bodies.count(); ++index) mass += bodies.row(index)[0];
    return mass;
}

FileReader body_reader() {
    return {.kind = "Bodies",
            .extensions = extensions,
            .max_bytes = io::Bodies::max_bytes,
            .claim = claim,
            .takes_datasets = true,
            .claims_dataset =
                [](const io::Dataset& dataset, const io::ReadOptions& options) {
                    return dataset.bodies || io::has_body_shape(dataset) || !options.columns.empty();
                },
            .read = read,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<BodyFile>(); }};
}

const BodyFile& body_file_in(const SceneContext& context) {
    const auto* file = dynamic_cast<const BodyFile*>(context.document.get());
    if (file == nullptr) throw InputError("preset=file needs bodies: open a table, a Tipsy file or a .npy array");
    return *file;
}

std::vector<ExportFormat> body_exports() {
    return {{".csv", "CSV table"}, {".npy", "NumPy array"}, {".tipsy", "Tipsy"}};
}

std::string write_bodies(std::string_view extension, io::Bodies bodies, const Constants& constants,
                         Progress& progress) {
    if (extension == ".tipsy") return io::write_tipsy(bodies, constants.softening, progress);
    if (extension == ".npy") {
        bodies.g = constants.g;
        bodies.dt = constants.dt;
        bodies.softening = constants.softening;
        return io::write_body_array(bodies, progress);
    }
    Progress surveying = progress.part(0, 0.05F);
    describe_units(bodies, constants.g, surveying);
    Progress writing = progress.part(0.05F, 1);
    return io::write_body_table(bodies, writing);
}

std::string reopening_notice(std::string_view extension, const Constants& constants) {
    if (extension == ".npy") return "";
    return fmt::format(
        "a {} file does not bring back all settings: to go on as now, open it with {}--set dt={} --set softening={}",
        extension, extension == ".tipsy" ? "--set G=" + g_as_text(constants.g) + " " : "", constants.dt,
        constants.softening);
}

}  // namespace warpglass::nbody
