#include "io/nifti_header.hpp"

#include <algorithm>
#include <cmath>

#include "io/dataset.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

// The two versions hold the same fields, at other offsets and in other widths.
struct NiftiLayout {
    std::size_t size, magic, datatype, dim, pixdim, vox_offset, scl_slope, xyzt_units, qform_code, quatern_b, srow_x;
    ElementType length, real, offset, units, code;
};

constexpr NiftiLayout nifti_1{.size = 348,
                              .magic = 344,
                              .datatype = 70,
                              .dim = 40,
                              .pixdim = 76,
                              .vox_offset = 108,
                              .scl_slope = 112,
                              .xyzt_units = 123,
                              .qform_code = 252,
                              .quatern_b = 256,
                              .srow_x = 280,
                              .length = ElementType::int16,
                              .real = ElementType::float32,
                              .offset = ElementType::float32,
                              .units = ElementType::uint8,
                              .code = ElementType::int16};
constexpr NiftiLayout nifti_2{.size = 540,
                              .magic = 4,
                              .datatype = 12,
                              .dim = 16,
                              .pixdim = 104,
                              .vox_offset = 168,
                              .scl_slope = 176,
                              .xyzt_units = 500,
                              .qform_code = 344,
                              .quatern_b = 352,
                              .srow_x = 400,
                              .length = ElementType::int64,
                              .real = ElementType::float64,
                              .offset = ElementType::int64,
                              .units = ElementType::uint32,
                              .code = ElementType::int32};

struct NiftiType {
    int code;
    ElementType element;
    int channels = 1;
};

constexpr NiftiType nifti_types[]{
    {2, ElementType::uint8},      {256, ElementType::int8},       {512, ElementType::uint16},
    {4, ElementType::int16},      {768, ElementType::uint32},     {8, ElementType::int32},
    {1280, ElementType::uint64},  {1024, ElementType::int64},     {16, ElementType::float32},
    {64, ElementType::float64},   {128, ElementType::uint8, 3},   {2304, ElementType::uint8, 4},
    {32, ElementType::complex64}, {1792, ElementType::complex128}};

struct NiftiFields {
    std::string_view bytes;
    NiftiLayout layout;
    std::endian order;

    double number(ElementType type, std::size_t offset, std::size_t index = 0) const {
        return decode_one({type, order}, bytes.data() + offset + index * size_of(type));
    }
    // Writers mark a field that is not in use with NaN.
    double real(std::size_t offset, std::size_t index = 0) const {
        const double value = number(layout.real, offset, index);
        return std::isfinite(value) ? value : 0;
    }
};

// The header begins with its own size, which gives the byte order.
NiftiFields nifti_fields(std::string_view bytes) {
    const int version = nifti_version(bytes);
    if (version == 0) refuse_at(0, "this is not a NIfTI file, or it ends inside its header");
    const NiftiLayout& layout = version == 1 ? nifti_1 : nifti_2;
    if (bytes.size() < layout.size) refuse_at(bytes.size(), "the file ends inside the NIfTI header");
    for (const std::endian order : {std::endian::little, std::endian::big}) {
        const NiftiFields fields{bytes, layout, order};
        if (fields.number(ElementType::int32, 0) == static_cast<double>(layout.size)) return fields;
    }
    refuse_at(0, "the NIfTI header has the wrong size in either byte order");
}

ArrayShape nifti_lengths(const NiftiFields& fields) {
    const double axes = fields.number(fields.layout.length, fields.layout.dim);
    if (axes < 1 || axes > 7) throw InputError(fmt::format("it has {} axes, and not 1 to 7", axes));
    ArrayShape lengths;
    for (int axis = 1; axis <= axes; ++axis) {
        const double length = fields.number(fields.layout.length, fields.layout.dim, axis);
        if (length < 1 || length > 0x1p53) throw InputError(fmt::format("its axis {} has the length {}", axis, length));
        lengths.push_back(static_cast<std::int64_t>(length));
    }
    return lengths;
}

NiftiHeader::Affine nifti_sform(const NiftiFields& fields) {
    NiftiHeader::Affine affine{};
    for (std::size_t i = 0; i < 12; ++i) affine[i / 4][i % 4] = fields.real(fields.layout.srow_x, i);
    return affine;
}

// The file holds the last three parts of a unit quaternion, and then a shift.
NiftiHeader::Affine nifti_qform(const NiftiFields& fields) {
    const auto stored = [&](std::size_t index) { return fields.real(fields.layout.quatern_b, index); };
    const double length = std::hypot(stored(0), stored(1), stored(2));
    // Rounding leaves half a turn a little off the unit sphere.
    const bool is_half_turn = 1 - length * length < 1e-7;
    const double scale = is_half_turn ? 1 / length : 1;
    const double a = is_half_turn ? 0 : std::sqrt(1 - length * length);
    const double b = scale * stored(0), c = scale * stored(1), d = scale * stored(2);
    NiftiHeader::Affine affine{{{a * a + b * b - c * c - d * d, 2 * (b * c - a * d), 2 * (b * d + a * c), stored(3)},
                                {2 * (b * c + a * d), a * a + c * c - b * b - d * d, 2 * (c * d - a * b), stored(4)},
                                {2 * (b * d - a * c), 2 * (c * d + a * b), a * a + d * d - b * b - c * c, stored(5)}}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double spacing = fields.real(fields.layout.pixdim, axis + 1);
        const bool is_mirrored = axis == 2 && fields.real(fields.layout.pixdim) < 0;
        for (auto& row : affine) row[axis] *= (spacing > 0 ? spacing : 1) * (is_mirrored ? -1 : 1);
    }
    return affine;
}

}  // namespace

int nifti_version(std::string_view bytes) {
    const auto has_magic = [&](std::size_t at, char version) {
        return bytes.size() >= nifti_1.size && bytes[at] == 'n' && (bytes[at + 1] == '+' || bytes[at + 1] == 'i') &&
               bytes[at + 2] == version && bytes[at + 3] == '\0';
    };
    return has_magic(nifti_2.magic, '2') ? 2 : has_magic(nifti_1.magic, '1') ? 1 : 0;
}

NiftiHeader read_nifti_header(std::string_view bytes) {
    const NiftiFields fields = nifti_fields(bytes);
    const NiftiLayout& layout = fields.layout;
    NiftiHeader header;
    header.lengths = nifti_lengths(fields);

    const auto code = static_cast<int>(fields.number(ElementType::int16, layout.datatype));
    const auto* type = std::ranges::find(nifti_types, code, &NiftiType::code);
    if (type == std::end(nifti_types)) throw InputError(fmt::format("its NIfTI datatype, {}, is not supported", code));
    checked_bytes(header.lengths, type->element, Dataset::max_unpacked_bytes);
    header.format = {type->element, fields.order};
    header.channels = type->channels;

    header.has_data = bytes[layout.magic + 1] == '+';
    const double offset = fields.number(layout.offset, layout.vox_offset);
    if (!(offset >= 0 && offset < 1e9)) throw InputError("the offset of its data is out of range");
    header.data_offset = std::max<std::size_t>(std::llround(offset), header.has_data ? layout.size + 4 : 0);
    header.slope = fields.real(layout.scl_slope);
    header.intercept = fields.real(layout.scl_slope, 1);

    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double spacing = fields.real(layout.pixdim, axis + 1);
        header.spacing[axis] = spacing == 0 ? 1 : std::abs(spacing);
    }
    constexpr std::array<const char*, 8> units{"", "m", "mm", "um", "", "", "", ""};
    header.unit = units[static_cast<std::size_t>(fields.number(layout.units, layout.xyzt_units)) % units.size()];
    // The sform's code follows the qform's.
    if (fields.number(layout.code, layout.qform_code, 1) > 0) {
        header.affine = nifti_sform(fields);
    } else if (fields.number(layout.code, layout.qform_code) > 0) {
        header.affine = nifti_qform(fields);
    }
    return header;
}

}  // namespace warpglass::io
