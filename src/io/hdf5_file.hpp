#pragma once

#include <mutex>
#include <optional>

#include "io/byte_source.hpp"
#include "io/cf_values.hpp"

namespace warpglass::io {

inline constexpr std::size_t max_hdf5_objects = 100'000;

// Not every build of HDF5 allows threads, and libnetcdf, which calls it, allows none.
std::unique_lock<std::recursive_mutex> lock_hdf5();

// Whole chunks along the first axis, so that none is unpacked twice.
std::size_t rows_in_a_read(std::size_t rows_in_a_chunk, std::size_t row_bytes);

// "the filter Blosc (32001)"
std::string hdf5_filter_name(unsigned filter);

// An HDF5 file, open for reading. Failures throw InputError.
class Hdf5File {
public:
    struct Contents {
        std::vector<NamedArray> arrays;  // weighed by their counts of elements
        std::vector<LeftOut> left_out;
        std::vector<std::filesystem::path> linked_files;
    };

    Hdf5File(ByteSource& source, Progress& progress);
    ~Hdf5File();
    Hdf5File(const Hdf5File&) = delete;
    Hdf5File& operator=(const Hdf5File&) = delete;

    // The datasets of numbers, also those behind external links.
    Contents contents() const;
    // `kind` is what the array will be shown as, if that is known.
    HostArray read(const std::string& path, Progress& progress, std::optional<ArrayKind> kind = {}) const;
    Attribute attribute(const std::string& path, const char* name) const;
    bool has_attribute(const std::string& path, const char* name) const;
    // The file that an external link has led to. Empty if the object is in this one.
    std::filesystem::path linked_home_of(const std::string& path) const;
    // For each axis, the path of its first dimension scale in the dataset's own file, or an empty one. There are none
    // if no axis has a scale.
    std::vector<std::string> scales_of(const std::string& path) const;
    // The files that a virtual dataset draws on and that are not there.
    std::vector<std::string> missing_sources(const std::string& path) const;

private:
    void list(const std::string& group, const std::filesystem::path& folder, int depth, std::size_t& objects,
              Contents& contents) const;

    std::unique_lock<std::recursive_mutex> lock_;
    std::filesystem::path folder_;  // empty for bytes in memory
    std::int64_t file_ = -1;
};

// Sets the dataset's bodies if the file is a snapshot and the options name no array. The snapshot's other parts go
// among its other files.
void read_snapshot(Dataset& dataset, const Hdf5File& file, const std::vector<NamedArray>& arrays,
                   const std::filesystem::path& path, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
