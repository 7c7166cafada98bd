#include "io/ply.hpp"

#include "core/in_pieces.hpp"
#include "core/text.hpp"
#include "io/ply_colouring.hpp"
#include "io/polygon.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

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

void append_value(HostArray& values, const PlyColouring::Value& value) {
    for (std::int64_t i = 0; i < values.shape[1]; ++i) append_element(values, value[i]);
}

// Faces may come before the vertices, so they are kept as they are until the end.
struct PlyPolygons {
    std::vector<std::uint32_t> sizes, corners;
    HostArray values;  // one row for each corner, if the faces are coloured
};

void read_vertices(PlyFile& file, const PlyElement& element, const PlyColouring& colouring, Dataset& dataset,
                   Progress& progress) {
    std::vector<int> positions{element.find({"x"}), element.find({"y"}), element.find({"z"})};
    if (positions[0] < 0 || positions[1] < 0) throw InputError("its vertices have no x and y");
    std::erase(positions, -1);
    const auto fits = [&](int index) { return fits_float(element.properties[index].type); };
    const auto count = static_cast<std::int64_t>(element.count);
    dataset.array = {std::ranges::all_of(positions, fits) ? ElementType::float32 : ElementType::float64,
                     {count, std::ssize(positions)},
                     {}};
    dataset.values = {colouring.type(), {count, colouring.width()}, {}};
    const int alpha = element.find({"alpha"});
    bool is_translucent = false;
    PlyRecord record;
    for_each_index(progress, element.count, [&](std::size_t /*vertex*/) {
        file.read(element, record);
        for (const int index : positions) append_element(dataset.array, record[index].front());
        if (!colouring.is_of_faces()) append_value(dataset.values, colouring.of(record));
        is_translucent |= alpha >= 0 && record[alpha].front() < (is_integer(element.properties[alpha].type) ? 255 : 1);
    });
    if (is_translucent) dataset.notices.emplace_back("the alpha of its vertices is not applied");
}

PlyPolygons read_polygons(PlyFile& file, const PlyElement& element, const PlyColouring& colouring, Progress& progress) {
    const int list = element.find_list("vertex_ind");
    PlyPolygons polygons{{}, {}, {colouring.type(), {0, colouring.width()}, {}}};
    PlyRecord record;
    for_each_index(progress, element.count, [&](std::size_t /*face*/) {
        file.read(element, record);
        if (record[list].size() < 3) return;
        polygons.sizes.push_back(record[list].size());
        for (const double& vertex : record[list]) {
            polygons.corners.push_back(vertex >= 0 && vertex < UINT32_MAX ? static_cast<std::uint32_t>(vertex)
                                                                          : UINT32_MAX);
            if (colouring.is_of_faces())
                append_value(polygons.values, colouring.of(record, &vertex - record[list].data()));
        }
    });
    return polygons;
}

// A mesh's indices count from 1 if none is 0 and the greatest is the count of its vertices.
void count_from_zero(std::vector<std::uint32_t>& corners, Dataset& dataset) {
    const auto [least, greatest] = std::ranges::minmax(corners);
    if (least == 0 || greatest != dataset.array.shape[0]) return;
    for (std::uint32_t& corner : corners) --corner;
    dataset.notices.emplace_back("its indices are taken to count from 1");
}

// A mesh has values at its vertices, so a vertex gets a copy for each further value that its faces give it.
void move_values_to_vertices(PlyPolygons& polygons, Dataset& dataset, Progress& progress) {
    constexpr std::uint32_t none = UINT32_MAX;
    const std::size_t count = dataset.array.shape[0], position_bytes = dataset.array.bytes.size() / count,
                      value_bytes = polygons.values.bytes.size() / polygons.corners.size();
    std::vector<std::byte>&positions = dataset.array.bytes, &values = dataset.values.bytes;
    values.resize(count * value_bytes);
    std::vector<std::uint32_t> last_copy(count, none);
    for_each_index(progress, polygons.corners.size(), [&](std::size_t index) {
        std::uint32_t& corner = polygons.corners[index];
        if (corner >= count) return void(corner = none);
        const std::byte* value = &polygons.values.bytes[index * value_bytes];
        const auto has_value = [&](std::size_t vertex) {
            return std::memcmp(&values[vertex * value_bytes], value, value_bytes) == 0;
        };
        std::uint32_t& copy = last_copy[corner];
        if (copy == none || has_value(corner)) {
            copy = corner;
        } else if (!has_value(copy)) {
            copy = dataset.array.shape[0];
            dataset.values.shape[0] = ++dataset.array.shape[0];
            values.resize(values.size() + value_bytes);
            positions.resize(positions.size() + position_bytes);
            std::memcpy(&positions[copy * position_bytes], &positions[corner * position_bytes], position_bytes);
        }
        std::memcpy(&values[(corner = copy) * value_bytes], value, value_bytes);
    });
}

HostArray triangles_of(const PlyPolygons& polygons, const ArrayView& positions, Progress& progress) {
    HostArray faces{ElementType::uint32, {}, {}};
    std::vector<std::array<double, 3>> places;
    std::vector<std::size_t> triangles;
    const std::uint32_t* corners = polygons.corners.data();
    for_each_index(progress, polygons.sizes.size(), [&](std::size_t face) {
        places.assign(polygons.sizes[face], {});
        if (places.size() > 64) progress.report(face, polygons.sizes.size());
        // A triangle with an index out of range is counted and skipped when it is drawn.
        for (std::size_t corner = 0; places.size() > 3 && corner < places.size(); ++corner) {
            for (int axis = 0; axis < positions.shape[1] && corners[corner] < positions.shape[0]; ++axis)
                places[corner][axis] = load_real<double>(positions.type, positions.at(corners[corner], axis));
        }
        triangles.clear();
        triangulate(places, triangles);
        for (const std::size_t corner : triangles) append_element(faces, corners[corner]);
        corners += places.size();
    });
    faces.shape = {std::ssize(faces.bytes) / 12, 3};
    return faces;
}

}  // namespace

bool is_ply(std::string_view bytes) {
    if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
    return take_word(bytes, "ply") && bytes.find_first_of("\r\n") == 0;
}

Dataset read_ply(std::string_view bytes, const DataFileReader& read_data_file, const ReadOptions& options,
                 Progress& progress) {
    PlyFile file(bytes);
    const auto find = [&](const char* name) {
        const auto found = std::ranges::find(file.elements, name, &PlyElement::name);
        return found == file.elements.end() || found->count == 0 ? nullptr : &*found;
    };
    const PlyElement *vertices = find("vertex"), *faces = find("face");
    if (vertices == nullptr) throw InputError("it has no vertices");
    if (faces != nullptr && faces->find_list("vertex_ind") < 0) faces = nullptr;
    Dataset dataset{.array = {}, .kind = ArrayKind::points};
    const PlyColouring colouring(file, *vertices, faces, read_data_file, options, dataset, progress);
    PlyPolygons polygons;
    for (const PlyElement& element : file.elements) {
        if (&element == vertices) {
            read_vertices(file, element, colouring, dataset, progress);
        } else if (&element == faces) {
            polygons = read_polygons(file, element, colouring, progress);
        } else if (element.count > 0 && !element.properties.empty()) {
            PlyRecord record;
            for_each_index(progress, element.count, [&](std::size_t /*index*/) { file.read(element, record); });
            dataset.notices.push_back(fmt::format("its element {} is not shown", excerpt(element.name)));
        }
    }
    if (polygons.sizes.empty()) {
        if (find("face") != nullptr)
            dataset.notices.emplace_back("its faces have no vertex_indices of three or more, so it is shown as points");
        return dataset;
    }
    count_from_zero(polygons.corners, dataset);
    if (colouring.is_of_faces()) move_values_to_vertices(polygons, dataset, progress);
    dataset.faces = triangles_of(polygons, dataset.array.view(), progress);
    return dataset;
}

}  // namespace warpglass::io
