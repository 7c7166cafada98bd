#include "fuzz.hpp"
#include "io/body_array.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const io::Dataset dataset = io::read_npy(bytes, progress);
    require_whole(dataset);
    if (io::has_body_shape(dataset)) io::bodies_of_array(dataset, "", progress);
}
