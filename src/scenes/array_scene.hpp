// A file of curves, points or a mesh.
#pragma once

#include "scenes/array_file.hpp"
#include "scenes/geometry_export.hpp"
#include "scenes/view_scene.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {

struct ArrayFile final : Document {
    HostArray array;
    HostArray values, faces;  // These may be empty.

    explicit ArrayFile(const std::vector<Parameter>& of_view) { declare(joined({array_file_parameters(), of_view})); }

    void exchange_state(StateArchive& archive) override {
        exchange_array(archive, "array", array);
        for (const auto& [key, attached] : {std::pair{"values", &values}, std::pair{"faces", &faces}}) {
            if (archive.is_loading() ? archive.has(key) : !attached->bytes.empty())
                exchange_array(archive, key, *attached);
        }
    }

    ViewData attached() const {
        const auto view_of = [](const HostArray& held) { return held.bytes.empty() ? ArrayView{} : held.view(); };
        return {{}, view_of(values), view_of(faces)};
    }
};

template <ArrayKind kind, std::vector<Parameter> (*view_parameters)(), bool needs_faces = false>
FileReader array_reader(const std::string& title, const std::vector<std::string>& extensions) {
    return {.kind = title,
            .extensions = extensions,
            .takes_datasets = true,
            .read = [](const ReadRequest& request) -> std::unique_ptr<Document> {
                io::Dataset& dataset = *request.dataset;
                auto file = std::make_unique<ArrayFile>(view_parameters());
                if (needs_faces && dataset.faces.bytes.empty())
                    throw InputError("it has no faces: a mesh needs a PLY file with some");
                lay_out(dataset.array.view(), kind);  // refuses a wrong shape while the file's name is at hand
                offer_other_kinds(*file, request, kind);
                if (!dataset.faces.bytes.empty()) file->other_scenes = {needs_faces ? "points" : "mesh"};
                file->array = std::move(dataset.array);
                if (kind == ArrayKind::points) file->values = std::move(dataset.values);
                if (needs_faces) file->faces = std::move(dataset.faces);
                return file;
            },
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<ArrayFile>(view_parameters()); }};
}

template <class ViewType>
class ArrayScene final : public ViewScene<ViewType> {
public:
    // The context's document is an ArrayFile.
    ArrayScene(const SceneContext& context, const Settings& settings, ArrayKind kind)
        : ViewScene<ViewType>(context, settings),
          stream_(context.stream),
          kind_(kind),
          file_(std::static_pointer_cast<const ArrayFile>(context.document)),
          source_(context.stream, this->view_) {
        source_.show(lay_out(file_->array.view(), kind), settings, file_->attached(), context.progress);
    }

    void update(const Settings& settings) override { source_.update(settings); }

    void report(ParameterReport& report) const override {
        this->view_.report(report);
        source_.report(report);
    }

    bool take_document(const std::shared_ptr<const Document>& next, const Settings& settings) override {
        auto file = std::static_pointer_cast<const ArrayFile>(next);
        const ArrayLayout layout = lay_out(file->array.view(), kind_);
        if (!source_.has_axes_of(layout)) return false;
        // The new arrays get memory of their own, so that a failure leaves the view with the last ones.
        ArraySource source(stream_, this->view_);
        source.show(layout, settings, file->attached());
        stream_.synchronize();
        source_ = std::move(source);
        file_ = std::move(file);
        return true;
    }

    std::string export_as(std::string_view /*extension*/, Progress& progress) override {
        return to_ply(source_.shown(), stream_, progress);
    }

private:
    const Stream& stream_;
    ArrayKind kind_;
    std::shared_ptr<const ArrayFile> file_;
    ArraySource source_;
};

}  // namespace warpglass
