#include "io/ome.hpp"

#include <map>
#include <pugixml.hpp>
#include <set>
#include <utility>

#include "core/text.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

// Writers may put a namespace's prefix before each name.
std::vector<pugi::xml_node> children_named(pugi::xml_node parent, std::string_view wanted) {
    std::vector<pugi::xml_node> found;
    for (const pugi::xml_node child : parent.children()) {
        const std::string_view name = child.name();
        if (name.substr(name.find(':') + 1) == wanted) found.push_back(child);
    }
    return found;
}

pugi::xml_node child_named(pugi::xml_node parent, std::string_view wanted) {
    const std::vector<pugi::xml_node> found = children_named(parent, wanted);
    return found.empty() ? pugi::xml_node() : found.front();
}

double physical_size(pugi::xml_node pixels, const char* name) {
    const double size = parse_number<double>(pixels.attribute(name).value()).value_or(NAN);
    return std::isnormal(size) ? std::abs(size) : NAN;
}

// The letters are Z, C and T in some order.
TiffStack ome_stack(pugi::xml_node pixels, std::string_view letters) {
    using Role = GridAxis::Role;
    const auto count = [](pugi::xml_node node, const char* name) { return std::max(node.attribute(name).as_int(), 1); };
    // The count of channels includes those within a page.
    const int channels = std::max(count(pixels, "SizeC") / count(child_named(pixels, "Channel"), "SamplesPerPixel"), 1);
    TiffStack stack{.pixel_size = {physical_size(pixels, "PhysicalSizeX"), physical_size(pixels, "PhysicalSizeY")}};
    for (const char letter : letters) {
        if (letter == 'Z')
            stack.axes.push_back({count(pixels, "SizeZ"), Role::space, "", physical_size(pixels, "PhysicalSizeZ")});
        if (letter == 'T') stack.axes.push_back({count(pixels, "SizeT"), Role::other, "time"});
        if (letter == 'C') stack.axes.push_back({channels, Role::other, "channel"});
    }
    const auto unit = [&](const char* name) { return pixels.attribute(name).as_string("µm"); };
    if (!std::isnan(stack.pixel_size[0]))
        stack.set_units({unit("PhysicalSizeXUnit"), unit("PhysicalSizeYUnit"), unit("PhysicalSizeZUnit")});
    return stack;
}

// Where a file has only some planes, they keep their axes if they fill a block, as those of one channel do.
void keep_planes(OmeImage& image, const std::map<std::int64_t, std::int64_t>& page_of_plane) {
    TiffStack& stack = image.stack;
    for (const auto& [plane, page] : page_of_plane) image.pages.push_back(page);
    if (std::ssize(image.pages) == stack.count()) return;
    stack.notices.push_back(
        fmt::format("only {} of its OME Image's {} planes are in this file, and the others are not read",
                    image.pages.size(), stack.count()));
    std::int64_t stride = 1;
    for (GridAxis& axis : stack.axes) {
        std::set<std::int64_t> places;
        for (const auto& [plane, page] : page_of_plane) places.insert(plane / stride % axis.size);
        stride *= std::exchange(axis.size, std::ssize(places));
    }
    if (std::ssize(image.pages) != stack.count())
        stack.axes = {{std::ssize(image.pages), GridAxis::Role::other, "page"}};
}

}  // namespace

bool is_ome(std::string_view description) {
    return description.find("OME>") != description.npos && description.find("openmicroscopy.org") != description.npos;
}

std::vector<OmeImage> read_ome(std::string_view description, std::int64_t pages, const std::string& file_name,
                               Progress& progress) {
    constexpr std::int64_t max_planes = 1 << 22;
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_buffer(description.data(), description.size()); !parsed)
        throw InputError(fmt::format("its OME-XML is broken at offset {}: {}", parsed.offset, parsed.description()));
    const pugi::xml_node root = document.document_element();
    const std::string_view own_id = root.attribute("UUID").value();
    const std::vector<pugi::xml_node> nodes = children_named(root, "Image");
    std::vector<OmeImage> images;
    const bool has_modulo = description.find("ModuloAlong") != description.npos;
    std::int64_t listed_planes = 0;
    for (const pugi::xml_node& node : nodes) {
        progress.report(0, 1);
        const pugi::xml_node pixels = child_named(node, "Pixels");
        const std::string_view order = pixels.attribute("DimensionOrder").value();
        if (!std::ranges::is_permutation(order, std::string_view("XYZCT")) || !order.starts_with("XY"))
            throw InputError(fmt::format("its OME DimensionOrder, {}, is not XY and then Z, C and T", excerpt(order)));
        OmeImage image{static_cast<std::size_t>(&node - nodes.data()), ome_stack(pixels, order.substr(2)), {}};
        const std::int64_t planes = image.stack.count();
        std::map<std::int64_t, std::int64_t> page_of_plane;
        for (const pugi::xml_node data : children_named(pixels, "TiffData")) {
            // A file keeps its UUID when it is renamed, but not every writer states one.
            const pugi::xml_node file = child_named(data, "UUID");
            if (file && (own_id.empty() ? file.attribute("FileName").as_string(file_name.c_str()) != file_name
                                        : trimmed(file.child_value()) != own_id))
                continue;
            std::int64_t plane = 0, page = data.attribute("IFD").as_uint();
            for (int axis = 2; axis >= 0 && planes <= max_planes; --axis)
                plane = plane * image.stack.axes[axis].size +
                        data.attribute(fmt::format("First{}", order[2 + axis]).c_str()).as_uint();
            std::int64_t count = data.attribute("NumPlanes").as_uint(data.attribute("IFD") ? 1 : pages);
            count = std::min<std::int64_t>({data.attribute("PlaneCount").as_uint(count), planes - plane, pages - page});
            if (planes > max_planes || (listed_planes += std::max<std::int64_t>(count, 0)) > max_planes)
                throw InputError(fmt::format("its OME-XML lists more than the limit of {} planes", max_planes));
            for (; count > 0; --count) page_of_plane[plane++] = page++;
        }
        if (page_of_plane.empty()) continue;
        keep_planes(image, page_of_plane);
        if (has_modulo)
            image.stack.notices.emplace_back("its OME Modulo annotation is not applied, so one axis holds several");
        images.push_back(std::move(image));
    }
    return images;
}

}  // namespace warpglass::io
