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
#include "io/gzip.hpp"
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

    // KEY=VALUE settings that suit the file. The user's own outrank them.
    std::vector<std::string> assignments;
    // What the user is told when it is first opened, such as what was assumed.
    std::vector<std::string> notices;
    // Other scenes that could well show the same file.
    std::vector<std::string> other_scenes;
    // In place of the scene's own.
    std::optional<std::vector<Parameter>> parameters;
    // Filled in after the reader returns; empty if there is no file to read again.
    std::filesystem::path path;
};

// Enough of a file to tell whose it is.
struct FileHead {
    std::string extension;  // in lower case, with its dot, and without a last ".gz"
    std::string bytes;      // the first 4096

    std::string unpacked() const { return io::is_gzip(bytes) ? io::gunzip_start(bytes, 4096) : bytes; }
};

// The scene with the strongest claim opens a file.
enum class Claim { none, possible, likely, certain };

struct ReadRequest {
    std::filesystem::path path;
    std::string_view contents;
    // The scene's defaults, with what the user set of its own parameters.
    const Settings& settings;
    std::vector<std::string> keys_set_by_user;
    Device device;
    Progress& progress;
    bool scene_was_chosen = false;  // by the user, rather than by the file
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
    std::size_t max_bytes = 0;
    Claim (*claim)(const FileHead& head) = nullptr;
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
