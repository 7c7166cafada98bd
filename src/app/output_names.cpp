#include "app/output_names.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/input_error.hpp"
#include "engine/timeline.hpp"
#include "opening/saving.hpp"
#include "platform/file.hpp"
#include "platform/numbered_files.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

struct OutputName {
    std::string_view option;
    std::filesystem::path path;
    bool is_numbered = false;  // It stands for F-00001.ext and so on.

    std::filesystem::path first_file() const { return is_numbered ? platform::numbered_path(path, 1) : path; }

    bool writes(const std::filesystem::path& file) const {
        const std::filesystem::path own = platform::written_path(first_file()), other = platform::written_path(file);
        return is_numbered
                   ? own.parent_path() == other.parent_path() && platform::is_numbered_name(path, other.filename())
                   : own == other;
    }
};

std::vector<OutputName> output_names(const Options& options) {
    std::vector<OutputName> names{{"--screenshot", options.screenshot},
                                  {"--stats", options.stats},
                                  {"--record", options.record, platform::extension_of(options.record) == ".png"}};
    std::erase_if(names, [](const OutputName& name) { return name.path.empty(); });
    for (const std::string& path : options.saves) names.push_back({"--save", path, options.save_every.has_value()});
    return names;
}

std::vector<std::filesystem::path> input_files(const Options& options, const Engine& engine) {
    std::vector<std::filesystem::path> files{options.request.path};
    const SceneSetup& setup = engine.setup();
    if (!setup.document) return files;
    files.insert(files.end(), setup.document->other_files.begin(), setup.document->other_files.end());
    for (const auto& [path, sequence, states_its_length] : setup.document->files) {
        files.push_back(path);
        // Otherwise the files that are numbered like the input may well be earlier results.
        const bool reads_others =
            Timeline::is_playing(engine) || std::filesystem::is_directory(options.request.path) || engine.awaits_file();
        if (sequence && reads_others) files.insert(files.end(), sequence->begin(), sequence->end());
    }
    return files;
}

}  // namespace

void require_separate_outputs(const Options& options) {
    const std::vector<OutputName> names = output_names(options);
    for (const OutputName& name : names) {
        for (const OutputName& other : names) {
            if (&other != &name && name.writes(other.first_file())) {
                throw InputError(fmt::format("{} and {} name the same file, {}", name.option, other.option,
                                             other.first_file().string()));
            }
        }
    }
    if (!options.save_every) return;
    for (const std::string& path : options.saves) {
        if (const std::filesystem::path earlier = platform::first_numbered_file(path); !earlier.empty())
            throw InputError(fmt::format("cannot save {}: {} belongs to an earlier run", path, earlier.string()));
    }
}

void require_inputs_kept(const Options& options, const Engine& engine) {
    const std::vector<std::filesystem::path> inputs = input_files(options, engine);
    for (const OutputName& name : output_names(options)) {
        // Only a saved state keeps all that its input held, and numbered files replace nothing.
        const bool is_state =
            name.option == "--save" && platform::extension_of(name.path) == saved_state_format.extension;
        if (is_state || name.is_numbered || !std::filesystem::exists(name.path)) continue;
        for (const std::filesystem::path& input : inputs) {
            if (std::error_code ignored; std::filesystem::equivalent(name.path, input, ignored)) {
                throw InputError(fmt::format("{} cannot be '{}': it would replace the input {}", name.option,
                                             name.path.string(), input.string()));
            }
        }
    }
}

}  // namespace warpglass
