#include "opening/saving.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/input_error.hpp"
#include "io/state_file.hpp"
#include "opening/version_1.hpp"
#include "platform/file.hpp"
#include "scenes/arrays/scene.hpp"
#include "scenes/registry.hpp"

namespace warpglass {
namespace {

constexpr const char* setup_block = "setup";
constexpr const char* document_prefix = "document/";

Settings without_folders(Settings settings) {
    for (const Parameter& parameter : settings.parameters()) {
        if (!parameter.is_path) continue;
        const std::filesystem::path path = to_text(settings.value(parameter.key));
        settings.adopt(parameter.key, path.filename().string());
    }
    return settings;
}

void write_state(Engine& engine, const std::filesystem::path& path, Progress& progress, Progress& writing) {
    SceneSetup setup = engine.setup();
    // The layout has the step in view.
    if (engine.arrays() != nullptr) setup.settings.set(array_keys::step.name, "auto");
    const Size picture = engine.target().size();
    Progress of_scene = progress.part(0, setup.document ? 0.5F : 1);
    SceneState blocks = engine.save_state(of_scene);
    LentBlocks lent;
    if (setup.document) {
        Progress of_document = progress.part(0.5F, 1);
        if (engine.arrays() != nullptr) setup.document = engine.arrays()->snapshot(of_document);
        StateArchive archive = StateArchive::lending(blocks, lent, of_document).within(document_prefix);
        setup.document->exchange_state(archive);
    }
    const nlohmann::json description{{"version", io::state_file_version},
                                     {"scene", setup.info->name},
                                     {"seed", setup.seed},
                                     {"picture", {picture.width, picture.height}},
                                     {"document", setup.document != nullptr},
                                     {"settings", without_folders(setup.settings).assignments()}};
    std::string text = description.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    StateArchive::saving(blocks).text(setup_block, text);
    io::write_state_file(path, blocks, writing, std::move(lent));
}

std::shared_ptr<Document> unpack_document(SceneState& blocks, const SceneInfo& scene) {
    if (!scene.reader || scene.reader->blank == nullptr)
        throw InputError(fmt::format("it holds a file, and the scene {} takes none", scene.name));
    std::shared_ptr<Document> document = scene.reader->blank();
    StateArchive archive = StateArchive::consuming(blocks).within(document_prefix);
    document->exchange_state(archive);
    return document;
}

}  // namespace

void require_saveable(const Engine& engine, const std::filesystem::path& path) {
    std::vector<std::string> extensions{saved_state_format.extension};
    for (const ExportFormat& format : engine.exports()) extensions.push_back(format.extension);
    if (std::ranges::count(extensions, platform::extension_of(path)) == 0) {
        throw InputError(fmt::format("cannot save {}: for the scene {} the name must end in {}", path.string(),
                                     engine.scene_name(), fmt::join(extensions, " or ")));
    }
    platform::require_writable(path);
}

void save(Engine& engine, const std::filesystem::path& path, Progress& progress) {
    require_saveable(engine, path);
    const std::string extension = platform::extension_of(path);
    Progress gathering = progress.part(0, 0.5F);
    Progress writing = progress.part(0.5F, 1);
    if (extension == saved_state_format.extension) return write_state(engine, path, gathering, writing);
    platform::write_file(path, engine.scene().export_as(extension, gathering), writing);
}

Opened unpack_state(SceneState blocks, std::span<const SceneInfo> scenes, Backend backend) try {
    std::string text;
    StateArchive::loading(blocks).text(setup_block, text);
    const nlohmann::json description = nlohmann::json::parse(text);
    blocks.erase(setup_block);
    SavedScene saved{description.at("scene"), description.at("settings"), std::move(blocks),
                     description.at("document")};
    if (!description.contains("version")) migrate_version_1(saved, backend);
    const SceneInfo& scene = saved.scene == array_scene().name ? array_scene() : scene_named(scenes, saved.scene);
    const bool has_document = saved.has_document || scene.takes_code() || &scene == &array_scene();
    SceneSetup setup = default_setup(scene, has_document ? unpack_document(saved.blocks, scene) : nullptr, backend);
    // The document has its own copy.
    std::erase_if(saved.blocks, [](const auto& block) { return block.first.starts_with(document_prefix); });
    setup.settings.assign(saved.settings);
    description.at("seed").get_to(setup.seed);
    const auto [width, height] = description.at("picture").get<std::pair<int, int>>();
    if (std::min(width, height) < 1 || std::max(width, height) > largest_picture_side) {
        throw InputError(fmt::format("its picture cannot be {}x{}", width, height));
    }
    return {std::move(setup), std::move(saved.blocks), Size{width, height}};
} catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("its '{}' block is damaged: {}", setup_block, error.what()));
}

}  // namespace warpglass
