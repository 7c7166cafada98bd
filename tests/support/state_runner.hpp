// Runs damaged versions of one saved state, for the mutation test and the fuzzer.
#pragma once

#include <fstream>

#include "engine/auto_mode.hpp"
#include "io/state_file.hpp"
#include "opening/saving.hpp"
#include "scenes/registry.hpp"

namespace warpglass {

// It needs a GL context. It stays on the CPU, where a bad index cannot stall a GPU and the sanitizers see it.
class StateRunner {
public:
    explicit StateRunner(const std::filesystem::path& file) : blocks_(read(file)) {
        const Opened opened = unpack_state(blocks_, all_scenes(), Backend::cpu);
        if (!opened.setup.info->obstacle(Device()).empty()) return;
        engine_.emplace(strict_options(Device()), opened.picture.value());
    }

    const io::Blocks& blocks() const { return blocks_; }

    // Loads the blocks and uses all that they hold. Throws InputError if they are refused.
    void run(const io::Blocks& blocks) {
        const Opened opened = unpack_state(blocks, all_scenes(), Backend::cpu);
        if (!engine_) return;
        // Making a scene takes far longer than loading its state, so it is kept while its document is the same.
        if (is_original_ && has_original_setup(blocks) && engine_->arrays() == nullptr) {
            StateArchive archive = StateArchive::loading(opened.state.value());
            engine_->scene().exchange_state(archive);
        } else {
            opened.load_into(*engine_);
            is_original_ = has_original_setup(blocks);
        }
        Scene& scene = engine_->scene();
        engine_->frame(0);
        scene.stats();
        scene.pointer({.position = {3, 2}, .motion = {1, 1}, .picture = engine_->target().size(), .left = true});
        engine_->frame(2);
        scene.readout();
        scene.histogram();
        for (const ExportFormat& format : engine_->exports()) {
            // Only a volume's surface can be exported as a mesh.
            const bool is_volume = engine_->scene_name() == "volume";
            if (format.extension != ".ply" || !is_volume || engine_->view_settings().text("view") == "surface")
                scene.export_as(format.extension, unwatched());
        }
    }

private:
    static io::Blocks read(const std::filesystem::path& file) {
        std::ifstream stream(file, std::ios::binary);
        return io::read_state_file(stream, unwatched());
    }

    bool has_original_setup(const io::Blocks& blocks) const {
        for (const auto& [name, bytes] : blocks_) {
            if ((name == "setup" || name.starts_with("document/")) && blocks.at(name) != bytes) return false;
        }
        return true;
    }

    io::Blocks blocks_;
    std::optional<Engine> engine_;  // none for a scene that needs CUDA
    bool is_original_ = false;
};

}  // namespace warpglass
