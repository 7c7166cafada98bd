#pragma once

#include "io/nrrd.hpp"
#include "io/ply_records.hpp"
#include "io/raster.hpp"

namespace warpglass::io {

// What a PLY is coloured by: properties of its vertices or of its faces, a splat's colours, or its textures.
class PlyColouring {
public:
    using Value = std::array<double, 3>;

    // It chooses among the dataset's arrays. `faces` may be null.
    PlyColouring(const PlyFile& file, const PlyElement& vertices, const PlyElement* faces,
                 const DataFileReader& read_data_file, const ReadOptions& options, Dataset& dataset,
                 Progress& progress);

    // 3 for colours, 1 for a value, and 0 for nothing.
    std::int64_t width() const { return choice_.from == From::texture ? 3 : std::ssize(choice_.properties); }
    ElementType type() const;
    bool is_of_faces() const { return choice_.element != vertices_; }
    // Of a vertex, or of one corner of a face.
    Value of(const PlyRecord& record, std::size_t corner = 0) const;

private:
    enum class From { properties, splat, texture };
    struct Choice {
        From from = From::properties;
        const PlyElement* element = nullptr;
        std::vector<int> properties{};  // For a texture they are u and v, or the list of a face's corners.
    };

    void offer(const std::string& name, double weight, const Choice& choice);
    void offer_properties(const PlyElement& element, const std::string& prefix);
    void offer_texture(const PlyFile& file, const PlyElement* faces, const DataFileReader& read_data_file,
                       std::vector<LeftOut>& left_out, Progress& progress);

    const PlyElement* vertices_;
    std::vector<NamedArray> arrays_;
    std::vector<Choice> choices_;
    Choice choice_;
    std::vector<Raster> textures_;
    int texture_number_ = -1;  // the property that says which one a face has
};

}  // namespace warpglass::io
