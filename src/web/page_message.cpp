#include "web/page_message.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "web/limits.hpp"

namespace warpglass::web {
namespace {

using nlohmann::json;

// By the names that browsers give them.
constexpr std::pair<std::string_view, KeyCode> named_keys[]{{"Enter", KeyCode::enter},
                                                            {"Escape", KeyCode::escape},
                                                            {"Tab", KeyCode::tab},
                                                            {"Backspace", KeyCode::backspace},
                                                            {"Delete", KeyCode::erase},
                                                            {"ArrowLeft", KeyCode::left},
                                                            {"ArrowRight", KeyCode::right},
                                                            {"ArrowUp", KeyCode::up},
                                                            {"ArrowDown", KeyCode::down},
                                                            {"Home", KeyCode::home},
                                                            {"End", KeyCode::end},
                                                            {"PageUp", KeyCode::page_up},
                                                            {"PageDown", KeyCode::page_down},
                                                            {"F1", KeyCode::f1},
                                                            {"F11", KeyCode::f11},
                                                            {"F12", KeyCode::f12}};

template <class Number>
Number within(const json& value, double min, double max) {
    const auto number = value.get<double>();
    if (!(number >= min && number <= max)) throw InputError("it sent a number that is out of range");
    return static_cast<Number>(number);
}

page::Input key_in(const json& message) {
    const auto name = message.at("key").get<std::string>();
    const bool is_repeat = message.value("repeat", false);
    if (name.size() == 1 && name[0] >= ' ' && name[0] <= '~')
        return {input::KeyPressed{key_for(to_lower(name[0])), is_repeat}};
    for (const auto& [known, code] : named_keys) {
        if (known == name) return {input::KeyPressed{code, is_repeat}};
    }
    return {};
}

page::Input characters_in(const json& codes) {
    if (!codes.is_array() || codes.size() > max_typed_characters) throw InputError("it sent too much text at once");
    page::Input typed;
    for (const json& code : codes) typed.emplace_back(input::CharacterTyped{within<char32_t>(code, 1, 0x10ffff)});
    return typed;
}

// A screen that is past the limits gets a smaller picture, which the page enlarges.
page::Resized size_in(const json& message) {
    const auto width = within<double>(message.at("width"), 0, 1e5),
               height = within<double>(message.at("height"), 0, 1e5);
    const auto scale = within<double>(message.value("scale", json(1)), 0.01, 100);
    if (width < 1 || height < 1) return {};
    const double fit = std::min({1.0, max_picture_side / std::max(width, height),
                                 std::sqrt(static_cast<double>(max_picture_pixels) / (width * height))});
    const auto side = [&](double pixels) { return std::max(static_cast<int>(pixels * fit), min_picture_side); };
    return {{side(width), side(height)},
            static_cast<float>(std::clamp(scale * fit, 0.5, 4.0)),
            message.value("embedded", false)};
}

PageMessage message_in(const json& message) {
    constexpr double far = 1e6;
    const auto type = message.at("type").get<std::string>();
    const auto one = [](InputEvent event) { return page::Input{std::move(event)}; };
    if (type == "pointer")
        return one(
            input::PointerMoved{within<float>(message.at("x"), -far, far), within<float>(message.at("y"), -far, far)});
    if (type == "leave") return one(input::PointerLeft{});
    if (type == "button") {
        return one(input::ButtonChanged{static_cast<Button>(within<int>(message.at("button"), 0, 2)),
                                        message.at("down").get<bool>()});
    }
    if (type == "wheel") return one(input::Scrolled{within<float>(message.at("notches"), -100, 100)});
    if (type == "modifiers")
        return one(input::Modifiers{message.at("control").get<bool>(), message.at("shift").get<bool>()});
    if (type == "key") return key_in(message);
    if (type == "text") return characters_in(message.at("codes"));
    if (type == "clipboard") return page::Clipboard{message.at("text").get<std::string>()};
    if (type == "blur") return page::Blurred{};
    if (type == "size") return size_in(message);
    if (type == "confirm") {
        return page::Confirmed{within<std::uint64_t>(message.at("id"), 1, 1e15),
                               within<double>(message.at("transfer_ms"), 0, 1e9) / 1000};
    }
    if (type == "alive") return page::Input{};
    throw InputError("it sent a message of the unknown type " + excerpt(type));
}

}  // namespace

PageMessage parse_page_message(std::string_view text) try {
    // Copying a value recurses, so deep nesting could overflow the stack.
    const auto refuse_nesting = [](int depth, json::parse_event_t /*event*/, const json& /*value*/) {
        return depth <= 2 ? true : throw InputError("it sent nested JSON");
    };
    return message_in(json::parse(text, refuse_nesting));
} catch (const json::exception&) {
    throw InputError("it sent a message that is not of this protocol");
}

}  // namespace warpglass::web
