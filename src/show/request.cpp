#include "show/request.hpp"

#include <stdexcept>
#include <tuple>

#include "core/text.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

using protocol::Kind;

static_assert(WARPGLASS_BFLOAT16 == static_cast<int>(ElementType::bfloat16) &&
              WARPGLASS_COMPLEX128 + 1 == element_type_count);

std::string shape_of(const warpglass_array& array) {
    std::string text;
    for (int axis = 0; axis < array.rank; ++axis) text += (axis == 0 ? "" : ", ") + std::to_string(array.shape[axis]);
    return "(" + text + (array.rank == 1 ? ",)" : ")");
}

[[noreturn]] void refuse(std::string_view name, const std::string& cause) {
    throw std::invalid_argument("cannot show '" + plain_text(name, protocol::max_name_bytes) + "': " + cause);
}

// Returns the number of elements, which stops rising past what a slot can hold.
std::uint64_t check_array(const Request& request, const warpglass_array& array) {
    const std::string_view name = request.name;
    if (array.type < 0 || array.type >= element_type_count)
        refuse(name, "type " + std::to_string(array.type) + " is not a warpglass_type");
    if (array.rank < 0 || array.rank > protocol::max_rank)
        refuse(name, "it has " + std::to_string(array.rank) + " axes, and at most 8 can be shown: index the others");
    if (array.rank > 0 && array.shape == nullptr) refuse(name, "its shape is a null pointer");
    std::uint64_t count = 1;
    for (int axis = 0; axis < array.rank; ++axis) {
        const std::int64_t length = array.shape[axis];
        if (length < 0) refuse(name, "shape " + shape_of(array) + " has a negative length");
        if (__builtin_mul_overflow(count, length, &count) || count > protocol::max_slot_bytes)
            count = protocol::max_slot_bytes + 1;
        constexpr std::int64_t farthest = std::int64_t{1} << 48;
        std::int64_t reach = 0;
        if (array.strides != nullptr &&
            (__builtin_mul_overflow(array.strides[axis], length - 1, &reach) || reach > farthest || reach < -farthest))
            refuse(name, "a stride of " + std::to_string(array.strides[axis]) + " bytes leads outside any memory");
    }
    if (array.data == nullptr && count > 0 && (request.flags & (WARPGLASS_SKIP | WARPGLASS_CHECK_ONLY)) == 0)
        refuse(name, "its data are a null pointer");
    return count;
}

Kind kind_named(std::string_view name, std::string_view kind) {
    const auto* found = std::ranges::find(protocol::kind_names, kind);
    if (found == protocol::kind_names.end())
        refuse(name, "there is no kind '" + plain_text(kind, 40) +
                         "': use plot, histogram, image, grid, labels, vectors, volume, points, lines, boxes or mesh");
    return static_cast<Kind>(found - protocol::kind_names.begin());
}

bool is_row_length(std::int64_t length) {
    return (length >= 2 && length <= 4) || length == 6;
}

// Points by themselves may also be transposed, or have further axes in front.
bool could_be_points(const warpglass_array& array) {
    if (array.rank == 3 && array.shape[0] == 3) return true;
    int axes_tried = 0;
    for (int axis = array.rank - 1; axis >= 0 && axes_tried < 2; --axis) {
        if (is_row_length(array.shape[axis])) return true;
        axes_tried += array.shape[axis] == 1 ? 0 : 1;
    }
    return is_complex(type_of(array));
}

bool starts_with(const warpglass_array& array, const std::int64_t* shape, int rank) {
    return array.rank >= rank && std::equal(shape, shape + rank, array.shape);
}

// One value or one colour follows each row, or each part of an array of parts.
bool fits_as_values(const warpglass_array& values, const warpglass_array& positions) {
    const auto follows = [&](const std::int64_t* shape, int rank) {
        const std::int64_t channels = values.rank == rank ? 1 : values.rank == rank + 1 ? values.shape[rank] : 0;
        return starts_with(values, shape, rank) && (channels == 1 || channels == 3 || channels == 4);
    };
    if (positions.rank == 2) return follows(positions.shape, 1);
    const std::int64_t rows = positions.shape[0] * positions.shape[1];
    return follows(positions.shape, 2) || follows(positions.shape, 1) || follows(&rows, 1);
}

void check_indices(const Request& request, const warpglass_array& indices) {
    const bool are_faces = request.kind == Kind::mesh;
    if (is_empty(indices)) return;
    if (indices.rank != 2 || (are_faces ? indices.shape[1] != 3 && indices.shape[1] != 4 : indices.shape[1] != 2))
        refuse(request.name,
               are_faces ? "faces of shape " + shape_of(indices) + " are not triangles or quads: use (M, 3) or (M, 4)"
                         : "segments of shape " + shape_of(indices) + " are not pairs: use (M, 2)");
    if (type_of(indices) > ElementType::int64)
        refuse(request.name,
               std::string(are_faces ? "its faces" : "its segments") + " are not integers: use vertex indices");
}

void check_geometry(const Request& request) {
    const auto [positions, values, extra] = request.parts;
    // An empty list has no second axis.
    if (positions->rank == 1 && is_empty(*positions)) return;
    const bool is_rows = (positions->rank == 2 || (positions->rank == 3 && request.kind != Kind::mesh)) &&
                         is_row_length(positions->shape[positions->rank - 1]) && !is_complex(type_of(*positions));
    if (!is_rows && (values != nullptr || extra != nullptr || !could_be_points(*positions)))
        refuse(request.name, "shape " + shape_of(*positions) +
                                 " is not that of positions: use real numbers in (N, 2) or (N, 3), (N, 4) with a "
                                 "value, or (N, 6) with a colour");
    if (values != nullptr && !fits_as_values(*values, *positions))
        refuse(request.name, "values of shape " + shape_of(*values) + " do not fit positions of shape " +
                                 shape_of(*positions) + ": give one value or one RGB colour for each");
    if (extra == nullptr) return;
    if (request.kind != Kind::points) return check_indices(request, *extra);
    const int last = positions->rank - 1;
    if (extra->rank != positions->rank || !starts_with(*extra, positions->shape, last) ||
        extra->shape[last] != std::min<std::int64_t>(positions->shape[last], 3) || is_complex(type_of(*extra)))
        refuse(request.name,
               "vectors of shape " + shape_of(*extra) + " do not fit positions of shape " + shape_of(*positions));
}

void check_boxes(const Request& request) {
    const auto [corners, classes, texts] = request.parts;
    if (is_empty(*corners)) return;
    const std::int64_t columns = corners->rank == 1 || corners->rank == 2 ? corners->shape[corners->rank - 1] : 0;
    if ((columns != 4 && columns != 6) || is_complex(type_of(*corners)))
        refuse(request.name,
               "shape " + shape_of(*corners) +
                   " is not that of boxes: use (N, 4) as x0, y0, x1, y1, or (N, 6) as x0, y0, z0, x1, y1, z1");
    const std::int64_t count = corners->rank == 2 ? corners->shape[0] : 1;
    if (classes != nullptr && (classes->rank != 1 || classes->shape[0] != count || is_complex(type_of(*classes))))
        refuse(request.name, "labels of shape " + shape_of(*classes) + " do not fit " + std::to_string(count) +
                                 " boxes: give one for each");
    if (texts != nullptr && (texts->rank != 2 || texts->shape[0] != count || texts->type != WARPGLASS_UINT8))
        refuse(request.name, "texts of shape " + shape_of(*texts) + " do not fit " + std::to_string(count) +
                                 " boxes: give a row of bytes for each");
}

const warpglass_array* extra_part(const Request& request, const warpglass_options& options) {
    const std::tuple<const warpglass_array*, Kind, const char*> parts[]{
        {options.faces, Kind::mesh, "a mesh needs faces, and only a mesh has them"},
        {options.segments, Kind::lines, "only lines have segments"},
        {options.vectors, Kind::points, "only points have vectors"},
        {options.texts, Kind::boxes, "only boxes have texts"}};
    const warpglass_array* own = nullptr;
    for (const auto& [part, kind, rule] : parts) {
        if (part != nullptr && kind != request.kind) refuse(request.name, rule);
        if (part != nullptr) own = part;
    }
    return own;
}

// FNV-1a, with the zero that ends the text.
std::uint64_t hash_on(std::uint64_t hash, const char* text) {
    do {
        hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3;
    } while (*text++ != 0);
    return hash;
}

std::uint64_t hash_of_parameters(const Request& request) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const auto& [key, value] : request.parameters) {
        if (key == nullptr || value == nullptr) refuse(request.name, "a parameter needs a key and a value");
        hash = hash_on(hash_on(hash, key), value);
    }
    for (const auto& [key, value] : request.number_parameters) {
        if (key == nullptr || value == nullptr) refuse(request.name, "a parameter needs a key and a value");
        if (check_array(request, *value) != 1)
            refuse(request.name, "parameter '" + plain_text(key, 40) + "' has shape " + shape_of(*value) +
                                     ", and must be one number");
        hash = hash_on(hash, key);
    }
    return hash;
}

void check_parameters(const Request& request) {
    const Kinds kinds = request.possible_kinds();
    const std::uint64_t subject = request.appearance_hash + kinds;
    thread_local std::array<std::uint64_t, 512> checked{};
    std::uint64_t& remembered = checked[subject % checked.size()];
    if (remembered == subject) return;

    std::size_t bytes = 0;
    const auto check = [&](std::string_view key, std::optional<std::string_view> value) {
        if (const std::string fault = fault_in_parameter(key, value, kinds); !fault.empty())
            refuse(request.name, fault);
    };
    for (const auto& [key, value] : request.parameters) {
        if (!is_plain_text(value))
            refuse(request.name, "parameter '" + plain_text(key, 40) + "' is not UTF-8 text on one line");
        check(key, value);
        bytes += std::strlen(key) + std::strlen(value) + 2;
    }
    for (const warpglass_number_parameter& parameter : request.number_parameters) check(parameter.key, std::nullopt);
    if (bytes >= protocol::max_parameter_bytes)
        refuse(request.name, "its parameters take " + std::to_string(bytes) + " bytes, and must take under 7000");
    remembered = subject;
}

protocol::Grid checked_grid(std::string_view name, const warpglass_options& options) {
    protocol::Grid grid{.spacing = {1, 1, 1}};
    if (options.origin != nullptr) std::copy_n(options.origin, 3, grid.origin.begin());
    if (options.spacing != nullptr) std::copy_n(options.spacing, 3, grid.spacing.begin());
    for (int axis = 0; axis < 3; ++axis) {
        if (!is_finite(grid.origin[axis]) || !is_finite(grid.spacing[axis]) || grid.spacing[axis] == 0)
            refuse(name, "its origin and spacing must be finite, and no spacing can be 0");
    }
    return grid;
}

}  // namespace

Request::Request(const char* given_name, const warpglass_array* array, const warpglass_options* options)
    : name(given_name == nullptr ? "" : given_name) {
    if (array == nullptr) refuse(name, "the array is a null pointer");
    parts[0] = array;
    if (options != nullptr) {
        if (options->kind != nullptr) kind = kind_named(name, options->kind);
        parts = {array, options->values, extra_part(*this, *options)};
        if (options->parameters != nullptr) parameters = {options->parameters, options->parameter_count};
        if (options->number_parameters != nullptr)
            number_parameters = {options->number_parameters, options->number_parameter_count};
        if (options->note != nullptr) note = options->note;
        if (options->origin != nullptr || options->spacing != nullptr) grid = checked_grid(name, *options);
        if (options->step != nullptr) step = std::clamp(*options->step, -protocol::max_step, protocol::max_step);
        if (const warpglass_totals* given = options->totals) {
            totals = {given->min, given->max, given->sum, given->finite, given->nan, given->infinite};
            if (totals.finite == 0) totals.min = totals.max = 0;
            if (!totals.is_sound()) refuse(name, "its totals have a negative count, or extremes that are out of order");
        }
        call_time = options->call_time;
        flags = options->flags;
    }
    for (const warpglass_array* part : parts) {
        if (part == nullptr) continue;
        const std::uint64_t count = check_array(*this, *part);
        is_too_large |= count * size_of(type_of(*part)) > protocol::max_slot_bytes;
        is_number = count == 1 && (kind == Kind::automatic || kind == Kind::plot);
    }
    if (kind == Kind::mesh && parts[2] == nullptr) refuse(name, "a mesh needs faces, and only a mesh has them");
    if (kind == Kind::boxes) {
        check_boxes(*this);
    } else if (protocol::is_geometry(kind)) {
        check_geometry(*this);
    } else if (parts[1] != nullptr) {
        refuse(name, "only points, lines, boxes and meshes have values");
    }
    if (!parameters.empty() || !number_parameters.empty()) {
        appearance_hash = hash_of_parameters(*this);
        check_parameters(*this);
    }
    for (const auto& [key, value] : parameters) {
        if (!is_for_the_client(key)) continue;
        const double number = parse_number<double>(value).value();
        const bool is_limit = key == std::string_view("limit");
        keep = std::max(keep, is_limit ? 1 : static_cast<std::size_t>(number));
        if (is_limit) limit = number;
    }
    if (!note.empty()) appearance_hash = hash_on(appearance_hash + 1, options->note);
}

Kinds Request::possible_kinds() const {
    const auto has = [&](std::string_view key) {
        return std::ranges::any_of(parameters,
                                   [&](const warpglass_parameter& parameter) { return parameter.key == key; });
    };
    if (has("kind") || (kind == Kind::automatic && is_empty(*parts[0]))) return ~Kinds{};
    const Kinds vectors = has("vector") ? bit_of(Kind::vectors) : 0;
    if (kind != Kind::automatic) return bit_of(kind) | (kind == Kind::image || kind == Kind::volume ? vectors : 0);
    const int rank = parts[0]->rank;
    const Kinds labels = is_integer(type_of(*parts[0])) && has("group") ? bit_of(Kind::labels) : 0;
    return bit_of(Kind::plot) | (rank >= 2 ? bit_of(Kind::points) | bit_of(Kind::image) | labels | vectors : 0) |
           (rank >= 3 ? bit_of(Kind::volume) : 0);
}

void require_name(std::string_view name) {
    if (name.empty() || name.size() > protocol::max_name_bytes || !is_plain_text(name))
        throw std::invalid_argument("'" + plain_text(name, 40) +
                                    "' cannot be a name: use 1 to 120 bytes of UTF-8 text on one line");
}

}  // namespace warpglass::client
