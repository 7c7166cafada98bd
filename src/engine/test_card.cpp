#include "engine/test_card.hpp"

#include <algorithm>

#include "engine/test_pattern.hpp"

namespace warpglass {
namespace {

template <class Output>
class TestCard : public Scene {
public:
    template <class Extent>
    TestCard(const SceneContext& context, Extent extent) : output_(context.interop, extent), stream_(context.stream) {}

    void step(int count) override { stamp_ += count; }
    std::span<const Use> outputs() override { return {&use_, 1}; }
    void write(const Frame& frame) override { write_test_pattern(stream_, frame[output_], stamp_); }
    void exchange_state(StateArchive& archive) override { archive.value("stamp", stamp_); }

protected:
    Output output_;

private:
    const Stream& stream_;
    Use use_{output_};
    unsigned stamp_ = 0;
};

class ImageCard final : public TestCard<Image<uchar4>> {
public:
    using TestCard::TestCard;

    void draw(const Canvas& canvas) override { canvas.painter.draw(output_, Filter::nearest); }
};

class VertexCard final : public TestCard<Buffer<float4>> {
public:
    using TestCard::TestCard;

    void draw(const Canvas& /*canvas*/) override { sampler_.draw(output_.name()); }

private:
    VertexSampler sampler_{static_cast<int>(output_.size())};
};

std::unique_ptr<Scene> create(const SceneContext& context, const Settings& settings) {
    const Size size{settings.integer("width"), settings.integer("height")};
    if (settings.toggle("image")) return std::make_unique<ImageCard>(context, size);
    return std::make_unique<VertexCard>(context, size.area());
}

SceneInfo describe_test_card() {
    SceneInfo info;
    info.name = "test-card";
    info.create = create;
    const auto add = [&](const char* key, Parameter::Kind kind) {
        info.parameters.push_back({.key = key,
                                   .label = key,
                                   .kind = kind,
                                   .initial = "1",
                                   .min = 1,
                                   .max = 1 << 30,
                                   .change = Parameter::Change::restarts,
                                   .help = {}});
    };
    add("image", Parameter::Kind::toggle);
    add("width", Parameter::Kind::integer);
    add("height", Parameter::Kind::integer);
    return info;
}

}  // namespace

SceneSetup test_card(Payload payload) {
    static const SceneInfo info = describe_test_card();
    Settings settings(info.parameters, Backend::cpu);
    settings.set("image", to_text(payload.is_image));
    settings.set("width", std::to_string(payload.size.width));
    settings.set("height", std::to_string(payload.size.height));
    return {&info, settings, default_seed};
}

VertexSampler::VertexSampler(int vertices) : count_(std::min(vertices, 16384)) {
    std::vector<GLuint> indices(count_);
    for (int i = 0; i < count_; ++i) indices[i] = static_cast<GLuint>(std::int64_t{vertices} * i / count_);
    indices_ = gl::make_buffer<GLuint>(indices);
    glVertexArrayElementBuffer(layout_.name(), indices_.name());
    glVertexArrayAttribFormat(layout_.name(), 0, 4, GL_FLOAT, GL_FALSE, 0);
    glEnableVertexArrayAttrib(layout_.name(), 0);
}

void VertexSampler::draw(GLuint buffer) const {
    glClear(GL_COLOR_BUFFER_BIT);
    glVertexArrayVertexBuffer(layout_.name(), 0, buffer, 0, sizeof(float4));
    glBindVertexArray(layout_.name());
    shader_.use();
    glDrawElements(GL_POINTS, count_, GL_UNSIGNED_INT, nullptr);
}

}  // namespace warpglass
