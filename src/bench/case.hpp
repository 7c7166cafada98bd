#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/stages.hpp"

namespace warpglass::bench {

// One thing to time.
class Workload {
public:
    virtual ~Workload() = default;

    // Runs before any timing. Throws Error if the output is wrong; returns what it compared.
    virtual std::string check() = 0;
    // Runs before each batch, untimed.
    virtual void activate() {}
    virtual void run() = 0;
    virtual void finish() = 0;
    // True if run() holds back once two frames are in flight, so that the time between calls is the frame time.
    virtual bool paces_itself() const { return false; }
    // Runs one frame alone.
    virtual std::optional<StageTimes> time_stages() { return std::nullopt; }
};

struct Variant {
    std::string mode;
    std::function<std::unique_ptr<Workload>()> start;
};

// The variants of a case are measured in turns, so that a drift in clocks or load touches them alike.
struct Case {
    std::string suite;
    std::string name;
    std::string unit;
    double work = 1;   // of one run, in the unit's terms
    double bytes = 0;  // moved by one run
    std::vector<Variant> variants{};
    // The mode that `--mode auto` would take.
    std::function<std::string()> choose_automatically{};
};

}  // namespace warpglass::bench
