// One frame: pointer() -> step() -> draw_inputs() -> map outputs() -> write() -> unmap -> draw().
#pragma once

#include <memory>
#include <optional>

#include "scenes/document.hpp"
#include "scenes/editor.hpp"
#include "scenes/kernel_case.hpp"
#include "scenes/transport_case.hpp"
#include "state/array_setting.hpp"
#include "views/view_context.hpp"

namespace warpglass {

class ArrayScene;

struct SceneContext : ViewContext {
    // What the scene's own reader made of the user's file, or null.
    std::shared_ptr<const Document> document{};
    // Valid only while the scene is being made. A long start reports to it at least five times a second.
    Progress& progress = unwatched();
    // The saved state that the scene will be given next, or null.
    const SceneState* state = nullptr;
    // For the scene of arrays. Valid only while it is being made.
    std::span<const ArraySetting> array_settings{};
};

// What a start will take, to within a factor of about three.
struct StartCost {
    double seconds = 0;     // until the first step has been taken
    std::size_t bytes = 0;  // of the device's memory
};

// A simulation, or a source of data. It owes only outputs(), write() and draw().
class Scene : public Renderable {
public:
    // Rises whenever the user changes the scene's data by hand, as by drawing cells. Moving the camera does not count.
    virtual std::uint64_t edits() const { return 0; }
    // Steps in one frame, which stands for a sixtieth of a second.
    virtual int steps_per_frame() const { return 1; }
    // Below 1, only this share of the frames take their steps.
    virtual double slow_motion() const { return 1; }
    // Null if the user cannot edit it.
    virtual Editor* editor() { return nullptr; }
    // Null unless it is the scene of arrays.
    virtual ArrayScene* arrays() { return nullptr; }
    // For a scene whose kernels read what OpenGL draws. It lists those images as read_only outputs.
    virtual void draw_inputs() {}
    // Shows another version of its file with the same settings and camera. Returns false if that needs a new scene.
    virtual bool take_document(const std::shared_ptr<const Document>& /*next*/, const Settings& /*settings*/) {
        return false;
    }
    // The contents of a file in one of Engine::exports().
    virtual std::string export_as(std::string_view /*extension*/, Progress& /*progress*/) { return {}; }
};

struct SceneInfo {
    std::string name;
    std::string title;
    std::string summary;   // one sentence
    std::string controls;  // what the mouse does, in one line, unless the running scene says
    std::vector<Parameter> parameters;
    // Throws InputError for settings that do not go together, or OutOfMemory.
    std::unique_ptr<Scene> (*create)(const SceneContext& context, const Settings& settings) = nullptr;
    std::vector<KernelCase> (*kernel_cases)(Device device) = nullptr;
    std::optional<FileReader> reader{};
    std::vector<ExportFormat> exports{};
    // Why the scene cannot run on a device; empty if it can.
    std::string (*obstacle)(Device device) = [](Device) { return std::string(); };

    // The document may be null. Quick, and never throws for settings that create() would refuse.
    StartCost (*start_cost)(const Settings& settings, const Document* document,
                            Device device) = [](const Settings&, const Document*, Device) { return StartCost{}; };
    // Its state is the result of its steps, so a long run is worth keeping.
    bool is_simulation = false;
    std::vector<TransportCase> (*transport_cases)(Size picture) = nullptr;
    // More entries for `bench --suite scenes`, each a scene of its own that users cannot open.
    std::span<const SceneInfo> (*frame_cases)(Device device) = nullptr;
    // A file that is opened in this scene goes to the scene of arrays, as this kind.
    std::optional<ArrayKind> layer{};

    bool takes_code() const { return reader && !reader->starters.empty(); }
    void require_available(Device device) const {
        if (const std::string why = obstacle(device); !why.empty())
            throw Error("the scene " + name + " cannot run: " + why);
    }
};

}  // namespace warpglass
