// Shows a running program's arrays in Warpglass, from C++17 or later. show.h gives each call's contract.
// Bad input throws std::invalid_argument. Nothing else does.
#pragma once

#include <algorithm>
#include <complex>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "show.h"

struct CUstream_st;
struct __half;
struct __nv_bfloat16;

namespace warpglass {
namespace detail {

inline bool succeeded(warpglass_status status) {
    if (status == WARPGLASS_BAD_INPUT) throw std::invalid_argument(warpglass_error());
    return status == WARPGLASS_OK;
}

template <class T>
constexpr warpglass_type shown_type() {
    if constexpr (std::is_same_v<T, bool>) {
        return WARPGLASS_BOOL;
    } else if constexpr (std::is_integral_v<T>) {
        constexpr int doublings = (sizeof(T) >= 2) + (sizeof(T) >= 4) + (sizeof(T) >= 8);
        return static_cast<warpglass_type>(2 * doublings + std::is_signed_v<T>);
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return sizeof(T) == 4 ? WARPGLASS_FLOAT32 : WARPGLASS_FLOAT64;
    } else if constexpr (std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>) {
        return std::is_same_v<T, __half> ? WARPGLASS_FLOAT16 : WARPGLASS_BFLOAT16;
    } else {
        static_assert(std::is_same_v<T, std::complex<float>> || std::is_same_v<T, std::complex<double>>,
                      "Elements must be numbers. For float3 and the like, pass a float* and add an axis.");
        return sizeof(T) == 8 ? WARPGLASS_COMPLEX64 : WARPGLASS_COMPLEX128;
    }
}

}  // namespace detail

// A length or a stride for each axis, from integers of any types.
class AxisNumbers {
public:
    static constexpr int capacity = 8;

    template <class... Integer, class = std::enable_if_t<(std::is_integral_v<Integer> && ...)>>
    AxisNumbers(Integer... numbers) : numbers_{static_cast<std::int64_t>(numbers)...}, size_(sizeof...(Integer)) {}
    template <class Integer>
    AxisNumbers(const std::vector<Integer>& numbers) : size_(static_cast<int>(numbers.size())) {
        std::copy_n(numbers.begin(), std::min(size_, int{capacity}), numbers_);
    }

    const std::int64_t* data() const { return numbers_; }
    int size() const { return size_; }

private:
    std::int64_t numbers_[capacity]{};
    int size_;
};

// Elements in host or device memory. Strides count bytes; without them, the last axis is fastest.
class ShownArray {
public:
    ShownArray() = default;
    template <class T>
    ShownArray(const T* data, const AxisNumbers& shape, const AxisNumbers& strides = {})
        : data_(data), type_(detail::shown_type<T>()), shape_(shape), strides_(strides), is_given_(true) {
        if (strides.size() != 0 && strides.size() != shape.size())
            throw std::invalid_argument("an array needs one stride for each axis");
    }

    explicit operator bool() const { return is_given_; }

    // It points into this object.
    warpglass_array on(CUstream_st* stream) const {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
        if (stream == nullptr) stream = reinterpret_cast<CUstream_st*>(2);  // cudaStreamPerThread
#endif
        const std::int64_t* strides = strides_.size() == 0 ? nullptr : strides_.data();
        return {data_, type_, shape_.size(), shape_.data(), strides, stream, WARPGLASS_ANY_MEMORY};
    }

private:
    const void* data_ = nullptr;
    warpglass_type type_ = WARPGLASS_FLOAT32;
    AxisNumbers shape_, strides_;
    bool is_given_ = false;
};

// Write it in the call itself, because it borrows its list of parameters.
struct ShowOptions {
    const char* kind = nullptr;                                  // as in warpglass_options
    std::initializer_list<warpglass_parameter> parameters = {};  // {{"colour_map", "magma"}}
    bool always = false;                                         // the call is never skipped
};

namespace detail {

inline warpglass_options options_for(const char* kind, const ShowOptions& given) {
    warpglass_options options{};
    options.kind = kind;
    options.parameters = given.parameters.begin();
    options.parameter_count = given.parameters.size();
    options.flags = given.always ? std::uint32_t{WARPGLASS_ALWAYS} : 0;
    return options;
}

inline bool show(const char* name, const char* kind, const ShownArray& array, const ShownArray* values,
                 const ShownArray* extra, CUstream_st* stream, const ShowOptions& options,
                 const warpglass_array* warpglass_options::*extra_field = &warpglass_options::faces) {
    const warpglass_array parts[]{array.on(stream), values ? values->on(stream) : warpglass_array{},
                                  extra ? extra->on(stream) : warpglass_array{}};
    warpglass_options all = options_for(kind, options);
    all.values = values && *values ? &parts[1] : nullptr;
    all.*extra_field = extra && (*extra || extra_field == &warpglass_options::faces) ? &parts[2] : nullptr;
    return succeeded(warpglass_show(name, parts, &all));
}

}  // namespace detail

// These return whether the call was copied.
inline bool show(const char* name, const ShownArray& array, CUstream_st* stream = nullptr,
                 const ShowOptions& options = {}) {
    return detail::show(name, options.kind, array, nullptr, nullptr, stream, options);
}

template <class T>
bool show(const char* name, const T* data, const AxisNumbers& shape, CUstream_st* stream = nullptr,
          const ShowOptions& options = {}) {
    return show(name, ShownArray(data, shape), stream, options);
}

// A number on the host joins a curve. For one on the GPU, pass its pointer and the shape {}.
inline bool show(const char* name, double number, const ShowOptions& options = {}) {
    const warpglass_array array{&number, WARPGLASS_FLOAT64, 0, nullptr, nullptr, nullptr, WARPGLASS_HOST_MEMORY};
    const warpglass_options all = detail::options_for(options.kind, options);
    return detail::succeeded(warpglass_show(name, &array, &all));
}

inline bool show_points(const char* name, const ShownArray& positions, const ShownArray& values = {},
                        CUstream_st* stream = nullptr, const ShowOptions& options = {}) {
    return detail::show(name, "points", positions, &values, nullptr, stream, options);
}

inline bool show_mesh(const char* name, const ShownArray& vertices, const ShownArray& faces,
                      const ShownArray& values = {}, CUstream_st* stream = nullptr, const ShowOptions& options = {}) {
    return detail::show(name, "mesh", vertices, &values, &faces, stream, options);
}

// Points with an arrow at each.
inline bool show_arrows(const char* name, const ShownArray& positions, const ShownArray& vectors,
                        const ShownArray& values = {}, CUstream_st* stream = nullptr, const ShowOptions& options = {}) {
    return detail::show(name, "points", positions, &values, &vectors, stream, options, &warpglass_options::vectors);
}

// A path of (N, 2 or 3) points, (K, N, 2 or 3) paths, or (M, 2) segments between the points.
inline bool show_lines(const char* name, const ShownArray& points, const ShownArray& segments = {},
                       const ShownArray& values = {}, CUstream_st* stream = nullptr, const ShowOptions& options = {}) {
    return detail::show(name, "lines", points, &values, &segments, stream, options, &warpglass_options::segments);
}

// (N, 4) or (N, 6) corners. The parameter `classes` names the whole numbers, and texts are (N, L) bytes.
inline bool show_boxes(const char* name, const ShownArray& corners, const ShownArray& classes = {},
                       const ShownArray& texts = {}, CUstream_st* stream = nullptr, const ShowOptions& options = {}) {
    return detail::show(name, "boxes", corners, &classes, &texts, stream, options, &warpglass_options::texts);
}

inline warpglass_camera camera(const char* name, const std::optional<warpglass_pose>& pose = std::nullopt) {
    warpglass_camera result{};
    detail::succeeded(warpglass_get_camera(name, pose ? &*pose : nullptr, &result));
    return result;
}

inline std::optional<warpglass_click> click(const char* name) {
    warpglass_click result{};
    return detail::succeeded(warpglass_get_click(name, &result)) ? std::optional(result) : std::nullopt;
}

inline void step(std::int64_t step) {
    detail::succeeded(warpglass_step(step));
}

inline void remove(const char* name) {
    detail::succeeded(warpglass_remove(name));
}

inline void clear() {
    detail::succeeded(warpglass_clear());
}

// It is a template so that a list in braces still means the settings.
template <class Letter>
void start(const Letter* viewer) {
    warpglass_settings settings{};
    settings.viewer = viewer;
    detail::succeeded(warpglass_start(&settings));
}

inline void start(const warpglass_settings& settings = {}) {
    detail::succeeded(warpglass_start(&settings));
}

// The slider has whole steps if the initial value is an integer.
template <class Number>
Number slider(const char* name, Number initial, double min, double max) {
    auto value = static_cast<double>(initial);
    detail::succeeded(warpglass_slider(name, &value, min, max, std::is_integral_v<Number>));
    return static_cast<Number>(value);
}

inline bool checkbox(const char* name, bool initial = false) {
    int value = initial;
    detail::succeeded(warpglass_checkbox(name, &value));
    return value != 0;
}

inline bool button(const char* name) {
    int was_pressed = 0;
    detail::succeeded(warpglass_button(name, &was_pressed));
    return was_pressed != 0;
}

inline void sync() {
    detail::succeeded(warpglass_sync(-1));
}

// False if the time ran out first.
inline bool wait(double seconds = -1) {
    return detail::succeeded(warpglass_wait(seconds));
}

// False, after a warning, if no viewer could save it.
inline bool screenshot(const std::string& path, int width = 0, int height = 0) {
    return detail::succeeded(warpglass_screenshot(path.c_str(), width, height));
}

inline bool screenshot(const std::string& path, const warpglass_picture& picture) {
    return detail::succeeded(warpglass_save_picture(path.c_str(), &picture));
}

// For arrays that are shown with {{"keep", "32"}}.
inline std::optional<warpglass_found> first_not_finite(bool waits = false) {
    warpglass_found found{};
    return detail::succeeded(warpglass_first_not_finite(waits, &found)) ? std::optional(found) : std::nullopt;
}

// False, after a warning, if no viewer could save it.
inline bool save(const std::string& path) {
    return detail::succeeded(warpglass_save(path.c_str()));
}

// Its file is whole once it is destroyed.
class Film {
public:
    explicit Film(std::string path, const warpglass_picture& picture = {}, int frames_per_second = 30)
        : path_(std::move(path)) {
        detail::succeeded(warpglass_start_film(path_.c_str(), &picture, frames_per_second));
    }
    ~Film() { warpglass_finish_film(path_.c_str()); }
    Film(const Film&) = delete;
    Film& operator=(const Film&) = delete;

    // False, after a warning, if no viewer could add it.
    bool frame() const { return detail::succeeded(warpglass_add_frame(path_.c_str())); }

private:
    std::string path_;
};

}  // namespace warpglass
