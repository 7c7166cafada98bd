#include "engine/reading.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/body_array.hpp"
#include "platform/numbered_files.hpp"
#include "scenes/file_parameters.hpp"
#include "scenes/registry.hpp"

namespace warpglass {
namespace {

using Paths = std::vector<std::filesystem::path>;

const SceneInfo& owner_of(const FileHead& head, std::span<const SceneInfo> scenes) {
    Claim strongest = Claim::none;
    std::vector<const SceneInfo*> owners;
    for (const SceneInfo& scene : scenes) {
        if (!scene.reader) continue;
        const Claim claim = scene.reader->claim != nullptr ? scene.reader->claim(head) : Claim::none;
        if (claim > strongest) owners.clear();
        strongest = std::max(strongest, claim);
        if (claim == strongest) owners.push_back(&scene);
    }
    if (strongest != Claim::none && owners.size() == 1) return *owners.front();
    if (strongest == Claim::none) {
        throw InputError(
            "its format is not one that Warpglass knows. For bare values, set raw_size and raw_type; for a table of "
            "bodies, set columns");
    }
    std::vector<std::string> names;
    names.reserve(owners.size());
    for (const SceneInfo* scene : owners) names.push_back(scene->name);
    throw InputError(
        fmt::format("more than one scene could open it; name its scene with --scene: {}", fmt::join(names, ", ")));
}

std::string key_of(const std::string& assignment) {
    return assignment.substr(0, assignment.find('='));
}

std::string_view scene_name_for(const io::Dataset& dataset, const io::ReadOptions& options) {
    if (dataset.bodies || io::has_body_shape(dataset) || !options.columns.empty()) return "nbody";
    if (!dataset.faces.bytes.empty()) return "mesh";
    return name_of(dataset.kind.value_or(usual_kind(dataset.array.shape, dataset.array.type)));
}

io::ReadOptions options_of(const Request& request) {
    std::vector<std::string> assignments = request.optional_settings;
    assignments.insert(assignments.end(), request.assignments.begin(), request.assignments.end());
    io::ReadOptions options = read_options_in(assignments);
    for (const ArrayKind kind : {ArrayKind::plot, ArrayKind::points, ArrayKind::image, ArrayKind::volume}) {
        if (request.scene != nullptr && request.scene->name == name_of(kind)) options.kind = kind;
    }
    return options;
}

std::shared_ptr<Document> read_document(const SceneInfo& scene, const Request& request, std::string_view contents,
                                        io::Dataset* dataset, Device device, Progress& progress) {
    // The document may declare more parameters or widen their ranges, so other keys and numbers are judged afterwards.
    Settings settings(scene.parameters, device.backend());
    settings.assign_valid(request.optional_settings);
    std::vector<std::string> keys;
    for (const std::string& setting : request.optional_settings) keys.push_back(key_of(setting));
    for (const std::string& assignment : request.assignments) {
        const std::string key = key_of(assignment);
        const auto known = std::ranges::find(scene.parameters, key, &Parameter::key);
        if (known == scene.parameters.end()) continue;
        if (known->kind == Parameter::Kind::real) {
            settings.assign_valid({&assignment, 1});
        } else {
            settings.assign({&assignment, 1});
        }
        keys.push_back(key);
    }
    return scene.reader->read(
        {request.path, contents, dataset, settings, keys, device, progress, request.scene != nullptr});
}

ReadFile read_from_dataset(std::span<const SceneInfo> scenes, const Request& request, io::Dataset dataset,
                           Device device, Progress& progress) {
    const SceneInfo& scene =
        request.scene != nullptr ? *request.scene : scene_named(scenes, scene_name_for(dataset, options_of(request)));
    if (dataset.bodies && scene.name != "nbody") throw InputError("it holds bodies, which only the scene nbody shows");
    scene.require_available(device);
    const bool has_body_shape = io::has_body_shape(dataset);
    const std::shared_ptr<Document> document = read_document(scene, request, {}, &dataset, device, progress);
    if (has_body_shape && scene.name != "nbody") document->other_scenes.emplace_back("nbody");
    document->notices.insert(document->notices.begin(), dataset.notices.begin(), dataset.notices.end());
    document->other_files.insert(document->other_files.end(), dataset.other_files.begin(), dataset.other_files.end());
    document->array_name = dataset.name;
    document->array_names = dataset.names;
    document->is_raw = dataset.is_raw;
    document->states_its_length = !dataset.is_raw && dataset.kind != ArrayKind::plot;
    return {&scene, document};
}

ReadFile read_one(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    io::ByteSource source =
        request.contents ? io::ByteSource(*request.contents) : io::ByteSource::of_file(request.path);
    if (source.size() == 0) throw InputError("it is empty");
    const FileHead head(request.path, source);
    const io::ReadOptions options = options_of(request);
    const SceneInfo* scene = request.scene;
    if (scene != nullptr && !scene->reader)
        throw InputError(fmt::format("the scene {} opens only its saved states", scene->name));
    const bool is_raw = !options.raw_size.empty() || !options.raw_type.empty();
    if (!is_raw && (scene == nullptr || !scene->takes_code())) io::refuse_if_other_format(head);

    const bool is_dataset = is_raw || io::holds_dataset(head);
    if (scene == nullptr ? is_dataset
                         : scene->reader->takes_datasets && (is_dataset || scene->reader->claim == nullptr))
        return read_from_dataset(scenes, request, io::read_dataset(request.path, std::move(source), options, progress),
                                 device, progress);
    if (scene == nullptr) scene = options.columns.empty() ? &owner_of(head, scenes) : &scene_named(scenes, "nbody");
    scene->require_available(device);
    source = io::unpacked(std::move(source), head, scene->reader->max_bytes, progress);
    return {scene,
            read_document(*scene, request, source.all(scene->reader->max_bytes, progress), nullptr, device, progress)};
}

void join_sequence(Document& document, Paths paths) {
    const auto own =
        std::ranges::find(paths, document.path.filename(), [](const auto& path) { return path.filename(); });
    if (paths.size() < 2 || own == paths.end()) return;
    document.place = static_cast<int>(own - paths.begin());
    document.sequence = std::make_shared<Paths>(std::move(paths));
}

// Grey slices make a volume, unless the user has chosen another scene. Other numbered files make a sequence.
ReadFile read_folder(std::span<const SceneInfo> scenes, Request request, Device device, Progress& progress) {
    const platform::NumberedSeries series = platform::longest_series(request.path);
    if (series.paths.size() < 2)
        throw InputError("it is a folder with no numbered files, such as slice_001.png and slice_002.png");
    std::optional<io::Dataset> volume;
    if (request.scene == nullptr || request.scene->name == "volume")
        volume = io::read_slices(series.paths, options_of(request), progress);
    if (!volume) request.path = series.paths.front();
    ReadFile file = volume ? read_from_dataset(scenes, request, std::move(*volume), device, progress)
                           : with_file_context(request.path.filename(),
                                               [&] { return read_one(scenes, request, device, progress); });
    file.document->path = request.path;
    file.document->states_its_length &= !volume;
    std::vector<std::string>& notices = file.document->notices;
    if (series.has_gaps) notices.emplace_back("the files' numbers have gaps, which are closed up");
    if (series.other_files > 0)
        notices.push_back(fmt::format("{} numbered files are not named like {}, and are left out", series.other_files,
                                      series.paths.front().filename().string()));
    return file;
}

ReadFile read_path(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    std::error_code ignored;
    const bool is_folder = std::filesystem::is_directory(request.path, ignored);
    ReadFile file =
        is_folder ? read_folder(scenes, request, device, progress) : read_one(scenes, request, device, progress);
    Document& document = *file.document;
    if (!is_folder) document.path = request.path;

    Request alike = request;
    alike.scene = file.scene;
    if (!document.array_name.empty())
        alike.assignments.push_back(fmt::format("{}={}", keys::array.name, document.array_name));
    document.read_alike = [scenes, alike, device](const std::filesystem::path& path, Progress& of_next) {
        Request next = alike;
        next.path = path;
        return with_file_context(path, [&] { return read_path(scenes, next, device, of_next).document; });
    };
    return file;
}

}  // namespace

ReadFile read_file(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    if (request.path.empty())
        return {request.scene, read_document(*request.scene, request, {}, nullptr, device, progress)};
    if (request.contents) return read_one(scenes, request, device, progress);
    ReadFile file = read_path(scenes, request, device, progress);
    if (file.scene->reader->takes_datasets && std::filesystem::is_regular_file(file.document->path))
        join_sequence(*file.document, platform::numbered_siblings(file.document->path));
    return file;
}

}  // namespace warpglass
