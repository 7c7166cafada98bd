// Point masses: text tables, Tipsy and .npy.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/progress.hpp"

namespace warpglass::io {

struct Bodies {
    static constexpr std::size_t max_bytes = std::size_t{1} << 32;
    static constexpr std::size_t max_bodies = std::size_t{1} << 26;
    static constexpr double max_magnitude = 1e60;
    static constexpr std::array<std::string_view, 7> columns{"mass", "x", "y", "z", "vx", "vy", "vz"};

    // A further column, which holds either numbers or texts.
    struct Extra {
        std::string name;
        std::vector<double> numbers{};  // NaN for an empty cell
        std::vector<std::string> texts{};

        bool operator==(const Extra&) const = default;
    };

    std::vector<double> values;  // row by row, in the order of `columns`
    // Only snapshots have these. The gas comes first and the stars last, with dark matter between them.
    double time = 0;
    std::uint64_t gas = 0, stars = 0;
    // Only a table has these.
    std::string units{};                 // of mass, length and speed, as its header has them, like "msun pc kms"
    std::vector<std::string> notices{};  // what the reader had to assume
    // A table's header can state G. An array's header can state all three.
    std::optional<double> g{}, dt{}, softening{};
    std::vector<Extra> extras{};

    std::size_t count() const { return values.size() / columns.size(); }
    std::span<const double, 7> row(std::size_t index) const {
        return std::span<const double, 7>(&values[7 * index], 7);
    }
    bool operator==(const Bodies&) const = default;
};

// What is wrong with a body's values, or nothing.
std::string fault_of(std::span<const double, 7> row);

// Throws InputError, naming the first body that has a fault.
void require_sound(const Bodies& bodies);
// For a file with no masses. It adds a notice.
void share_mass_equally(Bodies& bodies);

// The number after "KEY=" in a header, as in "mass (G=2.5)".
std::optional<double> stated_number(std::string_view header, std::string_view key);

// These tell by the content, of which the start will do.
bool is_tipsy(std::string_view bytes);
bool is_ascii_tipsy(std::string_view text);
bool is_body_table(std::string_view bytes);

// These throw InputError with the line or offset and the cause. The first reads any of the others. `columns` names
// a table's columns in place of its header, as in "id,x,y,z,vx,vy,vz,mass".
Bodies read_bodies(std::string_view bytes, Progress& progress, std::string_view columns = {});
Bodies read_body_table(std::string_view text, Progress& progress, std::string_view columns = {});
Bodies read_ascii_tipsy(std::string_view text, Progress& progress);
Bodies read_tipsy(std::string_view bytes, Progress& progress);

std::string write_body_table(const Bodies& bodies, Progress& progress = unwatched());
std::string write_body_array(const Bodies& bodies, Progress& progress = unwatched());
// Big-endian and padded, which is the standard form. Throws InputError for a value that a float cannot hold.
std::string write_tipsy(const Bodies& bodies, double softening, Progress& progress = unwatched());

}  // namespace warpglass::io
