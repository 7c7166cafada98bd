#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>

#include "io/jpeg_writer.hpp"
#include "warpglass/compute/device.hpp"

namespace warpglass::stream {

// nvJPEG, on a stream of its own. Any thread may call it.
class GpuJpeg {
public:
    GpuJpeg();
    ~GpuJpeg();

    // Throws Error if the library cannot be loaded.
    static void require_library();

    // Until then, on the CPU back end, and after any failure, encode() returns nothing. One thread calls this.
    void start(Device device);
    // Beside a watched program, each picture would cost that program two turns on the card.
    void set_suspended(bool is_suspended) { is_suspended_ = is_suspended; }
    bool is_working() const { return is_working_ && !is_suspended_; }
    std::optional<std::string> encode(const io::Raster& raster, io::JpegQuality quality);

private:
    struct Encoder;

    std::mutex mutex_;
    Device device_;
    std::unique_ptr<Encoder> encoder_;
    std::atomic<bool> is_working_ = false, is_suspended_ = false;
};

}  // namespace warpglass::stream
