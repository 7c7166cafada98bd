#include "opening/opening.hpp"

#include <fstream>
#include <sstream>

#include "core/input_error.hpp"
#include "io/formats.hpp"
#include "io/gzip.hpp"
#include "io/state_file.hpp"
#include "opening/file_set.hpp"
#include "opening/saving.hpp"
#include "opening/watching.hpp"
#include "platform/file.hpp"
#include "scenes/arrays/scene.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

Opened set_up(const SceneInfo& scene, std::shared_ptr<Document> document, const Request& request, Device device) {
    SceneSetup setup = default_setup(scene, std::move(document), device.backend());
    if (setup.document) with_file_context(request.path, [&] { setup.settings.assign(setup.document->assignments); });
    setup.assign(request.optional_settings, true);
    if (setup.document && setup.document->length > 1)
        setup.settings.adopt(keys::frame.name, std::int64_t{setup.document->place});
    setup.assign(request.assignments);
    setup.seed = request.seed;
    const std::vector<std::string> notices = setup.document ? setup.document->notices : std::vector<std::string>{};
    return {.setup = std::move(setup), .path = request.path, .notices = notices};
}

bool is_saved_state(const Request& request) {
    if (std::error_code ignored; request.contents || std::filesystem::is_directory(request.path, ignored)) return false;
    if (platform::read_start(request.path, 1).empty()) return false;
    const io::FileHead head(request.path, io::ByteSource::of_file(request.path));
    return head.extension == saved_state_format.extension || head.bytes.starts_with(io::state_file_magic);
}

io::Blocks read_blocks(const std::filesystem::path& path, Progress& progress) {
    io::ByteSource source = io::ByteSource::of_file(path);
    if (!io::FileHead(path, source).is_gzipped) {
        std::ifstream stream(path, std::ios::binary);
        return io::read_state_file(stream, progress);
    }
    constexpr std::size_t max_bytes = io::Dataset::max_unpacked_bytes;
    std::istringstream stream(io::gunzip(source.all(max_bytes, progress), max_bytes, progress));
    return io::read_state_file(stream, progress);
}

void require_suits(const ArrayDocument& saved, const Request& request) {
    for (const StoredArray& array : saved.store) {
        if (request.scene != nullptr && request.scene->layer && array.kind && array.kind != request.scene->layer)
            throw InputError(fmt::format("it holds the scene {}, not {}", name_of(*array.kind), request.scene->name));
    }
    for (const std::string& assignment : request.assignments) {
        if (const ArraySetting setting = ArraySetting::parse(assignment);
            setting.name && is_read_with_the_file(setting.key))
            throw InputError(fmt::format("{} cannot change in a saved state, since it reads the file", setting.key));
    }
}

Opened open_saved_state(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    Opened opened = unpack_state(read_blocks(request.path, progress), scenes, device.backend());
    opened.path = request.path;
    opened.trusted = request.trusted;
    const SceneInfo& scene = *opened.setup.info;
    if (request.scene != nullptr && request.scene != &scene && !(request.scene->layer && &scene == &array_scene())) {
        throw InputError(fmt::format("it holds the scene {}, not {}", scene.name, request.scene->name));
    }
    if (const auto* arrays = dynamic_cast<const ArrayDocument*>(opened.setup.document.get()))
        require_suits(*arrays, request);
    scene.require_available(device);
    if (request.seed != default_seed && request.seed != opened.setup.seed)
        throw InputError("a saved state keeps its own seed");
    opened.changes = request.assignments;
    SceneSetup changed = opened.setup;
    changed.assign(request.assignments);
    if (const Parameter* fixed = changed.settings.restarts_from(opened.setup.settings)) {
        throw InputError(fmt::format("{} cannot change in a saved state, since it restarts the scene", fixed->key));
    }
    return opened;
}

}  // namespace

void Opened::load_into(Engine& engine, Progress& progress) const {
    with_file_context(path, [&] { engine.load(setup, state ? &*state : nullptr, progress); });
    if (!changes.empty()) engine.assign(changes);
    for (const std::string& notice : notices) engine.warn(notice);
}

Opened open(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    if (request.program) return open_program(*request.program, request.assignments, device.backend(), request.is_guest);
    if (request.path.empty()) {
        const SceneInfo& scene = *request.scene;
        scene.require_available(device);
        return set_up(scene, scene.takes_code() ? read_file(scenes, request, device, progress).document : nullptr,
                      request, device);
    }
    if (request.more_paths.empty() && is_saved_state(request))
        return with_file_context(request.path, [&] { return open_saved_state(scenes, request, device, progress); });
    const ReadFile file =
        request.contents ? with_file_context(request.path, [&] { return read_file(scenes, request, device, progress); })
                         : read_files(scenes, request, device, progress);
    return set_up(*file.scene, file.document, request, device);
}

void load_first_that_starts(Engine& engine, std::span<const SceneInfo> scenes, std::uint64_t seed, bool strict) {
    for (const SceneInfo& candidate : scenes) {
        try {
            return engine.load(built_in(candidate, engine.stream().device(), {}, seed));
        } catch (const Error& error) {
            if (strict || is_sticky(error) || &candidate == &scenes.back()) throw;
            engine.warn(fmt::format("{} cannot start, so the next scene does: {}", candidate.name, error.what()));
        }
    }
}

SceneSetup built_in(const SceneInfo& scene, Device device, const std::vector<std::string>& assignments,
                    std::uint64_t seed) {
    return open({}, {.scene = &scene, .assignments = assignments, .seed = seed}, device, unwatched()).setup;
}

}  // namespace warpglass
