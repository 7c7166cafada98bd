// Gadget, SWIFT and AREPO keep each type of particle in a group of its own, with Coordinates, Velocities and Masses.
#if WARPGLASS_HAS_HDF5

#include <algorithm>

#include "core/text.hpp"
#include "io/hdf5_file.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

constexpr int gas_type = 0, star_type = 4;
// Bodies keep the gas first and the stars last.
constexpr int particle_types[]{gas_type, 1, 2, 3, 5, 6, star_type};

std::optional<double> first_number(const Hdf5File& file, std::initializer_list<const char*> names) {
    for (const char* group : {"Header", "Units", "Parameters"}) {
        for (const char* name : names) {
            if (const std::vector<double> numbers = file.attribute(group, name).numbers; !numbers.empty())
                return numbers[0];
        }
    }
    return std::nullopt;
}

std::optional<double> g_of(const Hdf5File& file) {
    constexpr double g_in_cgs = 6.6743e-8;
    if (const auto g = first_number(file, {"GravityConstantInternal"}); g.value_or(0) > 0) return g;
    const auto length = first_number(file, {"UnitLength_in_cm", "UnitLength_In_CGS", "Unit length in cgs (U_L)"});
    const auto mass = first_number(file, {"UnitMass_in_g", "UnitMass_In_CGS", "Unit mass in cgs (U_M)"});
    auto speed = first_number(file, {"UnitVelocity_in_cm_per_s", "UnitVelocity_In_CGS"});
    if (const auto time = first_number(file, {"Unit time in cgs (U_t)"}); time && length) speed = *length / *time;
    if (!length || !mass || !speed) return std::nullopt;
    const double g = g_in_cgs * *mass / (*length * *speed * *speed);
    return std::isnormal(g) ? std::optional(g) : std::nullopt;
}

// One file of a snapshot.
struct SnapshotPart {
    const Hdf5File& file;
    const std::vector<NamedArray>& arrays;
    Progress& progress;

    // Appends the rows of one type's particles. `room` is how many more bodies there may be.
    void add_particles(int type, std::vector<double>& rows, std::size_t& room,
                       std::vector<std::string>& notices) const {
        const std::string group = fmt::format("PartType{}/", type);
        const auto note = [&](const char* text) {
            if (std::ranges::count(notices, group + text) == 0) notices.push_back(group + text);
        };
        const auto found = std::ranges::find(arrays, group + "Coordinates", &NamedArray::name);
        if (found == arrays.end()) return;
        if (found->weight / 3 > static_cast<double>(room))
            throw InputError(fmt::format("there are more than the limit of {} bodies: set array to show one dataset",
                                         Bodies::max_bodies));
        const auto count = static_cast<std::size_t>(found->weight / 3);
        room -= count;
        rows.resize(rows.size() + 7 * count);
        const std::span<double> own = std::span(rows).last(7 * count);
        copy_columns(found->name, own, 1, 3);
        if (!copy_columns(group + "Velocities", own, 4, 3)) note(" has no Velocities, so it starts at rest");
        if (copy_columns(group + "Masses", own, 0, 1) || copy_columns(group + "DynamicalMasses", own, 0, 1)) return;
        const std::vector<double> table = file.attribute("Header", "MassTable").numbers;
        const double mass = type < std::ssize(table) ? table[type] : 0;
        if (mass == 0) note(" has no masses, so it pulls on nothing");
        for (std::size_t index = 0; index < count; ++index) own[7 * index] = mass;
    }

    bool copy_columns(const std::string& path, std::span<double> rows, int column, std::int64_t width) const {
        if (std::ranges::count(arrays, path, &NamedArray::name) == 0) return false;
        const HostArray array = file.read(path, progress);
        const std::int64_t count = std::ssize(rows) / 7;
        if (array.shape != (width == 1 ? ArrayShape{count} : ArrayShape{count, width}) || is_complex(array.type))
            throw InputError(fmt::format("{} has the shape {}, which does not suit {} particles", path,
                                         shape_text(array.shape), count));
        for (std::int64_t i = 0; i < count * width; ++i)
            rows[7 * (i / width) + column + i % width] =
                load_real<double>(array.type, &array.bytes[i * size_of(array.type)]);
        return true;
    }
};

// The parts are named as snap_007.0.hdf5 and snap_007.1.hdf5. Gives those that are there, in order, or the file alone.
std::vector<std::filesystem::path> parts_of(const std::filesystem::path& path, double count) {
    constexpr double max_parts = 1 << 16;
    if (count > max_parts)
        throw InputError(fmt::format("its snapshot has {:g} files: the limit is {:g}", count, max_parts));
    const std::string number = path.stem().extension().string();
    const auto own = parse_number<int>(std::string_view(number).substr(number.empty() ? 0 : 1));
    if (!own || *own < 0 || !(*own < count)) return {path};
    std::vector<std::filesystem::path> parts;
    for (int index = 0; index < count; ++index) {
        const std::filesystem::path part =
            index == *own ? path
                          : path.parent_path() /
                                fmt::format("{}.{}{}", path.stem().stem().string(), index, path.extension().string());
        if (std::error_code ignored; std::filesystem::is_regular_file(part, ignored)) parts.push_back(part);
    }
    return parts;
}

Bodies read_parts(const std::vector<std::filesystem::path>& parts, const std::filesystem::path& path,
                  const SnapshotPart& own) {
    Bodies bodies;
    std::array<std::vector<double>, std::size(particle_types)> rows;
    std::size_t room = Bodies::max_bodies;
    const auto add = [&](const SnapshotPart& part) {
        for (const int type : particle_types) part.add_particles(type, rows.at(type), room, bodies.notices);
    };
    for (const std::filesystem::path& part : parts) try {
            if (part == path) {
                add(own);
                continue;
            }
            ByteSource source = ByteSource::of_file(part);
            const Hdf5File file(source, own.progress);
            if (first_number(file, {"Time"}) != first_number(own.file, {"Time"}))
                throw InputError("its time is not that of the snapshot");
            add({file, file.contents().arrays, own.progress});
        } catch (const InputError& error) {
            if (part == path) throw;
            throw InputError(fmt::format("its part {}: {}", part.filename().string(), error.what()));
        }
    bodies.gas = rows[gas_type].size() / 7;
    bodies.stars = rows[star_type].size() / 7;
    bodies.values.reserve(7 * (Bodies::max_bodies - room));
    Bodies::Extra& types = bodies.extras.emplace_back(Bodies::Extra{"type"});
    for (const int type : particle_types) {
        const std::vector<double> of_type = std::move(rows.at(type));
        bodies.values.insert(bodies.values.end(), of_type.begin(), of_type.end());
        types.numbers.resize(bodies.count(), type);
    }
    return bodies;
}

}  // namespace

void read_snapshot(Dataset& dataset, const Hdf5File& file, const std::vector<NamedArray>& arrays,
                   const std::filesystem::path& path, const ReadOptions& options, Progress& progress) {
    const double count = first_number(file, {"NumFilesPerSnapshot"}).value_or(1);
    const std::vector<std::filesystem::path> parts = count > 1 ? parts_of(path, count) : std::vector{path};
    std::ranges::copy_if(parts, std::back_inserter(dataset.other_files),
                         [&](const auto& part) { return part != path; });
    if (const std::size_t read = options.array.empty() ? parts.size() : 1; static_cast<double>(read) < count) {
        dataset.notices.push_back(fmt::format("only {} of the snapshot's {:g} files {} read{}", read, count,
                                              read == 1 ? "is" : "are",
                                              options.array.empty() ? ": the others are not beside it" : ""));
    }
    if (!options.array.empty()) return;
    Bodies bodies = read_parts(parts, path, {file, arrays, progress});
    if (bodies.count() == 0) return;
    require_sound(bodies);
    bodies.time = first_number(file, {"Time"}).value_or(0);
    if (!std::isfinite(bodies.time)) throw InputError("its time is not a finite number");
    bodies.g = g_of(file);
    if (bodies.g) bodies.notices.push_back(fmt::format("the snapshot's units make G {:g}", *bodies.g));
    if (first_number(file, {"Redshift"}).value_or(0) > 0)
        bodies.notices.emplace_back(
            "its comoving coordinates are taken as they are: a run has no expansion and no periodic box");
    dataset.bodies = std::move(bodies);
}

}  // namespace warpglass::io

#endif
