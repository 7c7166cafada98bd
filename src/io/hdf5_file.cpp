#if WARPGLASS_HAS_HDF5

#include "io/hdf5_file.hpp"

#include <hdf5.h>

#include "io/refusal.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

std::mutex hdf5_mutex;

// The innermost error is the cause.
[[noreturn]] void refuse_hdf5(std::string_view what) {
    std::string cause;
    const auto note = [](unsigned /*depth*/, const H5E_error2_t* error, void* text) -> herr_t {
        *static_cast<std::string*>(text) = error->desc != nullptr ? error->desc : "";
        return 1;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note, &cause);
    throw InputError(fmt::format("{}: {}", what, cause));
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

// Whole chunks along the first axis, so that none is unpacked twice.
hsize_t rows_in_a_read(hid_t dataset, std::size_t row_bytes) {
    constexpr std::size_t wanted_bytes = 16 << 20;
    hsize_t chunk[H5S_MAX_RANK]{1};
    const Hdf5Id properties(H5Dget_create_plist(dataset));
    if (H5Pget_layout(properties) == H5D_CHUNKED) H5Pget_chunk(properties, H5S_MAX_RANK, chunk);
    return std::max<hsize_t>(chunk[0], 1) *
           std::max<hsize_t>(wanted_bytes / row_bytes / std::max<hsize_t>(chunk[0], 1), 1);
}

}  // namespace

Hdf5File::Hdf5File(ByteSource& source, Progress& progress) : lock_(hdf5_mutex) {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
    // A lock would make the program that is writing the file fail.
    H5Pset_file_locking(access, false, true);
    if (source.path().empty()) {
        H5Pset_fapl_core(access, 1 << 20, false);
        H5Pset_file_image(access, const_cast<char*>(source.all(SIZE_MAX, progress).data()), source.size());
    }
    file_ = H5Fopen(source.path().empty() ? "warpglass's image" : source.path().c_str(), H5F_ACC_RDONLY, access);
    if (file_ < 0) refuse_hdf5("the HDF5 file cannot be opened");
}

Hdf5File::~Hdf5File() {
    H5Fclose(file_);
}

std::vector<NamedArray> Hdf5File::arrays() const {
    constexpr std::size_t max_objects = 100'000;
    std::vector<std::string> paths;
    const auto note = [](hid_t /*group*/, const char* path, const H5L_info_t* link, void* list) -> herr_t {
        auto& all = *static_cast<std::vector<std::string>*>(list);
        if (link->type != H5L_TYPE_EXTERNAL) all.emplace_back(path);
        return all.size() > max_objects ? 1 : 0;
    };
    if (H5Lvisit(file_, H5_INDEX_NAME, H5_ITER_INC, note, &paths) < 0) refuse_hdf5("its groups cannot be read");
    if (paths.size() > max_objects) throw InputError(fmt::format("it has over {} objects", max_objects));
    std::vector<NamedArray> arrays;
    for (const std::string& path : paths) {
        const Hdf5Id dataset(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
        if (dataset < 0 || !element_of(Hdf5Id(H5Dget_type(dataset)))) continue;
        const auto count = static_cast<double>(H5Sget_simple_extent_npoints(Hdf5Id(H5Dget_space(dataset))));
        if (count > 0)
            arrays.push_back({path, H5Aexists(dataset, "_Netcdf4Dimid") > 0 && H5Aexists(dataset, "CLASS") > 0
                                        ? -1 / count
                                        : count});
    }
    return arrays;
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
    const hsize_t rows = count.empty() ? 1 : count[0], row_bytes = bytes / rows,
                  step = rows_in_a_read(dataset, row_bytes);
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
            refuse_hdf5(path + " cannot be read; if it needs a filter, h5repack -f NONE removes that");
    }
    return array;
}

std::vector<double> Hdf5File::attribute(const std::string& path, const char* name) const {
    constexpr hssize_t max_count = 64;
    const Hdf5Id attribute(H5Aopen_by_name(file_, path.c_str(), name, H5P_DEFAULT, H5P_DEFAULT));
    const hssize_t count = attribute < 0 ? 0 : H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute)));
    std::vector<double> numbers(count > 0 && count <= max_count ? count : 0);
    if (!numbers.empty() && H5Aread(attribute, H5T_NATIVE_DOUBLE, numbers.data()) < 0) numbers.clear();
    return numbers;
}

}  // namespace warpglass::io

#endif
