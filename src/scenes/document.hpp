// Users' files, on their way into a scene.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/input_error.hpp"
#include "core/progress.hpp"
#include "io/formats.hpp"
#include "state/settings.hpp"
#include "state/state_archive.hpp"

namespace warpglass {

// What a scene's reader made of a file: plain host data, which nothing changes afterwards.
struct Document {
    virtual ~Document() = default;

    // Lists the data, so that a saved state needs no other file. Loading checks them, and throws InputError.
    virtual void exchange_state(StateArchive& archive) = 0;
    // The source of a document that is a program.
    virtual std::string_view code() const { return {}; }
    // Before it replaces an earlier version of its file, or another of its sequence.
    virtual void continue_from(const Document& /*earlier*/) {}

    void declare(std::vector<Parameter> own) { parameters = std::make_shared<std::vector<Parameter>>(std::move(own)); }

    // KEY=VALUE settings that suit the file. The user's own outrank them.
    std::vector<std::string> assignments;
    // What the user is told when it is first opened, such as what was assumed.
    std::vector<std::string> notices;
    // Other scenes that could well show the same file.
    std::vector<std::string> other_scenes;
    // Files that were read besides its own: a mask, a header's data, or a folder's slices.
    std::vector<std::filesystem::path> other_files;
    // In place of the scene's own, or null. Settings point into them, so the next version of the file may share them.
    std::shared_ptr<std::vector<Parameter>> parameters;

    struct File {
        std::filesystem::path path;
        std::shared_ptr<const std::vector<std::filesystem::path>>
            sequence;  // the numbered files that it is one of, or null
        bool states_its_length = false;
    };

    // The rest are filled in after the reader returns, and stay empty if there is no file to read again.
    std::filesystem::path path;  // of the first file
    std::vector<File> files;
    // Their place along the one timeline of their sequences, and its length.
    int place = 0, length = 1;
    // Reads the files at a place as these were read. With a path, it reads that file alone, and keeps what it has of
    // the others. It may run on any thread.
    std::function<std::shared_ptr<Document>(int place, const std::filesystem::path& only, Progress&)> read_again;
    std::string array_name;
    std::vector<std::string> array_names;
    bool is_raw = false;
    bool states_its_length = false;  // A half-written version would be refused.
};

using io::FileHead;

// The scene with the strongest claim opens a file.
enum class Claim { none, possible, likely, certain };

struct ReadRequest {
    std::filesystem::path path;
    // One of these two is there. A reader may move from the dataset.
    std::string_view contents;
    io::Dataset* dataset;
    // The scene's defaults, with what the user set of its own parameters.
    const Settings& settings;
    std::vector<std::string> keys_set_by_user;
    Device device;
    Progress& progress;
    std::optional<ArrayKind> kind{};  // that the user has chosen
};

// A mistake in a program. Its message names the file and the line itself.
struct CodeError : InputError {
    using InputError::InputError;
};

struct Starter {
    std::string name;
    std::string_view source;
};

struct FileReader {
    std::string kind;                     // in the Open dialog: "Life patterns"
    std::vector<std::string> extensions;  // there too; a file with another may still be claimed
    // The rest are left out for a scene with a `layer`. These two are for files that come as their contents. A reader
    // with no claim takes only datasets.
    std::size_t max_bytes = 0;
    Claim (*claim)(const FileHead& head) = nullptr;
    bool takes_datasets = false;
    // The scene of arrays opens a dataset that no reader claims.
    bool (*claims_dataset)(const io::Dataset& dataset, const io::ReadOptions& options) = nullptr;
    // Runs on another thread, with no GL context. Throws InputError with the place and the cause, as in
    // "line 7: 'abc' is not a number"; the caller adds the file's name.
    std::unique_ptr<Document> (*read)(const ReadRequest& request) = nullptr;
    // An empty one, for a saved state to fill.
    std::unique_ptr<Document> (*blank)() = nullptr;
    // Only a reader of programs has these. Its file is read again whenever it is saved, and a saved state that holds
    // one runs only with the user's consent. With no file, read() is called all the same, on an empty path.
    std::vector<Starter> starters{};
};

struct ExportFormat {
    std::string extension;  // ".rle"
    std::string title;      // "RLE pattern"
};

}  // namespace warpglass
