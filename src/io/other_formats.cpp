#include "io/other_formats.hpp"

#include <algorithm>

#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

using namespace std::string_view_literals;

struct OtherFormat {
    const char* name;
    std::string_view extensions;  // each between blanks
    std::string_view magic;
    std::size_t magic_offset;
    const char* advice;
};

constexpr const char* by_magick = "convert it with ImageMagick: magick FILE out.png";
constexpr const char* by_gdal = "convert its data file with gdal_translate FILE out.tif";
constexpr const char* by_meshio =
    "convert a mesh with meshio convert FILE out.ply, and save a grid from ParaView as TIFF";
constexpr const char* by_pynbody =
    "convert it in Python with pynbody, which writes Tipsy, or save N rows of 7 with numpy.save";

constexpr OtherFormat other_formats[]{
    {"DICOM", " .dcm .dicom .ima ", "DICM", 128, "convert its folder to NIfTI with dcm2niix"},
    {"OpenEXR", " .exr ", "\x76\x2f\x31\x01", 0, "convert it with oiiotool FILE -o out.tif, which keeps its floats"},
    {"FITS", " .fits .fit .fts ", "SIMPLE  =", 0,
     "convert it in Python: numpy.save('out.npy', astropy.io.fits.getdata(FILE))"},
    {"VTK", " .vtk .vti .vtu .vtp .vtr .vts .pvd ", "# vtk DataFile", 0, by_meshio},
    {"MetaImage", " .mha .mhd ", "ObjectType = Image", 0,
     "convert it in Python: SimpleITK.WriteImage(SimpleITK.ReadImage(FILE), 'out.nrrd')"},
    {"a binary Gadget snapshot", "", "\x08\0\0\0HEAD"sv, 0, by_pynbody},
    {"a binary Gadget snapshot", "", "\0\0\0\x08HEAD"sv, 0, by_pynbody},
    {"an ENVI header", "", "ENVI\n", 0, by_gdal},
    {"an ENVI header", "", "ENVI\r", 0, by_gdal},
    {"HDF4", "", "\x0e\x03\x13\x01", 0, "convert it with h4toh5 FILE out.h5"},
    {"a MATLAB 5 file", "", "MATLAB 5.0 MAT-file", 0, "save it again with -v7.3, which is HDF5"},
    {"a Golly script", " .lua .py .pl ", "", 0, "run it in Golly, and save the pattern as RLE"},
    {"a Golly rule", " .rule ", "@RULE", 0, "open a pattern instead; rule tables do not run here"},
    {"a 3D Life pattern", " .rle3 ", "", 0, "open it in Golly's 3D.lua"},
    {"a mesh of another format", " .obj .stl .glb .gltf .off ", "", 0, "convert it with meshio convert FILE out.ply"},
    {"a BMP picture", " .bmp ", "", 0, by_magick},
    {"a GIF picture", " .gif ", "GIF8", 0, by_magick},
    {"a WebP picture", " .webp ", "WEBPVP8", 8, by_magick},
    {"a HEIF or AVIF picture", " .heic .heif .avif ", "", 0, by_magick}};

// A record of 256 bytes between two copies of its length, as Fortran writes it.
bool starts_with_gadget_header(std::string_view start) {
    const std::string_view length = start.substr(0, 4);
    return start.size() >= 264 && (length == "\0\1\0\0"sv || length == "\0\0\1\0"sv) && start.substr(260, 4) == length;
}

// It has the length of a NIfTI-1 header, and no signature.
bool is_analyze(std::string_view extension, std::string_view start) {
    return extension == ".hdr" && (start.starts_with("\x5c\1\0\0"sv) || start.starts_with("\0\0\1\x5c"sv));
}

[[noreturn]] void refuse_format(std::string_view name, std::string_view advice) {
    throw InputError(fmt::format("it is {}, which Warpglass does not read: {}", name, advice));
}

}  // namespace

void refuse_other_formats(std::string_view extension, std::string_view start) {
    if (starts_with_gadget_header(start)) refuse_format("a binary Gadget snapshot", by_pynbody);
    if (is_analyze(extension, start))
        refuse_format("Analyze 7.5", "convert it in Python: nibabel.save(nibabel.load(FILE), 'out.nii')");
    if (start.find("<VTKFile") != start.npos) refuse_format("VTK", by_meshio);
    for (const OtherFormat& format : other_formats) {
        const bool has_magic = !format.magic.empty() &&
                               start.substr(std::min(format.magic_offset, start.size())).starts_with(format.magic);
        if (has_magic ||
            (!extension.empty() && format.extensions.find(fmt::format(" {} ", extension)) != std::string_view::npos))
            refuse_format(format.name, format.advice);
    }
}

}  // namespace warpglass::io
