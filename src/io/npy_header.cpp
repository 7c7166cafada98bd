#include <algorithm>
#include <charconv>

#include "core/text.hpp"
#include "io/npy.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr std::size_t max_axes = 32, max_elements = std::size_t{1} << 48;
constexpr std::size_t max_header_bytes = 1 << 20, max_record_bytes = 1 << 14;
// In the order of ElementType.
constexpr std::string_view element_codes[] = {"u1", "i1", "u2", "i2",       "u4", "i4", "u8", "i8",
                                              "f2", "f4", "f8", "bfloat16", "b1", "c8", "c16"};

std::string_view without_order(std::string_view type) {
    return type.substr(std::min(type.find_first_not_of("<>|="), type.size()));
}

std::endian order_in(std::string_view type) {
    return type.starts_with('>') ? std::endian::big : std::endian::little;
}

NumberFormat format_of_dtype(std::string_view type, std::size_t at) {
    const auto* found = std::ranges::find(element_codes, without_order(type));
    if (found == std::end(element_codes))
        refuse_at(at, fmt::format("dtype {} is not supported: use bool, integers, floats or complex", excerpt(type)));
    return {static_cast<ElementType>(found - element_codes), order_in(type)};
}

void add_field(NpyHeader& header, std::string_view name, std::string_view type, std::size_t count, std::size_t at) {
    const std::string_view code = without_order(type);
    const bool is_number = code.find_first_of("SUV") != 0;
    NpyField field{.name = {}, .format = is_number ? format_of_dtype(type, at) : NumberFormat{.order = order_in(type)}};
    field.bytes = is_number ? field.format.bytes() : parse_number<std::uint32_t>(code.substr(1)).value_or(0);
    if (!is_number) field.holds = code[0] == 'U' ? NpyField::Holds::characters : NpyField::Holds::bytes;
    if (field.holds == NpyField::Holds::characters) field.bytes *= 4;
    if (field.bytes == 0 || count > (max_record_bytes - header.element_bytes) / field.bytes)
        refuse_at(at, fmt::format("a field is empty, or a record is longer than {} bytes", max_record_bytes));
    for (std::size_t index = 0; index < count; ++index, header.element_bytes += field.bytes) {
        field.name = count == 1   ? std::string(name)
                     : count <= 3 ? fmt::format("{}_{}", name, "xyz"[index])
                                  : fmt::format("{}_{}", name, index);
        field.offset = header.element_bytes;
        if (code[0] != 'V') header.fields.push_back(field);  // V is padding.
    }
}

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (64, 7), }
struct Dictionary {
    std::string text;  // from the start of the file, so that a position is an offset

    std::size_t value_of(std::string_view key) const {
        const std::size_t colon = text.find(':', text.find(key));
        const std::size_t value = colon == text.npos ? colon : text.find_first_not_of(' ', colon + 1);
        if (value == text.npos) refuse_at(npy_magic.size(), fmt::format("the .npy header has no '{}'", key));
        return value;
    }

    char skip(std::size_t& at, const char* letters) const {
        at = text.find_first_not_of(letters, at);
        if (at == text.npos) refuse_at(text.size(), "the dtype is cut short");
        return text[at];
    }

    std::string_view take_quoted(std::size_t& at) const {
        const char quote = skip(at, "(, ");
        const std::size_t first = at + 1, end = text.find(quote, first);
        if ((quote != '\'' && quote != '"') || end == text.npos) refuse_at(at, "the dtype is nested, or broken");
        at = end + 1;
        return std::string_view(text).substr(first, end - first);
    }

    // A structured type is a list: [('mass', '<f8'), ('pos', '<f8', (3,))]
    void read_type(NpyHeader& header) {
        const std::size_t start = value_of("descr");
        std::size_t at = start;
        if (text[at] != '[') {
            header.format = format_of_dtype(take_quoted(at), start);
            header.element_bytes = header.format.bytes();
            return;
        }
        for (++at; skip(at, "), ") != ']';) {
            const std::string_view name = take_quoted(at), type = take_quoted(at);
            std::size_t count = 1;
            if (skip(at, ", ") == '(')
                at = std::from_chars(&text[at + 1], text.data() + text.size(), count).ptr - text.data();
            add_field(header, name, type, count, start);
        }
        if (header.fields.empty()) refuse_at(start, "the dtype has no fields");
        text.replace(start, at - start, at - start, ' ');  // A field may have the name of a key.
    }

    void read_shape(NpyHeader& header) const {
        std::size_t at = value_of("shape");
        if (text[at] != '(') refuse_at(at, "the shape is not a tuple");
        // Python 2 put an L after long integers.
        while (at = text.find_first_not_of("(, L", at), at != text.npos && text[at] != ')') {
            std::size_t length = 0;
            const auto [end, error] = std::from_chars(&text[at], text.data() + text.size(), length);
            if (error == std::errc::invalid_argument) refuse_at(at, "the shape holds something other than lengths");
            if (error != std::errc{} || length > max_elements / std::max<std::size_t>(header.count, 1) ||
                header.shape.size() == max_axes) {
                refuse_at(at, "the shape is too large");
            }
            header.shape.push_back(static_cast<std::int64_t>(length));
            header.count *= length;
            at = end - text.data();
        }
        if (at == text.npos) refuse_at(text.size(), "the shape has no closing bracket");
    }
};

}  // namespace

bool is_npy(std::string_view bytes) {
    return bytes.starts_with(npy_magic);
}

NpyHeader read_npy_header(std::size_t size, const ReadNext& read) {
    constexpr std::size_t length_at = 8;
    Dictionary dictionary;
    std::string& text = dictionary.text;
    const auto read_up_to = [&](std::size_t end) {
        if (end > size) refuse_at(size, "the file ends inside the .npy header");
        if (end > max_header_bytes) refuse_at(length_at, "the .npy header is longer than 1 MiB");
        const std::size_t done = text.size();
        text.resize(end);
        read(std::as_writable_bytes(std::span(text).subspan(done)));
    };
    read_up_to(std::min(size, npy_magic.size()));
    if (!is_npy(text)) refuse_at(0, "this is not a .npy file");
    read_up_to(length_at);
    const int version = static_cast<unsigned char>(text[npy_magic.size()]);
    if (version < 1 || version > 3)
        refuse_at(npy_magic.size(), fmt::format(".npy version {} is not supported", version));

    NpyHeader header;
    const NumberFormat length{version == 1 ? ElementType::uint16 : ElementType::uint32};
    read_up_to(length_at + length.bytes());
    header.data_offset = text.size() + static_cast<std::size_t>(decode_one(length, &text[length_at]));
    read_up_to(header.data_offset);
    dictionary.read_type(header);
    dictionary.read_shape(header);
    header.fortran_order = text[dictionary.value_of("fortran_order")] == 'T';
    if (const std::size_t hash = text.find('#', text.rfind('}')); hash != text.npos)
        header.comment = text.substr(hash + 1);
    return header;
}

std::string write_npy_header(ElementType element, const ArrayShape& shape, std::string_view comment) {
    std::string dictionary = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                         std::endian::native == std::endian::little ? '<' : '>',
                                         element_codes[static_cast<int>(element)], shape_text(shape));
    if (!comment.empty()) dictionary.append(" #").append(comment);
    // The elements start at a multiple of 64, after the magic, the version and the length.
    constexpr std::size_t prefix = 10;
    dictionary.append(63 - (prefix + dictionary.size()) % 64, ' ').push_back('\n');
    std::string bytes = std::string(npy_magic).append({1, 0});
    append_number(bytes, static_cast<std::uint16_t>(dictionary.size()), std::endian::little);
    return bytes + dictionary;
}

}  // namespace warpglass::io
