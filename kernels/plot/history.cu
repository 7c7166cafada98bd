#include "kernels/plot/history.hpp"

#include "warpglass/compute/for_each.hpp"

namespace warpglass::plot {
namespace {

struct StoreNumber {
    ArrayView number;
    double* place;

    WARPGLASS_HD void operator()(std::size_t /*index*/) const {
        *place = load_scalar<double>(number.type, number.data);
    }
};

}  // namespace

void History::append(const ArrayView& number) {
    if (count_ == capacity) {
        count_ = capacity / 2;
        dropped_ += count_;
        stream_.copy(values_.data(), values_.data() + count_, values_.bytes() / 2);
    }
    for_each(stream_, 1, StoreNumber{number, values_.data() + count_++});
}

}  // namespace warpglass::plot
