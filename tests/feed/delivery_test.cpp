// A program that shows, overwrites, frees, reshapes and removes arrays at random, while viewers come and go,
// and lose sight of its names.
#include <unistd.h>

#include <random>

#include "feed/feed.hpp"
#include "support/backend_test.hpp"
#include "support/elements_of.hpp"
#include "support/test_array.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

class Delivery : public BackendTest {
protected:
    struct Passed {
        ArrayShape shape;
        ElementType type;
        std::vector<double> values;
    };
    struct Watcher {
        Watcher(Device device, bool is_guest) : stream(device), feed(getpid(), device, is_guest) {}
        ~Watcher() { stream.synchronize(); }

        Stream stream;
        Feed feed;
    };

    bool one_in(unsigned count) { return random() % count == 0; }

    void show(const std::string& name, bool always) {
        Passed call{ArrayShape(2 + random() % 2), static_cast<ElementType>(random() % element_type_count), {}};
        for (std::int64_t& length : call.shape)
            length = static_cast<std::int64_t>(2 + random() % (one_in(30) ? 30 : 5));
        if (one_in(15)) call.shape[0] = 0;
        ArrayView view = ArrayView::dense(nullptr, call.type, call.shape);
        call.values.resize(view.count());
        for (double& value : call.values)
            value = static_cast<double>(random() % (call.type == ElementType::boolean ? 2 : 127));
        // Some arrays lie on the host even where the others are on the GPU.
        const Stream& owner = one_in(5) ? on_host : stream();
        std::optional<TestArray> array;
        if (!call.values.empty())
            view = array.emplace(owner, call.values, call.shape, call.type, all_strides[random() % 4]).view();

        const warpglass_array given = shown(view, owner.handle());
        const warpglass_status status = always ? program.show_always(name.c_str(), given)
                                               : program.show_slowly(name.c_str(), given, step % 50 < 5 ? 0.002 : 0);
        skips += status == WARPGLASS_SKIPPED ? 1 : 0;
        if (array) array->spoil(owner);
        passed[{name, step}] = std::move(call);
        live.insert(name);
    }

    void run_step(bool is_last) {
        program.client->step(++step);
        for (const char* name : {"first", "sometimes", "also sometimes", "last", "scrolled"}) {
            const bool is_regular = std::string_view(name).find("sometimes") == std::string_view::npos;
            if (is_regular || is_last || one_in(3)) show(name, is_last);
            if (is_regular || is_last || !one_in(10)) continue;
            program.client->remove(name);
            live.erase(name);
        }
        const TestArray number(one_in(3) ? on_host : stream(), {0.5 * static_cast<double>(step)}, {1});
        program.show("curve", shown(number.view(), stream().handle()));
    }

    // Returns how many of its arrays are of the latest step.
    std::size_t check(Watcher& watcher) {
        watcher.feed.poll(watcher.stream);
        std::map<std::string, std::int64_t> steps, known_steps;
        for (const StoredArray& array : watcher.feed.arrays()) {
            if (!array.has_arrived()) continue;
            steps[array.name] = array.step;
            versions.emplace(array.name, array.step);
            const std::vector<double> values = elements_of(array.array, watcher.stream);
            if (array.series) {
                std::vector<double> whole(array.step);
                for (std::size_t i = 0; i < whole.size(); ++i) whole[i] = 0.5 * static_cast<double>(i + 1);
                EXPECT_EQ(values, whole);
                continue;
            }
            const Passed& call = passed.at({array.name, array.step});
            EXPECT_EQ(array.array.lengths(), call.shape);
            EXPECT_EQ(array.array.type, call.type);
            EXPECT_EQ(values, call.values) << array.name << " at step " << array.step;
            known_steps[array.name] = array.later_step.value_or(array.step);
        }
        // A name that has missed a pass says so, in sight or not.
        if (steps.contains("first") && steps.contains("scrolled")) {
            EXPECT_GE(known_steps["scrolled"], steps["first"]);
        }
        // Neither is ever out of sight.
        if (steps.contains("first") && steps.contains("last")) {
            EXPECT_EQ(steps["first"], steps["last"]);
        }
        return std::ranges::count_if(steps, [&](const auto& each) { return each.second == step; });
    }

    std::mt19937 random{23};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const Stream on_host{Device()};
    TestProgram program;
    std::int64_t step = 0;
    int skips = 0;
    std::map<std::pair<std::string, std::int64_t>, Passed> passed;
    std::set<std::pair<std::string, std::int64_t>> versions;
    std::set<std::string> live;
};

TEST_P(Delivery, EveryFrameIsWhatWasPassedAtItsStep) {
    std::array<std::optional<Watcher>, 2> watchers;  // The second is a guest.
    while ((step < 1000 || versions.size() < 600 || skips < 100) && step < 20'000 && !HasFailure()) {
        run_step(false);
        for (std::optional<Watcher>& watcher : watchers) {
            if (watcher && one_in(2)) check(*watcher);
            for (const char* name : {"sometimes", "scrolled", "curve"}) {
                if (watcher && one_in(10)) watcher->feed.set_in_sight(name, one_in(3));
            }
            if (!one_in(watcher ? 80 : 40)) continue;
            if (watcher) {
                watcher.reset();
            } else {
                watcher.emplace(one_in(3) ? Device() : stream().device(), &watcher != watchers.data());
                watcher->feed.set_pace({0.04, one_in(3) ? 0.0 : 500.0});
            }
        }
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 400));
    }
    EXPECT_GE(versions.size(), 600);
    EXPECT_GE(skips, 100);

    run_step(true);
    if (!watchers[1]) watchers[1].emplace(stream().device(), true);
    for (std::optional<Watcher>& watcher : watchers)
        EXPECT_TRUE(!watcher || eventually([&] { return check(*watcher) == live.size() + 1 || HasFailure(); }));
}

ON_BOTH_BACKENDS(Delivery);

}  // namespace
}  // namespace warpglass
