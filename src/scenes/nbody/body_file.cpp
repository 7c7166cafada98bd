#include "scenes/nbody/body_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "io/npy.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/survey.hpp"
#include "scenes/nbody/parameters.hpp"

namespace warpglass::nbody {
namespace {

static_assert(io::Bodies::max_bodies == max_bodies);

const std::vector<std::string> extensions{".csv", ".tsv", ".tab", ".tipsy", ".std", ".tbin", ".npy", ".txt", ".dat"};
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

// Few files state their units. Speeds that would hold the bodies in orbit under a metric G are ten million times off
// under 1, and so leave no doubt. Other units are too close to each other, or to a cold start, to be chosen for the
// user.
std::string choose_g(const Survey& found, const std::string& stated, std::vector<std::string>& notices) {
    for (const auto& [name, g, units] : named_g) {
        // Bodies at rest have no unit of speed.
        if (stated != units && stated != units.substr(0, units.rfind(' ') + 1)) continue;
        notices.push_back(fmt::format("the header's units are '{}', so G is {:g}", name, g));
        return name;
    }
    const double implied = found.orbital_g;
    for (const auto& [name, g, units] : std::span(named_g).first(3)) {
        if (implied < g / 20 || implied > g * 20) continue;
        notices.push_back(
            fmt::format("the speeds suit G = {:g}, so the units are taken to be '{}': set G if they are not", g, name));
        return name;
    }
    if (implied > 0 && (implied < 5e-4 || implied > 1e4)) {
        notices.push_back(
            fmt::format("G is 1, but the speeds would suit about {:.1g}: set G if the file has other units", implied));
    } else if (!stated.empty()) {
        notices.emplace_back("G is 1, which may not suit the units in the header: set G for them");
    }
    return "1";
}

std::vector<Parameter> parameters_for(const Units& units, const Stepping& stepping) {
    std::vector<Parameter> widened = parameters();
    for (Parameter& parameter : widened) {
        if (parameter.key == keys::preset.name) {
            std::ranges::find(parameter.choices, "file", &Choice::name)->implies = {
                {"dt", fmt::format("{:.2g}", stepping.dt * units.time)},
                {"softening", fmt::format("{:.2g}", stepping.softening * units.length)}};
        }
        if (parameter.key != keys::dt.name && parameter.key != keys::softening.name) continue;
        const double unit = parameter.key == keys::dt.name ? units.time : units.length;
        parameter.min *= std::min(unit, 1.0);
        parameter.max *= std::max(unit, 1.0);
    }
    return widened;
}

std::unique_ptr<Document> read(const ReadRequest& request) {
    auto file = std::make_unique<BodyFile>();
    file->bodies = io::read_bodies(request.contents, request.progress);
    const Survey found = survey(file->scaled(1));
    const bool g_is_set = std::ranges::count(request.keys_set_by_user, keys::g.name) != 0;
    const std::string g_text =
        g_is_set ? request.settings[keys::g] : choose_g(found, file->bodies.units, file->bodies.notices);
    const double g = parse_g(g_text);
    file->units = units_for(found, g);
    constexpr double min_dt = 2e-9;
    file->stepping = suggest_stepping(file->scaled(g));
    file->stepping.dt = std::max(file->stepping.dt, min_dt);
    file->parameters = parameters_for(file->units, file->stepping);
    file->assignments = {"preset=file", "G=" + g_text};
    return file;
}

Claim claim(const FileHead& head) {
    const std::string bytes = head.unpacked();
    if (io::is_npy(bytes)) {
        const auto header = io::peek_npy_header(bytes);
        const bool fits = header && header->shape.size() == 2 && header->shape[1] == io::Bodies::columns.size();
        return fits ? Claim::likely : Claim::possible;
    }
    if (io::is_tipsy(bytes)) return Claim::certain;
    if (io::is_body_table(bytes)) return Claim::likely;
    return std::ranges::count(extensions, head.extension) != 0 ? Claim::possible : Claim::none;
}

}  // namespace

void BodyFile::exchange_state(StateArchive& archive) {
    archive.vector("file_bodies", bodies.values);
    archive.value("file_time", bodies.time);
    archive.value("file_gas", bodies.gas);
    archive.value("file_stars", bodies.stars);
    archive.value("file_units", units);
    archive.value("file_stepping", stepping);
    if (!archive.is_loading()) return;

    const auto is_unit = [](double unit) { return unit >= 1 / widest_unit && unit <= widest_unit; };
    const std::size_t count = bodies.count();
    bool whole = count > 0 && bodies.values.size() % io::Bodies::columns.size() == 0 && bodies.gas <= count &&
                 bodies.stars <= count - bodies.gas && is_unit(units.length) && is_unit(units.time);
    for (std::size_t index = 0; whole && index < count; ++index) whole = io::fault_of(bodies.row(index)).empty();
    if (!whole) throw InputError("the saved bodies are damaged");
    parameters = parameters_for(units, stepping);
}

std::vector<Body> BodyFile::scaled(double g) const {
    std::vector<Body> result(bodies.count());
    for (std::size_t index = 0; index < result.size(); ++index) result[index] = units.body_of(bodies.row(index), g);
    return result;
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
            .read = read,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<BodyFile>(); }};
}

const BodyFile& body_file_in(const SceneContext& context) {
    const auto* file = dynamic_cast<const BodyFile*>(context.document.get());
    if (file == nullptr) throw InputError("preset=file needs bodies: open a table, a Tipsy file or a .npy array");
    return *file;
}

std::vector<ExportFormat> body_exports() {
    return {{".csv", "Table"}, {".npy", "NumPy array"}, {".tipsy", "Tipsy"}};
}

std::string write_bodies(std::string_view extension, const io::Bodies& bodies, double softening) {
    if (extension == ".tipsy") return io::write_tipsy(bodies, softening);
    return extension == ".npy" ? io::write_body_array(bodies) : io::write_body_table(bodies);
}

}  // namespace warpglass::nbody
