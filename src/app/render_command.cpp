#include "app/commands.hpp"
#include "app/headless_context.hpp"
#include "app/json.hpp"
#include "engine/auto_mode.hpp"
#include "gl/error_log.hpp"
#include "io/png.hpp"

namespace warpglass {
namespace {

constexpr Size default_picture{1920, 1080};

void stop_if_interrupted() {
    if (interrupted()) throw Error("interrupted; nothing was saved");
}

// Returns the number of steps taken.
std::int64_t advance(Engine& engine, const Options& options) {
    std::int64_t taken = 0;
    if (!options.steps) {
        for (int frame = 0; frame < options.frames.value_or(1); ++frame) {
            stop_if_interrupted();
            taken += engine.scene().steps_per_frame();
            engine.frame();
        }
        return taken;
    }
    // In pieces, so that Ctrl+C is heard.
    const std::int64_t piece = std::int64_t{4} * std::max(1, engine.scene().steps_per_frame());
    for (; taken < *options.steps; taken += piece) {
        stop_if_interrupted();
        engine.scene().step(static_cast<int>(std::min(piece, *options.steps - taken)));
        engine.stream().synchronize();
    }
    engine.frame(0);
    return *options.steps;
}

void print_result(Engine& engine, std::int64_t steps, bool as_json) {
    Json result{{"scene", engine.setup().info->name},
                {"backend", name_of(engine.backend())},
                {"mode", name_of(engine.interop().mode())},
                {"steps", steps},
                {"output_hash", fmt::format("{:016x}", engine.output_hash())}};
    Json stats = Json::object();
    for (const Stat& stat : engine.scene().stats()) stats[stat.key] = to_json_value(stat.value);
    if (as_json) {
        result["stats"] = stats;
        return print_json(result);
    }
    result.update(stats);
    for (const auto& [key, value] : result.items()) {
        fmt::print("{:<14} {}\n", key, value.is_string() ? value.get<std::string>() : value.dump());
    }
}

}  // namespace

void run_render(const Options& options) {
    const HeadlessContext context(options.interop.device);
    std::optional<gl::ErrorLog> gl_errors;
    if (options.gl_debug) gl_errors.emplace();

    Engine engine(options.interop, options.size.value_or(default_picture));
    engine.load(options.scene_setup(engine.backend()));
    if (!options.interop.mode) engine.interop().set_mode(fastest_mode(engine));
    const std::int64_t steps = advance(engine, options);
    engine.finish();
    if (gl_errors) gl_errors->throw_if_any();

    if (!options.screenshot.empty()) {
        const gl::RenderTarget& target = engine.target();
        io::write_png(options.screenshot, target.size(), gl::read_pixels(target.framebuffer(), target.size()));
    }
    print_result(engine, steps, options.json);
}

}  // namespace warpglass
