// Gadget, SWIFT and AREPO keep each type of particle in a group of its own, with Coordinates, Velocities and Masses.
#if WARPGLASS_HAS_HDF5

#include <algorithm>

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
            if (const std::vector<double> numbers = file.attribute(group, name); !numbers.empty()) return numbers[0];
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

class SnapshotReader {
public:
    SnapshotReader(const Hdf5File& file, const std::vector<NamedArray>& arrays, Progress& progress)
        : file_(file), arrays_(arrays), progress_(progress) {}

    void add_particles(int type) {
        const std::string group = fmt::format("PartType{}/", type);
        const auto found = std::ranges::find(arrays_, group + "Coordinates", &NamedArray::name);
        if (found == arrays_.end()) return;
        if (static_cast<double>(bodies.count()) + found->weight / 3 > Bodies::max_bodies)
            throw InputError(fmt::format("there are more than the limit of {} bodies: set array to show one dataset",
                                         Bodies::max_bodies));
        const std::size_t first = bodies.count();
        const auto count = static_cast<std::size_t>(found->weight / 3);
        bodies.values.resize(7 * (first + count));
        copy_columns(found->name, first, 1, 3);
        if (!copy_columns(group + "Velocities", first, 4, 3))
            bodies.notices.push_back(group + " has no Velocities, so it starts at rest");
        if (!copy_columns(group + "Masses", first, 0, 1) && !copy_columns(group + "DynamicalMasses", first, 0, 1)) {
            const std::vector<double> table = file_.attribute("Header", "MassTable");
            const double mass = type < std::ssize(table) ? table[type] : 0;
            if (mass == 0) bodies.notices.push_back(group + " has no masses, so it pulls on nothing");
            for (std::size_t index = first; index < first + count; ++index) bodies.values[7 * index] = mass;
        }
        types.numbers.resize(first + count, type);
        if (type == gas_type) bodies.gas = count;
        if (type == star_type) bodies.stars = count;
    }

    Bodies bodies;
    Bodies::Extra types{"type"};

private:
    bool copy_columns(const std::string& path, std::size_t first, int column, std::int64_t width) {
        if (std::ranges::count(arrays_, path, &NamedArray::name) == 0) return false;
        const HostArray array = file_.read(path, progress_);
        const auto count = static_cast<std::int64_t>(bodies.count() - first);
        if (array.shape != (width == 1 ? ArrayShape{count} : ArrayShape{count, width}) || is_complex(array.type))
            throw InputError(fmt::format("{} has the shape {}, which does not suit {} particles", path,
                                         shape_text(array.shape), count));
        for (std::int64_t i = 0; i < count * width; ++i)
            bodies.values[7 * (first + i / width) + column + i % width] =
                load_real<double>(array.type, &array.bytes[i * size_of(array.type)]);
        return true;
    }

    const Hdf5File& file_;
    const std::vector<NamedArray>& arrays_;
    Progress& progress_;
};

}  // namespace

std::optional<Bodies> read_snapshot(const Hdf5File& file, const std::vector<NamedArray>& arrays, Progress& progress) {
    SnapshotReader reader(file, arrays, progress);
    for (const int type : particle_types) reader.add_particles(type);
    Bodies& bodies = reader.bodies;
    if (bodies.count() == 0) return std::nullopt;
    require_sound(bodies);
    bodies.extras.push_back(std::move(reader.types));
    bodies.time = first_number(file, {"Time"}).value_or(0);
    if (!std::isfinite(bodies.time)) throw InputError("its time is not a finite number");
    bodies.g = g_of(file);
    if (bodies.g) bodies.notices.push_back(fmt::format("the snapshot's units make G {:g}", *bodies.g));
    if (const double parts = first_number(file, {"NumFilesPerSnapshot"}).value_or(1); parts > 1)
        bodies.notices.push_back(
            fmt::format("this is one of the snapshot's {:g} files, and only its own bodies are read", parts));
    if (first_number(file, {"Redshift"}).value_or(0) > 0)
        bodies.notices.emplace_back(
            "its comoving coordinates are taken as they are: a run has no expansion and no periodic box");
    return std::move(bodies);
}

}  // namespace warpglass::io

#endif
