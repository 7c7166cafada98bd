#pragma once

#include <mutex>

#include "io/byte_source.hpp"
#include "io/cf_values.hpp"

namespace warpglass::io {

struct NetcdfVariable {
    int group, id;
    std::string name, path;
    std::optional<ElementType> type;  // nothing for text and records
    bool holds_records;
    std::vector<int> dimensions;
    ArrayShape shape;

    double count() const;
    Attribute attribute(const char* key) const;
    Attributes attributes() const;
    std::string dimension_name(std::size_t axis) const;
    bool starts_unlimited() const;
    // Its values, as its attributes decode them.
    HostArray read(std::vector<std::string>& notices, Progress& progress) const;
};

// A NetCDF file, open for reading. Its variables serve while it lasts. Failures throw InputError.
class NetcdfFile {
public:
    NetcdfFile(ByteSource& source, Progress& progress);

    // Of all groups.
    const std::vector<NetcdfVariable>& variables() const { return variables_; }

private:
    struct Handle {
        int id = -1;
        ~Handle();
    };

    void list(int group, const std::string& prefix, int depth);
    void require_whole(const ByteSource& source) const;

    std::unique_lock<std::recursive_mutex> lock_;
    std::string image_;  // of a file in memory
    Handle file_;
    std::vector<NetcdfVariable> variables_;
};

}  // namespace warpglass::io
