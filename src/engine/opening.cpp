#include "engine/opening.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "core/input_error.hpp"
#include "engine/saving.hpp"
#include "engine/watching.hpp"
#include "io/state_file.hpp"
#include "platform/file.hpp"

namespace warpglass {
namespace {

template <class Action>
auto with_file_context(const std::filesystem::path& path, const Action& action) {
    try {
        return action();
    } catch (const CodeError&) {
        throw;
    } catch (const InputError& error) {
        if (path.empty()) throw;
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

FileHead head_of(const Request& request) {
    constexpr std::size_t length = 4096;
    const bool packed = platform::extension_of(request.path) == ".gz";
    return {platform::extension_of(packed ? request.path.stem() : request.path),
            request.contents ? request.contents->substr(0, length) : platform::read_start(request.path, length)};
}

const SceneInfo& owner_of(const FileHead& head, std::span<const SceneInfo> scenes) {
    Claim strongest = Claim::none;
    std::vector<const SceneInfo*> owners;
    for (const SceneInfo& scene : scenes) {
        if (!scene.reader) continue;
        const Claim claim = scene.reader->claim(head);
        if (claim > strongest) owners.clear();
        strongest = std::max(strongest, claim);
        if (claim == strongest) owners.push_back(&scene);
    }
    if (strongest != Claim::none && owners.size() == 1) return *owners.front();
    std::vector<std::string> names;
    names.reserve(owners.size());
    for (const SceneInfo* scene : owners) names.push_back(scene->name);
    throw InputError(fmt::format(
        "{}; name its scene with --scene: {}",
        strongest == Claim::none ? "its format is not one that Warpglass knows" : "more than one scene could open it",
        fmt::join(names, ", ")));
}

std::string key_of(const std::string& assignment) {
    return assignment.substr(0, assignment.find('='));
}

void apply_valid(Settings& settings, const std::vector<std::string>& optional_settings) {
    Settings trial = settings;
    std::vector<std::string> fitting;
    for (const std::string& setting : optional_settings) {
        try {
            trial.assign({&setting, 1});
            fitting.push_back(setting);
        } catch (const InputError&) {  // the parameter has gone, or its range has changed
        }
    }
    settings.assign(fitting);
}

std::shared_ptr<Document> read_document(const SceneInfo& scene, const Request& request, std::string_view contents,
                                        Device device, Progress& progress) {
    // The document may declare more parameters or widen their ranges, so other keys and numbers are judged afterwards.
    Settings settings(scene.parameters, device.backend());
    apply_valid(settings, request.optional_settings);
    std::vector<std::string> keys;
    for (const std::string& setting : request.optional_settings) keys.push_back(key_of(setting));
    for (const std::string& assignment : request.assignments) {
        const std::string key = key_of(assignment);
        const auto known = std::ranges::find(scene.parameters, key, &Parameter::key);
        if (known == scene.parameters.end()) continue;
        if (known->kind == Parameter::Kind::real) {
            apply_valid(settings, {assignment});
        } else {
            settings.assign({&assignment, 1});
        }
        keys.push_back(key);
    }
    std::shared_ptr<Document> document =
        scene.reader->read({request.path, contents, settings, keys, device, progress, request.scene != nullptr});
    if (!request.contents) document->path = request.path;
    return document;
}

Opened set_up(const SceneInfo& scene, std::shared_ptr<Document> document, const Request& request, Device device) {
    SceneSetup setup = default_setup(scene, std::move(document), device.backend());
    if (setup.document) with_file_context(request.path, [&] { setup.settings.assign(setup.document->assignments); });
    apply_valid(setup.settings, request.optional_settings);
    setup.settings.assign(request.assignments);
    setup.seed = request.seed;
    const std::vector<std::string> notices = setup.document ? setup.document->notices : std::vector<std::string>{};
    return {.setup = std::move(setup), .path = request.path, .notices = notices};
}

Opened open_saved_state(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    std::ifstream stream(request.path, std::ios::binary);
    Opened opened = unpack_state(io::read_state_file(stream, progress), scenes, device.backend());
    opened.path = request.path;
    opened.trusted = request.trusted;
    const SceneInfo& scene = *opened.setup.info;
    if (request.scene != nullptr && request.scene != &scene) {
        throw InputError(fmt::format("it holds the scene {}, not {}", scene.name, request.scene->name));
    }
    scene.require_available(device);
    if (request.seed != default_seed && request.seed != opened.setup.seed)
        throw InputError("a saved state keeps its own seed");
    if (request.assignments.empty()) return opened;
    Settings& changed = opened.changed.emplace(opened.setup.settings);
    changed.assign(request.assignments);
    if (const Parameter* fixed = changed.restarts_from(opened.setup.settings)) {
        throw InputError(fmt::format("{} cannot change in a saved state, since it restarts the scene", fixed->key));
    }
    return opened;
}

}  // namespace

void Opened::load_into(Engine& engine, Progress& progress) const {
    with_file_context(path, [&] { engine.load(setup, state ? &*state : nullptr, progress); });
    if (changed) engine.configure(*changed);
    for (const std::string& notice : notices) engine.warn(notice);
}

Opened open(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    if (request.program) return open_program(*request.program, request.assignments, device.backend());
    if (request.path.empty()) {
        const SceneInfo& scene = *request.scene;
        scene.require_available(device);
        return set_up(scene, scene.takes_code() ? read_document(scene, request, {}, device, progress) : nullptr,
                      request, device);
    }
    const FileHead head = head_of(request);
    if (head.bytes.empty()) throw InputError(request.path.string() + ": it is empty");
    if (!request.contents &&
        (head.extension == saved_state_format.extension || head.bytes.starts_with(io::state_file_magic))) {
        return with_file_context(request.path, [&] { return open_saved_state(scenes, request, device, progress); });
    }
    const SceneInfo& scene = request.scene != nullptr
                                 ? *request.scene
                                 : *with_file_context(request.path, [&] { return &owner_of(head, scenes); });
    if (!scene.reader) {
        throw InputError(
            fmt::format("{}: the scene {} opens only its saved states", request.path.string(), scene.name));
    }
    scene.require_available(device);
    const std::string contents =
        request.contents ? *request.contents : platform::read_file(request.path, scene.reader->max_bytes, &progress);
    return set_up(
        scene,
        with_file_context(request.path, [&] { return read_document(scene, request, contents, device, progress); }),
        request, device);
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
