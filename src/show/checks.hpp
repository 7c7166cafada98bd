#pragma once

#include <map>
#include <vector>

#include "show/channel.hpp"
#include "show/ring.hpp"

namespace warpglass::client {

// The names that are shown with `keep`, their rings, and the first bad value that any has had.
class Checks {
public:
    // One call in a ring.
    struct Kept {
        std::weak_ptr<Channel> channel;
        std::shared_ptr<Ring> ring;
        std::uint64_t call;
    };

    // The ring for this call, or null if a find has stopped them. The context is null for the host. A name whose arrays
    // outgrow its ring gets another. Throws std::runtime_error.
    std::shared_ptr<Ring> ring_for(const std::shared_ptr<Channel>& channel, const Request& request, GpuContext* context,
                                   bool is_capturing);
    // Forgets a name's rings, unless a graph holds them. If the find was of that name, all rings run again. Returns
    // whether it had either.
    bool remove(std::string_view name);
    void clear();
    // At the end. The find stays.
    void release_rings() { names_.clear(), retired_.clear(); }

    bool is_empty() const { return names_.empty() && retired_.empty(); }
    // Looks for a find, without waiting. A new one is printed, and stops every ring.
    void poll();
    // A find that was made elsewhere. It counts only if it is the first.
    void report(const protocol::Found& found);
    const std::optional<protocol::Found>& found() const { return found_; }
    // It rises with each find.
    std::uint64_t finds() const { return finds_; }

    // What the rings hold now, the oldest first. Of each ring, it leaves out the calls before those in `taken`, and
    // notes its own there.
    using Taken = std::map<std::weak_ptr<Ring>, std::uint64_t, std::owner_less<>>;
    std::vector<Kept> take_kept(Taken& taken) const;
    std::vector<GpuContext*> contexts() const;
    std::size_t device_bytes() const;

private:
    struct Name {
        std::shared_ptr<Channel> channel;
        std::vector<std::shared_ptr<Ring>> rings;  // the newest last
        bool is_captured = false;
        bool is_removed = false;  // Only its graph still uses it.
    };

    void retire(Name& name);
    std::optional<protocol::Found> first_find() const;
    void set_finds(const kernels::Finds& finds) const;

    std::map<std::string, Name, std::less<>> names_;
    // Of removed names. A call of theirs that is still queued, or in a graph, must not stop the others.
    std::vector<std::shared_ptr<Ring>> retired_;
    std::map<GpuContext*, std::shared_ptr<KernelMemory>> finds_by_device_;
    std::optional<protocol::Found> found_;
    std::uint64_t finds_ = 0;
};

// "'u' is nan at step 12, at [3, 4]"
std::string describe(const protocol::Found& found);

}  // namespace warpglass::client
