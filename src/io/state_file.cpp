#include "io/state_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>
#include <cstdint>

#include "io/refusal.hpp"
#include "platform/atomic_file.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");

constexpr std::uint32_t max_blocks = 1 << 23;
constexpr std::uint32_t longest_name = 256;

std::uint32_t extend_checksum(std::uint32_t checksum, const char* bytes, std::size_t count) {
    return count == 0 ? checksum : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes), count);
}

class CheckedReader {
public:
    CheckedReader(std::istream& stream, Progress& progress)
        : stream_(stream), progress_(progress), size_(stream.seekg(0, std::ios::end).tellg()) {
        stream.seekg(0);
    }

    std::uint32_t checksum() const { return checksum_; }
    bool at_end() const { return offset_ == size_; }
    [[noreturn]] void fail(const std::string& cause) const { refuse_at(offset_, cause); }

    template <class Bytes>
    Bytes bytes(std::uint64_t count) {
        if (count > size_ - offset_) {
            fail(fmt::format("the file is cut short or damaged: {} bytes should follow, and {} do", count,
                             size_ - offset_));
        }
        platform::require_host_memory(count);
        Bytes result;
        result.reserve(count);
        while (result.size() < count) {
            const std::size_t first = result.size();
            result.resize(std::min<std::size_t>(first + piece, count));
            read(reinterpret_cast<char*>(&result[first]), result.size() - first);
        }
        return result;
    }

    template <class Number>
    Number number() {
        Number result = 0;
        bytes<std::string>(sizeof result).copy(reinterpret_cast<char*>(&result), sizeof result);
        return result;
    }

private:
    static constexpr std::size_t piece = 1 << 24;

    void read(char* next, std::size_t count) {
        if (!stream_.read(next, static_cast<std::streamsize>(count))) fail("the file cannot be read");
        checksum_ = extend_checksum(checksum_, next, count);
        progress_.report(offset_ += count, size_);
    }

    std::istream& stream_;
    Progress& progress_;
    std::size_t size_;
    std::size_t offset_ = 0;
    std::uint32_t checksum_ = 0;
};

}  // namespace

void write_state_file(const std::filesystem::path& path, const Blocks& blocks, Progress& progress,
                      std::map<std::string, std::span<const std::byte>> lent) {
    auto all = std::move(lent);
    all.insert(blocks.begin(), blocks.end());
    if (all.size() > max_blocks)
        throw InputError(
            fmt::format("it has {} blocks, and the limit is {}: lower the history", all.size(), max_blocks));
    platform::AtomicFile file(path);
    std::uint32_t checksum = 0;
    std::size_t total = 1;
    for (const auto& block : all) total += block.second.size();
    std::size_t done = 0;
    const auto add = [&](std::string_view bytes) {
        constexpr std::size_t piece = 1 << 24;
        for (std::size_t first = 0; first < bytes.size(); first += piece) {
            const std::string_view next = bytes.substr(first, piece);
            const auto share = [&](std::size_t count) {
                return std::min(static_cast<float>(count) / static_cast<float>(total), 1.0F);
            };
            Progress writing = progress.part(share(done), share(done + next.size()));
            checksum = extend_checksum(checksum, next.data(), next.size());
            file.append(next, writing);
            done += next.size();
        }
    };
    const auto add_number = [&](auto number) { add({reinterpret_cast<const char*>(&number), sizeof number}); };
    add(state_file_magic);
    add_number(state_file_version);
    add_number(static_cast<std::uint32_t>(all.size()));
    for (const auto& [name, bytes] : all) {
        add_number(static_cast<std::uint32_t>(name.size()));
        add(name);
        add_number(std::uint64_t{bytes.size()});
        add({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    add_number(checksum);
    file.commit();
}

Blocks read_state_file(std::istream& stream, Progress& progress) {
    CheckedReader reader(stream, progress);
    if (reader.bytes<std::string>(state_file_magic.size()) != state_file_magic) {
        refuse_at(0, "it does not start as a saved state does");
    }
    if (const auto found = reader.number<std::uint32_t>(); found < 1 || found > state_file_version) {
        refuse_at(8, fmt::format("its format is version {}, and this Warpglass reads versions 1 to {}", found,
                                 state_file_version));
    }
    const auto count = reader.number<std::uint32_t>();
    if (count > max_blocks) reader.fail(fmt::format("it claims {} blocks; the limit is {}", count, max_blocks));
    Blocks blocks;
    for (std::uint32_t index = 0; index < count; ++index) {
        const auto length = reader.number<std::uint32_t>();
        if (length > longest_name) reader.fail("the file is damaged: a block's name is too long");
        const auto name = reader.bytes<std::string>(length);
        blocks[name] = reader.bytes<std::vector<std::byte>>(reader.number<std::uint64_t>());
    }
    const std::uint32_t checksum = reader.checksum();
    if (reader.number<std::uint32_t>() != checksum) reader.fail("the file is damaged: its checksum does not match");
    if (!reader.at_end()) reader.fail("the file is damaged: more bytes follow its checksum");
    return blocks;
}

}  // namespace warpglass::io
