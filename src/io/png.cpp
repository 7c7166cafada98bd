#include "io/png.hpp"

#include <png.h>

#include "compute/error.hpp"
#include "io/file.hpp"

namespace warpglass::io {

std::string encode_png(Size size, std::span<const uchar4> pixels) {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = size.width;
    image.height = size.height;
    image.format = PNG_FORMAT_RGBA;
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string encoded(bytes, '\0');
    if (png_image_write_to_memory(&image, encoded.data(), &bytes, 0, pixels.data(), 0, nullptr) == 0) {
        throw Error(std::string("cannot encode a PNG: ") + image.message);
    }
    encoded.resize(bytes);
    return encoded;
}

void write_png(const std::filesystem::path& path, Size size, std::span<const uchar4> pixels) {
    write_file(path, encode_png(size, pixels));
}

}  // namespace warpglass::io
