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

    std::array<double, 3> spacing{1, 1, 1};  // along x, y and z
    bool is_anatomical = false;              // x runs to the patient's left, y to the back and z to the head.
    float white = 0;                         // the top of a picture's range, or 0 if it has none
    bool is_linear = false;                  // A picture's values are light itself, with no gamma.
    HostArray values{}, faces{};             // of points or a mesh
    std::optional<Bodies> bodies{};          // in place of the array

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

// Notes the names in the dataset, and returns the index of the one to read. Throws InputError if there is none.
std::size_t choose_array(Dataset& dataset, const std::vector<NamedArray>& arrays, const std::string& wanted);

// The bytes of such an array. Throws InputError if it is empty, or past the limit.
std::size_t checked_bytes(const ArrayShape& shape, ElementType type, std::size_t max_bytes);

// Throws InputError if an array would open as a volume that is past the limits. Call it before the elements are read.
// `kind` is what the user or the file asks for, if either does.
void check_volume_limits(const ArrayShape& shape, ElementType type, std::optional<ArrayKind> kind);

// A dense copy of host memory, which need not be aligned. It swaps bytes that are in the other order.
HostArray packed(const ArrayView& array, Progress& progress, std::endian order = std::endian::native);

// Takes value * scale + offset, and NaN for each of the fill values, into floats or doubles.
HostArray rescaled(const HostArray& array, double scale, double offset, const std::vector<double>& fill_values,
                   Progress& progress);

}  // namespace warpglass::io
