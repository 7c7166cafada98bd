// The numbers of a curve on their way to the viewer. One on the GPU is copied to a cell of pinned memory.
#pragma once

#include <vector>

#include "show/connection.hpp"
#include "show/slot.hpp"

namespace warpglass::client {

// The cells that all names share. There are as many as the program has ever had copies in its queues.
class SampleCells {
public:
    struct Cell {
        GpuContext* context;
        std::byte* bytes;
        std::unique_ptr<CopyEvent> event;
    };

    // Queues the copy. Throws std::runtime_error if there is no memory or the driver fails.
    Cell& fill(const Source& source);
    void give_back(Cell& cell) { free_[cell.context].push_back(&cell); }
    // No cell is in use, and there is memory to free.
    bool is_idle() const;

private:
    std::vector<std::unique_ptr<Slot>> blocks_;
    std::deque<Cell> cells_;
    std::map<GpuContext*, std::vector<Cell*>> free_;
};

class SampleQueue {
public:
    static constexpr std::size_t capacity = std::size_t{1} << 22;

    // Throws std::runtime_error, also if the viewer is `capacity` samples behind.
    void push(std::uint64_t id, const Source& source, SampleCells& cells);
    void set_parameters(const protocol::ParameterText& parameters) { parameters_ = parameters; }

    // Notices the copies that have ended, in their order, and returns whether any still runs.
    bool collect(SampleCells& cells);
    // As many as the socket has room for.
    void send(Connection& viewer, std::uint32_t name);

    void drop_unsent();
    // The next viewer starts with the last sample.
    void repeat_last();

    bool is_empty() const { return copying_.empty() && ready_.empty(); }
    bool has_unsent(std::uint64_t last_id) const;
    std::optional<std::uint64_t> first_unfinished() const;

private:
    struct Sample {
        std::uint64_t id = 0;
        double value = 0;
    };
    struct Copy {
        Sample sample;
        SampleCells::Cell* cell;  // null for a host number that waits its turn
        ElementType type;
        bool is_dropped = false;
    };

    std::deque<Copy> copying_;
    std::deque<Sample> ready_;
    std::optional<Sample> last_sent_;
    protocol::ParameterText parameters_;
};

}  // namespace warpglass::client
