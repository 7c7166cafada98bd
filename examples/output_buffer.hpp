// The calls of the OptiX SDK's output buffer, on Warpglass. Copy it into a program that was written against that class.
#pragma once

#include <optional>
#include <warpglass/warpglass.hpp>

template <class Pixel>
class OutputBuffer {
public:
    // With no mode, the fastest that works here.
    OutputBuffer(std::optional<warpglass::Mode> mode, int width, int height)
        : mode_(mode), interop_(std::in_place, warpglass::InteropOptions{.mode = mode}), size_{width, height} {}

    void setStream(warpglass::StreamHandle stream) { stream_ = stream; }

    // The contents start again as zeros.
    void setDevice(int device) {
        interop_.emplace(warpglass::InteropOptions{.device = device, .mode = mode_});
        pixels_ = warpglass::Buffer<Pixel>(*interop_, size_.area());
    }

    void resize(int width, int height) {
        pixels_.resize(warpglass::Size{width, height}.area());
        size_ = {width, height};
    }

    Pixel* map() { return frame_.emplace(interop_->map(stream_, pixels_))[pixels_].data(); }

    void unmap() {
        frame_->unmap();
        frame_.reset();
    }

    // Any GL buffer can be bound as a pixel buffer.
    unsigned getPBO() const { return pixels_.name(); }
    Pixel* getHostPointer() { return (host_ = pixels_.read()).data(); }

    int width() const { return size_.width; }
    int height() const { return size_.height; }
    warpglass::Device device() const { return interop_->device(); }

private:
    std::optional<warpglass::Mode> mode_;
    std::optional<warpglass::Interop> interop_;
    warpglass::Size size_;
    warpglass::Buffer<Pixel> pixels_{*interop_, size_.area()};
    warpglass::StreamHandle stream_ = nullptr;
    std::optional<warpglass::Frame> frame_;
    std::vector<Pixel> host_;
};
