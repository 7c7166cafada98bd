// Values on a grid whose axes the file describes, as in NRRD, NIfTI and TIFF.
#pragma once

#include "io/dataset.hpp"

namespace warpglass::io {

struct GridAxis {
    enum class Role { space, colour, vector, other };

    std::int64_t size = 1;
    Role role = Role::space;
    std::string name{};  // of one that is not in space: "time"
    double spacing = NAN;
    std::array<double, 3> direction{};  // of length 1 in the file's space, or 0 if it is not known

    void set_step(const std::array<double, 3>& step);
};

// The space that the directions are given in.
struct GridSpace {
    // Which of its axes run against those of a volume, which are left, posterior and superior in a body.
    std::array<bool, 3> is_opposed{};
    bool is_anatomical = false;
    std::array<double, 3> origin{};  // the middle of the first voxel that is stored
    std::string unit{};              // of length
};

// Puts a file's axes into the order that a view takes: those that get a slider, then z, y and x, then a picture's
// channels. A volume's axes are laid along the nearest of its space.
class Grid {
public:
    // The fastest axis is first. One flat grid of scalars is of the given kind. Throws InputError past a limit.
    Grid(std::vector<GridAxis> axes, ElementType type, ArrayKind flat_kind, const GridSpace& space = {});

    std::size_t bytes() const { return bytes_; }
    // Throws InputError, before it allocates, if there are too few bytes.
    Dataset decode(std::string_view values, std::endian order, Progress& progress) const;

private:
    struct Placed {
        GridAxis axis;
        std::int64_t stride = 0;
        bool is_reversed = false;
    };

    void orient(std::vector<Placed>& spatial, const GridSpace& space);
    void place(const std::vector<Placed>& spatial, const GridSpace& space);

    ElementType type_;
    std::size_t bytes_ = 0;
    std::vector<Placed> order_;  // the slowest first
    Dataset facts_;
};

}  // namespace warpglass::io
