#include "io/npz.hpp"

#include <zip.h>

#include "io/npy.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

using ZipArchive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

ZipArchive open_zip(ByteSource& source, Progress& progress) {
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* from = source.path().empty()
                             ? zip_source_buffer_create(source.all(SIZE_MAX, progress).data(), source.size(), 0, &error)
                             : zip_source_file_create(source.path().c_str(), 0, -1, &error);
    ZipArchive archive(from == nullptr ? nullptr : zip_open_from_source(from, ZIP_RDONLY, &error), zip_discard);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (archive) return archive;
    zip_source_free(from);
    throw InputError("the archive is damaged or cut short: " + cause);
}

class ZipMember {
public:
    ZipMember(zip_t* archive, zip_uint64_t index) : file_(zip_fopen_index(archive, index, 0), zip_fclose) {
        zip_stat_t facts;
        if (!file_ || zip_stat_index(archive, index, 0, &facts) != 0)
            throw InputError(fmt::format("an array cannot be unpacked: {}", zip_strerror(archive)));
        size = facts.size;
    }

    void read(std::span<std::byte> to) {
        left_ = (left_ == SIZE_MAX ? size : left_) - to.size();
        char past_end = 0;
        // The checksum is tested by the read that finds the end.
        if (zip_fread(file_.get(), to.data(), to.size()) != std::ssize(to) ||
            (left_ == 0 && zip_fread(file_.get(), &past_end, 1) != 0))
            throw InputError(fmt::format("an array is damaged: {}", zip_file_strerror(file_.get())));
    }

    std::size_t size = 0;

private:
    std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
    std::size_t left_ = SIZE_MAX;
};

// Arrays of text or objects count for nothing, so that one of numbers is opened first.
double weight_of(ZipMember member) try {
    const NpyHeader header = read_npy_header(member.size, [&](auto to) { member.read(to); });
    return static_cast<double>(header.count);
} catch (const InputError&) {
    return -1;
}

}  // namespace

bool is_zip(std::string_view bytes) {
    return bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6");
}

Dataset read_npz(ByteSource& source, const ReadOptions& options, Progress& progress) {
    constexpr std::size_t max_arrays = 100'000;
    const ZipArchive archive = open_zip(source, progress);
    std::vector<NamedArray> arrays;
    std::vector<zip_uint64_t> indices;
    bool is_checkpoint = false;
    for (zip_int64_t index = 0, count = zip_get_num_entries(archive.get(), 0); index < count; ++index) {
        progress.report(0, 1);
        const char* stored = zip_get_name(archive.get(), index, 0);
        const std::string_view name = stored == nullptr ? "" : stored;
        is_checkpoint |= name.ends_with("/data.pkl");
        if (!name.ends_with(".npy")) continue;
        if (arrays.size() == max_arrays) throw InputError(fmt::format("it has over {} arrays", max_arrays));
        arrays.push_back({std::string(name.substr(0, name.size() - 4)),
                          weight_of({archive.get(), static_cast<zip_uint64_t>(index)})});
        indices.push_back(index);
    }
    if (is_checkpoint)
        throw InputError(
            "it is a PyTorch checkpoint, which Warpglass does not read. Load it, and use numpy.save or wg.show");
    if (arrays.empty())
        throw InputError("it is a zip archive, and no .npz: unpack it with unzip, and open what it holds");
    Dataset choice;
    ZipMember member(archive.get(), indices[choose_array(choice, arrays, options.array)]);
    Dataset dataset = read_npy(
        member.size, [&](auto to) { member.read(to); }, {.columns = options.columns, .kind = options.kind}, progress);
    dataset.name = choice.name;
    dataset.names = choice.names;
    dataset.notices.insert(dataset.notices.begin(), choice.notices.begin(), choice.notices.end());
    return dataset;
}

}  // namespace warpglass::io
