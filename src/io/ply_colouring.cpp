#include "io/ply_colouring.hpp"

#include "core/text.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

// The texture repeats, and v runs up.
PlyColouring::Value texel_at(const Raster& texture, double u, double v) {
    const auto index = [](double place, int size) {
        if (!(place >= 0 && place <= 1)) place = std::isfinite(place) ? place - std::floor(place) : 0;
        return std::min(static_cast<int>(place * size), size - 1);
    };
    const auto [width, height] = texture.size;
    const ArrayView pixels =
        ArrayView::dense(texture.samples.data(), texture.element, {height, width, texture.channels});
    PlyColouring::Value colour{};
    for (int i = 0; i < 3; ++i) {
        const std::byte* sample = pixels.at(index(1 - v, height), index(u, width), texture.channels >= 3 ? i : 0);
        colour[i] = std::round(load_real<double>(pixels.type, sample) * 255 / std::max(texture.white, 1.0F));
    }
    return colour;
}

}  // namespace

PlyColouring::PlyColouring(const PlyFile& file, const PlyElement& vertices, const PlyElement* faces,
                           const DataFileReader& read_data_file, const ReadOptions& options, Dataset& dataset,
                           Progress& progress)
    : vertices_(&vertices), choice_{.element = &vertices} {
    std::vector<LeftOut> left_out;
    offer("splat_colour", 4,
          {From::splat, &vertices, {vertices.find({"f_dc_0"}), vertices.find({"f_dc_1"}), vertices.find({"f_dc_2"})}});
    offer_texture(file, faces, read_data_file, left_out, progress);
    offer_properties(vertices, "");
    if (faces != nullptr) offer_properties(*faces, "face_");
    if (arrays_.empty() && !options.names_an_array()) {
        for (const auto& [name, cause] : left_out)
            dataset.notices.push_back(fmt::format("its {} is left out: {}", name, cause));
        return;
    }
    choice_ = choices_[choose_array(dataset, arrays_, options.array, left_out)];
    if (choice_.from == From::splat)
        dataset.notices.emplace_back("its Gaussian splats are drawn as their centres, in their base colours");
    if (choice_.from == From::texture)
        dataset.notices.emplace_back("its texture is sampled at the corners of its faces");
}

void PlyColouring::offer(const std::string& name, double weight, const Choice& choice) {
    if (std::ranges::count(choice.properties, -1) > 0) return;
    arrays_.push_back({name, weight});
    choices_.push_back(choice);
}

void PlyColouring::offer_properties(const PlyElement& element, const std::string& prefix) {
    const std::vector<int> colour{element.find({"red", "r", "diffuse_red"}),
                                  element.find({"green", "g", "diffuse_green"}),
                                  element.find({"blue", "b", "diffuse_blue"})};
    offer(prefix + "colour", prefix.empty() ? 2 : 1, {From::properties, &element, colour});
    for (int index = 0; index < std::ssize(element.properties); ++index) {
        constexpr std::string_view geometry[]{"x",     "y", "z", "nx",        "ny",        "nz",
                                              "alpha", "s", "t", "texture_u", "texture_v", "texnumber"};
        const PlyProperty& property = element.properties[index];
        if (!property.count_type &&
            std::ranges::count(geometry, property.name) + std::ranges::count(colour, index) == 0)
            offer(prefix + property.name, 0, {From::properties, &element, {index}});
    }
}

void PlyColouring::offer_texture(const PlyFile& file, const PlyElement* faces, const DataFileReader& read_data_file,
                                 std::vector<LeftOut>& left_out, Progress& progress) {
    Choice choice{
        From::texture, vertices_, {vertices_->find({"s", "u", "texture_u"}), vertices_->find({"t", "v", "texture_v"})}};
    if (const int list = faces != nullptr ? faces->find_list("texcoord") : -1; list >= 0)
        choice = {From::texture, faces, {list}};
    texture_number_ = choice.element->find({"texnumber"});
    if (file.textures.empty()) {
        if (choice.element == faces) left_out.push_back({"texture", "no comment TextureFile names its picture"});
        return;
    }
    if (std::ranges::count(choice.properties, -1) > 0)
        return left_out.push_back({"texture", "it has no texture coordinates"});
    for (const std::string& name : file.textures) try {
            textures_.push_back(read_raster(read_data_file(name), progress));
        } catch (const InputError& error) {
            return left_out.push_back({"texture", fmt::format("{}: {}", excerpt(name), error.what())});
        }
    offer("texture", 3, choice);
}

ElementType PlyColouring::type() const {
    if (choice_.from != From::properties)
        return choice_.from == From::texture ? ElementType::uint8 : ElementType::float32;
    const auto type_of = [&](int index) { return choice_.element->properties[index].type; };
    if (width() == 3 && type_of(choice_.properties[0]) == ElementType::uint8) return ElementType::uint8;
    return std::ranges::all_of(choice_.properties, fits_float, type_of) ? ElementType::float32 : ElementType::float64;
}

PlyColouring::Value PlyColouring::of(const PlyRecord& record, std::size_t corner) const {
    const std::vector<int>& properties = choice_.properties;
    if (choice_.from == From::texture) {
        const double number = texture_number_ < 0 ? 0 : record[texture_number_].front();
        const std::vector<double>& first = record[properties.front()];
        // A face may have no texture.
        if (!(number >= 0 && number < static_cast<double>(textures_.size())) ||
            (is_of_faces() && first.size() < 2 * corner + 2))
            return {128, 128, 128};
        return texel_at(textures_[static_cast<std::size_t>(number)], first[2 * corner],
                        is_of_faces() ? first[2 * corner + 1] : record[properties.back()].front());
    }
    constexpr double constant_harmonic = 0.28209479177387814;
    Value value{};
    for (std::size_t i = 0; i < properties.size(); ++i) {
        value[i] = record[properties[i]].front();
        if (choice_.from == From::splat) value[i] = std::clamp(0.5 + constant_harmonic * value[i], 0.0, 1.0);
    }
    return value;
}

}  // namespace warpglass::io
