#include "io/ply_records.hpp"

#include "io/fields.hpp"
#include "io/lines.hpp"
#include "io/refusal.hpp"
#include "io/volume.hpp"

namespace warpglass::io {
namespace {

void add_property(std::vector<PlyElement>& elements, const std::vector<std::string_view>& words, const Lines& lines) {
    const auto type_named = [&](std::string_view name) {
        const std::optional<NumberFormat> format = number_format_named(name);
        if (!format) lines.refuse(excerpt(name) + " is not a type of number");
        return format->element;
    };
    if (elements.empty()) lines.refuse("a property comes before any element");
    elements.back().properties.push_back(
        words[1] == "list" ? PlyProperty{std::string(words[4]), type_named(words[3]), type_named(words[2])}
                           : PlyProperty{std::string(words[2]), type_named(words[1]), {}});
}

}  // namespace

PlyFile::PlyFile(std::string_view bytes) : bytes_(bytes) {
    constexpr std::size_t max_lines = 10'000;
    Lines lines(bytes, unwatched());
    std::vector<std::string_view> words;
    bool has_format = false;
    while (lines.next() && lower_case(lines.line()) != "end_header") {
        if (lines.number() > max_lines) lines.refuse("the header has no end_header");
        const std::string line = lower_case(lines.line());
        split_fields(line, ' ', words);
        words.resize(5);
        if (words[0] == "format") {
            has_format = words[1] == "ascii" || words[1] == "binary_little_endian" || words[1] == "binary_big_endian";
            if (words[1] != "ascii") order_ = words[1] == "binary_big_endian" ? std::endian::big : std::endian::little;
        } else if (words[0] == "element") {
            const auto count = parse_number<std::uint32_t>(words[2]);
            if (!count) lines.refuse(excerpt(words[2]) + " is not a count of up to 4,294,967,295");
            elements.push_back({std::string(words[1]), *count});
        } else if (words[0] == "property") {
            add_property(elements, words, lines);
        } else if (std::string_view rest = lines.line(); take_word(rest, "comment") && take_word(rest, "texturefile")) {
            textures.emplace_back(rest);
        } else if (!elements.empty() && !line.empty() && words[0] != "comment" && words[0] != "obj_info") {
            lines.refuse(excerpt(lines.line()) + " is no element, property or comment");
        }
    }
    if (!has_format) throw InputError("its header has no format of ascii, binary_little_endian or binary_big_endian");
    at_ = lines.offset();
    // A binary value may start with the byte of a line feed.
    if (order_ && at_ >= 2 && bytes[at_ - 2] == '\r' && bytes.substr(0, 5) != "ply\r\n") --at_;
}

double PlyFile::next(ElementType type) {
    constexpr std::string_view blanks = " \t\r\n";
    if (!order_) at_ = std::min(bytes_.find_first_not_of(blanks, at_), bytes_.size());
    const std::size_t start = at_;
    at_ = order_ ? at_ + size_of(type) : std::min(bytes_.find_first_of(blanks, at_), bytes_.size());
    if (start == bytes_.size() || at_ > bytes_.size())
        refuse_at(bytes_.size(), "the file ends before all that its header counts");
    if (order_) return decode_one({type, *order_}, &bytes_[start]);
    const std::optional<FieldNumber> number = parse_field(bytes_.substr(start, at_ - start));
    if (!number) refuse_at(start, excerpt(bytes_.substr(start, at_ - start)) + " is not a number");
    return number->value;
}

void PlyFile::read(const PlyElement& element, PlyRecord& record) {
    record.resize(element.properties.size());
    for (std::size_t index = 0; index < record.size(); ++index) {
        const PlyProperty& property = element.properties[index];
        const double count = property.count_type ? next(*property.count_type) : 1;
        if (property.count_type && !(count >= 0 && count <= static_cast<double>(bytes_.size() - at_)))
            refuse_at(at_, "a list is longer than the file");
        record[index].resize(static_cast<std::size_t>(count));
        for (double& value : record[index]) value = next(property.type);
    }
    // Values that the header does not declare would shift all the later ones.
    const std::size_t after = order_ ? bytes_.npos : bytes_.find_first_not_of(" \t", at_);
    if (after != bytes_.npos && bytes_[after] != '\r' && bytes_[after] != '\n')
        refuse_at(after, "the line has more values than the header declares");
}

}  // namespace warpglass::io
