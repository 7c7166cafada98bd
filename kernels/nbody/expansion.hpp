// The field of distant sources across a small group of bodies, as a Taylor series about the group's centre. A source
// that goes into the series costs one evaluation, where it would cost one for each body.
//
// Let a source lie at distance r in direction n, let g = m / r^2, and let q = radius / r. At the offset e, in radii,
// it pulls with
//
//     g n  +  g q (3 (n.e) n - e)  +  g q^2 ((7.5 (n.e)^2 - 1.5 e.e) n - 3 (n.e) e).
//
// That also holds for a softened r. Every coefficient is an acceleration, so none overflows before another.
#pragma once

#include "core/vec3.hpp"
#include "kernels/nbody/point.hpp"

namespace warpglass::nbody {

struct Sphere {
    Vec3 centre;
    float radius;  // above 0
};

class Expansion {
public:
    // A source as the centre sees it.
    struct Source {
        Vec3 direction;
        float depth, pull, ratio;  // m / r, g and q

        WARPGLASS_HD Source(Point<float> source, const Sphere& group, float softening_squared) {
            const Vec3 offset = Vec3{source.x, source.y, source.z} - group.centre;
            const float inverse = inverse_root(softened_square(offset.x, offset.y, offset.z, softening_squared));
            direction = offset * inverse;
            depth = source.w * inverse;
            pull = depth * inverse;
            ratio = group.radius * inverse;
        }

        // The first term that is left out is at most 4 g q^3, and less for all but the outermost bodies.
        WARPGLASS_HD bool fits(float tolerance) const {
            return (ratio < 0.6F) & (pull * ratio * ratio * ratio < tolerance * (1.0F / 3));
        }
    };

    WARPGLASS_HD void add(const Source& source) {
        const Vec3 n = source.direction;
        const float first = source.pull * source.ratio, second = first * source.ratio;
        const Vec3 squares = n * n, products{n.y * n.z, n.z * n.x, n.x * n.y}, weighted = n * second;
        depth_ += source.depth;
        pull_ += n * source.pull;
        first_ += first;
        first_squares_ += squares * first;
        first_products_ += products * first;
        second_ += weighted;
        second_x_ += squares * weighted.x;
        second_y_ += squares * weighted.y;
        second_z_ += squares * weighted.z;
        second_xyz_ += products.x * weighted.x;
    }

    // Replaces each coefficient by total(coefficient), to join the series of several threads.
    template <class Total>
    WARPGLASS_HD void join(const Total& total) {
        const auto join_parts = [&](Vec3& v) { v = {total(v.x), total(v.y), total(v.z)}; };
        depth_ = total(depth_);
        first_ = total(first_);
        second_xyz_ = total(second_xyz_);
        join_parts(pull_);
        join_parts(first_squares_);
        join_parts(first_products_);
        join_parts(second_);
        join_parts(second_x_);
        join_parts(second_y_);
        join_parts(second_z_);
    }

    // The acceleration at a body, with the depth of the potential in w.
    WARPGLASS_HD Point<float> at(Point<float> body, const Sphere& group) const {
        const Vec3 e = (Vec3{body.x, body.y, body.z} - group.centre) * (1 / group.radius);
        const Vec3 p = first_products_;
        const Vec3 along =
            first_squares_ * e + Vec3{p.z * e.y + p.y * e.z, p.z * e.x + p.x * e.z, p.y * e.x + p.x * e.y};
        const Vec3 linear = along * 3 - e * first_;

        const Vec3 squares = e * e;
        const Vec3 mixed{second_y_.x * e.x * e.y + second_z_.x * e.x * e.z + second_xyz_ * e.y * e.z,
                         second_x_.y * e.x * e.y + second_z_.y * e.y * e.z + second_xyz_ * e.x * e.z,
                         second_x_.z * e.x * e.z + second_y_.z * e.y * e.z + second_xyz_ * e.x * e.y};
        const Vec3 twice_along =
            Vec3{dot(second_x_, squares), dot(second_y_, squares), dot(second_z_, squares)} + mixed * 2;
        const Vec3 quadratic = twice_along * 7.5F - second_ * (1.5F * dot(e, e)) - e * (3 * dot(second_, e));

        const Vec3 pull = pull_ + linear + quadratic;
        return {pull.x, pull.y, pull.z, depth_ + group.radius * dot(e, pull_ + linear * 0.5F + quadratic * (1.0F / 3))};
    }

private:
    // Sums over the sources. Those of the first order are weighted by g q, and those of the second by g q^2.
    float depth_ = 0;
    Vec3 pull_;
    float first_ = 0;
    Vec3 first_squares_, first_products_;  // of (xx, yy, zz) and (yz, zx, xy)
    Vec3 second_;                          // of n
    Vec3 second_x_, second_y_, second_z_;  // of that coordinate times (xx, yy, zz)
    float second_xyz_ = 0;
};

}  // namespace warpglass::nbody
