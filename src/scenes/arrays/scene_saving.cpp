// What is saved of an ArrayScene: its layout, its arrays with their history, and one array alone.
#include <fmt/format.h>

#include "scenes/arrays/array_export.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {

void ArrayScene::exchange_layout(StateArchive& archive, SavedTiles tiles) {
    auto count = static_cast<std::uint32_t>(tiles.size());
    archive.value("tiles", count);
    archive.require(count <= max_stored_arrays, "tiles", "it counts too many");
    tiles.resize(count);
    for (std::size_t index = 0; index < count; ++index) {
        StateArchive of_tile = archive.within(fmt::format("tiles/{}/", index));
        of_tile.text("name", tiles[index].first);
        of_tile.pairs("settings", tiles[index].second.chosen);
        of_tile.blocks("view/", tiles[index].second.view);
    }
    KeysAndValues layout{{"selected", selected_ != nullptr ? selected_->name() : first_selected_},
                         {"enlarged", enlarged_name_}};
    for (const std::string& section : folded_) layout.emplace_back("folded", section);
    archive.pairs("layout", layout);
    if (!archive.is_loading()) return;
    saved_ = std::move(tiles);
    for (const auto& [key, name] : layout) {
        if (key == "selected") first_selected_ = name;
        if (key == "enlarged") enlarged_name_ = name;
        if (key == "folded") folded_.insert(name);
    }
}

void ArrayScene::exchange_views(StateArchive& archive) {
    SavedTiles tiles;
    for (ShownArray* array : order_) tiles.emplace_back(array->name(), array->save());
    exchange_layout(archive, std::move(tiles));
    // Past the last one, it is the newest arrays.
    std::optional<std::uint64_t> moment;
    if (!shows_live() && (rewind_.index() || history().bad_value())) moment = rewind_.index().value_or(UINT64_MAX);
    archive.optional("moment", moment);
    if (archive.is_loading() && moment) rewind_.go_to(*moment < history().moments().size() ? moment : std::nullopt);
}

SceneState ArrayScene::layout() {
    SavedTiles tiles;
    for (ShownArray* array : order_) tiles.push_back({array->name(), {array->chosen_with_camera()}});
    // A run that ended early has not shown all of its names.
    for (const auto& [name, saved] : saved_) {
        if (find(name) == nullptr && tiles.size() < max_stored_arrays) tiles.push_back({name, {saved.chosen}});
    }
    SceneState state;
    StateArchive archive = StateArchive::saving(state);
    exchange_layout(archive, std::move(tiles));
    return state;
}

void ArrayScene::exchange_state(StateArchive& archive) {
    if (archive.is_loading()) return;
    // The index of the moment in view must hold for the snapshot that follows.
    if (program_) program_->feed().finish_history();
    exchange_views(archive);
}

std::size_t ArrayScene::lent_bytes() const {
    std::size_t bytes = 0;
    for (const StoredArray& stored : live_store()) {
        if (stored.memory.empty()) bytes += stored.bytes();
    }
    return bytes;
}

std::shared_ptr<ArrayDocument> ArrayScene::snapshot(Progress& progress) const {
    auto document = std::make_shared<ArrayDocument>();
    document->program = document_->program;
    document->attaches =
        program_ && program_->feed().state() != Feed::State::ended && program_->feed().state() != Feed::State::lost;
    document->is_guest = document_->is_guest;
    document->feed = document_->feed;
    if (program_) program_->feed().finish_history();
    document->history = history();
    for (const StoredArray& stored : live_store()) {
        if (!stored.has_arrived()) continue;
        StoredArray& kept = document->store.emplace_back(copy_to_host(stored, context_.stream, progress));
        if (rewind_.index() || find(stored.name) == nullptr) continue;
        const ShownArray& array = *find(stored.name);
        // Defaults may change between releases and between back ends, and a saved picture must not.
        if (kept.kind && kept.extra.rank == 0) kept.kind = array.kind();
        kept.defaults.clear();
        for (const Parameter& parameter : array.settings().parameters())
            kept.defaults.emplace_back(parameter.key, to_text(array.settings().value(parameter.key)));
    }
    return document;
}

// A program's array is written whole, and of a file the part that is shown, since its whole is in that file already.
std::string ArrayScene::export_as(std::string_view extension, Progress& progress) {
    if (selected_ == nullptr) throw InputError("there is no array yet");
    const StoredArray& source = selected_->source();
    if (extension == ".npy" && (!source.is_from_file || source.series))
        return export_whole(source, selected_->kind(), context_.stream, progress);
    selected_->require_no_problem();
    if (selected_view() == nullptr) throw InputError("the array is empty");
    return export_layer(selected_view()->layer(), selected_->shown_data(), selected_->kind(), extension,
                        context_.stream, progress);
}

}  // namespace warpglass
