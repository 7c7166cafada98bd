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
    expect_name(name.name);
    expect(names_.size() < protocol::max_names, "more than 256 names");
    expect(names_.emplace(name.name.view()).second, "a name twice");
}

void MessageParser::check(const protocol::Slot& slot) {
    expect(slot.bytes > 0 && slot.bytes <= protocol::max_slot_bytes, "a slot that is empty or larger than 64 GiB");
    expect(slot_bytes_.size() < protocol::max_slots, "more than 16384 slots");
    expect(slot.id != 0 && slot_bytes_.emplace(slot.id, slot.bytes).second, "a slot whose number is in use");
}

void MessageParser::check(const protocol::Frame& frame) const {
    using protocol::Kind;
    expect(frame.name < names_.size(), "an array with no name");
    expect(frame.kind <= Kind::mesh, "an array of an unknown kind");
    expect(is_finite(frame.call_time), "a time that is not finite");
    const auto& [array, values, faces] = frame.parts;
    expect((faces.slot != 0) == (frame.kind == Kind::mesh), "a mesh without faces, or faces without a mesh");
    expect(values.slot == 0 || frame.kind == Kind::points || frame.kind == Kind::mesh, "values without positions");
    check(array);
    if (values.slot != 0) check(values);
    if (faces.slot != 0) check(faces);
    parse_parameters(frame.parameters);
}

void MessageParser::check(const protocol::Array& array) const {
    const auto slot = slot_bytes_.find(array.slot);
    expect(slot != slot_bytes_.end(), "an array in a slot that does not exist");
    expect(array.element_type < element_type_count, "an array of an unknown type");
    expect(array.rank <= protocol::max_rank, "an array with more than 8 axes");
    const auto size = static_cast<std::int64_t>(size_of(static_cast<ElementType>(array.element_type)));
    const auto room = static_cast<std::int64_t>(slot->second);
    // Elements that overlap could fit in any number, so their total is bounded as well as their reach.
    std::int64_t total = size, reach = size;
    expect(size <= room, "an array that is larger than its slot");
    for (std::uint32_t axis = 0; axis < array.rank; ++axis) {
        const std::int64_t length = array.shape[axis], stride = array.strides[axis];
        expect(length >= 1, "an array with no elements");
        expect(stride >= 0 && stride % size == 0, "a stride that is negative or is not aligned");
        expect(length <= room / total && stride <= room && (length == 1 || stride <= (room - reach) / (length - 1)),
               "an array that is larger than its slot");
        total *= length;
        reach += stride * (length - 1);
    }
}

void MessageParser::check(const protocol::Samples& samples) const {
    expect(samples.name < names_.size(), "samples with no name");
    expect(samples.count >= 1 && samples.count <= protocol::Samples::capacity, "a wrong count of samples");
    parse_parameters(samples.parameters);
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
    ArrayView view{.data = slot,
                   .type = static_cast<ElementType>(array.element_type),
                   .rank = static_cast<int>(array.rank),
                   .device = device};
    std::copy_n(array.shape, array.rank, view.shape);
    std::copy_n(array.strides, array.rank, view.strides);
    return view;
}

}  // namespace warpglass
