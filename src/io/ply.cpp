#include "io/ply.hpp"

#include <algorithm>

#include "core/in_pieces.hpp"
#include "io/fields.hpp"
#include "io/lines.hpp"
#include "io/refusal.hpp"
#include "io/volume.hpp"

namespace warpglass::io {
namespace {

struct PlyProperty {
    std::string name;
    ElementType type;
    std::optional<ElementType> count_type;  // of a list
};

struct PlyElement {
    std::string name;
    std::size_t count;
    std::vector<PlyProperty> properties{};

    // The index of the first of these that is there and is no list, or -1.
    int find(std::initializer_list<std::string_view> names) const {
        const auto found = std::ranges::find_if(properties, [&](const PlyProperty& property) {
            return !property.count_type && std::ranges::count(names, property.name) > 0;
        });
        return found == properties.end() ? -1 : static_cast<int>(found - properties.begin());
    }
};

struct PlyHeader {
    explicit PlyHeader(std::string_view bytes) {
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
                has_format =
                    words[1] == "ascii" || words[1] == "binary_little_endian" || words[1] == "binary_big_endian";
                if (words[1] != "ascii")
                    order = words[1] == "binary_big_endian" ? std::endian::big : std::endian::little;
            } else if (words[0] == "element") {
                const auto count = parse_number<std::uint32_t>(words[2]);
                if (!count) lines.refuse(excerpt(words[2]) + " is not a count of up to 4,294,967,295");
                elements.push_back({std::string(words[1]), *count});
            } else if (words[0] == "property") {
                add_property(words, lines);
            } else if (!elements.empty() && !line.empty() && words[0] != "comment" && words[0] != "obj_info") {
                lines.refuse(excerpt(lines.line()) + " is no element, property or comment");
            }
        }
        if (!has_format)
            throw InputError("its header has no format of ascii, binary_little_endian or binary_big_endian");
        data_offset = lines.offset();
        // A binary value may start with the byte of a line feed.
        if (order && data_offset >= 2 && bytes[data_offset - 2] == '\r' && bytes.substr(0, 5) != "ply\r\n")
            --data_offset;
    }

    void add_property(const std::vector<std::string_view>& words, const Lines& lines) {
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

    std::optional<std::endian> order;  // nothing for text
    std::vector<PlyElement> elements;
    std::size_t data_offset = 0;
};

struct PlyCursor {
    std::string_view bytes;
    std::size_t at;
    std::optional<std::endian> order;

    double next(ElementType type) {
        constexpr std::string_view blanks = " \t\r\n";
        if (!order) at = std::min(bytes.find_first_not_of(blanks, at), bytes.size());
        const std::size_t start = at;
        at = order ? at + size_of(type) : std::min(bytes.find_first_of(blanks, at), bytes.size());
        if (start == bytes.size() || at > bytes.size())
            refuse_at(bytes.size(), "the file ends before all that its header counts");
        if (order) return decode_one({type, *order}, &bytes[start]);
        const std::optional<FieldNumber> number = parse_field(bytes.substr(start, at - start));
        if (!number) refuse_at(start, excerpt(bytes.substr(start, at - start)) + " is not a number");
        return number->value;
    }

    // Values that the header does not declare would shift all the later ones.
    void end_record() const {
        const std::size_t after = order ? bytes.npos : bytes.find_first_not_of(" \t", at);
        if (after != bytes.npos && bytes[after] != '\r' && bytes[after] != '\n')
            refuse_at(after, "the line has more values than the header declares");
    }

    std::size_t next_count(ElementType type) {
        const double count = next(type);
        if (!(count >= 0 && count <= static_cast<double>(bytes.size() - at)))
            refuse_at(at, "a list is longer than the file");
        return static_cast<std::size_t>(count);
    }
};

void append_element(HostArray& array, double value) {
    const auto append = [&](auto number) {
        const auto bytes = std::as_bytes(std::span(&number, 1));
        array.bytes.insert(array.bytes.end(), bytes.begin(), bytes.end());
    };
    const auto within = [&](double limit) { return value >= 0 && value <= limit ? value : limit; };
    switch (array.type) {
        case ElementType::uint8: return append(static_cast<std::uint8_t>(within(UINT8_MAX)));
        case ElementType::uint32: return append(static_cast<std::uint32_t>(within(UINT32_MAX)));
        case ElementType::float32: return append(static_cast<float>(value));
        default: return append(value);
    }
}

// The properties that give a vertex its colour or value.
std::vector<int> choose_values(const PlyElement& vertices, const ReadOptions& options, Dataset& dataset) {
    const std::vector<int> colour{vertices.find({"red", "r", "diffuse_red"}),
                                  vertices.find({"green", "g", "diffuse_green"}),
                                  vertices.find({"blue", "b", "diffuse_blue"})};
    std::vector<NamedArray> arrays;
    std::vector<std::vector<int>> choices;
    if (std::ranges::count(colour, -1) == 0) {
        arrays.push_back({"colour", 1});
        choices.push_back(colour);
    }
    for (int index = 0; index < std::ssize(vertices.properties); ++index) {
        constexpr std::array<std::string_view, 9> geometry{"x", "y", "z", "nx", "ny", "nz", "alpha", "s", "t"};
        const PlyProperty& property = vertices.properties[index];
        if (property.count_type || std::ranges::count(geometry, property.name) + std::ranges::count(colour, index) > 0)
            continue;
        arrays.push_back({property.name});
        choices.push_back({index});
    }
    return arrays.empty() && !options.names_an_array() ? std::vector<int>{}
                                                       : choices[choose_array(dataset, arrays, options.array)];
}

void read_vertices(const PlyElement& element, PlyCursor& cursor, const ReadOptions& options, Dataset& dataset,
                   Progress& progress) {
    using enum ElementType;
    std::vector<int> positions{element.find({"x"}), element.find({"y"}), element.find({"z"})};
    if (positions[0] < 0 || positions[1] < 0) throw InputError("its vertices have no x and y");
    std::erase(positions, -1);
    const std::vector<int> values = choose_values(element, options, dataset);
    const auto array_of = [&](const std::vector<int>& indices) {
        const auto fits = [&](int index) { return fits_float(element.properties[index].type); };
        return HostArray{std::ranges::all_of(indices, fits) ? float32 : float64,
                         {static_cast<std::int64_t>(element.count), std::ssize(indices)},
                         {}};
    };
    dataset.array = array_of(positions);
    if (!values.empty()) dataset.values = array_of(values);
    if (values.size() == 3 && element.properties[values[0]].type == uint8) dataset.values.type = uint8;
    std::vector<double> row(element.properties.size());
    for_each_index(progress, element.count, [&](std::size_t /*vertex*/) {
        for (std::size_t index = 0; index < row.size(); ++index) {
            const PlyProperty& property = element.properties[index];
            for (std::size_t left = property.count_type ? cursor.next_count(*property.count_type) : 1; left > 0; --left)
                row[index] = cursor.next(property.type);
        }
        cursor.end_record();
        for (const int index : positions) append_element(dataset.array, row[index]);
        for (const int index : values) append_element(dataset.values, row[index]);
    });
}

// Any other element is read only to find where the next one starts.
void read_faces(const PlyElement& element, PlyCursor& cursor, HostArray& faces, Progress& progress) {
    std::vector<double> corners;
    for_each_index(progress, element.properties.empty() ? 0 : element.count, [&](std::size_t /*face*/) {
        for (const PlyProperty& property : element.properties) {
            corners.clear();
            for (std::size_t left = property.count_type ? cursor.next_count(*property.count_type) : 1; left > 0; --left)
                corners.push_back(cursor.next(property.type));
            if (element.name != "face" || !property.name.starts_with("vertex_ind")) continue;
            for (std::size_t last = 2; last < corners.size(); ++last) {
                for (const double corner : {corners[0], corners[last - 1], corners[last]})
                    append_element(faces, corner);
            }
        }
        cursor.end_record();
    });
}

}  // namespace

bool is_ply(std::string_view bytes) {
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    return take_word(bytes, "ply") && bytes.find_first_of("\r\n") == 0;
}

Dataset read_ply(std::string_view bytes, const ReadOptions& options, Progress& progress) {
    const PlyHeader header(bytes);
    PlyCursor cursor{bytes, header.data_offset, header.order};
    Dataset dataset{.array = {}, .kind = ArrayKind::points, .faces = {ElementType::uint32, {}, {}}};
    for (const PlyElement& element : header.elements) {
        if (element.name == "vertex" && dataset.array.shape.empty()) {
            read_vertices(element, cursor, options, dataset, progress);
        } else {
            read_faces(element, cursor, dataset.faces, progress);
        }
        if (element.name == "tristrips")
            dataset.notices.emplace_back("its triangle strips are not read, so it is shown as points");
        if (element.name == "face" && element.count > 0 && dataset.faces.bytes.empty())
            dataset.notices.emplace_back("its faces have no vertex_indices of three or more, so it is shown as points");
    }
    if (dataset.array.bytes.empty()) throw InputError("it has no vertices");
    if (!dataset.faces.bytes.empty()) dataset.faces.shape = {std::ssize(dataset.faces.bytes) / 12, 3};
    return dataset;
}

std::string write_ply(const ArrayView& positions, const ArrayView& values, const ArrayView& faces, Progress& progress) {
    using enum ElementType;
    const bool is_colour = values && values.shape[1] == 3;
    std::string bytes =
        fmt::format("ply\nformat binary_little_endian 1.0\ncomment Warpglass\nelement vertex {}\n", positions.shape[0]);
    const auto declare = [&](const ArrayView& array, std::array<const char*, 3> names) {
        const ElementType type = is_colour && &array == &values && array.type == uint8 ? uint8
                                 : fits_float(array.type)                              ? float32
                                                                                       : float64;
        for (int column = 0; array && column < array.shape[1]; ++column)
            bytes += fmt::format("property {} {}\n",
                                 type == uint8     ? "uchar"
                                 : type == float32 ? "float"
                                                   : "double",
                                 names.at(column));
        return type;
    };
    const ElementType position_type = declare(positions, {"x", "y", "z"});
    const ElementType value_type = declare(values, {is_colour ? "red" : "value", "green", "blue"});
    if (faces) bytes += fmt::format("element face {}\nproperty list uchar uint vertex_indices\n", faces.shape[0]);
    bytes += "end_header\n";

    const auto append_row = [&](const ArrayView& array, std::size_t row, ElementType type) {
        for (int column = 0; array && column < array.shape[1]; ++column) {
            const auto value = load_scalar<double>(array.type, array.at(row, column));
            if (type == uint8) bytes += static_cast<char>(static_cast<int>(value));
            if (type == uint32)
                append_number(bytes, static_cast<std::uint32_t>(static_cast<std::int64_t>(value)), std::endian::little);
            if (type == float32) append_number(bytes, static_cast<float>(value), std::endian::little);
            if (type == float64) append_number(bytes, value, std::endian::little);
        }
    };
    for_each_index(progress, positions.shape[0], [&](std::size_t row) {
        append_row(positions, row, position_type);
        append_row(values, row, value_type);
    });
    for_each_index(progress, faces ? faces.shape[0] : 0, [&](std::size_t row) {
        bytes += static_cast<char>(faces.shape[1]);
        append_row(faces, row, uint32);
    });
    return bytes;
}

}  // namespace warpglass::io
