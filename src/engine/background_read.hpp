#pragma once

#include <future>

#include "scenes/document.hpp"

namespace warpglass {

// Reads a file on another thread, as a document was read. Its end cancels the reading, and waits for it.
class BackgroundRead {
public:
    BackgroundRead(const Document& alike, const std::filesystem::path& path)
        : result_(std::async(std::launch::async, alike.read_alike, path, std::ref(progress_))) {}
    ~BackgroundRead() { progress_.cancel(); }

    bool is_done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    // Once only. It waits, and throws what the reading threw.
    std::shared_ptr<Document> take() { return result_.get(); }

private:
    Progress progress_;
    std::future<std::shared_ptr<Document>> result_;  // last, since its end waits for the thread that uses the rest
};

}  // namespace warpglass
