#include "io/volume.hpp"

#include "fuzz.hpp"
#include "io/npy.hpp"

// A .npy file, or a raw one whose first line is its name.
void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const std::size_t name_end = bytes.find('\n');
    const io::Volume volume = io::is_npy(bytes) ? io::read_npy_volume(bytes, progress)
                                                : io::read_raw_volume(bytes.substr(name_end + 1),
                                                                      bytes.substr(0, name_end), {}, {}, progress);
    require(volume.levels.size() == io::checked_voxels(volume.facts) && volume.facts.min <= volume.facts.max);
}
