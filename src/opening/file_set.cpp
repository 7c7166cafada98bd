#include "opening/file_set.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/file_watch.hpp"
#include "platform/numbered_files.hpp"
#include "scenes/arrays/scene.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

using Paths = std::vector<std::filesystem::path>;

// One file, or the one of a sequence that is shown.
struct Member {
    Request request;
    std::string name{};  // of its tile
    bool has_every_array = false;
    std::shared_ptr<const Paths> sequence{};
    int offset = 0;  // of its place in that sequence from the set's place

    // What was last read, which serves again while the file stays the same.
    std::optional<platform::FileWatch> watch{};
    std::vector<std::shared_ptr<Document>> documents{};  // one for each of its tiles
    std::vector<std::string> notices{};

    std::filesystem::path path_at(int place) const {
        return sequence ? sequence->at(std::clamp<std::int64_t>(place + offset, 0, std::ssize(*sequence) - 1))
                        : request.path;
    }
};

struct FileSet {
    std::span<const SceneInfo> scenes;
    Device device;
    std::vector<Member> members{};

    bool is_single() const { return members.size() == 1 && !members.front().has_every_array; }
};

const StoredArray& array_of(const Document& document) {
    return dynamic_cast<const ArrayDocument&>(document).store.front();
}

StoredArray tile_of(const FileSet& set, const Member& member, const Document& document) {
    StoredArray stored = array_of(document);
    if (member.has_every_array) {
        const std::string& name = document.array_name;
        const std::string relative = name.substr(std::min(name.find_first_not_of('/'), name.size() - 1));
        stored.name = stored.title = set.members.size() > 1 ? member.name + "/" + relative : relative;
    } else {
        // The file of a sequence changes, and the name of its tile does not.
        stored.name = member.name;
        stored.title = std::filesystem::path(member.name).replace_filename(document.path.filename());
    }
    return stored;
}

std::shared_ptr<Document> merged(const FileSet& set) {
    const auto whole = std::make_shared<ArrayDocument>();
    whole->path = set.members.front().documents.front()->path;
    if (set.members.size() == 1) whole->array_names = set.members.front().documents.front()->array_names;
    for (const Member& member : set.members) {
        for (const std::shared_ptr<Document>& own : member.documents) {
            const StoredArray& stored = whole->store.emplace_back(tile_of(set, member, *own));
            for (const std::string& notice : own->notices) whole->notices.push_back(stored.name + ": " + notice);
            whole->other_files.insert(whole->other_files.end(), own->other_files.begin(), own->other_files.end());
        }
        whole->notices.insert(whole->notices.end(), member.notices.begin(), member.notices.end());
    }
    if (whole->store.size() > max_stored_arrays)
        throw InputError(fmt::format("at most {} arrays open together", max_stored_arrays));
    return whole;
}

std::shared_ptr<Document> read_at(FileSet set, int place, const std::filesystem::path& only, Progress& progress);

// Each member has been read at this place.
std::shared_ptr<Document> finished(FileSet set, int place) {
    std::shared_ptr<Document> document = set.is_single() ? set.members.front().documents.front() : merged(set);
    document->place = place;
    for (Member& member : set.members) {
        const Document& first = *member.documents.front();
        document->files.push_back({first.path, member.sequence, first.states_its_length});
        if (member.sequence)
            document->length = std::max(document->length, static_cast<int>(member.sequence->size()) - member.offset);
        if (!set.is_single()) continue;
        if (auto* arrays = dynamic_cast<ArrayDocument*>(document.get())) arrays->store.front().name = member.name;
        member.documents.clear();  // A document must not own itself.
    }
    document->read_again = std::bind_front(read_at, std::move(set));
    return document;
}

Progress share_of(Progress& progress, std::size_t index, std::size_t count) {
    return progress.part(static_cast<float>(index) / static_cast<float>(count),
                         static_cast<float>(index + 1) / static_cast<float>(count));
}

ReadFile read_named(const FileSet& set, const Request& request, Progress& progress) {
    return with_file_context(request.path, [&] { return read_file(set.scenes, request, set.device, progress); });
}

// The array that has been read names the others. One that cannot be read is left out, with a notice.
void read_other_arrays(const FileSet& set, Member& member, Request request, Progress& progress) {
    const std::shared_ptr<Document> first = std::exchange(member.documents, {}).front();
    const std::vector<std::string>& names = first->array_names;
    for (const std::string& name : names) try {
            if (member.documents.size() == max_stored_arrays)
                return member.notices.push_back(fmt::format("only the first {} arrays are shown", max_stored_arrays));
            if (name.empty()) throw InputError("it has no name");
            request.array = name;
            Progress part = share_of(progress, &name - names.data(), names.size());
            member.documents.push_back(name == first->array_name ? first : read_named(set, request, part).document);
        } catch (const InputError& error) {
            member.notices.push_back(fmt::format("'{}' is left out: {}", name, error.what()));
        }
    if (member.documents.empty()) throw InputError(member.notices.front());
}

// If it throws, the member keeps what it had.
const SceneInfo* read_member(const FileSet& set, Member& member, const std::filesystem::path& path,
                             Progress& progress) {
    Member next = member;
    Request request = member.request;
    request.path = path;
    next.watch.emplace(path);
    const ReadFile file = read_named(set, request, progress);
    next.documents = {file.document};
    next.notices.clear();
    next.has_every_array &= !file.document->array_names.empty() && file.document->array_name != io::every_array;
    if (next.has_every_array) read_other_arrays(set, next, request, progress);
    member = std::move(next);
    return file.scene;
}

std::shared_ptr<Document> read_at(FileSet set, int place, const std::filesystem::path& only, Progress& progress) {
    for (Member& member : set.members) {
        const std::filesystem::path path = member.path_at(place);
        const bool is_kept = path != only && !member.documents.empty() && member.watch.value().path() == path;
        if (is_kept && (!only.empty() || !platform::FileWatch(member.watch.value()).changed())) continue;
        Progress part = share_of(progress, &member - set.members.data(), set.members.size());
        try {
            read_member(set, member, path, part);
        } catch (const InputError&) {
            if (!is_kept) throw;  // A file that is being rewritten must not hold up the sequences beside it.
        }
    }
    return finished(std::move(set), place);
}

// The file's name, with as many of its folders as tell it from the others.
std::string tile_name(const std::filesystem::path& path, const Paths& all) {
    const auto tail = [](const std::filesystem::path& whole, std::ptrdiff_t count) {
        std::filesystem::path parts = whole.lexically_normal(), name;
        if (!parts.has_filename()) parts = parts.parent_path();
        const std::ptrdiff_t length = std::distance(parts.begin(), parts.end());
        std::for_each(std::next(parts.begin(), std::max<std::ptrdiff_t>(length - count, 0)), parts.end(),
                      [&](const auto& part) { name /= part; });
        return name;
    };
    for (std::ptrdiff_t count = 1; count <= std::distance(path.begin(), path.end()); ++count) {
        if (std::ranges::count(all, tail(path, count), [&](const auto& other) { return tail(other, count); }) == 1)
            return tail(path, count);
    }
    return path;
}

// The reader sees the settings for every file, and those for this one.
Request request_for(Request request, const std::filesystem::path& path, const std::string& name) {
    request.path = path;
    request.more_paths.clear();
    for (std::vector<std::string>* list : {&request.assignments, &request.optional_settings}) {
        std::vector<std::string> own;
        for (const std::string& assignment : *list) {
            if (const ArraySetting setting = ArraySetting::parse(assignment); setting.is_for(name))
                own.push_back(setting.assignment());
        }
        *list = std::move(own);
    }
    return request;
}

bool wants_every_array(const Request& request) {
    std::vector<std::string> assignments = request.optional_settings;
    assignments.insert(assignments.end(), request.assignments.begin(), request.assignments.end());
    const auto last = std::find_if(assignments.rbegin(), assignments.rend(),
                                   [](const std::string& each) { return each.starts_with("array="); });
    return last != assignments.rend() && *last == "array=all";
}

// A name that fits no file would leave such a setting without effect.
void require_named_files(const Request& request, const Paths& paths) {
    std::vector<std::string> names;
    for (const std::filesystem::path& path : paths) names.push_back(tile_name(path, paths));
    for (const std::string& assignment : request.assignments) {
        const ArraySetting setting = ArraySetting::parse(assignment);
        if (setting.name && is_read_with_the_file(setting.key) && std::ranges::count(names, *setting.name) == 0)
            throw InputError(fmt::format("{} is set for a file, and none is named '{}': there are {}", setting.key,
                                         *setting.name, fmt::join(names, ", ")));
    }
}

// Later files are read as this one was.
void settle(Member& member, const SceneInfo* scene) {
    Request& request = member.request;
    const Document& document = *member.documents.front();
    request.path = document.path;
    request.scene = scene;
    if (member.has_every_array) return;
    request.array = document.array_name;
    if (scene == &array_scene())
        request.assignments.push_back(fmt::format("kind={}", name_of(array_of(document).kind.value())));
}

// Files of one sequence that are named together are to be compared, and stay as they are. Returns the set's place.
int join_sequences(FileSet& set, const Paths& named) {
    std::optional<int> place;
    for (Member& member : set.members) {
        const std::filesystem::path& path = member.request.path;
        if (!member.request.scene->reader->takes_datasets || !std::filesystem::is_regular_file(path)) continue;
        Document& document = *member.documents.front();
        platform::NumberedSeries series = platform::numbered_siblings(path, document.other_files);
        Paths& siblings = series.paths;
        const auto place_of = [&](const std::filesystem::path& file) {
            return std::ranges::find(siblings, file.filename(), [](const auto& each) { return each.filename(); }) -
                   siblings.begin();
        };
        const auto is_sibling = [&](const std::filesystem::path& other) {
            return other != path && other.parent_path() == path.parent_path() && place_of(other) < std::ssize(siblings);
        };
        const auto own = static_cast<int>(place_of(path));
        if (siblings.size() < 2 || own == std::ssize(siblings) || std::ranges::any_of(named, is_sibling)) continue;
        // Each of the others may have as many parts as this one.
        if (series.alike_files > siblings.size() * document.other_files.size()) {
            document.notices.push_back(
                fmt::format("{} files like it differ in a second number, and are left out of its sequence of {}",
                            series.alike_files, siblings.size()));
        }
        place = place.value_or(own);
        member.offset = own - *place;
        member.sequence = std::make_shared<Paths>(std::move(siblings));
    }
    return place.value_or(0);
}

}  // namespace

ReadFile read_files(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress) {
    Paths paths{request.path};
    for (const std::filesystem::path& path : request.more_paths) {
        if (std::ranges::count(paths, path) == 0) paths.push_back(path);
        if (paths.size() > max_stored_arrays)
            throw InputError(fmt::format("at most {} files open together", max_stored_arrays));
    }
    require_named_files(request, paths);
    FileSet set{scenes, device};
    for (const std::filesystem::path& path : paths) {
        Member& member = set.members.emplace_back(Member{.request = {}, .name = tile_name(path, paths)});
        Request& own = member.request = request_for(request, path, member.name);
        member.has_every_array = wants_every_array(own);
        if (member.has_every_array || paths.size() > 1) {
            if (own.scene != nullptr && !own.scene->layer && own.scene != &array_scene())
                throw InputError(fmt::format("the scene {} shows one array of one file", own.scene->name));
            if (own.scene == nullptr) own.scene = &array_scene();
            // Here it counts tiles, and does not name a table's columns.
            for (std::vector<std::string>* list : {&own.assignments, &own.optional_settings})
                std::erase_if(*list, [](const std::string& each) { return each.starts_with("columns="); });
        }
        Progress part = share_of(progress, &path - paths.data(), paths.size());
        settle(member, read_member(set, member, path, part));
    }
    const int place = join_sequences(set, paths);
    const SceneInfo* scene = set.members.front().request.scene;
    return {scene, finished(std::move(set), place)};
}

}  // namespace warpglass
