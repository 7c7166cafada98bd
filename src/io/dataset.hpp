// What every format of arrays is read into.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "core/array_kind.hpp"
#include "io/bodies.hpp"
#include "io/numbers.hpp"

namespace warpglass::io {

// One array of a file, and what the file says of it.
struct Dataset {
    static constexpr std::size_t max_bytes = std::size_t{16} << 30;
    static constexpr std::size_t max_unpacked_bytes = std::size_t{4} << 30;  // of what is held twice while it is read

    using Axes = ArrayFacts::Axes;

    HostArray array;
    Axes axes = Axes::by_shape;
    std::optional<ArrayKind> kind{};  // where the format says

    // Along x, y and z. A picture's first row is its top, so its y falls where y points up, as on a map.
    std::array<double, 3> spacing{1, 1, 1};
    std::array<double, 3> origin{};  // the middle of the first sample
    std::optional<ArrayFacts::Directions> directions{};
    std::vector<double> steps{};                // of a curve's samples: whole numbers that never fall
    std::string label{}, x_label{}, y_label{};  // with their units
    bool has_unlike_axes = false;               // x and y have different units, and so no common scale.
    bool is_anatomical = false;                 // x runs to the patient's left, y to the back and z to the head.
    bool is_measured = false;                   // Even bytes are measurements, and not the greys of a picture.
    float white = 0;                            // the top of a picture's range, or 0 if it has none
    bool is_linear = false;                     // A picture's values are light itself, with no gamma.
    HostArray values{}, faces{};                // of points or a mesh
    std::optional<Bodies> bodies{};             // in place of the array

    std::string name{};                                // Both are empty for a format of one array.
    std::vector<std::string> names{};                  // of all the file's arrays
    std::string comment{};                             // of a .npy header
    std::vector<std::filesystem::path> other_files{};  // that were read too, such as a header's data
    bool is_raw = false;
    std::vector<std::string> notices{};  // what had to be assumed
};

// Unless an array has this name, it reads the largest, and the caller then asks for the others.
inline constexpr std::string_view every_array = "all";

// What the user may say of a file. Each is empty where they have not.
struct ReadOptions {
    std::string array{}, raw_size{}, raw_type{}, columns{};
    std::optional<ArrayKind> kind{};  // of the scene that they chose

    bool names_an_array() const { return !array.empty() && array != every_array; }
};

struct NamedArray {
    std::string name;
    double weight = 0;  // The greatest is opened unless the user names another.
};

// An array that cannot be read.
struct LeftOut {
    std::string name, cause;
};

// Notes the names in the dataset, and returns the index of the one to read. Throws InputError if there is none.
std::size_t choose_array(Dataset& dataset, const std::vector<NamedArray>& arrays, const std::string& wanted,
                         const std::vector<LeftOut>& left_out = {});

// "speed (m/s)"
std::string label_with_units(const std::string& name, const std::string& units);

// Whether a curve can lie over these: they are whole, never fall, and are not all the same.
bool are_steps(std::span<const double> places);

// The bytes of such an array. Throws InputError if it is empty, or past the limit.
std::size_t checked_bytes(const ArrayShape& shape, ElementType type, std::size_t max_bytes);

// Throws InputError if an array would open as a volume that is past the limits. Call it before the elements are read.
// `kind` is what the user or the file asks for, if either does.
void check_volume_limits(const ArrayShape& shape, ElementType type, std::optional<ArrayKind> kind);

// A dense copy of host memory, which need not be aligned. It swaps bytes that are in the other order.
HostArray packed(const ArrayView& array, Progress& progress, std::endian order = std::endian::native);

}  // namespace warpglass::io
