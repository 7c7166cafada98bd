#include "io/bzip2.hpp"

#include <bzlib.h>

#include <algorithm>
#include <memory>

#include "core/bytes_text.hpp"
#include "io/refusal.hpp"
#include "platform/host.hpp"

namespace warpglass::io {

std::string bunzip2(std::string_view bytes, std::size_t max_bytes, Progress& progress) {
    constexpr std::size_t piece_bytes = 1 << 18;
    std::string contents;
    std::string piece(piece_bytes, '\0');
    std::size_t offset = 0;
    const auto refuse = [&](const std::string& cause) { refuse_at(offset, "the bzip2 stream " + cause); };
    do {
        bz_stream stream{};
        if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
        const std::unique_ptr<bz_stream, int (*)(bz_stream*)> closer(&stream, BZ2_bzDecompressEnd);
        for (int status = BZ_OK; status != BZ_STREAM_END;) {
            const std::size_t offered = std::min(bytes.size() - offset, piece_bytes);
            stream.next_in = const_cast<char*>(bytes.data() + offset);
            stream.avail_in = static_cast<unsigned>(offered);
            stream.next_out = piece.data();
            stream.avail_out = piece_bytes;
            status = BZ2_bzDecompress(&stream);
            offset += offered - stream.avail_in;
            const std::size_t made = piece_bytes - stream.avail_out;
            if (status < 0) refuse("is corrupt");
            if (status == BZ_OK && offered == 0 && made == 0) refuse("ends early");
            if (contents.size() + made > max_bytes) refuse("holds more than the limit of " + bytes_text(max_bytes));
            if (contents.size() + made > contents.capacity()) platform::require_host_memory(2 * contents.size());
            contents.append(piece, 0, made);
            progress.report(offset, bytes.size());
        }
    } while (bytes.substr(offset).starts_with("BZh"));
    return contents;
}

}  // namespace warpglass::io
