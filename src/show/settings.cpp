#include "show/settings.hpp"

#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "core/text.hpp"
#include "show/pace.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

// The innermost launcher comes first, since torchrun may itself run under Slurm.
std::optional<int> process_rank() {
    for (const char* name :
         {"RANK", "OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "MV2_COMM_WORLD_RANK", "SLURM_PROCID"}) {
        if (const std::optional<int> rank = parse_number<int>(variable(name))) return rank;
    }
    return std::nullopt;
}

ViewerKind viewer_named(std::string_view name) {
    if (name.empty() || name == "auto") {
        const bool has_display = !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty();
        return has_display ? ViewerKind::window : ViewerKind::browser;
    }
    if (name == "window") return ViewerKind::window;
    if (name == "browser") return ViewerKind::browser;
    if (name == "none") return ViewerKind::none;
    if (name == "off") return ViewerKind::off;
    throw std::invalid_argument("there is no viewer " + excerpt(name) + ": use auto, window, browser, none or off");
}

std::optional<double> chosen_number(double given, const char* name, bool (*is_valid)(double), const char* rule) {
    const std::string_view text = variable(name);
    if (given == 0 && text.empty()) return std::nullopt;
    const std::optional<double> number = given != 0 ? given : parse_number<double>(text);
    if (number && is_valid(*number)) return number;
    const std::string what = given != 0 ? std::to_string(given) : std::string(name) + "=" + excerpt(text);
    throw std::invalid_argument(rule + (", and not " + what));
}

}  // namespace

Settings::Settings(const warpglass_settings& given, bool is_forked)
    : link_descriptor(given.link_descriptor > 0    ? given.link_descriptor
                      : isatty(STDERR_FILENO) != 0 ? STDERR_FILENO
                                                   : -1),
      share(chosen_number(given.share, "WARPGLASS_SHARE", Pace::is_share, "the share must be from 0.001 to 1")),
      fps(chosen_number(given.fps, "WARPGLASS_FPS", Pace::is_fps, "the frame rate must be from 0.1 to 1000")) {
    const std::optional<int> rank = process_rank();
    const bool is_worker = is_forked || given.is_worker != 0;
    const bool is_first = rank.value_or(0) == 0 && (!is_worker || given.viewer != nullptr);
    const std::string_view chosen = given.viewer != nullptr ? given.viewer : variable("WARPGLASS_VIEWER");
    viewer = viewer_named(chosen);
    expects_attach = is_first && viewer == ViewerKind::none;
    // A batch job's log is no place for a link, and nobody is there to use a server.
    has_no_terminal = is_first && viewer == ViewerKind::browser && chosen != "browser" && link_descriptor < 0;
    // A notebook may show the server in one of its cells.
    prefers_server = is_first && viewer == ViewerKind::window && chosen != "window" && given.link_descriptor > 0;
    if ((!is_first && viewer != ViewerKind::off) || has_no_terminal) viewer = ViewerKind::none;

    constexpr std::size_t room_for_rank = 20;
    name = plain_text(given.name != nullptr ? given.name : program_invocation_short_name,
                      protocol::max_name_bytes - room_for_rank);
    if (name.empty()) name = "program";
    if (rank) name += " (rank " + std::to_string(*rank) + ")";

    if (const std::string_view app = variable("WARPGLASS_APP"); !app.empty()) {
        command.emplace_back(app);
    } else {
        for (const char* const* word = given.command; word != nullptr && *word != nullptr; ++word)
            command.emplace_back(*word);
    }
}

}  // namespace warpglass::client
