// A header, then records of floats for gas, dark matter and stars. Each starts with mass, position and velocity.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <optional>

#include "io/bodies.hpp"
#include "io/numbers.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

// The time as a double, then five integers: bodies, dimensions, and the size of each family.
constexpr std::size_t header_bytes = 28;
constexpr std::size_t pad_bytes = 4;
constexpr std::size_t count_offset = 8, dimensions_offset = 12, families_offset = 16;

struct Family {
    std::size_t floats;
    std::size_t softening_at;  // for gas, the smoothing length
};
constexpr Family families[] = {{12, 9}, {9, 7}, {11, 9}};

std::optional<std::endian> order_of(std::string_view bytes) {
    if (bytes.size() < header_bytes) return std::nullopt;
    for (const std::endian order : {std::endian::big, std::endian::little}) {
        const double dimensions = decode_one({ElementType::uint32, order}, &bytes[dimensions_offset]);
        if (dimensions >= 1 && dimensions <= 3) return order;
    }
    return std::nullopt;
}

struct Counts {
    Counts(std::string_view bytes, std::endian order) {
        const auto at = [&](std::size_t offset) {
            return static_cast<std::size_t>(decode_one({ElementType::uint32, order}, &bytes[offset]));
        };
        total = at(count_offset);
        for (std::size_t family = 0; family < of.size(); ++family) of[family] = at(families_offset + 4 * family);
    }

    bool add_up() const { return total != 0 && of[0] + of[1] + of[2] == total; }

    std::size_t total;
    std::array<std::size_t, 3> of{};
};

// Only the file's size tells whether the header is padded, and whether positions and velocities are doubles.
struct RecordLayout {
    std::size_t first = 0;
    std::size_t position_bytes = 4, velocity_bytes = 4;

    std::size_t bytes_of(std::size_t family) const {
        return 4 * (families[family].floats - 6) + 3 * (position_bytes + velocity_bytes);
    }
    std::size_t end(const Counts& counts) const {
        return first + counts.of[0] * bytes_of(0) + counts.of[1] * bytes_of(1) + counts.of[2] * bytes_of(2);
    }
};

RecordLayout record_layout(const Counts& counts, std::size_t file_bytes) {
    for (RecordLayout layout : {RecordLayout{}, RecordLayout{0, 8, 4}, RecordLayout{0, 8, 8}}) {
        for (const std::size_t pad : {pad_bytes, std::size_t{0}}) {
            layout.first = header_bytes + pad;
            if (layout.end(counts) == file_bytes) return layout;
        }
    }
    const std::size_t usual = RecordLayout{header_bytes + pad_bytes}.end(counts);
    refuse_at(std::min(file_bytes, usual), fmt::format("the file {}: {} gas, {} dark and {} star records need {} bytes",
                                                       file_bytes < usual ? "ends early" : "is too long", counts.of[0],
                                                       counts.of[1], counts.of[2], usual));
}

}  // namespace

bool is_tipsy(std::string_view bytes) {
    const std::optional<std::endian> order = order_of(bytes);
    return order && Counts(bytes, *order).add_up();
}

Bodies read_tipsy(std::string_view bytes, Progress& progress) {
    if (bytes.size() < header_bytes) refuse_at(bytes.size(), "the file ends inside the Tipsy header");
    const std::optional<std::endian> order = order_of(bytes);
    if (!order) refuse_at(dimensions_offset, "this is no Tipsy file: ndim is not 1, 2 or 3 in either byte order");
    const Counts counts(bytes, *order);
    if (counts.total < 1 || counts.total > Bodies::max_bodies) {
        refuse_at(count_offset,
                  fmt::format("there are {} bodies, but there must be 1 to {}", counts.total, Bodies::max_bodies));
    }
    if (!counts.add_up())
        refuse_at(count_offset, fmt::format("the gas, dark and star counts do not add up to {}", counts.total));
    const RecordLayout layout = record_layout(counts, bytes.size());
    std::size_t offset = layout.first;

    Bodies bodies{std::vector<double>(counts.total * Bodies::columns.size()),
                  decode_one({ElementType::float64, *order}, bytes.data()), counts.of[0], counts.of[2]};
    if (!std::isfinite(bodies.time)) refuse_at(0, "the time is not a finite number");
    std::size_t index = 0;
    for (std::size_t family = 0; family < counts.of.size(); ++family) {
        for (std::size_t i = 0; i < counts.of[family]; ++i, ++index, offset += layout.bytes_of(family)) {
            progress.report(index, counts.total);
            const auto real = [&](std::size_t size) {
                return NumberFormat{size == 8 ? ElementType::float64 : ElementType::float32, *order};
            };
            const std::span row = std::span(bodies.values).subspan(7 * index, 7);
            decode(real(4), &bytes[offset], row.first(1));
            decode(real(layout.position_bytes), &bytes[offset + 4], row.subspan(1, 3));
            decode(real(layout.velocity_bytes), &bytes[offset + 4 + 3 * layout.position_bytes], row.last(3));
            const std::string fault = fault_of(bodies.row(index));
            if (!fault.empty()) refuse_at(offset, fmt::format("body {}: {}", index + 1, fault));
        }
    }
    return bodies;
}

std::string write_tipsy(const Bodies& bodies, double softening, Progress& progress) {
    constexpr std::endian order = std::endian::big;
    const std::size_t counts[] = {bodies.gas, bodies.count() - bodies.gas - bodies.stars, bodies.stars};
    std::string bytes;
    bytes.reserve(header_bytes + pad_bytes + bodies.count() * families[0].floats * sizeof(float));
    append_number(bytes, bodies.time, order);
    for (const std::size_t number : {bodies.count(), std::size_t{3}, counts[0], counts[1], counts[2], std::size_t{0}}) {
        append_number(bytes, static_cast<std::uint32_t>(number), order);
    }
    std::size_t index = 0;
    for (std::size_t family = 0; family < std::size(counts); ++family) {
        for (std::size_t i = 0; i < counts[family]; ++i, ++index) {
            if (index % 4096 == 0) progress.report(index, bodies.count());
            for (std::size_t field = 0; field < families[family].floats; ++field) {
                const double other = field == families[family].softening_at ? softening : 0;
                const double value = field < Bodies::columns.size() ? bodies.row(index)[field] : other;
                if (std::abs(value) > std::numeric_limits<float>::max()) {
                    throw InputError(fmt::format(
                        "body {} has the value {:g}, which Tipsy's floats cannot hold: save as .csv or .npy", index + 1,
                        value));
                }
                append_number(bytes, static_cast<float>(value), order);
            }
        }
    }
    return bytes;
}

}  // namespace warpglass::io
