#include "io/npy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

#include "core/in_pieces.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t max_axes = 32;
constexpr std::size_t max_elements = std::size_t{1} << 48;
// In the order of ElementType.
constexpr std::string_view element_codes[] = {"u1", "i1", "u2", "i2",       "u4", "i4", "u8", "i8",
                                              "f2", "f4", "f8", "bfloat16", "b1", "c8", "c16"};

// The header is a Python dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (64, 7), }
struct Dictionary {
    std::string_view text;  // from the start of the file, so that a position is an offset

    std::size_t value_of(std::string_view key) const {
        const std::size_t colon = text.find(':', text.find(key));
        const std::size_t value = colon == text.npos ? colon : text.find_first_not_of(' ', colon + 1);
        if (value == text.npos) refuse_at(magic.size(), fmt::format("the .npy header has no '{}'", key));
        return value;
    }

    void read_type(NpyHeader& header) const {
        const std::size_t at = value_of("descr");
        if (text[at] == '[') refuse_at(at, "structured arrays are not supported: save a plain array of numbers");
        const std::string_view type = text.substr(at + 1, text.find(text[at], at + 1) - at - 1);
        const std::string_view code = type.substr(std::min(type.find_first_not_of("<>|="), type.size()));
        const auto* found = std::ranges::find(element_codes, code);
        if (found == std::end(element_codes)) {
            refuse_at(at, fmt::format("dtype '{:.16}' is not supported: use bool, integers, floats or complex", type));
        }
        header.format = {static_cast<ElementType>(found - element_codes),
                         type.starts_with('>') ? std::endian::big : std::endian::little};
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
            header.shape.push_back(length);
            header.count *= length;
            at = end - text.data();
        }
        if (at == text.npos) refuse_at(text.size(), "the shape has no closing bracket");
    }
};

// Which element of a file in Fortran order starts a row of the array in C order.
std::size_t start_of_row(std::span<const std::size_t> shape, std::size_t row) {
    std::size_t index = 0;
    for (std::size_t axis = shape.size() - 1; axis-- > 0; row /= shape[axis])
        index = index * shape[axis] + row % shape[axis];
    return index;
}

const char* elements_in(const NpyHeader& header, std::string_view bytes) {
    if (const std::size_t end = header.data_offset + header.count * header.format.bytes(); bytes.size() < end) {
        refuse_at(bytes.size(), fmt::format("the file ends early: shape {} needs {} bytes", header.shape_text(), end));
    }
    return bytes.data() + header.data_offset;
}

}  // namespace

std::vector<std::size_t> NpyHeader::squeezed_shape() const {
    std::vector<std::size_t> left = shape;
    while (left.size() > 3 && std::ranges::count(left, 1U) > 0) left.erase(std::ranges::find(left, 1U));
    return left;
}

std::string NpyHeader::shape_text() const {
    return warpglass::shape_text(lengths());
}

bool is_npy(std::string_view bytes) {
    return bytes.starts_with(magic);
}

NpyHeader read_npy_header(std::string_view bytes) {
    if (!is_npy(bytes)) refuse_at(0, "this is not a .npy file");
    constexpr std::size_t length_at = 8;
    constexpr std::string_view cut_short = "the file ends inside the .npy header";
    if (bytes.size() < length_at + 4) refuse_at(bytes.size(), cut_short);
    const int version = static_cast<unsigned char>(bytes[magic.size()]);
    if (version < 1 || version > 3) refuse_at(magic.size(), fmt::format(".npy version {} is not supported", version));

    NpyHeader header;
    const NumberFormat length{version == 1 ? ElementType::uint16 : ElementType::uint32};
    header.data_offset = length_at + length.bytes() + static_cast<std::size_t>(decode_one(length, &bytes[length_at]));
    if (bytes.size() < header.data_offset) refuse_at(bytes.size(), cut_short);
    const Dictionary dictionary{bytes.substr(0, header.data_offset)};
    dictionary.read_type(header);
    dictionary.read_shape(header);
    header.fortran_order = bytes[dictionary.value_of("fortran_order")] == 'T';
    const std::size_t hash = dictionary.text.find('#', dictionary.text.rfind('}'));
    if (hash != bytes.npos) header.comment = dictionary.text.substr(hash + 1);
    return header;
}

std::optional<NpyHeader> peek_npy_header(std::string_view bytes) {
    try {
        return read_npy_header(bytes);
    } catch (const InputError&) {
        return std::nullopt;
    }
}

HostArray read_npy_array(std::string_view bytes, Progress& progress) {
    const NpyHeader header = read_npy_header(bytes);
    const char* data = elements_in(header, bytes);
    const std::size_t size = header.format.bytes();
    HostArray array{header.format.element, header.lengths(), {}};
    array.bytes.reserve(header.count * size);
    const bool transposed = header.fortran_order && header.shape.size() > 1;
    const std::size_t piece = transposed ? header.shape.back() : 1 << 18;
    for (std::size_t done = 0; done < header.count; done += piece) {
        progress.report(done, header.count);
        const auto* from = reinterpret_cast<const std::byte*>(data);
        if (transposed) {
            from += start_of_row(header.shape, done / piece) * size;
            array.bytes.resize((done + piece) * size);
            for (std::size_t i = 0; i < piece; ++i)
                std::memcpy(&array.bytes[(done + i) * size], from + i * (header.count / piece) * size, size);
        } else {
            array.bytes.insert(array.bytes.end(), from + done * size,
                               from + std::min(done + piece, header.count) * size);
        }
        if (header.format.order != std::endian::native)
            swap_bytes(array.type, std::span(array.bytes).subspan(done * size));
    }
    return array;
}

template <class Real>
std::vector<Real> read_npy_elements(const NpyHeader& header, std::string_view bytes, Progress& progress) {
    if (is_complex(header.format.element)) throw InputError("its numbers are complex, and this scene takes real ones");
    const std::size_t size = header.format.bytes();
    const char* data = elements_in(header, bytes);
    const bool transposed = header.fortran_order && header.shape.size() > 1;
    const std::size_t piece = transposed ? header.shape.back() : 1 << 16;
    std::vector<Real> elements(header.count);
    for (std::size_t done = 0; done < header.count; done += piece) {
        progress.report(done, header.count);
        const auto to = std::span(elements).subspan(done, std::min(piece, header.count - done));
        if (transposed) {
            decode(header.format, data + start_of_row(header.shape, done / piece) * size, to,
                   header.count / piece * size);
        } else {
            decode(header.format, data + done * size, to);
        }
    }
    return elements;
}

template std::vector<float> read_npy_elements(const NpyHeader&, std::string_view, Progress&);
template std::vector<double> read_npy_elements(const NpyHeader&, std::string_view, Progress&);

std::string write_npy(ElementType element, std::span<const std::size_t> shape, std::span<const std::byte> elements,
                      Progress& progress, std::string_view comment) {
    NpyHeader header;
    header.shape.assign(shape.begin(), shape.end());
    std::string dictionary = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                         std::endian::native == std::endian::little ? '<' : '>',
                                         element_codes[static_cast<int>(element)], header.shape_text());
    if (!comment.empty()) dictionary.append(" #").append(comment);
    // The elements start at a multiple of 64, after the magic, the version and the length.
    constexpr std::size_t prefix = 10;
    dictionary.append(63 - (prefix + dictionary.size()) % 64, ' ').push_back('\n');

    std::string bytes = std::string(magic).append({1, 0});
    append_number(bytes, static_cast<std::uint16_t>(dictionary.size()), std::endian::little);
    bytes.append(dictionary).reserve(bytes.size() + elements.size());
    in_pieces(progress, elements.size(), 1 << 20, [&](std::size_t first, std::size_t end) {
        bytes.append(reinterpret_cast<const char*>(&elements[first]), end - first);
    });
    return bytes;
}

}  // namespace warpglass::io
