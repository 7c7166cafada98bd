#pragma once

#include <memory>
#include <type_traits>

#include "core/progress.hpp"
#include "kernels/nbody/hilbert.hpp"
#include "kernels/nbody/opening.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::nbody {

enum class Quantity { acceleration, energy };

// The simulation's arrays, which hold floats or doubles, in the bodies' original order.
class Results {
public:
    template <class Real>
    Results(Point<Real>* accelerations, Real* energy_shares)
        : accelerations_(accelerations), shares_(energy_shares), are_doubles_(std::is_same_v<Real, double>) {}

    WARPGLASS_HD Point<float> acceleration(std::uint32_t body) const {
        return are_doubles_ ? point_cast<float>(static_cast<Point<double>*>(accelerations_)[body])
                            : static_cast<Point<float>*>(accelerations_)[body];
    }
    WARPGLASS_HD void set_acceleration(std::uint32_t body, Point<float> value) const {
        if (are_doubles_) {
            static_cast<Point<double>*>(accelerations_)[body] = point_cast<double>(value);
        } else {
            static_cast<Point<float>*>(accelerations_)[body] = value;
        }
    }
    WARPGLASS_HD void set_energy_share(std::uint32_t body, float value) const {
        if (are_doubles_) {
            static_cast<double*>(shares_)[body] = value;
        } else {
            static_cast<float*>(shares_)[body] = value;
        }
    }

private:
    void* accelerations_;
    void* shares_;
    bool are_doubles_;
};

// One pass over the tree. It reads and writes the results in place, where its sums hide the scattered accesses.
struct Walk {
    Octree tree;
    const std::uint32_t* order;  // the original index of each sorted body
    const Grid* grid;
    float theta;
    Results results;

    // It depends on the body's acceleration of the step before.
    WARPGLASS_HD float tolerance_of(std::uint32_t body) const {
        return tolerance(tree.sources[body], results.acceleration(order[body]), tree.sources[tree.bodies],
                         grid->bulk_size, error_share(theta));
    }
};

// The stages of the tree solver that each back end does in its own way. Only the CPU's are long enough to report.
class TreeStages {
public:
    virtual ~TreeStages() = default;

    // Stable. The result is in either the given arrays or the stages' own.
    virtual KeyedOrder sort(KeyedOrder unsorted, Progress& progress) = 0;
    // Makes the cells over the sorted bodies.
    virtual void build(const Octree& tree, const std::uint64_t* keys, Progress& progress) = 0;
    virtual void walk(const Walk& walk, Quantity quantity, Progress& progress) = 0;
};

std::unique_ptr<TreeStages> make_cpu_tree_stages(std::uint32_t bodies);
std::unique_ptr<TreeStages> make_cuda_tree_stages(const Stream& stream, std::uint32_t bodies);

void walk_on_cuda(const Stream& stream, int multiprocessors, const Walk& walk, Quantity quantity);

}  // namespace warpglass::nbody
