#include "show/request.hpp"

#include <stdexcept>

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

// Returns the number of elements.
std::uint64_t check_array(std::string_view name, const warpglass_array& array) {
    if (array.type < 0 || array.type >= element_type_count)
        refuse(name, "type " + std::to_string(array.type) + " is not a warpglass_type");
    if (array.rank < 0 || array.rank > protocol::max_rank)
        refuse(name, "it has " + std::to_string(array.rank) + " axes, and at most 8 can be shown: index the others");
    if (array.rank > 0 && array.shape == nullptr) refuse(name, "its shape is a null pointer");
    std::uint64_t count = 1;
    for (int axis = 0; axis < array.rank; ++axis) {
        const std::int64_t length = array.shape[axis];
        if (length < 1) refuse(name, "shape " + shape_of(array) + " has no elements: each length must be 1 or more");
        if (__builtin_mul_overflow(count, length, &count) || count > protocol::max_slot_bytes ||
            count * size_of(type_of(array)) > protocol::max_slot_bytes)
            refuse(name, "shape " + shape_of(array) + " takes more than 64 GiB: show a slice of it");
        constexpr std::int64_t farthest = std::int64_t{1} << 48;
        std::int64_t reach = 0;
        if (array.strides != nullptr &&
            (__builtin_mul_overflow(array.strides[axis], length - 1, &reach) || reach > farthest || reach < -farthest))
            refuse(name, "a stride of " + std::to_string(array.strides[axis]) + " bytes leads outside any memory");
    }
    if (array.data == nullptr) refuse(name, "its data are a null pointer");
    return count;
}

Kind kind_named(std::string_view name, std::string_view kind) {
    const auto* found = std::ranges::find(protocol::kind_names, kind);
    if (found == protocol::kind_names.end())
        refuse(name, "there is no kind '" + plain_text(kind, 40) + "': use plot, points, image, volume or mesh");
    return static_cast<Kind>(found - protocol::kind_names.begin());
}

bool is_row_length(std::int64_t length) {
    return (length >= 2 && length <= 4) || length == 6;
}

// Points by themselves may also be transposed, or have further axes in front.
bool could_be_points(const warpglass_array& array) {
    int axes_tried = 0;
    for (int axis = array.rank - 1; axis >= 0 && axes_tried < 2; --axis) {
        if (is_row_length(array.shape[axis])) return true;
        axes_tried += array.shape[axis] == 1 ? 0 : 1;
    }
    return is_complex(type_of(array));
}

void check_geometry(const Request& request) {
    const auto [positions, values, faces] = request.parts;
    const bool is_rows = positions->rank == 2 && is_row_length(positions->shape[1]) && !is_complex(type_of(*positions));
    if (!is_rows && (values != nullptr || faces != nullptr || !could_be_points(*positions)))
        refuse(request.name, "shape " + shape_of(*positions) +
                                 " is not that of positions: use real numbers in (N, 2) or (N, 3), (N, 4) with a "
                                 "value, or (N, 6) with a colour");
    if (values != nullptr) {
        check_array(request.name, *values);
        const std::int64_t channels = values->rank == 1 ? 1 : values->rank == 2 ? values->shape[1] : 0;
        if ((channels != 1 && channels != 3 && channels != 4) || values->shape[0] != positions->shape[0])
            refuse(request.name, "values of shape " + shape_of(*values) + " do not fit positions of shape " +
                                     shape_of(*positions) + ": give one value or one RGB colour for each");
    }
    if (faces != nullptr) {
        check_array(request.name, *faces);
        if (faces->rank != 2 || faces->shape[1] != 3)
            refuse(request.name, "faces of shape " + shape_of(*faces) + " are not triangles: use (M, 3)");
        if (type_of(*faces) > ElementType::int64)
            refuse(request.name, "its faces are not integers: use vertex indices");
    }
}

void check_parameters(const Request& request) {
    std::size_t bytes = 0;
    for (const warpglass_parameter& parameter : request.parameters) {
        if (parameter.key == nullptr || parameter.value == nullptr || *parameter.key == 0)
            refuse(request.name, "a parameter needs a key and a value");
        const std::string_view key = parameter.key, value = parameter.value;
        if (!is_plain_text(key) || !is_plain_text(value))
            refuse(request.name, "parameter '" + plain_text(key, 40) + "' is not UTF-8 text on one line");
        bytes += key.size() + value.size() + 2;
    }
    if (bytes >= protocol::max_parameter_bytes)
        refuse(request.name, "its parameters take " + std::to_string(bytes) + " bytes, and must take under 1024");
}

}  // namespace

Request::Request(const char* given_name, const warpglass_array* array, const warpglass_options* options)
    : name(given_name == nullptr ? "" : given_name) {
    if (array == nullptr) refuse(name, "the array is a null pointer");
    parts[0] = array;
    if (options != nullptr) {
        if (options->kind != nullptr) kind = kind_named(name, options->kind);
        parts = {array, options->values, options->faces};
        if (options->parameters != nullptr) parameters = {options->parameters, options->parameter_count};
        flags = options->flags;
    }
    is_number = check_array(name, *array) == 1 && (kind == Kind::automatic || kind == Kind::plot);
    if ((kind == Kind::mesh) != (parts[2] != nullptr)) refuse(name, "a mesh needs faces, and only a mesh has them");
    if (kind == Kind::points || kind == Kind::mesh) {
        check_geometry(*this);
    } else if (parts[1] != nullptr) {
        refuse(name, "only points and meshes have values");
    }
    check_parameters(*this);
}

protocol::ParameterText Request::parameter_text() const {
    std::string text;
    for (const warpglass_parameter& parameter : parameters)
        text.append(parameter.key).append(1, '\0').append(parameter.value).append(1, '\0');
    return {text};
}

void require_name(std::string_view name) {
    if (name.empty() || name.size() > protocol::max_name_bytes || !is_plain_text(name))
        throw std::invalid_argument("'" + plain_text(name, 40) +
                                    "' cannot be a name: use 1 to 120 bytes of UTF-8 text on one line");
}

}  // namespace warpglass::client
