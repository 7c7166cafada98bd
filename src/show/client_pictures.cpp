// The screenshots, films and saved runs that a program asks of its viewer.
#include "show/client.hpp"
#include "show/picture_request.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {

std::string Client::ask_for_picture(protocol::Screenshot request, Lock& lock) {
    request.id = ++last_screenshot_;
    screenshot_replies_[request.id].reset();
    std::string failure = take_screenshot(request, lock);
    screenshot_replies_.erase(request.id);
    start_allowance();
    return failure;
}

void Client::start_film(const std::string& path, const warpglass_picture& picture, int frames_per_second) {
    const protocol::Screenshot first = film_request(path, picture, frames_per_second);
    const Lock lock(mutex_);
    if (!films_.emplace(path, Film{first}).second)
        throw std::invalid_argument("'" + path + "' is being recorded already");
}

std::string Client::continue_film(const std::string& path, protocol::Screenshot::Purpose purpose) {
    Lock lock(mutex_);
    if (!films_.contains(path)) throw std::invalid_argument("'" + path + "' is not being recorded");
    const bool ends = purpose == protocol::Screenshot::Purpose::film_end;
    Film film = films_.at(path);
    film.next.purpose = purpose;
    const bool had_failed = !film.failure.empty();
    // The frames before a failure are still to be saved.
    if (ends ? film.next.frame > 0 : !had_failed) {
        const std::string failure = ask_for_picture(film.next, lock);
        if (!had_failed) film.failure = failure;
        if (failure.empty()) ++film.next.frame;
    }
    ends ? void(films_.erase(path)) : void(films_.insert_or_assign(path, film));
    lock.unlock();
    if (!had_failed && !film.failure.empty())
        print_line("the film '" + path + "' stops after " + std::to_string(film.next.frame) +
                   " frames: " + film.failure);
    return film.failure;
}

std::string Client::screenshot(const std::string& path, const warpglass_picture& picture) {
    const protocol::Screenshot request = picture_request(path, picture);
    Lock lock(mutex_);
    const std::string behind = names_behind();
    std::string failure = ask_for_picture(request, lock);
    lock.unlock();
    if (!failure.empty()) {
        print_line("there is no screenshot '" + path + "': " + failure);
    } else if (!behind.empty()) {
        print_line("the screenshot shows " + behind +
                   ", since later calls were not copied; always=True keeps a call from being skipped to save time");
    }
    return failure;
}

Viewer* Client::viewer_for_screenshots() {
    Viewer* main = viewer_in(Viewer::Role::main);
    return main != nullptr ? main : viewer_in(Viewer::Role::screenshots);
}

std::string Client::take_screenshot(protocol::Screenshot request, Lock& lock) {
    const auto has_viewer = [&] { return viewer_for_screenshots() != nullptr; };
    wait_until(lock, start_seconds, [&] { return has_viewer() || !is_starting(); });
    if (!has_viewer() && listener_) {
        if (channels_by_name_.empty()) return "the program has shown no array";
        if (!is_starting(true)) open_viewer(ViewerKind::no_window);
        wait_until(lock, start_seconds, [&] { return has_viewer() || !is_starting(true); });
    }
    if (!has_viewer()) return viewer_failure_.empty() ? "no viewer has attached" : viewer_failure_;

    const std::uint64_t id = viewer_for_screenshots()->id;
    const auto viewer = [&]() -> Viewer* {
        Viewer* present = viewer_for_screenshots();
        return present != nullptr && present->id == id ? present : nullptr;
    };
    const std::optional<std::string>& reply = screenshot_replies_[request.id];
    const std::uint64_t commits = viewer()->commits;
    constexpr double screenshot_seconds = 120;
    const bool saves_run = request.purpose == protocol::Screenshot::Purpose::saved_run;
    const double seconds = saves_run ? save_seconds : screenshot_seconds;
    const auto is_committed = [&] {
        return viewer() != nullptr && viewer()->commits > commits && (!saves_run || viewer()->kept.empty());
    };
    if (saves_run) viewer()->queue_kept(checks_);
    ask_for_commit(*viewer());
    // A viewer that is starting CUDA is silent for a while too, so one that has stalled gets some more time.
    const auto is_gone = [&] {
        return viewer() == nullptr || protocol::now() - viewer()->last_heard > 4 * stall_seconds_;
    };
    wait_until(lock, seconds, [&] { return is_gone() || is_committed(); });
    if (is_committed()) {
        viewer()->connection.send(request);
        wait_until(lock, seconds, [&] { return reply || viewer() == nullptr; });
    }
    if (reply && reply->empty() && protocol::now() < next_move_) return "some arrays could not be handed to the viewer";
    return reply.value_or(viewer() == nullptr ? "the viewer ended first" : "the viewer does not answer");
}

}  // namespace warpglass::client
