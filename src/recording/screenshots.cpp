#include "recording/screenshots.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/input_error.hpp"
#include "io/png.hpp"
#include "opening/saving.hpp"
#include "opening/watching.hpp"
#include "platform/file.hpp"
#include "platform/log.hpp"

namespace warpglass {
namespace {

using Purpose = ScreenshotRequest::Purpose;

ArrayScene::Figure figure_for(const ScreenshotRequest& request) {
    constexpr float scale_for_print = 3;
    ArrayScene::Figure figure{.name = std::string(request.name.view()), .is_live = true};
    if (request.theme != ScreenshotRequest::Theme::viewers)
        figure.theme = request.theme == ScreenshotRequest::Theme::light ? Theme::light : Theme::dark;
    if (platform::extension_of(request.path.view()) == ".pdf") figure.scale = scale_for_print;
    if (request.scale != 0) figure.scale = static_cast<float>(request.scale);
    return figure;
}

}  // namespace

void save_picture(Engine& engine, const std::filesystem::path& path) {
    if (platform::extension_of(path) != ".pdf") return io::write_png(path, engine.target().size(), engine.picture());
    platform::AtomicFile file(path);
    file.append(engine.picture_as_pdf());
    file.commit();
}

void ProgramScreenshots::take(Engine& engine, const ScreenshotRequest& request, Size own_size) {
    const std::filesystem::path path = request.path.view();
    if (request.purpose == Purpose::saved_run) return save(engine, path);
    auto film = request.purpose == Purpose::picture ? films_.end() : films_.find(path);
    if (const std::string ending = platform::extension_of(path);
        request.purpose == Purpose::picture && ending != ".png" && ending != ".pdf")
        throw InputError("its name must end in .png or .pdf");
    // Another viewer had the earlier frames, and has saved them.
    if (request.purpose != Purpose::picture && request.frame != (film == films_.end() ? 0 : film->second.frames()))
        throw InputError("the viewer that was recording it has gone");
    if (request.purpose == Purpose::film_end)
        return film == films_.end() ? void() : films_.extract(film).mapped().finish();

    const ArrayScene::Figure figure = figure_for(request);
    const Size unscaled = request.width > 0 ? Size{request.width, request.height} : own_size;
    const auto scaled = [&](int side) {
        return static_cast<int>(std::max(std::lround(static_cast<float>(side) * figure.scale.value_or(1)), 1L));
    };
    const Size size =
        film != films_.end() ? film->second.size() : Size{scaled(unscaled.width), scaled(unscaled.height)};
    if (std::max(size.width, size.height) > largest_picture_side)
        throw InputError(fmt::format("at that scale it is {}x{}, and the limit is {} a side", size.width, size.height,
                                     largest_picture_side));
    if (request.purpose == Purpose::film_frame) engine.arrays()->set_filmed(true);
    engine.arrays()->set_figure(figure);
    engine.resize(size);
    engine.draw_settled();
    if (request.purpose == Purpose::picture) return save_picture(engine, path);
    films_.try_emplace(path, path, size, std::max(request.frames_per_second, 1)).first->second.add(engine.picture());
}

bool ProgramScreenshots::serve(Engine& engine) {
    Feed& feed = watched_program(engine)->feed();
    if (feed.state() != Feed::State::attached) finish_films();
    engine.arrays()->set_filmed(!films_.empty());
    if (!feed.has_screenshot_request()) return false;
    bool has_saved_run = false;
    const Size own_size = engine.target().size();
    while (const std::optional<ScreenshotRequest> request = feed.take_screenshot_request()) {
        try {
            take(engine, *request, own_size);
            has_saved_run |= request->purpose == Purpose::saved_run;
            feed.finish_screenshot(*request);
        } catch (const std::exception& error) {
            feed.finish_screenshot(*request, error.what());
            if (is_sticky(error)) throw;
        }
    }
    engine.resize(own_size);
    engine.arrays()->set_figure(std::nullopt);
    return has_saved_run;
}

void ProgramScreenshots::finish_films() noexcept {
    for (auto& [path, film] : films_) try {
            film.finish();
        } catch (const std::exception& error) {
            log_line(error.what());
        }
    films_.clear();
}

}  // namespace warpglass
