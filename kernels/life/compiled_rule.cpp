#include "kernels/life/compiled_rule.hpp"

#include <fmt/format.h>

#include "core/embedded.hpp"
#include "kernels/life/band_plan.hpp"
#include "kernels/life/circuit.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::life {
namespace {

constexpr const char* kernel_name = "run_bands";

// NVRTC has no standard library, so this stands in for the little that the kernel's headers take from others.
constexpr const char* prelude = R"(
#define WARPGLASS_HD __device__ __forceinline__
#if __CUDA_ARCH__ < 700
#define WARPGLASS_GRID_CONSTANT
#else
#define WARPGLASS_GRID_CONSTANT __grid_constant__
#endif
namespace std {
using size_t = decltype(sizeof 0);
using uint32_t = unsigned;
using uint64_t = unsigned long long;
}
WARPGLASS_HD int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
)";

constexpr const char* kernel_source = R"(
#include "kernels/life/bands.cuh"
using namespace warpglass::life;

struct MadeCircuit {{
    static constexpr int gates = {gates};
    static constexpr bool reads_cells = {reads_cells};

    __device__ static void next(const Pass&, const Columns& columns, Row& result) {{
#pragma unroll
        for (int i = 0; i < lane_words; ++i) {{
{body}        }}
    }}
}};

extern "C" __global__ void __launch_bounds__(block_threads, 2)
    {name}(const WARPGLASS_GRID_CONSTANT Pass pass, const Bands bands) {{
    stream_bands<MadeCircuit, {planes}, {depth}, {clipped}>(pass, bands);
}}
)";

// Each generation in flight keeps two rows of every plane in registers. A rule that does more than count has gates
// enough to hide its memory traffic at less depth.
int depth_for(const Rule& rule) {
    const int age_planes = Ageing(rule.states).planes;
    if (age_planes > 2) return 1;
    return age_planes == 0 && counts_of(rule.table) ? 8 : 4;
}

std::string name_of(int signal) {
    if (signal >= Circuit::inputs) return fmt::format("s{}", signal);
    if (signal < Circuit::first_sum) return fmt::format("columns.cells[{}][i + {}]", 2 - signal / 3, 2 - signal % 3);
    const int sum = signal - Circuit::first_sum;
    return fmt::format("columns.sums[i + {}].{}", sum / 2, sum % 2 == 0 ? "ones" : "twos");
}

std::string source_for(const Rule& rule, Topology topology) {
    constexpr int column_gates = 2;
    const Circuit circuit = make_circuit(rule.table);
    std::string body;
    int signal = Circuit::inputs;
    for (const auto& [signals, table] : circuit.gates) {
        body += fmt::format("const Word {} = gate<{}>({}, {}, {});\n", name_of(signal++), table, name_of(signals[0]),
                            name_of(signals[1]), name_of(signals[2]));
    }
    body += fmt::format("result[i] = {};\n", name_of(signal - 1));
    const int depth = depth_for(rule);
    using fmt::arg;
    return fmt::format(kernel_source, arg("name", kernel_name), arg("gates", column_gates + circuit.gates.size()),
                       arg("reads_cells", !counts_of(rule.table)), arg("body", body),
                       arg("planes", depth == 1 ? 1 : 1 + Ageing(rule.states).planes), arg("depth", depth),
                       arg("clipped", topology == Topology::plane));
}

}  // namespace

nvrtc::Compilation CompiledRule::compile(const Rule& rule, Topology topology, int compute_capability) {
    nvrtc::require_compiler();
    std::vector<nvrtc::SourceFile> headers{
        {"prelude", prelude}, {"cstddef", ""}, {"cstdint", ""}, {"warpglass/compute/types.hpp", ""}};
    for (const char* name : {"layout.hpp", "transition.hpp", "band_plan.hpp", "bands.cuh"}) {
        const std::string path = std::string("kernels/life/") + name;
        headers.push_back({path, std::string(embedded_file(path))});
    }
    return nvrtc::compile({"rule.cu", source_for(rule, topology)}, headers, compute_capability);
}

CompiledRule::CompiledRule(const Stream& stream, const Rule& rule, Topology topology)
    : stream_(&stream),
      depth_(depth_for(rule)),
      compilation_(std::async(std::launch::async, compile, rule, topology, stream.device().info().compute_capability)) {
}

bool CompiledRule::wait() {
    if (!compilation_.valid()) return module_ != nullptr;
    try {
        const std::string code = compilation_.get().code;
        if (code.empty()) return false;
        std::unique_ptr<nvrtc::Module> loaded = nvrtc::Module::load(*stream_, code);
        resident_blocks_ = loaded->resident_blocks(kernel_name, block_threads);
        module_ = std::move(loaded);
    } catch (const Error& error) {
        // The general kernels give the same cells.
        if (is_sticky(error)) throw;
    }
    return module_ != nullptr;
}

int CompiledRule::run_pass(Pass pass, int wanted) {
    if (compilation_.valid() && compilation_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) wait();
    if (!module_ || wanted < depth_) return 0;
    Bands bands(pass.layout, depth_, resident_blocks_);
    void* arguments[]{&pass, &bands};
    module_->launch(kernel_name, {bands.blocks(), 1}, {block_threads, 1}, arguments);
    return depth_;
}

}  // namespace warpglass::life
