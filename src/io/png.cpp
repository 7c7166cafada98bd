#include "io/png.hpp"

#include <stb_image_write.h>

#include "compute/error.hpp"
#include "io/file.hpp"

namespace warpglass::io {

void write_png(const std::filesystem::path& path, Size size, std::span<const uchar4> pixels) {
    std::string encoded;
    const auto append = [](void* text, void* data, int bytes) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), bytes);
    };
    if (stbi_write_png_to_func(append, &encoded, size.width, size.height, 4, pixels.data(), 0) == 0) {
        throw OutOfMemory("not enough memory to encode " + path.string());
    }
    write_file(path, encoded);
}

}  // namespace warpglass::io
