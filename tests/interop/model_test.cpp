// Random lives of a few resources, against a model that is only a vector of bytes for each.
#include <rapidcheck.h>

#include "core/random.hpp"
#include "support/backend_test.hpp"
#include "support/gl_test.hpp"
#include "support/rig.hpp"

namespace warpglass {
namespace {

enum class Operation { resize, switch_mode, map, read, clear, destroy, count };

template <class Shared, class Extent>
struct Slot {
    std::unique_ptr<Shared> real;
    Bytes model;

    void apply(Operation operation, Rig& rig, Extent extent, unsigned number) {
        if (!real) {
            real = std::make_unique<Shared>(rig.interop, extent);
            model = Bytes(real->bytes());
        }
        if (operation == Operation::resize && !(real->size() == extent)) {
            real->resize(extent);
            model = Bytes(real->bytes());
        } else if (operation == Operation::map) {
            const auto access = static_cast<Access>(number % 3);
            if (access == Access::write) model = Bytes(model.size());
            RC_ASSERT(rig.run(*real, access, number) == model);
            if (access != Access::read) model = stamped(model, number);
        } else if (operation == Operation::read) {
            RC_ASSERT(contents(*real) == model);
        } else if (operation == Operation::clear) {
            real->clear();
            model = Bytes(model.size());
        } else if (operation == Operation::destroy) {
            real.reset();
        }
    }
};

class Model : public testing::TestWithParam<Machine> {
    CheckedContext context_;
};

INSTANTIATE_TEST_SUITE_P(, Model,
                         testing::Values(Machine::cpu, Machine::fake_gpu, Machine::two_fake_gpus, Machine::cuda),
                         [](const auto& test) { return name_of(test.param); });

TEST_P(Model, AgreesAfterAnySequence) {
    if (GetParam() == Machine::cuda) {
        SKIP_WITHOUT_CUDA();
    }
    const auto property = [](const std::vector<unsigned>& choices) {
        FakeCuda fake;
        Rig rig(GetParam(), fake);
        Slot<Image<uchar2>, Size> image;
        Slot<Buffer<float2>, std::size_t> buffer;
        const auto apply_to = [&](bool first, Operation operation, unsigned number) {
            if (first)
                return image.apply(operation, rig, {static_cast<int>(1 + number % 7), static_cast<int>(1 + number % 4)},
                                   number);
            buffer.apply(operation, rig, std::size_t{number % 5} * 9001, number);
        };
        for (const unsigned choice : choices) {
            const std::uint64_t bits = mix_bits(choice);
            const auto operation = static_cast<Operation>(bits % static_cast<unsigned>(Operation::count));
            const auto number = static_cast<unsigned>(bits >> 48);
            if (operation == Operation::switch_mode) rig.interop.set_mode(all_modes.at(number % all_modes.size()));
            apply_to((bits >> 40) % 2 == 0, operation, number);
        }
        apply_to(true, Operation::read, 0);
        apply_to(false, Operation::read, 0);
    };
    setenv("RC_PARAMS", "seed=7 max_success=30 max_size=200", 0);
    EXPECT_TRUE(rc::check(property));
}

}  // namespace
}  // namespace warpglass
