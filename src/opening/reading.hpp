// From a file or a folder to the scene that shows it, and that scene's document.
#pragma once

#include <fmt/format.h>

#include <new>

#include "core/error_text.hpp"
#include "core/input_error.hpp"
#include "opening/opening.hpp"

namespace warpglass {

// Puts the file's name before the message of an InputError, or of a lack of memory.
template <class Action>
auto with_file_context(const std::filesystem::path& path, const Action& action) {
    try {
        return action();
    } catch (const CodeError&) {
        throw;
    } catch (const InputError& error) {
        if (path.empty()) throw;
        throw InputError(fmt::format("{}: {}", path.string(), error.what()));
    } catch (const OutOfMemory& error) {
        if (path.empty()) throw;
        throw OutOfMemory(fmt::format("{}: {}", path.string(), error.what()));
    } catch (const std::bad_alloc& error) {
        if (path.empty()) throw;
        throw OutOfMemory(fmt::format("{}: {}", path.string(), cause_of(error)));
    }
}

struct ReadFile {
    const SceneInfo* scene;
    std::shared_ptr<Document> document;
};

// With no path, it reads the built-in program of the request's scene. Throws InputError, without the file's name.
ReadFile read_file(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress);

}  // namespace warpglass
