#pragma once

#include <array>
#include <memory>
#include <optional>

#include "engine/stage_timer.hpp"
#include "engine/timeline.hpp"
#include "gl/fence.hpp"
#include "scenes/scene.hpp"

namespace warpglass {

// All that it takes to start a scene.
struct SceneSetup {
    const SceneInfo* info;
    Settings settings;
    std::uint64_t seed;
    std::shared_ptr<Document> document{};
    std::vector<ArraySetting> array_settings{};  // for the scene of arrays

    // KEY=VALUE, or for arrays also NAME/KEY=VALUE, in our spellings or matplotlib's. Returns whether any is the
    // scene's own. Throws InputError for a wrong one of those, unless they are optional.
    bool assign(std::span<const std::string> assignments, bool are_optional = false);
};

inline constexpr std::uint64_t default_seed = 1;
inline constexpr int largest_picture_side = 16384;

// From "1920x1080". Throws InputError, with the name of the setting.
Size parse_picture_size(const std::string& text, const std::string& name);

// The document may be null.
SceneSetup default_setup(const SceneInfo& scene, std::shared_ptr<Document> document, Backend backend);
// What the user has moved, and not what the file merely started at, so that an edited default takes effect.
std::vector<std::string> user_changes(const SceneSetup& setup, const Settings& settings, Backend backend);

// The frame loop that the window, `render` and `bench` share. It draws off-screen, in the current GL context.
// A change that throws leaves the running scene as it was.
class Engine {
public:
    Engine(const InteropOptions& options, Size picture);

    Interop& interop() { return interop_; }
    Backend backend() const { return stream_.device().backend(); }
    const Stream& stream() const { return stream_; }
    const gl::RenderTarget& target() const { return target_; }

    void warn(const std::string& text) const { warn_(text); }

    // Starts afresh, or from a saved state.
    void load(const SceneSetup& setup, const SceneState* state = nullptr, Progress& progress = unwatched());
    // Shows another version of the files, or those at another place in their sequences, keeping the camera and the
    // settings. A kernel keeps its state too.
    void replace_document(const std::shared_ptr<Document>& next);
    Scene& scene() { return *scene_; }
    const SceneSetup& setup() const { return setup_.value(); }
    // The same, with what has been set of its arrays since.
    SceneSetup current_setup() const;
    // Null unless the scene is that of arrays.
    ArrayScene* arrays() const { return scene_->arrays(); }
    // As `--scene` would choose it: a single array has the name of its kind.
    std::string scene_name() const;
    std::vector<ExportFormat> exports() const;
    SceneState save_state(Progress& progress = unwatched());

    // Restarts the scene only if a changed parameter needs that.
    void configure(const Settings& settings);
    // KEY=VALUE, or for arrays also NAME/KEY=VALUE.
    void assign(std::span<const std::string> assignments);
    // Those of the selected array, or else the scene's.
    const Settings& view_settings() const;
    // Where the mouse or the data have taken those parameters, and the scene's.
    ParameterReport report() const;
    // Makes the reported values of a parameter, and of those that it keeps, the settings. A change then starts from
    // what the user sees, and setting the old value again is a change.
    void adopt_reported(const std::string& key);
    void resize(Size picture);

    // A simulation does not move while its sequence plays.
    void step(int count);
    // Since the scene started.
    std::int64_t steps() const { return steps_; }
    bool is_still() const { return scene_->is_still() && !Timeline::is_playing(*this); }
    // The file that `frame` asks for is still on its way.
    bool awaits_file() const { return timeline_.is_waiting(*this); }
    // Steps, writes the outputs and draws them. Returns with up to two frames still in flight, as a swap chain would.
    void frame(int steps);
    void frame() { frame(scene_->steps_per_frame()); }
    void finish();
    // Draws until ranges and bounds, which in a window come a frame or two after their arrays, have caught up.
    void draw_settled();

    // The last frame, top row first.
    std::vector<uchar4> picture() const { return gl::read_pixels(target_.framebuffer(), target_.size()); }
    // Draws the frame again, with its legend as lines and text. An inch has 96 pixels, times the scale of any arrays.
    std::string picture_as_pdf();
    // Of the outputs as OpenGL holds them.
    std::uint64_t output_hash();

    Filter filter = Filter::linear;
    // For the scenes that are loaded from now on: see ViewContext.
    bool is_interactive = false;
    // A sequence then waits for each of its files.
    bool is_recording = false;
    // Off by default, since the marks cost a few microseconds.
    void time_stages(bool enabled, int period = 1);
    std::optional<StageTimes> take_stage_times() { return timer_ ? timer_->take() : std::nullopt; }

private:
    class StageScope;

    void start(const SceneSetup& setup, const SceneState* state, Progress& progress);

    std::function<void(const std::string&)> warn_;
    Interop interop_;
    DeviceScope device_scope_{interop_.device()};
    Stream stream_{interop_.device()};
    ImagePainter painter_;
    Overlay overlay_;
    bool is_drawing_vectors_ = false;
    gl::RenderTarget target_;
    std::optional<StageTimer> timer_;
    std::array<gl::Fence, 2> in_flight_;
    std::size_t frames_ = 0;
    std::optional<SceneSetup> setup_;
    std::unique_ptr<Scene> scene_;
    std::int64_t steps_ = 0;
    Timeline timeline_;
};

}  // namespace warpglass
