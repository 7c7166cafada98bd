// A scene declares each parameter once. The panel, --set, `list` and validation all work from that.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace warpglass {

// The three sides of a block, and a place in space, are for stats only.
using Value = std::variant<std::int64_t, double, bool, std::string, std::array<std::int64_t, 3>, std::array<double, 3>>;

std::string to_text(const Value& value);
// Nothing unless it is a whole or a real number.
std::optional<double> to_number(const Value& value);

// Names a parameter and the type that it is read as: int, float, double, bool, std::string, an enum in the order of
// its choices, or std::optional<double> for a number that may be a word instead.
template <class T>
struct Key {
    const char* name;

    operator std::string() const { return name; }
};

struct Choice {
    std::string name;
    // Other parameters that picking this one sets, as key and text. An explicit --set still wins.
    std::vector<std::pair<std::string, std::string>> implies{};
};

// Another parameter has one of these values, as to_text spells them.
struct Condition {
    std::string key;
    std::vector<std::string> values;
};

struct Parameter {
    // `transfer` is text that spells a transfer function, which the panel lets the user draw. `pose` is text for a
    // camera, whose choices become buttons.
    enum class Kind { integer, real, toggle, choice, text, transfer, pose };
    // `rebuilds` keeps the scene's state, but is too costly to follow a slider's every move. `rereads` restarts the
    // scene from a new reading of its file.
    enum class Change { live, rebuilds, restarts, rereads };
    enum class Section { scene, colour, camera, legend };  // of the panel

    std::string key;
    std::string label;
    Kind kind = Kind::real;
    std::string initial;        // as a user would type it
    std::string initial_cpu{};  // where the CPU back end needs a lighter one
    double min = 0;
    double max = 0;
    bool open_ended = false;  // A real that may be typed past `min` and `max`, which then only span its slider.
    std::string unit{};
    bool logarithmic = false;
    std::vector<Choice> choices{};  // For text they are suggestions, and for a real one word that it may be instead.
    // For text: returns the usual spelling, or throws InputError with the cause.
    std::string (*normalise)(const std::string& text) = nullptr;
    bool is_path = false;  // A saved state keeps only the file's name, since it may be passed on.
    Change change = Change::live;
    // The panel shows it only while all of these hold. --set takes it at any time.
    std::vector<Condition> shown_when{};
    // Setting it also sets these, as key and text. An explicit --set still wins.
    std::vector<std::pair<std::string, std::string>> implies{};
    // The same, but only for those that are "auto".
    std::vector<std::pair<std::string, std::string>> settles{};
    // Setting it in the panel keeps these at the values that the scene reports for them.
    std::vector<std::string> keeps{};
    Section section = Section::scene;
    std::string help;

    bool restarts_scene() const { return change >= Change::restarts; }
    // Throws InputError, naming what is valid.
    Value parse(const std::string& text) const;
    // "1 to 64", or "torus, plane".
    std::string valid_values() const;
};

}  // namespace warpglass
