#pragma once

#include <memory>
#include <span>
#include <string>

#include "warpglass/compute/stream.hpp"

namespace warpglass::nvrtc {

// Compiled code, loaded on a device.
class Module {
public:
    // The stream's device must be current, and the stream must outlive the module.
    static std::unique_ptr<Module> load(const Stream& stream, const std::string& code);
    virtual ~Module() = default;

    // The device memory of a variable at namespace scope; empty if there is none of that name.
    virtual std::span<std::byte> variable(const std::string& name) const = 0;
    // How many blocks of a kernel the device runs at once.
    virtual int resident_blocks(const char* kernel, int block_threads) const = 0;
    virtual void launch(const char* kernel, Size blocks, Size block, std::span<void*> arguments) const = 0;

    // One thread or more for each point of the grid, in blocks of 256.
    void launch(const char* kernel, Size grid, std::span<void*> arguments) const {
        const Size block = grid.height < 8 ? Size{256, 1} : Size{32, 8};
        launch(kernel, {divide_up(grid.width, block.width), divide_up(grid.height, block.height)}, block, arguments);
    }
};

}  // namespace warpglass::nvrtc
