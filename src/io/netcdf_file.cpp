#if WARPGLASS_HAS_NETCDF

#include "io/netcdf_file.hpp"

#include <netcdf.h>
// The rest of the library's headers need the first.
#include <netcdf_mem.h>

#include <numeric>

#include "core/rounding.hpp"
#include "core/text.hpp"
#include "io/hdf5_file.hpp"
#include "io/netcdf.hpp"
#include "io/refusal.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

void require_netcdf(int status) {
    if (status != NC_NOERR) throw InputError(fmt::format("the NetCDF file cannot be read: {}", nc_strerror(status)));
}

struct NetcdfType {
    nc_type code;
    ElementType element;
    std::optional<double> default_fill;
};

// The NetCDF guide tells readers to assume no fill value for bytes.
const NetcdfType netcdf_types[]{{NC_BYTE, ElementType::int8, {}},
                                {NC_UBYTE, ElementType::uint8, {}},
                                {NC_SHORT, ElementType::int16, NC_FILL_SHORT},
                                {NC_USHORT, ElementType::uint16, NC_FILL_USHORT},
                                {NC_INT, ElementType::int32, NC_FILL_INT},
                                {NC_UINT, ElementType::uint32, NC_FILL_UINT},
                                {NC_INT64, ElementType::int64, static_cast<double>(NC_FILL_INT64)},
                                {NC_UINT64, ElementType::uint64, static_cast<double>(NC_FILL_UINT64)},
                                {NC_FLOAT, ElementType::float32, NC_FILL_FLOAT},
                                {NC_DOUBLE, ElementType::float64, NC_FILL_DOUBLE}};

NetcdfVariable describe_variable(int group, int id, const std::string& prefix) {
    char name[NC_MAX_NAME + 1]{};
    nc_type code = NC_NAT;
    int rank = 0, category = 0;
    require_netcdf(nc_inq_var(group, id, name, &code, &rank, nullptr, nullptr));
    if (code > NC_MAX_ATOMIC_TYPE)
        require_netcdf(nc_inq_user_type(group, code, nullptr, nullptr, &code, nullptr, &category));
    NetcdfVariable variable{
        group, id, name, prefix + name, {}, category != 0 && category != NC_ENUM, std::vector<int>(rank), {}};
    const auto* type = std::ranges::find(netcdf_types, code, &NetcdfType::code);
    if (type != std::end(netcdf_types) && !variable.holds_records) variable.type = type->element;
    require_netcdf(nc_inq_vardimid(group, id, variable.dimensions.data()));
    for (const int dimension : variable.dimensions) {
        std::size_t length = 0;
        require_netcdf(nc_inq_dimlen(group, dimension, &length));
        variable.shape.push_back(static_cast<std::int64_t>(length));
    }
    return variable;
}

std::string filters_of(const NetcdfVariable& variable) {
    unsigned filter = 0;
    nc_inq_var_filter(variable.group, variable.id, &filter, nullptr, nullptr);
    return filter > 2 ? fmt::format("; it is packed with {}", hdf5_filter_name(filter)) : "";
}

}  // namespace

double NetcdfVariable::count() const {
    return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>());
}

Attribute NetcdfVariable::attribute(const char* key) const {
    nc_type code = NC_NAT;
    std::size_t length = 0;
    if (nc_inq_att(group, id, key, &code, &length) != NC_NOERR || length == 0) return {};
    Attribute found{.is_real = code == NC_FLOAT || code == NC_DOUBLE};
    if (code == NC_CHAR) {
        found.text.resize(length);
        require_netcdf(nc_get_att_text(group, id, key, found.text.data()));
        found.text = std::string(trimmed(found.text.c_str()));
    } else if (code == NC_STRING) {
        std::vector<char*> texts(length);
        require_netcdf(nc_get_att_string(group, id, key, texts.data()));
        if (texts.front() != nullptr) found.text = trimmed(texts.front());
        nc_free_string(length, texts.data());
    } else if (length <= Attribute::max_numbers) {
        found.numbers.resize(length);
        if (nc_get_att_double(group, id, key, found.numbers.data()) != NC_NOERR) return {};
    }
    return found;
}

Attributes NetcdfVariable::attributes() const {
    return [this](const char* key) { return attribute(key); };
}

std::string NetcdfVariable::dimension_name(std::size_t axis) const {
    char text[NC_MAX_NAME + 1]{};
    require_netcdf(nc_inq_dimname(group, dimensions.at(axis), text));
    return text;
}

bool NetcdfVariable::starts_unlimited() const {
    int unlimited = -1;
    return nc_inq_unlimdim(group, &unlimited) == NC_NOERR && unlimited == dimensions.at(0);
}

HostArray NetcdfVariable::read(std::vector<std::string>& notices, Progress& progress) const {
    HostArray array{type.value(), shape, {}};
    const std::size_t bytes = checked_bytes(shape, array.type, Dataset::max_bytes);
    platform::require_host_memory(bytes);
    array.bytes.reserve(bytes);
    std::vector<std::size_t> start(shape.size() + 1), lengths(shape.begin(), shape.end()), chunk(shape.size() + 1, 1);
    lengths.push_back(1);  // for a single number
    int storage = NC_CONTIGUOUS;
    nc_inq_var_chunking(group, id, &storage, chunk.data());
    const std::size_t rows = lengths[0], row_bytes = bytes / rows,
                      step = rows_in_a_read(storage == NC_CHUNKED ? chunk[0] : 1, row_bytes);
    for (; start[0] < rows; start[0] += step) {
        progress.report(start[0], rows);
        lengths[0] = std::min(step, rows - start[0]);
        array.bytes.resize((start[0] + lengths[0]) * row_bytes);
        const int status = nc_get_vara(group, id, start.data(), lengths.data(), &array.bytes[start[0] * row_bytes]);
        if (status != NC_NOERR)
            throw InputError(
                fmt::format("{} cannot be read: {}{}", excerpt(path), nc_strerror(status), filters_of(*this)));
    }
    const auto default_fill = std::ranges::find(netcdf_types, array.type, &NetcdfType::element)->default_fill;
    return cf_values(std::move(array), attributes(), default_fill, notices, progress);
}

NetcdfFile::Handle::~Handle() {
    if (id >= 0) nc_close(id);
}

NetcdfFile::NetcdfFile(ByteSource& source, Progress& progress) : lock_(lock_hdf5()) {
    int id = -1;
    if (source.path().empty()) {
        // The library reads a classic header in blocks, which may reach past the end of a small file.
        constexpr std::size_t spare_bytes = 1 << 16;
        platform::require_host_memory(source.size());
        image_.reserve(source.size() + spare_bytes);
        image_.append(source.all(SIZE_MAX, progress)).append(spare_bytes, '\0');
        require_netcdf(nc_open_mem("image", NC_NOWRITE, image_.size(), image_.data(), &id));
    } else {
        // The library would take a name that looks like a URL for one.
        std::error_code ignored;
        require_netcdf(nc_open(std::filesystem::canonical(source.path(), ignored).c_str(), NC_NOWRITE, &id));
    }
    file_.id = id;
    list(id, "", 0);
    if (is_classic_netcdf(source.start(4))) require_whole(source);
}

void NetcdfFile::list(int group, const std::string& prefix, int depth) {
    constexpr int max_depth = 64;
    int count = 0;
    require_netcdf(nc_inq_nvars(group, &count));
    if (variables_.size() + count > max_hdf5_objects || depth > max_depth)
        throw InputError(fmt::format("it has over {} variables, or groups over {} deep", max_hdf5_objects, max_depth));
    for (int id = 0; id < count; ++id) variables_.push_back(describe_variable(group, id, prefix));
    require_netcdf(nc_inq_grps(group, &count, nullptr));
    std::vector<int> groups(count);
    require_netcdf(nc_inq_grps(group, nullptr, groups.data()));
    for (const int inner : groups) {
        char name[NC_MAX_NAME + 1]{};
        require_netcdf(nc_inq_grpname(inner, name));
        list(inner, prefix + name + "/", depth + 1);
    }
}

// The library gives zeros for what a classic file lacks, and does not tell where the data lie. So the header's length
// is added up as the format's specification gives it.
void NetcdfFile::require_whole(const ByteSource& source) const {
    const char version = source.start(4)[3];
    const std::size_t word = version == 5 ? 8 : 4, list_head = 4 + word;
    const auto padded = [](std::size_t bytes) { return 4 * divide_up<std::size_t>(bytes, 4); };
    const auto size_of_type = [&](nc_type code) {
        std::size_t size = 0;
        require_netcdf(nc_inq_type(file_.id, code, nullptr, &size));
        return size;
    };
    char name[NC_MAX_NAME + 1]{};
    nc_type code = NC_NAT;
    const auto attribute_bytes = [&](int variable) {
        std::size_t bytes = list_head, length = 0;
        for (int i = 0; nc_inq_attname(file_.id, variable, i, name) == NC_NOERR; ++i) {
            require_netcdf(nc_inq_att(file_.id, variable, name, &code, &length));
            bytes += 2 * word + padded(std::strlen(name)) + 4 + padded(length * size_of_type(code));
        }
        return bytes;
    };
    std::size_t header = 3 * list_head + attribute_bytes(NC_GLOBAL);
    for (int i = 0; nc_inq_dimname(file_.id, i, name) == NC_NOERR; ++i) header += 2 * word + padded(std::strlen(name));
    double data = 0;
    for (const NetcdfVariable& variable : variables_) {
        header += padded(variable.name.size()) + (3 + variable.shape.size()) * word + attribute_bytes(variable.id) +
                  (version == 1 ? 8 : 12);
        require_netcdf(nc_inq_vartype(file_.id, variable.id, &code));
        data += variable.count() * static_cast<double>(size_of_type(code));
    }
    if (const double needed = static_cast<double>(header) + data; needed > static_cast<double>(source.size()))
        refuse_at(source.size(), fmt::format("the file ends early: its variables need {:.0f} bytes", needed));
}

}  // namespace warpglass::io

#endif
