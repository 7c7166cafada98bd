#pragma once

#include "support/fake_cuda.hpp"
#include "support/test_kernels.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass {

using Bytes = std::vector<unsigned char>;

enum class Machine { cpu, fake_gpu, two_fake_gpus, cuda };

inline const char* name_of(Machine machine) {
    return std::array{"cpu", "fake_gpu", "two_fake_gpus", "cuda"}.at(static_cast<std::size_t>(machine));
}

// What run_stamping leaves in place of these bytes.
inline Bytes stamped(Bytes bytes, unsigned stamp) {
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = stamped_byte(i, stamp, bytes[i]);
    return bytes;
}

inline Bytes contents(const Resource& resource) {
    const std::vector<std::byte> bytes = resource.read_bytes();
    const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
    return {first, first + bytes.size()};
}

// An Interop and a stream on a real or a fake machine.
struct Rig {
    Rig(Machine machine, FakeCuda& fake, InteropOptions options = {})
        : fake(machine == Machine::fake_gpu || machine == Machine::two_fake_gpus ? &fake : nullptr),
          interop(completed(std::move(options), machine), machine == Machine::cuda ? system_cuda() : this->fake) {}

    void launch(Elements elements, Stamping stamping) const {
        if (fake == nullptr || !stream.is_cuda() || elements.size.area() == 0)
            return run_stamping(stream, elements, stamping);
        fake->launch(stream.handle(), elements.data, elements.surface, [elements, stamping](void* memory) {
            Elements plain = elements;
            plain.data = memory;
            plain.surface = 0;
            run_stamping(Stream(Device()), plain, stamping);
        });
    }

    // One frame. Returns what the kernel read.
    template <class Shared>
    Bytes run(Shared& resource, Access access, unsigned stamp) {
        Array<unsigned char> seen(stream, resource.bytes());
        Frame frame = interop.map(stream.handle(), Use(resource, access));
        launch(frame[resource], {stamp, access != Access::write, access != Access::read, seen.data()});
        frame.unmap();
        stream.synchronize();
        return seen.download(stream);
    }

    std::vector<std::string> warnings;
    FakeCuda* fake;
    Interop interop;
    Stream stream{interop.device()};

private:
    InteropOptions completed(InteropOptions options, Machine machine) {
        if (machine == Machine::cpu) options.backend = Backend::cpu;
        if (machine == Machine::two_fake_gpus) options.device = 1;
        options.warn = [this](const std::string& warning) { warnings.push_back(warning); };
        return options;
    }
};

}  // namespace warpglass
