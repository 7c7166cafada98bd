// A PLY file's header, and the records that it declares.
#pragma once

#include <algorithm>

#include "io/dataset.hpp"

namespace warpglass::io {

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

    // The same for a list, by the start of its name.
    int find_list(std::string_view start) const {
        const auto found = std::ranges::find_if(properties, [&](const PlyProperty& property) {
            return property.count_type && property.name.starts_with(start);
        });
        return found == properties.end() ? -1 : static_cast<int>(found - properties.begin());
    }
};

// The values of each property: one, or those of its list.
using PlyRecord = std::vector<std::vector<double>>;

// Failures throw InputError.
class PlyFile {
public:
    explicit PlyFile(std::string_view bytes);

    // The next record, which is of this element.
    void read(const PlyElement& element, PlyRecord& record);

    std::vector<PlyElement> elements;
    std::vector<std::string> textures;  // the names of their files

private:
    double next(ElementType type);

    std::string_view bytes_;
    std::size_t at_ = 0;
    std::optional<std::endian> order_;  // nothing for text
};

}  // namespace warpglass::io
