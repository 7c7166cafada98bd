#include "io/nifti.hpp"

#if WARPGLASS_HAS_NIFTI
#include <nifti2_io.h>
#endif

#include <algorithm>
#include <memory>

#include "io/grid.hpp"
#include "io/refusal.hpp"
#include "io/value_coding.hpp"

namespace warpglass::io {
namespace {

// 1 or 2, or 0 for another format.
int nifti_version(std::string_view bytes) {
    const auto has_magic = [&](std::size_t at, char version) {
        return bytes.size() >= 348 && bytes[at] == 'n' && (bytes[at + 1] == '+' || bytes[at + 1] == 'i') &&
               bytes[at + 2] == version && bytes[at + 3] == '\0';
    };
    return has_magic(4, '2') ? 2 : has_magic(344, '1') ? 1 : 0;
}

#if WARPGLASS_HAS_NIFTI

using NiftiImage = std::unique_ptr<nifti_image, void (*)(nifti_image*)>;

struct NiftiType {
    int code;
    ElementType element;
    int channels = 1;
};

constexpr NiftiType nifti_types[]{{DT_UINT8, ElementType::uint8},         {DT_INT8, ElementType::int8},
                                  {DT_UINT16, ElementType::uint16},       {DT_INT16, ElementType::int16},
                                  {DT_UINT32, ElementType::uint32},       {DT_INT32, ElementType::int32},
                                  {DT_UINT64, ElementType::uint64},       {DT_INT64, ElementType::int64},
                                  {DT_FLOAT32, ElementType::float32},     {DT_FLOAT64, ElementType::float64},
                                  {DT_RGB24, ElementType::uint8, 3},      {DT_RGBA32, ElementType::uint8, 4},
                                  {DT_COMPLEX64, ElementType::complex64}, {DT_COMPLEX128, ElementType::complex128}};

struct NiftiHeader {
    NiftiImage image{nullptr, nifti_image_free};
    NiftiType type{};
    std::endian order = std::endian::native;
    bool has_data = true;
};

// The library prints its own complaints, so what it would complain of is refused first.
template <class Stored>
NiftiHeader convert_header(std::string_view bytes, int version, nifti_image* (*convert)(Stored, const char*)) {
    Stored stored{};
    if (bytes.size() < sizeof stored) refuse_at(bytes.size(), "the file ends inside the NIfTI header");
    std::memcpy(&stored, bytes.data(), sizeof stored);
    NiftiHeader header;
    if (stored.sizeof_hdr != sizeof stored) {
        swap_nifti_header(&stored, version);
        header.order = std::endian::native == std::endian::little ? std::endian::big : std::endian::little;
    }
    if (stored.sizeof_hdr != sizeof stored) refuse_at(0, "the NIfTI header has the wrong size in either byte order");
    if (stored.dim[0] < 1 || stored.dim[0] > 7)
        throw InputError(fmt::format("it has {} axes, and not 1 to 7", +stored.dim[0]));
    const int code = stored.datatype;
    const auto* type = std::ranges::find(nifti_types, code, &NiftiType::code);
    if (type == std::end(nifti_types)) throw InputError(fmt::format("its NIfTI datatype, {}, is not supported", code));
    ArrayShape lengths;
    for (int axis = 1; axis <= stored.dim[0]; ++axis) lengths.push_back(stored.dim[axis]);
    checked_bytes(lengths, type->element, Dataset::max_unpacked_bytes);
    header.type = *type;
    header.has_data = stored.magic[1] == '+';
    const auto offset = static_cast<double>(stored.vox_offset);
    if (!(offset >= 0 && offset < 1e9)) throw InputError("the offset of its data is out of range");
    header.image.reset(convert(stored, nullptr));
    if (!header.image) throw InputError("its NIfTI header is damaged");
    header.image->iname_offset = std::max<std::int64_t>(std::llround(offset), header.has_data ? sizeof stored + 4 : 0);
    return header;
}

std::vector<GridAxis> axes_of(const NiftiHeader& header) {
    using Role = GridAxis::Role;
    const nifti_image& image = *header.image;
    const nifti_dmat44& steps = image.sform_code > 0 ? image.sto_xyz : image.qto_xyz;
    std::vector<GridAxis> axes{{header.type.channels, Role::colour, "colour"}};
    for (int index = 0; index < image.ndim; ++index) {
        GridAxis& axis = axes.emplace_back(
            GridAxis{image.dim[index + 1], index < 3 ? Role::space : Role::other, index == 3 ? "time" : "component"});
        if (index >= 3) continue;
        axis.spacing = std::isnormal(image.pixdim[index + 1]) ? std::abs(image.pixdim[index + 1]) : NAN;
        if (image.sform_code > 0 || image.qform_code > 0)
            axis.set_step({steps.m[0][index], steps.m[1][index], steps.m[2][index]});
    }
    return axes;
}

NiftiHeader read_nifti_header(std::string_view bytes) {
    const int version = nifti_version(bytes);
    if (version == 0) refuse_at(0, "this is not a NIfTI file, or it ends inside its header");
    return version == 1 ? convert_header(bytes, 1, nifti_convert_n1hdr2nim)
                        : convert_header(bytes, 2, nifti_convert_n2hdr2nim);
}

Grid grid_of(const NiftiHeader& header) {
    const nifti_image& image = *header.image;
    const nifti_dmat44& affine = image.sform_code > 0 ? image.sto_xyz : image.qto_xyz;
    const int unit = image.xyz_units;
    const GridSpace right_anterior_superior{
        {true, true, false},
        true,
        {affine.m[0][3], affine.m[1][3], affine.m[2][3]},
        unit == NIFTI_UNITS_METER || unit == NIFTI_UNITS_MM || unit == NIFTI_UNITS_MICRON ? nifti_units_string(unit)
                                                                                          : ""};
    return {axes_of(header), header.type.element, ArrayKind::volume, right_anterior_superior};
}

#endif

}  // namespace

bool is_nifti(std::string_view bytes) {
    return nifti_version(bytes) != 0;
}

#if WARPGLASS_HAS_NIFTI

void check_nifti_limits(std::string_view start) {
    grid_of(read_nifti_header(start));
}

Dataset read_nifti(std::string_view bytes, const DataFileReader& read_data_file, Progress& progress) {
    const NiftiHeader header = read_nifti_header(bytes);
    const nifti_image& image = *header.image;
    const Grid grid = grid_of(header);
    std::string beside;
    if (!header.has_data) bytes = beside = read_data_file("");
    Dataset dataset =
        grid.decode(bytes.substr(std::min<std::size_t>(image.iname_offset, bytes.size())), header.order, progress);
    const bool is_scaled = image.scl_slope != 0 && (image.scl_slope != 1 || image.scl_inter != 0);
    if (is_scaled && header.type.channels == 1)
        dataset.array = decoded(std::move(dataset.array), {.scales = {{image.scl_slope, image.scl_inter}}}, progress);
    if (image.sform_code <= 0 && image.qform_code <= 0)
        dataset.notices.emplace_back("it gives no orientation, so its axes lie as they are stored");
    return dataset;
}

#else

void check_nifti_limits(std::string_view /*start*/) {}

Dataset read_nifti(std::string_view /*bytes*/, const DataFileReader& /*read_data_file*/, Progress& /*progress*/) {
    throw InputError(
        "this Warpglass was built without the NIfTI library. Convert it in Python: "
        "numpy.save('out.npy', nibabel.load(FILE).get_fdata().T)");
}

#endif

}  // namespace warpglass::io
