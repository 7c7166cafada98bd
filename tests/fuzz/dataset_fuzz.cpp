#include "fuzz.hpp"
#include "io/formats.hpp"
#include "io/nrrd.hpp"

// Any format of arrays, told by its content. Seed it with files of the format that is to be tried.
void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const io::ByteSource source{std::string(bytes)};
    io::refuse_if_other_format(io::FileHead("/nonexistent/file", source));
    // A NRRD may name any file as its data, so it has a target of its own.
    if (io::is_nrrd(io::FileHead("", source).bytes)) return;
    require_whole(io::read_dataset("/nonexistent/file", source, {}, progress));
}
