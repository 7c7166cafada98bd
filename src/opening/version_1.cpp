#include "opening/version_1.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "core/bounds.hpp"
#include "core/text.hpp"
#include "io/raster.hpp"
#include "io/volume.hpp"
#include "kernels/volume/lattice.hpp"
#include "platform/host.hpp"
#include "scenes/arrays/picture_facts.hpp"
#include "scenes/arrays/scene.hpp"
#include "scenes/volume/parameters.hpp"

namespace warpglass {
namespace {

class OldSettings {
public:
    explicit OldSettings(const std::vector<std::string>& assignments) {
        for (const std::string& assignment : assignments) {
            const ArraySetting setting = ArraySetting::parse(assignment);
            values_[setting.key] = setting.text;
        }
    }

    bool has(const std::string& key) const { return values_.contains(key); }
    std::string& operator[](const std::string& key) { return values_[key]; }
    void fill_in(const KeysAndValues& defaults) { values_.insert(defaults.begin(), defaults.end()); }

    // Removes it. It is empty if there is none.
    std::string take(const std::string& key) {
        const auto node = values_.extract(key);
        return node ? node.mapped() : "";
    }

    KeysAndValues pairs() const { return {values_.begin(), values_.end()}; }

    std::vector<std::string> assignments() const {
        std::vector<std::string> all;
        all.reserve(values_.size());
        for (const auto& [key, text] : values_) all.push_back(key + "=" + text);
        return all;
    }

private:
    std::map<std::string, std::string> values_;
};

double number_within(const std::string& key, const std::string& text, double low, double high) {
    const double number = parse_number<double>(text).value_or(NAN);
    if (!is_within(number, low, high)) throw InputError("the saved " + key + " cannot be '" + text + "'");
    return number;
}

// What the settings of a volume were shares of.
struct OldVolume {
    Interval range;
    io::Volume::Dimensions shape;
    glm::vec3 usual_slices{0.5F};
};

OldVolume lily_of(OldSettings& settings) {
    const auto side = static_cast<std::int64_t>(number_within("resolution", settings["resolution"], 1, 4096));
    return {{0, volume::top_level}, {{side, side, side}}, volume::lily_slices};
}

int slice_axis_of(OldSettings& settings) {
    return settings["axis"] == "x" ? 0 : settings["axis"] == "y" ? 1 : 2;
}

std::string slice_key(int axis) {
    return std::string("slice_") + "xyz"[axis];
}

// `threshold` and `slice` were shares, and are now a value and an index.
void migrate_volume_settings(OldSettings& settings, const OldVolume& volume) {
    settings.fill_in({{"surface_at", "threshold"}, {"threshold", "0.16"}, {"slice", "0.24"}, {"axis", "z"}});
    const double threshold = number_within("threshold", settings.take("threshold"), 0, 1);
    const std::string rule = settings.take("surface_at");
    if (rule != "value")
        settings["surface_value"] =
            rule == "auto" ? rule : to_text(std::lerp(volume.range.low, volume.range.high, threshold));
    const auto share = static_cast<float>(number_within("slice", settings.take("slice"), 0, 1));
    for (int axis = 0; axis < 3; ++axis) {
        settings.fill_in({{slice_key(axis), "-1"}});
        const float place = axis == slice_axis_of(settings) ? share : 0.5F;
        const std::int64_t count = volume.shape.size.at(axis);
        if (settings[slice_key(axis)] == "-1" && place != volume.usual_slices[axis])
            settings[slice_key(axis)] =
                to_text(std::min(static_cast<std::int64_t>(place * static_cast<float>(count)), count - 1));
    }
}

// Each scene of arrays had the parameters for files, and a range that three choices locked at its saved ends.
void migrate_common_settings(OldSettings& settings) {
    for (const char* key : {"source", "mask", "array", "raw_size", "raw_type", "frame", "play", "rate"})
        settings.take(key);
    if (settings.has("window") &&
        (settings["window"] == "usual" || settings["window"] == "data" || settings["window"] == "trimmed"))
        settings["window"] = "locked";
}

void rename_blocks(SceneState& blocks, const std::string& prefix, const KeysAndValues& names) {
    for (const auto& [from, to] : names) {
        if (auto node = blocks.extract(prefix + from)) blocks[prefix + to] = std::move(node.mapped());
    }
}

void migrate_geometry_blocks(SceneState& blocks, const std::string& prefix) {
    if (blocks.contains(prefix + "frame")) blocks[prefix + "plane/frame"] = blocks[prefix + "frame"];
    rename_blocks(blocks, prefix,
                  {{"camera", "world/camera"}, {"flat_camera", "plane/camera"}, {"frame", "world/frame"}});
}

// One block held the orbit, and the slice's camera in units of the volume's longest side.
void migrate_volume_blocks(SceneState& blocks, OldSettings& settings, const OldVolume& volume) {
    struct {
        OrbitCamera orbit;
        glm::vec2 centre;  // from the volume's middle, with y up
        float height;
    } camera{};
    struct {
        std::array<PlaneCamera, 3> cameras;
        std::array<int, 3> layers{-1, -1, -1};
        int active = 2;
    } panes;
    StateArchive old = StateArchive::loading(blocks), migrated = StateArchive::saving(blocks);
    old.value("camera", camera);
    old.require(are_bounded({camera.centre.x, camera.centre.y}, 2) && is_within(camera.height, 1e-5, 32), "camera",
                "the slice's place or height is out of range");
    if (old.has("slices")) {
        old.value("slices", panes);
    } else {
        panes.active = slice_axis_of(settings);
        const auto& [size, spacing] = volume.shape;
        const glm::dvec3 sides = glm::dvec3(size[0], size[1], size[2]) * glm::dvec3(spacing[0], spacing[1], spacing[2]);
        const glm::dvec2 shown =
            glm::dvec2(sides[SlicePanes::across(panes.active)], sides[SlicePanes::down(panes.active)]) /
            std::max({sides.x, sides.y, sides.z});
        panes.cameras.at(panes.active) = {
            glm::clamp(0.5 + glm::dvec2(camera.centre.x, -camera.centre.y) / shown, 0.0, 1.0),
            std::clamp<double>(1.1F / camera.height, PlaneCamera::min_magnification, PlaneCamera::max_magnification)};
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (panes.layers.at(axis) == -1)
            panes.layers.at(axis) = static_cast<int>(
                number_within(slice_key(axis), settings[slice_key(axis)], -1, io::Volume::longest_side));
    }
    migrated.value("world/camera", camera.orbit);
    migrated.value("slices/panes", panes);
    blocks.erase("camera");
    blocks.erase("slices");
    rename_blocks(blocks, "", {{"ruler", "slices/ruler"}});
}

// The first release held a picture as a header and its samples.
void load_first_picture(StateArchive& archive, StoredArray& stored, PictureFormat& format) {
    struct {
        std::uint32_t width, height, channels, sample_bytes, white, is_linear;
    } header{};
    archive.value("header", header);
    const bool has_format = header.channels >= 1 && header.channels <= 4 && header.white <= 65535 &&
                            (header.sample_bytes == 1 || header.sample_bytes == 2 || header.sample_bytes == 4);
    archive.require(has_format, "header", "it describes no format of pixels");
    using enum ElementType;
    const io::Raster shape =
        io::Raster::shaped(header.width, header.height, static_cast<int>(header.channels),
                           header.sample_bytes == 1 ? uint8 : (header.sample_bytes == 2 ? uint16 : float32), 0);
    HostArray array{shape.element, {header.height, header.width, header.channels}, {}};
    archive.vector("samples", array.bytes);
    archive.require(array.bytes.size() == shape.bytes(), "samples", "they do not fit the header");
    stored.array = stored.keep(std::move(array)).view();
    stored.facts.axes = ArrayFacts::Axes::picture;
    format = {static_cast<float>(header.white), header.is_linear != 0};
}

void load_image(StateArchive& archive, StoredArray& stored, Backend backend) {
    PictureFormat format;
    if (archive.has("header")) load_first_picture(archive, stored, format);
    if (archive.has("picture")) {
        struct {
            float white;
            std::uint32_t is_linear;
        } saved{};
        archive.value("picture", saved);
        archive.require(
            stored.array.rank >= 3 && stored.array.shape[stored.array.rank - 1] <= 4 && is_within(saved.white, 0, 1e30),
            "picture", "it does not fit the array");
        stored.facts.axes = ArrayFacts::Axes::picture;
        format = {saved.white, saved.is_linear != 0};
    }
    describe_picture(stored, format, backend);
    std::vector<std::uint32_t> labels;
    archive.vector("labels", labels);
    const ArrayView image = lay_out(stored.array, ArrayKind::image, stored.facts.axes).array;
    archive.require(labels.empty() || std::ssize(labels) == image.shape[image.rank - 3] * image.shape[image.rank - 2],
                    "labels", "they do not fit the image");
    stored.labels = stored.keep(std::move(labels));
}

template <class Real>
std::vector<Real> values_of(const std::vector<std::uint16_t>& levels, Interval range) {
    platform::require_host_memory(levels.size() * sizeof(Real));
    std::vector<Real> values(levels.size());
    std::ranges::transform(levels, values.begin(), [&](std::uint16_t level) {
        return static_cast<Real>(std::lerp(range.low, range.high, level / 65535.0));
    });
    return values;
}

// The first release held a volume as 16-bit levels between its extremes.
void load_first_volume(StateArchive& archive, StoredArray& stored) {
    struct {
        io::Volume::Dimensions shape;
        Interval range;
        double sum = 0;
        std::int64_t not_finite = 0;
    } saved;
    std::vector<std::uint16_t> levels;
    archive.value("facts", saved);
    archive.vector("levels", levels);
    const Interval range = saved.range;
    archive.require(io::checked_voxels(saved.shape) == levels.size() && are_bounded({range.low, range.high}, 1e307) &&
                        range.width() >= 0 && saved.not_finite >= 0 && saved.not_finite <= std::ssize(levels),
                    "facts", "the volume's values do not fit its size and range");
    // Floats hold the ends of such a range exactly, and tell its levels apart.
    const auto is_whole = [](double end) { return end == std::floor(end) && std::abs(end) <= 65536; };
    const ArrayShape shape(saved.shape.size.rbegin(), saved.shape.size.rend());
    stored.array =
        is_whole(range.low) && is_whole(range.high)
            ? ArrayView::dense(stored.keep(values_of<float>(levels, range)).data(), ElementType::float32, shape)
            : ArrayView::dense(stored.keep(values_of<double>(levels, range)).data(), ElementType::float64, shape);
    stored.facts = {.spacing = saved.shape.spacing};
    // It did not tell NaN from infinity.
    stored.whole = {.min = range.low,
                    .max = range.high,
                    .sum = saved.sum,
                    .finite = std::ssize(levels) - saved.not_finite,
                    .nan = saved.not_finite};
    if (range.width() > 0) stored.facts.usual_range = range;
}

OldVolume load_volume(StateArchive& archive, StoredArray& stored, OldSettings& settings) {
    if (archive.has("facts")) {
        load_first_volume(archive, stored);
    } else {
        std::uint8_t is_anatomical = 0;
        archive.value("spacing", stored.facts.spacing);
        archive.value("is_anatomical", is_anatomical);
        stored.facts.is_anatomical = is_anatomical != 0;
    }
    ArrayView shown = lay_out(stored.array, ArrayKind::volume).array;
    for (int axis = 0; shown.rank > 3; ++axis) {
        settings.fill_in({{index_key(axis), "0"}});
        shown = shown.select(0, static_cast<std::int64_t>(number_within(index_key(axis), settings[index_key(axis)], 0,
                                                                        static_cast<double>(shown.shape[0] - 1))));
    }
    const io::Volume::Dimensions shape{{shown.shape[2], shown.shape[1], shown.shape[0]}, stored.facts.spacing};
    io::checked_voxels(shape);
    const Stream host{Device()};
    return {stored.facts.usual_range.value_or(ValueScanner(host).scan_now(shown).extremes), shape};
}

// Returns what a volume's settings were shares of.
std::optional<OldVolume> load_file(SceneState& blocks, StoredArray& stored, OldSettings& settings, Backend backend) {
    StateArchive archive = StateArchive::loading(blocks).within("document/");
    if (!archive.has("header") && !archive.has("facts")) {
        exchange_array(archive, "array", stored.array, stored);
        archive.require(static_cast<bool>(stored.array), "array", "it has no elements");
    }
    if (archive.has("values")) exchange_array(archive, "values", stored.values, stored);
    if (archive.has("faces")) exchange_array(archive, "faces", stored.faces, stored);
    std::optional<OldVolume> volume;
    // The first release saved fewer parameters, and the rest had these values for it.
    if (stored.kind == ArrayKind::image) {
        // A short axis was taken for channels even before one of length 1, which now marks a batch.
        if (const ArrayView& array = stored.array;
            stored.facts.axes == ArrayFacts::Axes::by_shape && array.rank == 4 && array.shape[0] <= 4)
            stored.array = array.squeezed().rank == 3 ? array.squeezed() : array;
        settings.fill_in({{"legend", "false"}});
        load_image(archive, stored, backend);
    } else if (stored.kind == ArrayKind::volume) {
        settings.fill_in({{"legend", "false"}, {"smooth", "true"}, {"shadows", "traced"}});
        volume = load_volume(archive, stored, settings);
    }
    std::erase_if(blocks, [](const auto& block) { return block.first.starts_with("document/"); });
    return volume;
}

// The view's blocks and settings become those of the one tile.
void make_tile(SavedScene& saved, StoredArray stored, OldSettings settings) {
    for (const char* key : {"width", "noise", "resolution"}) settings.take(key);
    SceneState view = std::exchange(saved.blocks, {});
    StateArchive archive = StateArchive::saving(saved.blocks);
    std::uint32_t count = 1;
    KeysAndValues chosen = settings.pairs(), layout;
    Settings(array_parameters(stored.kind.value()), Backend::cpu).assign(settings.assignments());
    archive.value("tiles", count);
    archive.text("tiles/0/name", stored.name);
    archive.pairs("tiles/0/settings", chosen);
    archive.blocks("tiles/0/view/", view);
    archive.pairs("layout", layout);

    ArrayDocument document;
    document.store.push_back(std::move(stored));
    StateArchive of_document = archive.within("document/");
    document.exchange_state(of_document);
    saved.scene = array_scene().name;
}

void drop_indices(OldSettings& settings) {
    for (int axis = 0; axis < max_leading_axes; ++axis) settings.take(index_key(axis));
}

}  // namespace

void migrate_version_1(SavedScene& saved, Backend backend) {
    migrate_geometry_blocks(saved.blocks, "plain/");
    const std::optional<ArrayKind> kind = kind_named(saved.scene);
    if (!kind) return;
    OldSettings settings(saved.settings);
    // The timeline is the scene's, and all else the array's.
    saved.settings.clear();
    for (const std::string key : {"play", "rate"}) {
        if (saved.has_document && settings.has(key)) saved.settings.push_back(key + "=" + settings[key]);
    }
    migrate_common_settings(settings);

    StoredArray stored{.name = saved.scene, .version = StoredArray::new_version(), .kind = kind, .is_from_file = true};
    std::optional<OldVolume> volume =
        saved.has_document ? load_file(saved.blocks, stored, settings, backend) : std::nullopt;
    if (kind == ArrayKind::volume) {
        if (!volume) volume = lily_of(settings);
        migrate_volume_settings(settings, *volume);
        migrate_volume_blocks(saved.blocks, settings, *volume);
    } else if (kind == ArrayKind::image) {
        rename_blocks(saved.blocks, "",
                      {{"camera", "plane/camera"}, {"ruler", "plane/ruler"}, {"orbit", "world/camera"}});
    } else if (kind == ArrayKind::plot) {
        rename_blocks(saved.blocks, "", {{"camera", "plot/camera"}});
    } else {
        migrate_geometry_blocks(saved.blocks, "");
    }
    // Its lengths were in other units. The camera's own block has the same pose.
    if (saved.has_document && settings.has("camera") && std::ranges::count(settings["camera"], ',') > 1)
        settings["camera"] = "auto";
    if (saved.has_document) return make_tile(saved, std::move(stored), std::move(settings));
    drop_indices(settings);
    saved.settings = settings.assignments();
}

std::vector<std::string> migrated_settings(const std::string& scene, const std::vector<std::string>& settings) try {
    OldSettings old(settings);
    // Only these two scenes have changed, and they have lost this parameter.
    if (!old.has("source") || !kind_named(scene)) return settings;
    migrate_common_settings(old);
    if (scene == "volume") migrate_volume_settings(old, lily_of(old));
    return old.assignments();
} catch (const InputError&) {
    return settings;  // Those that do not fit are passed over.
}

}  // namespace warpglass
