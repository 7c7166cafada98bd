#pragma once

#include <map>

#include "core/background_task.hpp"
#include "scenes/document.hpp"

namespace warpglass {

// Reads the files of a sequence on other threads, before they are shown.
class ReadAhead {
public:
    static constexpr std::size_t max_files = 4;
    static constexpr std::size_t max_bytes = std::size_t{1} << 30;  // unless one file alone takes more

    // Reads that file of the document's sequence, and for a sequence that plays the next ones too. It drops all others.
    // A file is taken to need so many bytes.
    void aim_at(const Document& shown, int place, bool plays, std::size_t bytes_each);
    // After aim_at(). Null if it has not been read yet, unless it may wait. Throws what the reading threw.
    std::shared_ptr<Document> take(int place, bool may_wait);
    void clear() { reads_.clear(); }

private:
    std::map<int, BackgroundTask<std::shared_ptr<Document>>> reads_;
};

}  // namespace warpglass
