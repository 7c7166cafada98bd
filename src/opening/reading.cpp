// The one dispatcher. It asks each scene's reader for its claim, and knows no scene by name.
#include "opening/reading.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "platform/numbered_files.hpp"
#include "scenes/arrays/scene.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

const SceneInfo& owner_of(const FileHead& head, const io::ReadOptions& options, std::span<const SceneInfo> scenes) {
    Claim strongest = Claim::none;
    std::vector<const SceneInfo*> owners;
    for (const SceneInfo& scene : scenes) {
        if (!scene.reader || scene.reader->claim == nullptr) continue;
        // Only a table has columns to name.
        if (!options.columns.empty() && std::ranges::count(scene.parameters, keys::columns.name, &Parameter::key) > 0)
            return scene;
        const Claim claim = scene.reader->claim(head);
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

// The scene of arrays takes what no other claims.
const SceneInfo& owner_of(const io::Dataset& dataset, const io::ReadOptions& options,
                          std::span<const SceneInfo> scenes) {
    const auto owner = std::ranges::find_if(scenes, [&](const SceneInfo& scene) {
        return scene.reader && scene.reader->claims_dataset != nullptr &&
               scene.reader->claims_dataset(dataset, options);
    });
    return owner != scenes.end() ? *owner : array_scene();
}

std::string key_of(const std::string& assignment) {
    return assignment.substr(0, assignment.find('='));
}

io::ReadOptions options_of(const Request& request) {
    std::vector<std::string> assignments = request.optional_settings;
    assignments.insert(assignments.end(), request.assignments.begin(), request.assignments.end());
    io::ReadOptions options = read_options_in(assignments);
    if (!request.array.empty()) options.array = request.array;
    if (request.scene != nullptr) options.kind = request.scene->layer;
    for (const std::string& assignment : assignments) {
        if (key_of(assignment) != array_keys::kind.name) continue;
        if (const std::optional<ArrayKind> kind = kind_named(ArraySetting::parse(assignment).text)) options.kind = kind;
    }
    return options;
}

// Null unless the user has named one.
const SceneInfo* chosen_scene(const Request& request) {
    return options_of(request).kind ? &array_scene() : request.scene;
}

std::shared_ptr<Document> read_document(const SceneInfo& scene, const Request& request, std::string_view contents,
                                        io::Dataset* dataset, Device device, Progress& progress) {
    // The document may declare more parameters or widen their ranges, so other keys and numbers are judged afterwards.
    Settings settings(scene.parameters, device.backend());
    settings.assign_valid(request.optional_settings);
    std::vector<std::string> keys;
    for (const std::string& setting : request.optional_settings) keys.push_back(key_of(setting));
    for (const std::string& assignment : request.assignments) {
        const std::string& key = keys.emplace_back(key_of(assignment));
        if (!settings.has(key)) continue;
        if (settings.parameter(key).kind == Parameter::Kind::real) {
            settings.assign_valid({&assignment, 1});
        } else {
            settings.assign({&assignment, 1});
        }
    }
    return scene.reader->read(
        {request.path, contents, dataset, settings, keys, device, progress, options_of(request).kind});
}

ReadFile read_from_dataset(std::span<const SceneInfo> scenes, const Request& request, io::Dataset dataset,
                           Device device, Progress& progress) {
    const SceneInfo& usual = owner_of(dataset, options_of(request), scenes);
    const SceneInfo& scene = chosen_scene(request) != nullptr ? *chosen_scene(request) : usual;
    scene.require_available(device);
    const std::shared_ptr<Document> document = read_document(scene, request, {}, &dataset, device, progress);
    if (&usual != &scene && &usual != &array_scene()) document->other_scenes.push_back(usual.name);
    document->notices.insert(document->notices.begin(), dataset.notices.begin(), dataset.notices.end());
    document->other_files.insert(document->other_files.end(), dataset.other_files.begin(), dataset.other_files.end());
    document->array_name = dataset.name;
    document->array_names = dataset.names;
    document->is_raw = dataset.is_raw;
    document->states_its_length = !dataset.is_raw && dataset.kind != ArrayKind::plot;
    return {&scene, document};
}

ReadFile read_one(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    const io::ReadOptions options = options_of(request);
    const bool is_raw = !options.raw_size.empty() || !options.raw_type.empty();
    const std::filesystem::path path = is_raw || request.contents ? request.path : io::header_for(request.path);
    io::ByteSource source = request.contents ? io::ByteSource(*request.contents) : io::ByteSource::of_file(path);
    if (source.size() == 0) throw InputError("it is empty");
    const FileHead head(path, source);
    const SceneInfo* scene = chosen_scene(request);
    if (scene != nullptr && !scene->reader)
        throw InputError(fmt::format("the scene {} opens only its saved states", scene->name));
    if (!is_raw && (scene == nullptr || !scene->takes_code())) io::refuse_if_other_format(head);
    const bool is_dataset = is_raw || io::holds_dataset(head);
    if (scene == &array_scene() && !is_dataset && !options.kind)
        throw InputError(
            fmt::format("it is for the scene {}, which opens one file alone", owner_of(head, options, scenes).name));
    if (scene == nullptr ? is_dataset
                         : scene->reader->takes_datasets && (is_dataset || scene->reader->claim == nullptr))
        return read_from_dataset(scenes, request, io::read_dataset(path, std::move(source), options, progress), device,
                                 progress);
    if (scene == nullptr) scene = &owner_of(head, options, scenes);
    scene->require_available(device);
    source = io::unpacked(std::move(source), head, scene->reader->max_bytes, progress);
    ReadFile file{scene, read_document(*scene, request, source.all(scene->reader->max_bytes, progress), nullptr, device,
                                       progress)};
    // A half-written program does not compile, and is then read again.
    file.document->states_its_length = scene->takes_code();
    return file;
}

// Grey slices make a volume, unless the user has chosen another scene. Other numbered files make a sequence.
ReadFile read_folder(std::span<const SceneInfo> scenes, Request request, Device device, Progress& progress) {
    const platform::NumberedSeries series = platform::longest_series(request.path);
    if (series.paths.size() < 2)
        throw InputError("it is a folder with no numbered files, such as slice_001.png and slice_002.png");
    const io::ReadOptions options = options_of(request);
    std::optional<io::Dataset> volume;
    if (options.kind ? options.kind == ArrayKind::volume : request.scene == nullptr || request.scene == &array_scene())
        volume = io::read_slices(series.paths, options, progress);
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

}  // namespace

ReadFile read_file(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    if (request.path.empty())
        return {request.scene, read_document(*request.scene, request, {}, nullptr, device, progress)};
    if (request.contents) return read_one(scenes, request, device, progress);
    if (std::error_code ignored; std::filesystem::is_directory(request.path, ignored))
        return read_folder(scenes, request, device, progress);
    ReadFile file = read_one(scenes, request, device, progress);
    file.document->path = request.path;
    return file;
}

}  // namespace warpglass
