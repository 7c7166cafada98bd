#include "io/nifti.hpp"

#include <algorithm>

#include "io/grid.hpp"
#include "io/nifti_header.hpp"
#include "io/value_coding.hpp"

namespace warpglass::io {
namespace {

std::vector<GridAxis> axes_of(const NiftiHeader& header) {
    using Role = GridAxis::Role;
    std::vector<GridAxis> axes{{header.channels, Role::colour, "colour"}};
    for (std::size_t index = 0; index < header.lengths.size(); ++index) {
        GridAxis& axis = axes.emplace_back(
            GridAxis{header.lengths[index], index < 3 ? Role::space : Role::other, index == 3 ? "time" : "component"});
        if (index >= 3) continue;
        axis.spacing = header.spacing[index];
        if (const auto& steps = header.affine)
            axis.set_step({(*steps)[0][index], (*steps)[1][index], (*steps)[2][index]});
    }
    return axes;
}

Grid grid_of(const NiftiHeader& header) {
    const NiftiHeader::Affine affine = header.affine.value_or(NiftiHeader::Affine{});
    const GridSpace right_anterior_superior{
        {true, true, false}, true, {affine[0][3], affine[1][3], affine[2][3]}, header.unit};
    return {axes_of(header), header.format.element, ArrayKind::volume, right_anterior_superior};
}

}  // namespace

bool is_nifti(std::string_view bytes) {
    return nifti_version(bytes) != 0;
}

void check_nifti_limits(std::string_view start) {
    grid_of(read_nifti_header(start));
}

Dataset read_nifti(std::string_view bytes, const DataFileReader& read_data_file, Progress& progress) {
    const NiftiHeader header = read_nifti_header(bytes);
    const Grid grid = grid_of(header);
    std::string beside;
    if (!header.has_data) bytes = beside = read_data_file("");
    Dataset dataset =
        grid.decode(bytes.substr(std::min(header.data_offset, bytes.size())), header.format.order, progress);
    const bool is_scaled = header.slope != 0 && (header.slope != 1 || header.intercept != 0);
    if (is_scaled && header.channels == 1)
        dataset.array = decoded(std::move(dataset.array), {.scales = {{header.slope, header.intercept}}}, progress);
    if (!header.affine) dataset.notices.emplace_back("it gives no orientation, so its axes lie as they are stored");
    return dataset;
}

}  // namespace warpglass::io
