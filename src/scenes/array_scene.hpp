// A file of one array, shown by a view that needs nothing else.
#pragma once

#include "scenes/array_file.hpp"
#include "scenes/view_scene.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {

struct ArrayFile final : Document {
    HostArray array;

    explicit ArrayFile(const std::vector<Parameter>& of_view) {
        parameters = joined({leading_axis_parameters(), of_view});
    }
    void exchange_state(StateArchive& archive) override { exchange_array(archive, "array", array); }
};

template <ArrayKind kind, std::vector<Parameter> (*view_parameters)()>
FileReader array_reader(const std::string& title) {
    return {.kind = title,
            .extensions = {".npy"},
            .max_bytes = max_array_file_bytes,
            .claim = [](const FileHead& head) { return claim_array(head, kind).value_or(Claim::none); },
            .read = [](const ReadRequest& request) -> std::unique_ptr<Document> {
                auto file = std::make_unique<ArrayFile>(view_parameters());
                file->array = read_array(request.contents, request.progress);
                lay_out(file->array.view(), kind);  // refuses a wrong shape while the file's name is at hand
                offer_other_kinds(*file, request, file->array, kind);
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
          file_(std::static_pointer_cast<const ArrayFile>(context.document)),
          source_(context, file_->array, kind) {
        update(settings);
    }

    void update(const Settings& settings) override { source_.update(this->view_, settings); }

    void report(ParameterReport& report) const override {
        this->view_.report(report);
        source_.report(report);
    }

private:
    std::shared_ptr<const ArrayFile> file_;
    ArraySource source_;
};

}  // namespace warpglass
