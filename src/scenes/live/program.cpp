#include "scenes/live/program.hpp"

#include <algorithm>
#include <array>
#include <sstream>

#include "core/embedded.hpp"
#include "scenes/live/declarations.hpp"
#include "views/camera/camera_controller.hpp"

namespace warpglass::live {
namespace {

constexpr std::array starter_names{"noise",      "sine-mesh",          "stability", "flame",
                                   "mandelbulb", "reaction-diffusion", "attractor", "lenia"};

std::string_view starter_source(const std::string& name) {
    return embedded_file("assets/kernels/" + name + ".cu");
}

// Later errors mostly follow from the first.
std::string first_lines(const std::string& log) {
    constexpr int max_lines = 16;
    std::istringstream lines(log);
    std::string kept;
    int count = 0;
    for (std::string line; count < max_lines && std::getline(lines, line);) {
        if (!line.empty()) kept += (count++ == 0 ? "" : "\n") + line;
    }
    return kept;
}

std::unique_ptr<Document> read(const ReadRequest& request) {
    auto program = std::make_unique<Program>();
    const std::string starter = request.settings[keys::starter];
    const bool is_starter = request.path.empty();
    const std::string_view text = request.contents.substr(request.contents.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    program->source = is_starter ? nvrtc::SourceFile{starter + ".cu", std::string(starter_source(starter))}
                                 : nvrtc::SourceFile{request.path, std::string(text)};
    program->is_starter = is_starter ? 1 : 0;
    program->declare_parameters();
    program->compiled = build(program->source, request.device.info().compute_capability);
    return program;
}

}  // namespace

void Program::exchange_state(StateArchive& archive) {
    archive.text("source", source.text);
    archive.value("is_starter", is_starter);
    if (!archive.is_loading()) return;
    source.name = "the saved kernel";
    declare_parameters();
}

void Program::declare_parameters() {
    declare(declared_parameters(source));
    if (is_starter != 0) parameters->insert(parameters->begin(), starter_parameter());
    for (const Parameter& of_camera : space_camera_parameters()) {
        if (std::ranges::count(*parameters, of_camera.key, &Parameter::key) == 0) parameters->push_back(of_camera);
    }
}

std::string build(const nvrtc::SourceFile& source, int compute_capability) {
    std::vector<nvrtc::SourceFile> headers;
    for (const std::string name : {"prelude.cuh", "inputs.cuh", "maths.cuh"}) {
        headers.push_back({name, std::string(embedded_file("assets/live/" + name))});
    }
    constexpr const char* ending = R"(
static_assert(warpglass::live::has_output<>, "name what to show, with IMAGE, POINTS or MESH");)";
    nvrtc::Compilation compilation = nvrtc::compile({source.name, source.text + ending}, headers, compute_capability);
    if (compilation.code.empty()) throw CodeError(first_lines(compilation.log));
    return std::move(compilation.code);
}

Parameter starter_parameter() {
    Parameter starter{.key = keys::starter,
                      .label = "Starter",
                      .kind = Parameter::Kind::choice,
                      .initial = starter_names.front(),
                      .change = Parameter::Change::rereads,
                      .help = "The kernel to run when no file is open. File > New kernel writes one out to edit."};
    for (const char* name : starter_names) starter.choices.push_back({name});
    return starter;
}

FileReader program_reader() {
    FileReader reader{
        .kind = "CUDA kernels",
        .extensions = {".cu"},
        .max_bytes = 1 << 20,
        .claim = [](const FileHead& head) { return head.extension == ".cu" ? Claim::certain : Claim::none; },
        .read = read,
        .blank = []() -> std::unique_ptr<Document> { return std::make_unique<Program>(); }};
    for (const char* name : starter_names) reader.starters.push_back({name, starter_source(name)});
    return reader;
}

}  // namespace warpglass::live
