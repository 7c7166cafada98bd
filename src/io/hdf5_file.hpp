#pragma once

#include <mutex>
#include <optional>

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

// An HDF5 file, open for reading. Only one is open at a time, since not every build of the library allows threads.
// Failures throw InputError.
class Hdf5File {
public:
    Hdf5File(ByteSource& source, Progress& progress);
    ~Hdf5File();
    Hdf5File(const Hdf5File&) = delete;
    Hdf5File& operator=(const Hdf5File&) = delete;

    // The datasets of numbers, weighed by their counts of elements. NetCDF's coordinates weigh less than the rest.
    std::vector<NamedArray> arrays() const;
    // `kind` is what the array will be shown as, if that is known.
    HostArray read(const std::string& path, Progress& progress, std::optional<ArrayKind> kind = {}) const;
    // Empty if the object, or the attribute, is not there or holds no numbers.
    std::vector<double> attribute(const std::string& path, const char* name) const;

private:
    std::unique_lock<std::mutex> lock_;
    std::int64_t file_ = -1;
};

// Nothing, unless the file is a snapshot.
std::optional<Bodies> read_snapshot(const Hdf5File& file, const std::vector<NamedArray>& arrays, Progress& progress);

}  // namespace warpglass::io
