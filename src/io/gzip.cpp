#include "io/gzip.hpp"

#include <fmt/format.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "core/bytes_text.hpp"
#include "io/numbers.hpp"
#include "io/refusal.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

constexpr std::size_t piece_bytes = 1 << 18;

class Inflater {
public:
    explicit Inflater(std::string_view bytes) : bytes_(bytes) {
        constexpr int gzip_only = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
    }
    ~Inflater() { inflateEnd(&stream_); }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;

    // Returns how many bytes it wrote, which is fewer than asked only at the end or at a fault.
    std::size_t read(std::span<char> to) {
        stream_.next_out = reinterpret_cast<Bytef*>(to.data());
        stream_.avail_out = static_cast<uInt>(to.size());
        while (stream_.avail_out != 0 && status_ == Z_OK) {
            const std::size_t offered = std::min(bytes_.size() - offset_, piece_bytes);
            stream_.next_in = reinterpret_cast<const Bytef*>(bytes_.data() + offset_);
            stream_.avail_in = static_cast<uInt>(offered);
            status_ = inflate(&stream_, Z_NO_FLUSH);
            offset_ += offered - stream_.avail_in;
            if (status_ == Z_STREAM_END && is_gzip(bytes_.substr(offset_))) status_ = inflateReset(&stream_);
        }
        return to.size() - stream_.avail_out;
    }

    std::size_t offset() const { return offset_; }

    void require_whole() const {
        if (status_ == Z_STREAM_END) return;
        if (status_ == Z_BUF_ERROR) refuse_at(offset_, "the gzip stream ends early");
        refuse_at(offset_, fmt::format("the gzip stream is corrupt: {}",
                                       stream_.msg != nullptr ? stream_.msg : zError(status_)));
    }

private:
    std::string_view bytes_;
    std::size_t offset_ = 0;
    z_stream stream_{};
    int status_ = Z_OK;
};

// A dry run, since the size that a stream states may be false.
std::size_t unpacked_size(std::string_view bytes, std::size_t max_bytes, Progress& progress) {
    // Past this a dry run is slow, so a stated size over the limit is believed. It is not believed at once, since the
    // last bytes of a stream that was cut short state nothing.
    constexpr std::size_t quickly_checked = 64 << 20;
    const auto stated = [&] { return decode_one({ElementType::uint32}, &bytes[bytes.size() - 4]); };

    Inflater inflater(bytes);
    std::string piece(piece_bytes, '\0');
    std::size_t size = 0;
    while (const std::size_t count = inflater.read(piece)) {
        size += count;
        if (size > max_bytes || (size > quickly_checked && stated() > static_cast<double>(max_bytes))) {
            refuse_at(inflater.offset(), "the gzip stream holds more than the limit of " + bytes_text(max_bytes));
        }
        progress.report(inflater.offset(), 2 * bytes.size());
    }
    inflater.require_whole();
    return size;
}

}  // namespace

bool is_gzip(std::string_view bytes) {
    return bytes.starts_with("\x1f\x8b");
}

std::string gunzip(std::string_view bytes, std::size_t max_bytes, Progress& progress) {
    const std::size_t size = unpacked_size(bytes, max_bytes, progress);
    platform::require_host_memory(size);
    std::string contents(size, '\0');
    Inflater inflater(bytes);
    for (std::size_t done = 0; done < contents.size(); done += piece_bytes) {
        inflater.read({&contents[done], std::min(piece_bytes, contents.size() - done)});
        progress.report(bytes.size() + inflater.offset(), 2 * bytes.size());
    }
    return contents;
}

std::string gunzip_start(std::string_view bytes, std::size_t count) {
    std::string start(count, '\0');
    start.resize(Inflater(bytes).read(start));
    return start;
}

}  // namespace warpglass::io
