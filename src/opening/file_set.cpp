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

// One file, or one of its arrays.
struct Member {
    Request request;
    std::string name{};        // of its tile
    std::string array_name{};  // if each array of its file has a tile
    std::shared_ptr<const Paths> sequence{};
    int offset = 0;  // of its place in that sequence from the set's place

    // What was last read, which serves again while the file stays the same.
    std::optional<platform::FileWatch> watch{};
    std::shared_ptr<const Document> document{};

    std::filesystem::path path_at(int place) const {
        return sequence ? sequence->at(std::clamp<std::int64_t>(place + offset, 0, std::ssize(*sequence) - 1))
                        : request.path;
    }
};

struct FileSet {
    std::span<const SceneInfo> scenes;
    Device device;
    std::vector<Member> members{};
    bool is_single = true;
    bool has_several_files = false;
};

std::string title_of(const FileSet& set, const Member& member) {
    // The file of a sequence changes, and the name of its tile does not.
    const std::string file = std::filesystem::path(member.name).replace_filename(member.document->path.filename());
    return member.array_name.empty() ? file
           : set.has_several_files   ? member.name + "/" + member.array_name
                                     : member.array_name;
}

std::shared_ptr<Document> merged(const FileSet& set) {
    const auto document = std::make_shared<ArrayDocument>();
    document->path = set.members.front().document->path;
    document->states_its_length = true;
    for (const Member& member : set.members) {
        const auto& own = dynamic_cast<const ArrayDocument&>(*member.document);
        StoredArray& stored = document->store.emplace_back(own.store.front());
        stored.title = title_of(set, member);
        stored.name = member.array_name.empty() ? member.name : stored.title;
        for (const std::string& notice : own.notices) document->notices.push_back(stored.name + ": " + notice);
        document->other_files.insert(document->other_files.end(), own.other_files.begin(), own.other_files.end());
        document->states_its_length &= own.states_its_length;
    }
    return document;
}

std::shared_ptr<Document> read_at(FileSet set, int place, Progress& progress);

// Each member has been read at this place.
std::shared_ptr<Document> finished(FileSet set, std::shared_ptr<Document> single, int place) {
    std::shared_ptr<Document> document = set.is_single ? std::move(single) : merged(set);
    document->place = place;
    for (Member& member : set.members) {
        document->files.push_back({member.document->path, member.sequence});
        if (member.sequence)
            document->length = std::max(document->length, static_cast<int>(member.sequence->size()) - member.offset);
        if (!set.is_single) continue;
        if (auto* arrays = dynamic_cast<ArrayDocument*>(document.get())) arrays->store.front().name = member.name;
        member.document.reset();  // A document must not own itself.
    }
    document->read_again = [set = std::move(set)](int next_place, Progress& progress) {
        return read_at(set, next_place, progress);
    };
    return document;
}

ReadFile read_member(const FileSet& set, Member& member, const std::filesystem::path& path, Progress& progress) {
    Request request = member.request;
    request.path = path;
    member.watch.emplace(path);
    ReadFile file = with_file_context(path, [&] { return read_file(set.scenes, request, set.device, progress); });
    member.document = file.document;
    return file;
}

Progress share_of(Progress& progress, std::size_t index, std::size_t count) {
    return progress.part(static_cast<float>(index) / static_cast<float>(count),
                         static_cast<float>(index + 1) / static_cast<float>(count));
}

std::shared_ptr<Document> read_at(FileSet set, int place, Progress& progress) {
    std::shared_ptr<Document> last;
    for (Member& member : set.members) {
        const std::filesystem::path path = member.path_at(place);
        if (member.document && member.watch.value().path() == path && !member.watch.value().changed()) continue;
        Progress part = share_of(progress, &member - set.members.data(), set.members.size());
        last = read_member(set, member, path, part).document;
    }
    return finished(std::move(set), last, place);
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

// Later files are read as this one was.
void settle(Member& member, const ReadFile& file) {
    Request& request = member.request;
    const Document& document = *file.document;
    request.path = document.path;
    request.scene = file.scene;
    if (!document.array_name.empty()) request.assignments.push_back("array=" + document.array_name);
    if (const auto* arrays = dynamic_cast<const ArrayDocument*>(&document))
        request.assignments.push_back(fmt::format("kind={}", name_of(arrays->store.front().kind.value())));
}

// The file that has been read names the others. One that cannot be read is left out, with a notice.
void add_every_array(FileSet& set, Member first, const Request& unsettled, std::vector<std::string>& notices,
                     Progress& progress) {
    const std::vector<std::string> names = first.document->array_names;
    for (const std::string& name : names) try {
            if (set.members.size() == max_stored_arrays) {
                return notices.push_back(fmt::format("only the first {} arrays are shown", max_stored_arrays));
            }
            Member member = first;
            member.array_name = name.substr(std::min(name.find_first_not_of('/'), name.size() - 1));
            if (name != first.document->array_name) {
                member.request = unsettled;
                member.request.assignments.push_back("array=" + name);
                Progress part = share_of(progress, &name - names.data(), names.size());
                settle(member, read_member(set, member, first.request.path, part));
            }
            set.members.push_back(std::move(member));
        } catch (const InputError& error) {
            notices.push_back(fmt::format("{} is left out: {}", name, error.what()));
        }
}

// Files of one sequence that are named together are to be compared, and stay as they are. Returns the set's place.
int join_sequences(FileSet& set, const Paths& named) {
    std::optional<int> place;
    for (Member& member : set.members) {
        const std::filesystem::path& path = member.request.path;
        if (&member != set.members.data() && (&member)[-1].request.path == path) {
            std::tie(member.sequence, member.offset) = std::tie((&member)[-1].sequence, (&member)[-1].offset);
            continue;
        }
        if (!member.request.scene->reader->takes_datasets || !std::filesystem::is_regular_file(path)) continue;
        Paths siblings = platform::numbered_siblings(path);
        const auto place_of = [&](const std::filesystem::path& file) {
            return std::ranges::find(siblings, file.filename(), [](const auto& each) { return each.filename(); }) -
                   siblings.begin();
        };
        const auto is_sibling = [&](const std::filesystem::path& other) {
            return other != path && other.parent_path() == path.parent_path() && place_of(other) < std::ssize(siblings);
        };
        const auto own = static_cast<int>(place_of(path));
        if (siblings.size() < 2 || own == std::ssize(siblings) || std::ranges::any_of(named, is_sibling)) continue;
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
    FileSet set{.scenes = scenes, .device = device, .has_several_files = paths.size() > 1};
    std::vector<std::string> notices;
    ReadFile file{};
    for (const std::filesystem::path& path : paths) {
        Member member{.request = {}, .name = tile_name(path, paths)};
        Request& own = member.request = request_for(request, path, member.name);
        const bool has_all = wants_every_array(own);
        if (has_all) own.assignments.emplace_back("array=auto");
        if (has_all || set.has_several_files) {
            if (own.scene != nullptr && !own.scene->layer && own.scene != &array_scene())
                throw InputError(fmt::format("the scene {} shows one array of one file", own.scene->name));
            if (own.scene == nullptr) own.scene = &array_scene();
            // Here it counts tiles, and does not name a table's columns.
            for (std::vector<std::string>* list : {&own.assignments, &own.optional_settings})
                std::erase_if(*list, [](const std::string& each) { return each.starts_with("columns="); });
        }
        const Request unsettled = own;
        Progress part = share_of(progress, &path - paths.data(), paths.size());
        file = read_member(set, member, path, part);
        settle(member, file);
        if (has_all && file.document->array_names.size() > 1) {
            set.is_single = false;
            add_every_array(set, std::move(member), unsettled, notices, part);
        } else {
            set.members.push_back(std::move(member));
        }
    }
    set.is_single &= !set.has_several_files;
    if (set.members.size() > max_stored_arrays)
        throw InputError(fmt::format("at most {} arrays open together", max_stored_arrays));
    const int place = join_sequences(set, paths);
    const std::vector<std::string> array_names =
        set.has_several_files ? std::vector<std::string>() : file.document->array_names;
    file.document = finished(std::move(set), file.document, place);
    file.document->array_names = array_names;
    file.document->notices.insert(file.document->notices.end(), notices.begin(), notices.end());
    return file;
}

}  // namespace warpglass
