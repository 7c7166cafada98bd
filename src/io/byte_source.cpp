#include "io/byte_source.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "core/bytes_text.hpp"
#include "io/refusal.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

constexpr std::size_t bytes_per_read = 1 << 20;

}  // namespace

ByteSource ByteSource::of_file(const std::filesystem::path& path) {
    ByteSource source("");
    std::error_code error;
    source.size_ = std::filesystem::file_size(path, error);
    std::FILE* file = error ? nullptr : std::fopen(path.c_str(), "rbe");
    if (file == nullptr)
        throw InputError(
            fmt::format("cannot read {}: {}", path.string(), error ? error.message() : std::strerror(errno)));
    source.file_.reset(file, [](std::FILE* opened) { std::fclose(opened); });
    source.path_ = path;
    return source;
}

void ByteSource::read(std::size_t offset, std::span<std::byte> to) const {
    if (offset > size_ || to.size() > size_ - offset) refuse_at(size_, "the file ends early");
    if (!file_) {
        std::ranges::copy(std::as_bytes(std::span(bytes_).subspan(offset, to.size())), to.begin());
        return;
    }
    while (!to.empty()) {
        const ssize_t count = pread(fileno(file_.get()), to.data(), to.size(), static_cast<off_t>(offset));
        if (count <= 0) refuse_at(offset, count == 0 ? "the file ends early" : std::strerror(errno));
        offset += count;
        to = to.subspan(count);
    }
}

std::string ByteSource::start(std::size_t count) const {
    std::string bytes(std::min(count, size_), '\0');
    read(0, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

std::string_view ByteSource::all(std::size_t max_bytes, Progress& progress) {
    if (size_ > max_bytes)
        throw InputError(fmt::format("it holds {}; the limit is {}", bytes_text(size_), bytes_text(max_bytes)));
    if (bytes_.size() < size_) platform::require_host_memory(size_);
    bytes_.reserve(size_);
    for (std::size_t done = bytes_.size(); done < size_; done = bytes_.size()) {
        progress.report(done, size_);
        bytes_.resize(std::min(done + bytes_per_read, size_));
        read(done, std::as_writable_bytes(std::span(bytes_).subspan(done)));
    }
    return bytes_;
}

void append_pieces(std::vector<std::byte>& bytes, std::size_t count, Progress& progress,
                   const std::function<void(std::size_t done, std::span<std::byte> piece)>& fill) {
    constexpr std::uintptr_t huge_page = 2 << 20;
    const std::size_t first = bytes.size();
    if (first + count > bytes.capacity()) {
        platform::require_host_memory(count);
        bytes.reserve(first + count);
        // Faults on small pages would take longer than the reading does.
        const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(bytes.data()) % huge_page;
        if (count > 2 * huge_page) madvise(bytes.data() + to_boundary, count - huge_page, MADV_HUGEPAGE);
    }
    for (std::size_t done = 0; done < count; done = bytes.size() - first) {
        progress.report(done, count);
        bytes.resize(first + std::min(done + bytes_per_read, count));
        fill(done, std::span(bytes).subspan(first + done));
    }
}

}  // namespace warpglass::io
