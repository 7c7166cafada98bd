#if WARPGLASS_HAS_HDF5

#include "io/hdf5_file.hpp"

#include <hdf5.h>
#if WARPGLASS_HAS_LZF
extern "C" {
#include <lzf.h>
}
#endif

#include <cstdlib>

#include "core/text.hpp"
#include "io/refusal.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

// A lock would make the program that is writing the file fail. Only this variable reaches the files that libnetcdf
// opens too, and it is set before there are threads.
[[maybe_unused]] const int hdf5_takes_no_locks = setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);

// The innermost error is the cause.
std::string hdf5_error() {
    std::string cause;
    const auto note = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) -> herr_t {
        *static_cast<std::string*>(text) = error->desc != nullptr ? error->desc : "";
        return 1;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &cause);
    return cause;
}

[[noreturn]] void refuse_hdf5(std::string_view what) {
    throw InputError(fmt::format("{}: {}", what, hdf5_error()));
}

// Owns an identifier of any kind. A negative one stands for a failure.
class Hdf5Id {
public:
    explicit Hdf5Id(hid_t id) : id_(id) {}
    ~Hdf5Id() {
        if (id_ >= 0) H5Idec_ref(id_);
    }
    Hdf5Id(const Hdf5Id&) = delete;
    Hdf5Id& operator=(const Hdf5Id&) = delete;

    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

// h5py stores a bool as an enum, and a complex number as a pair of floats.
std::optional<ElementType> element_of(hid_t type) {
    using enum ElementType;
    const std::size_t size = H5Tget_size(type);
    const auto place = static_cast<std::size_t>(std::countr_zero(size));
    switch (H5Tget_class(type)) {
        case H5T_ENUM:
            return size == 1 && H5Tget_nmembers(type) == 2 ? boolean : element_of(Hdf5Id(H5Tget_super(type)));
        case H5T_INTEGER:
            if (!std::has_single_bit(size) || size > 8) return std::nullopt;
            return (H5Tget_sign(type) == H5T_SGN_NONE ? std::array{uint8, uint16, uint32, uint64}
                                                      : std::array{int8, int16, int32, int64})[place];
        case H5T_FLOAT: return size <= 4 ? float32 : float64;
        case H5T_COMPOUND: {
            const auto is_named = [&](const char* real, const char* imaginary) {
                return H5Tget_member_index(type, real) == 0 && H5Tget_member_index(type, imaginary) == 1;
            };
            const bool is_pair = H5Tget_nmembers(type) == 2 && H5Tget_member_class(type, 0) == H5T_FLOAT &&
                                 H5Tget_member_class(type, 1) == H5T_FLOAT &&
                                 (is_named("r", "i") || is_named("real", "imag"));
            return is_pair && (size == 8 || size == 16) ? std::optional(size == 8 ? complex64 : complex128)
                                                        : std::nullopt;
        }
        default: return std::nullopt;
    }
}

ArrayShape shape_of(hid_t space) {
    hsize_t lengths[H5S_MAX_RANK]{};
    return {lengths, lengths + std::max(H5Sget_simple_extent_dims(space, lengths, nullptr), 0)};
}

#if WARPGLASS_HAS_LZF
// h5py's filter, whose third parameter is the size of a chunk.
std::size_t unpack_lzf(unsigned /*flags*/, std::size_t count, const unsigned* parameters, std::size_t bytes,
                       std::size_t* capacity, void** buffer) {
    const unsigned room = count > 2 ? parameters[2] : 0;
    void* unpacked = H5allocate_memory(room, false);
    const unsigned size =
        unpacked == nullptr ? 0 : lzf_decompress(*buffer, static_cast<unsigned>(bytes), unpacked, room);
    if (size > 0) {
        std::swap(*buffer, unpacked);
        *capacity = room;
    }
    H5free_memory(unpacked);
    return size;
}
#endif

[[noreturn]] void refuse_unread(const std::string& path, hid_t properties) {
    const std::string cause = hdf5_error();
    for (int index = 0; index < H5Pget_nfilters(properties); ++index) {
        const H5Z_filter_t filter = H5Pget_filter2(properties, index, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
        if (H5Zfilter_avail(filter) > 0) continue;
        throw InputError(
            fmt::format("{} is packed with {}, which HDF5 lacks here: name its plugin's folder in HDF5_PLUGIN_PATH, or "
                        "write the file with gzip",
                        excerpt(path), hdf5_filter_name(filter)));
    }
    throw InputError(fmt::format("{} cannot be read: {}", excerpt(path), cause));
}

struct Hdf5Link {
    std::string path;
    H5L_type_t type;
    std::size_t value_bytes;
};

std::string linked_file(hid_t file, const Hdf5Link& link) {
    std::string value(link.value_bytes, '\0');
    const char *name = "", *object = nullptr;
    if (H5Lget_val(file, link.path.c_str(), value.data(), value.size(), H5P_DEFAULT) < 0 ||
        H5Lunpack_elink_val(value.data(), value.size(), nullptr, &name, &object) < 0)
        refuse_hdf5(excerpt(link.path) + " is a damaged link");
    return name;
}

}  // namespace

std::unique_lock<std::recursive_mutex> lock_hdf5() {
    static std::recursive_mutex mutex;
    std::unique_lock lock(mutex);
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
#if WARPGLASS_HAS_LZF
    const H5Z_class2_t lzf{H5Z_CLASS_T_VERS, 32000, 0, 1, "lzf", nullptr, nullptr, unpack_lzf};
    [[maybe_unused]] static const herr_t registered = H5Zregister(&lzf);
#endif
    return lock;
}

std::size_t rows_in_a_read(std::size_t rows_in_a_chunk, std::size_t row_bytes) {
    constexpr std::size_t wanted_bytes = 16 << 20;
    const std::size_t rows = std::max<std::size_t>(rows_in_a_chunk, 1);
    return rows * std::max<std::size_t>(wanted_bytes / row_bytes / rows, 1);
}

std::string hdf5_filter_name(unsigned filter) {
    constexpr std::pair<unsigned, const char*> names[]{{4, "Szip"},           {305, "LZO"},     {307, "bzip2"},
                                                       {32000, "LZF"},        {32001, "Blosc"}, {32004, "LZ4"},
                                                       {32008, "Bitshuffle"}, {32013, "ZFP"},   {32015, "Zstandard"},
                                                       {32017, "SZ"},         {32024, "SZ3"},   {32026, "Blosc2"}};
    const auto* known = std::ranges::find(names, filter, &std::pair<unsigned, const char*>::first);
    return known == std::end(names) ? fmt::format("the filter {}", filter)
                                    : fmt::format("the filter {} ({})", known->second, filter);
}

Hdf5File::Hdf5File(ByteSource& source, Progress& progress) : lock_(lock_hdf5()) {
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
    if (source.path().empty()) {
        H5Pset_fapl_core(access, 1 << 20, false);
        H5Pset_file_image(access, const_cast<char*>(source.all(SIZE_MAX, progress).data()), source.size());
        file_ = H5Fopen("warpglass's image", H5F_ACC_RDONLY, access);
    } else {
        folder_ = source.path().has_parent_path() ? source.path().parent_path() : ".";
        file_ = H5Fopen(source.path().c_str(), H5F_ACC_RDONLY, access);
        // A file that is being written with SWMR opens only so. This way does not notice a file that is cut short.
        if (file_ < 0 && hdf5_error().find("already open for write") != std::string::npos)
            file_ = H5Fopen(source.path().c_str(), H5F_ACC_RDONLY | H5F_ACC_SWMR_READ, access);
    }
    if (file_ < 0) refuse_hdf5("the HDF5 file cannot be opened");
}

Hdf5File::~Hdf5File() {
    H5Fclose(file_);
}

Hdf5File::Contents Hdf5File::contents() const {
    Contents contents;
    std::size_t objects = 0;
    list("", folder_, 0, objects, contents);
    return contents;
}

// The library's own walk does not follow external links.
void Hdf5File::list(const std::string& group, const std::filesystem::path& folder, int depth, std::size_t& objects,
                    Contents& contents) const {
    constexpr int max_depth = 4;
    std::vector<Hdf5Link> links;
    const auto note = [](hid_t /*group*/, const char* path, const H5L_info_t* link, void* found) -> herr_t {
        auto& all = *static_cast<std::vector<Hdf5Link>*>(found);
        all.push_back({path, link->type, link->type == H5L_TYPE_EXTERNAL ? link->u.val_size : 0});
        return all.size() > max_hdf5_objects ? 1 : 0;
    };
    if (H5Lvisit_by_name(file_, ("/" + group).c_str(), H5_INDEX_NAME, H5_ITER_INC, note, &links, H5P_DEFAULT) < 0)
        refuse_hdf5("its groups cannot be read");
    if ((objects += links.size()) > max_hdf5_objects)
        throw InputError(fmt::format("it has over {} objects", max_hdf5_objects));
    for (Hdf5Link& link : links) {
        const std::string& path = link.path.insert(0, group);
        const auto leave_out = [&](std::string cause) { contents.left_out.push_back({path, std::move(cause)}); };
        std::filesystem::path target;
        if (link.type == H5L_TYPE_EXTERNAL) {
            const std::filesystem::path name = linked_file(file_, link);
            std::error_code ignored;
            // The library too looks beside the file for one that has moved with it.
            target = folder / (std::filesystem::exists(folder / name, ignored) ? name : name.filename());
            if (folder.empty() || depth == max_depth || !std::filesystem::is_regular_file(target, ignored)) {
                leave_out(fmt::format("its link to {} is not followed, since {}", excerpt(name.string()),
                                      folder.empty()       ? "this file is packed or has no folder"
                                      : depth == max_depth ? "links lead through too many files"
                                                           : "there is no such file"));
                continue;
            }
            contents.linked_files.push_back(target);
        }
        const Hdf5Id object(H5Oopen(file_, path.c_str(), H5P_DEFAULT));
        if (object < 0) {
            leave_out(fmt::format(
                "HDF5 {}.{}.{} cannot open it{}: {}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE,
                link.type == H5L_TYPE_HARD ? ", as when a later one wrote it with libver='latest'" : "", hdf5_error()));
        } else if (H5Iget_type(object) == H5I_DATASET) {
            const Hdf5Id type(H5Dget_type(object));
            const auto count = static_cast<double>(H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(object))));
            const H5T_class_t category = H5Tget_class(type);
            if (count > 0 && element_of(type)) {
                contents.arrays.push_back({path, count});
            } else if (count > 0 && category != H5T_STRING && category != H5T_REFERENCE) {
                leave_out("it holds records or lists, and not plain numbers");
            }
        } else if (!target.empty() && H5Iget_type(object) == H5I_GROUP) {
            list(path + "/", target.parent_path(), depth + 1, objects, contents);
        }
    }
}

HostArray Hdf5File::read(const std::string& path, Progress& progress, std::optional<ArrayKind> kind) const {
    const Hdf5Id dataset(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
    if (dataset < 0) refuse_hdf5(path + " cannot be opened");
    const Hdf5Id stored(H5Dget_type(dataset)), space(H5Dget_space(dataset));
    HostArray array{element_of(stored).value(), shape_of(space), {}};
    const Hdf5Id native(array.type == ElementType::float32   ? H5Tcopy(H5T_NATIVE_FLOAT)
                        : array.type == ElementType::float64 ? H5Tcopy(H5T_NATIVE_DOUBLE)
                                                             : H5Tget_native_type(stored, H5T_DIR_ASCEND));
    if (H5Tget_size(native) != size_of(array.type)) throw InputError(path + " has a type that is not supported");
    const std::size_t bytes = checked_bytes(array.shape, array.type, Dataset::max_bytes);
    check_volume_limits(array.shape, array.type, kind);
    platform::require_host_memory(bytes);
    array.bytes.reserve(bytes);

    std::vector<hsize_t> start(array.shape.size()), count(array.shape.begin(), array.shape.end());
    hsize_t chunk[H5S_MAX_RANK]{1};
    const Hdf5Id properties(H5Dget_create_plist(dataset));
    if (H5Pget_layout(properties) == H5D_CHUNKED) H5Pget_chunk(properties, H5S_MAX_RANK, chunk);
    const hsize_t rows = count.empty() ? 1 : count[0], row_bytes = bytes / rows,
                  step = rows_in_a_read(chunk[0], row_bytes);
    for (hsize_t row = 0; row < rows; row += step) {
        progress.report(row, rows);
        array.bytes.resize(std::min(row + step, rows) * row_bytes);
        if (!count.empty()) {
            start[0] = row;
            count[0] = std::min(step, rows - row);
            H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr);
        }
        const Hdf5Id piece(H5Screate_simple(static_cast<int>(count.size()), count.data(), nullptr));
        if (H5Dread(dataset, native, piece, space, H5P_DEFAULT, &array.bytes[row * row_bytes]) < 0)
            refuse_unread(path, properties);
    }
    return array;
}

Attribute Hdf5File::attribute(const std::string& path, const char* name) const {
    // Behind an external link, a text can be read only while its object is open.
    const Hdf5Id object(H5Oopen(file_, path.c_str(), H5P_DEFAULT)), attribute(H5Aopen(object, name, H5P_DEFAULT));
    const hssize_t count = attribute < 0 ? 0 : H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
    if (count < 1 || count > static_cast<hssize_t>(Attribute::max_numbers)) return {};
    const Hdf5Id type(H5Aget_type(attribute));
    Attribute found{.is_real = H5Tget_class(type) == H5T_FLOAT};
    if (H5Tget_class(type) != H5T_STRING) {
        found.numbers.resize(count);
        if (H5Aread(attribute, H5T_NATIVE_DOUBLE, found.numbers.data()) < 0) return {};
    } else if (count == 1 && H5Tis_variable_str(type) > 0) {
        char* text = nullptr;
        if (H5Aread(attribute, type, static_cast<void*>(&text)) >= 0 && text != nullptr) found.text = trimmed(text);
        H5free_memory(text);
    } else if (count == 1) {
        std::string text(H5Tget_size(type), '\0');
        if (H5Aread(attribute, type, text.data()) >= 0) found.text = trimmed(text.c_str());
    }
    return found;
}

bool Hdf5File::has_attribute(const std::string& path, const char* name) const {
    return H5Aexists_by_name(file_, path.c_str(), name, H5P_DEFAULT) > 0;
}

std::filesystem::path Hdf5File::linked_home_of(const std::string& path) const {
    char own[4096]{}, home[4096]{};
    H5Fget_name(file_, own, sizeof own);
    H5Fget_name(Hdf5Id(H5Oopen(file_, path.c_str(), H5P_DEFAULT)), home, sizeof home);
    return std::strcmp(own, home) == 0 ? "" : home;
}

std::vector<std::string> Hdf5File::scales_of(const std::string& path) const {
    const Hdf5Id object(H5Oopen(file_, path.c_str(), H5P_DEFAULT)),
        attribute(H5Aopen(object, "DIMENSION_LIST", H5P_DEFAULT));
    const hssize_t rank = attribute < 0 ? 0 : H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
    std::vector<hvl_t> lists(rank <= H5S_MAX_RANK ? std::max<hssize_t>(rank, 0) : 0);
    if (lists.empty() || H5Aread(attribute, Hdf5Id(H5Tvlen_create(H5T_STD_REF_OBJ)), lists.data()) < 0) return {};
    std::vector<std::string> scales;
    scales.reserve(lists.size());
    for (const hvl_t& references : lists) {
        char name[1024]{};
        if (references.len > 0) H5Rget_name(attribute, H5R_OBJECT, references.p, name, sizeof name);
        H5free_memory(references.p);
        scales.emplace_back(name);
    }
    return scales;
}

std::vector<std::string> Hdf5File::missing_sources(const std::string& path) const {
    const Hdf5Id properties(H5Dget_create_plist(Hdf5Id(H5Dopen2(file_, path.c_str(), H5P_DEFAULT))));
    std::size_t count = 0;
    if (H5Pget_layout(properties) == H5D_VIRTUAL) H5Pget_virtual_count(properties, &count);
    std::vector<std::string> missing;
    for (std::size_t index = 0; index < count; ++index) {
        char name[4096]{};
        H5Pget_virtual_filename(properties, index, name, sizeof name);
        std::error_code ignored;
        // A % stands for the numbers of as many files as there are.
        if (std::strchr(name, '%') == nullptr && !std::filesystem::exists(folder_ / name, ignored) &&
            !std::filesystem::exists(folder_ / std::filesystem::path(name).filename(), ignored))
            missing.emplace_back(name);
    }
    return missing;
}

}  // namespace warpglass::io

#endif
