#include "scenes/volume/parameters.hpp"

#include "core/input_error.hpp"
#include "io/volume.hpp"
#include "kernels/volume/transfer.hpp"

namespace warpglass::volume {
namespace {

std::string checked_transfer(const std::string& text) {
    Transfer::parse(text);
    return text;
}

std::string checked_raw_size(const std::string& text) {
    if (text == "auto") return text;
    const std::optional<io::VolumeSize> size = io::parse_volume_size(text);
    if (!size) throw InputError("raw_size cannot be '" + text + "': it must be like 256x256x128, or auto");
    io::checked_voxels({.size = *size});
    return text;
}

std::string checked_raw_type(const std::string& text) {
    if (text == "auto" || io::number_format_named(text)) return text;
    throw InputError("raw_type cannot be '" + text + "': it must be like uint8, int16, float32 or uint16be, or auto");
}

std::vector<Choice> transfer_presets() {
    std::vector<Choice> choices;
    for (const std::string& name : Transfer::preset_names()) choices.push_back({name});
    return choices;
}

}  // namespace

std::vector<Parameter> parameters() {
    using Kind = Parameter::Kind;
    using Change = Parameter::Change;
    const Condition from_file{"source", {"file"}};
    const Condition lit{"view", {"composite", "path-trace", "surface"}};
    return {
        {.key = "source",
         .label = "Source",
         .kind = Kind::choice,
         .initial = "lily",
         .choices = {{"lily"}, {"file"}},
         .change = Change::restarts,
         .help = "A water lily grown from the seed, or the file that is open."},
        {.key = "resolution",
         .label = "Resolution",
         .kind = Kind::integer,
         .initial = "384",
         .initial_cpu = "96",
         .min = 32,
         .max = 896,
         .logarithmic = true,
         .change = Change::restarts,
         .shown_when = {{"source", {"lily"}}},
         .help = "Voxels along each side of the lily's cube."},
        {.key = "raw_size",
         .label = "Raw size",
         .kind = Kind::text,
         .initial = "auto",
         .normalise = checked_raw_size,
         .change = Change::rereads,
         .shown_when = {from_file},
         .help = "XxYxZ of a raw file. With auto it comes from the file's name, or the file must be a cube."},
        {.key = "raw_type",
         .label = "Raw type",
         .kind = Kind::text,
         .initial = "auto",
         .choices =
             {{"auto"}, {"uint8"}, {"int8"}, {"uint16"}, {"int16"}, {"uint32"}, {"int32"}, {"float32"}, {"float64"}},
         .normalise = checked_raw_type,
         .change = Change::rereads,
         .shown_when = {from_file},
         .help = "The type of a raw file's values, such as uint16, or uint16be if they are big-endian."},
        {.key = "view",
         .label = "View",
         .kind = Kind::choice,
         .initial = "composite",
         .choices = {{"slice"}, {"mip"}, {"composite"}, {"path-trace"}, {"surface"}},
         .help = "One plane, each ray's greatest value, lit compositing, path tracing, or an isosurface mesh."},
        {.key = "transfer",
         .label = "Transfer",
         .kind = Kind::transfer,
         .initial = "lily",
         .choices = transfer_presets(),
         .normalise = checked_transfer,
         .help = "Colour and opacity, from the least value at 0 to the greatest at 1."},
        {.key = "density",
         .label = "Density",
         .initial = "600",
         .initial_cpu = "360",
         .min = 0.1,
         .max = 4000,
         .logarithmic = true,
         .shown_when = {{"view", {"composite", "path-trace"}}},
         .help = "The optical depth of the volume's longest side at an opacity of 1."},
        {.key = "threshold",
         .label = "Threshold",
         .initial = "0.16",
         .min = 0,
         .max = 1,
         .shown_when = {{"view", {"surface"}}},
         .help = "Where the surface lies, from the least value at 0 to the greatest at 1."},
        {.key = "axis",
         .label = "Axis",
         .kind = Kind::choice,
         .initial = "z",
         .choices = {{"x"}, {"y"}, {"z"}},
         .shown_when = {{"view", {"slice"}}},
         .help = "The axis that the slice cuts."},
        {.key = "slice",
         .label = "Position",
         .initial = "0.24",
         .min = 0,
         .max = 1,
         .shown_when = {{"view", {"slice"}}},
         .help = "How far along that axis the slice lies."},
        {.key = "bounces",
         .label = "Bounces",
         .kind = Kind::integer,
         .initial = "10",
         .min = 1,
         .max = 64,
         .shown_when = {{"view", {"path-trace"}}},
         .help = "How often a path of light may scatter."},
        {.key = "lamp",
         .label = "Lamp",
         .initial = "-70",
         .min = -180,
         .max = 180,
         .unit = "degrees",
         .shown_when = {lit},
         .help = "Where the lamp stands around the volume."},
        {.key = "floor",
         .label = "Floor",
         .kind = Kind::toggle,
         .initial = "true",
         .shown_when = {lit},
         .help = "A floor under the volume, which takes its shadow."},
        {.key = "turn",
         .label = "Turn",
         .initial = "6",
         .min = -90,
         .max = 90,
         .unit = "degrees/s",
         .shown_when = {{"view", {"mip", "composite", "surface"}}},
         .help = "How fast the camera circles by itself."},
        {.key = "sampling",
         .label = "Sampling",
         .initial = "1.5",
         .initial_cpu = "1",
         .min = 0.25,
         .max = 4,
         .logarithmic = true,
         .shown_when = {{"view", {"mip", "composite", "path-trace"}}},
         .help = "Samples along a ray for each voxel."},
        {.key = "detail",
         .label = "Detail",
         .initial = "1",
         .initial_cpu = "0.32",
         .min = 0.1,
         .max = 1,
         .help = "The size of the traced image, as a share of the picture's."},
    };
}

}  // namespace warpglass::volume
