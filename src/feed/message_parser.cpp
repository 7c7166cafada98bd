#include "feed/message_parser.hpp"

#include "core/input_error.hpp"
#include "show/pace.hpp"
#include "show/plain_text.hpp"

namespace warpglass {
namespace {

static_assert(protocol::max_rank == ArrayView::max_rank);

void expect(bool holds, const char* fault) {
    if (!holds) throw InputError(std::string("the program sent ") + fault);
}

void expect_name(const protocol::NameText& name) {
    expect(!name.view().empty() && client::is_plain_text(name.view()), "a name that is empty or is not plain text");
}

void expect_step(std::int64_t step) {
    expect(step >= -protocol::max_step && step <= protocol::max_step, "a step that is out of range");
}

void expect_appearance(const protocol::NameText& note, const protocol::ParameterText& parameters) {
    expect(client::is_plain_text(note.view()), "a note that is not plain text");
    parse_parameters(parameters);
}

}  // namespace

template <std::size_t Index>
ProgramMessage MessageParser::decode(std::string_view bytes) {
    if constexpr (Index == std::variant_size_v<ProgramMessage>) {
        throw InputError("the program sent " + std::to_string(bytes.size()) + " bytes that are no known message");
    } else {
        if (auto message = protocol::decode<std::variant_alternative_t<Index, ProgramMessage>>(bytes)) return *message;
        return decode<Index + 1>(bytes);
    }
}

ProgramMessage MessageParser::parse(std::string_view bytes, bool has_descriptor) {
    const ProgramMessage message = decode(bytes);
    expect(has_hello_ != std::holds_alternative<protocol::Hello>(message), "no greeting, or a second one");
    expect(has_descriptor == std::holds_alternative<protocol::Slot>(message),
           "a slot without its memory, or memory without a slot");
    std::visit([this](const auto& known) { this->check(known); }, message);
    return message;
}

void MessageParser::check(const protocol::Hello& hello) {
    expect(hello.magic == protocol::magic, "a greeting that is not Warpglass's");
    if (hello.version != protocol::version)
        throw InputError("the program speaks protocol " + std::to_string(hello.version) +
                         ", and this viewer speaks protocol " + std::to_string(protocol::version) +
                         ": use the same release of Warpglass for both");
    has_hello_ = true;
}

void MessageParser::check(const protocol::Name& name) {
    expect(name.index < protocol::max_names, "more than 256 names");
    names_.at(name.index).clear();
    if (name.name.view().empty()) return;
    expect_name(name.name);
    expect(std::ranges::count(names_, name.name.view()) == 0, "a name twice");
    names_.at(name.index) = name.name.view();
}

void MessageParser::expect_named(std::uint64_t index) const {
    expect(index < names_.size() && !names_.at(index).empty(), "data with no name");
}

void MessageParser::check(const protocol::Slot& slot) {
    expect(slot.bytes > 0 && slot.bytes <= protocol::max_slot_bytes, "a slot that is empty or larger than 64 GiB");
    expect(slot_bytes_.size() < protocol::max_slots, "more than 16384 slots");
    expect(slot.id != 0 && slot_bytes_.emplace(slot.id, slot.bytes).second, "a slot whose number is in use");
}

void MessageParser::check(const protocol::Frame& frame) const {
    expect_named(frame.name);
    check_contents(frame);
}

void MessageParser::check(const protocol::Kept& kept) const {
    expect_name(kept.name);
    check_contents(kept.frame);
}

void MessageParser::check(const protocol::Found& found) {
    expect_name(found.name);
    expect_step(found.step);
    expect(found.rank >= 0 && found.rank <= protocol::max_rank && client::is_plain_text(found.within.view()),
           "a bad value with no place");
}

void MessageParser::check_contents(const protocol::Frame& frame) const {
    using protocol::Kind;
    expect_step(frame.step);
    expect(frame.kind <= Kind::histogram, "an array of an unknown kind");
    expect(frame.run >= 0, "a run that is out of range");
    expect(frame.totals.is_sound(), "totals that are out of range");
    expect(is_finite(frame.call_time), "a time that is not finite");
    for (const auto& numbers : {frame.grid.origin, frame.grid.spacing})
        expect(std::ranges::all_of(numbers, [](double number) { return is_finite(number); }),
               "a grid that is not finite");
    const auto& [array, values, extra] = frame.parts;
    expect(array.is_given != 0, "a frame without its array");
    expect(extra.is_given != 0 ? protocol::is_geometry(frame.kind) : frame.kind != Kind::mesh,
           "a mesh without faces, or faces without a mesh");
    expect(values.is_given == 0 || protocol::is_geometry(frame.kind), "values without positions");
    for (const protocol::Array& part : frame.parts) check(part);
    expect_appearance(frame.note, frame.parameters);
}

void MessageParser::check(const protocol::Array& array) const {
    if (array.is_given == 0) return expect(array.slot == 0, "a slot without an array");
    expect(array.element_type < element_type_count, "an array of an unknown type");
    expect(array.rank >= 0 && array.rank <= protocol::max_rank, "an array with more than 8 axes");
    const std::span shape(array.shape, static_cast<std::size_t>(array.rank));
    expect(std::ranges::all_of(shape, [](std::int64_t length) { return length >= 0; }), "a negative length");
    if (std::ranges::count(shape, 0) > 0) return expect(array.slot == 0, "a slot for an empty array");

    const auto slot = slot_bytes_.find(array.slot);
    expect(slot != slot_bytes_.end(), "an array in a slot that does not exist");
    const auto size = static_cast<std::int64_t>(size_of(static_cast<ElementType>(array.element_type)));
    const char* const outside = "an array that reaches outside its slot";
    expect(array.offset < slot->second && array.offset % size == 0, outside);
    // The bytes of the slot before and after the elements so far.
    auto before = static_cast<std::int64_t>(array.offset),
         after = static_cast<std::int64_t>(slot->second) - before - size;
    expect(after >= 0, outside);
    // Elements that overlap could fit in any number, so their total is bounded as well as their reach.
    constexpr auto most_bytes = static_cast<std::int64_t>(protocol::max_slot_bytes);
    std::int64_t total = size;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::int64_t length = shape[axis], stride = array.strides[axis];
        expect(length <= most_bytes / total, "an array of more than 64 GiB");
        expect(stride % size == 0, "a stride that is not aligned");
        std::int64_t& room = stride < 0 ? before : after;
        const std::int64_t longest = length == 1 ? most_bytes : room / (length - 1);
        expect(stride >= -longest && stride <= longest, outside);
        room -= std::abs(stride) * (length - 1);
        total *= length;
    }
}

void MessageParser::check(const protocol::Samples& samples) const {
    expect_named(samples.name);
    expect(samples.count >= 1 && samples.count <= protocol::Samples::capacity, "a wrong count of samples");
    for (const protocol::Sample& sample : std::span(samples.samples, samples.count)) {
        expect_step(sample.step);
        expect(sample.count >= 1 && sample.not_finite <= sample.count, "a sample with a wrong count of numbers");
    }
}

void MessageParser::check(const protocol::Curve& curve) const {
    expect_named(curve.name);
    expect_appearance(curve.note, curve.parameters);
}

void MessageParser::check(const protocol::Skipped& skipped) const {
    expect_named(skipped.name);
    expect_step(skipped.step);
}

void MessageParser::check(const protocol::Control& control) {
    expect_name(control.name);
    expect(control.index <= control_count_ && control.index < protocol::max_controls, "a control out of order");
    expect(control.kind <= protocol::ControlKind::button, "a control of an unknown kind");
    expect(is_finite(control.min) && is_finite(control.max) && control.min < control.max &&
               control.value >= control.min && control.value <= control.max,
           "a control whose value is outside its range");
    control_count_ = std::max(control_count_, std::size_t{control.index} + 1);
}

void MessageParser::check(const protocol::Status& status) {
    expect(status.calls_per_second >= 0 && is_finite(status.calls_per_second) && status.cost >= 0 && status.cost <= 1 &&
               status.interval > 0 && status.interval <= 1 / protocol::min_fps &&
               client::Pace::is_share(status.share) && client::Pace::is_fps(status.fps),
           "figures that are out of range");
}

void MessageParser::check(const protocol::Screenshot& screenshot) {
    const auto [shorter, longer] = std::minmax(screenshot.width, screenshot.height);
    expect((shorter == 0 && longer == 0) || (shorter >= 1 && longer <= protocol::max_picture_side),
           "a screenshot's size that is out of range");
    expect(screenshot.path.view().starts_with('/'), "a screenshot's path that is not absolute");
    using protocol::Screenshot;
    expect((screenshot.scale == 0 || (screenshot.scale >= 0.5 && screenshot.scale <= protocol::max_picture_scale)) &&
               screenshot.theme <= Screenshot::Theme::light && screenshot.purpose <= Screenshot::Purpose::saved_run &&
               screenshot.frames_per_second >= 0 && screenshot.frames_per_second <= protocol::max_fps &&
               client::is_plain_text(screenshot.name.view()),
           "a screenshot's option that is out of range");
}

void MessageParser::check(const protocol::WatchCamera& camera) {
    expect_name(camera.name);
    expect(camera.pose.is_sound(), "a camera that is out of range");
}

std::vector<std::pair<std::string, std::string>> parse_parameters(const protocol::ParameterText& text) {
    std::string_view rest(text.letters, sizeof text.letters);
    const auto take = [&] {
        const std::size_t end = rest.find('\0');
        expect(end != std::string_view::npos, "parameters that do not end");
        std::string word(rest.substr(0, end));
        expect(client::is_plain_text(word), "a parameter that is not plain text");
        rest.remove_prefix(end + 1);
        return word;
    };
    std::vector<std::pair<std::string, std::string>> parameters;
    for (std::string key = take(); !key.empty(); key = take()) parameters.emplace_back(key, take());
    return parameters;
}

ArrayView view_of(const protocol::Array& array, const std::byte* slot, int device) {
    ArrayView view{.data = slot == nullptr ? nullptr : slot + array.offset,
                   .type = static_cast<ElementType>(array.element_type),
                   .rank = static_cast<int>(array.rank),
                   .device = device};
    std::copy_n(array.shape, array.rank, view.shape);
    if (slot != nullptr) std::copy_n(array.strides, array.rank, view.strides);
    return view;
}

}  // namespace warpglass
