#include <fmt/format.h>

#include <algorithm>

#include "app/commands.hpp"
#include "app/progress_line.hpp"
#include "app/write_failures.hpp"
#include "bench/columns.hpp"
#include "bench/export.hpp"
#include "bench/plans.hpp"
#include "present/headless_context.hpp"

namespace warpglass {
namespace {

void run_with_progress(bench::Runner& runner) {
    ProgressLine line;
    while (!runner.done() && !interrupted()) {
        line.show(runner.progress(), runner.activity());
        runner.advance();
    }
}

}  // namespace

void run_bench(const Options& options) {
    for (const std::string& output : options.outputs) bench::require_exportable(output);
    const auto earlier = options.compare.empty() ? std::vector<bench::Row>() : bench::load_rows(options.compare);

    const HeadlessContext context(options.interop.device);
    InteropOptions strict = options.interop;
    strict.strict = true;
    Interop interop(strict);
    const DeviceScope device(interop.device());
    bench::Runner runner(bench::plan_suites(interop, options.scenes, {options.suites, options.filter, options.quick}));

    std::optional<CudaError> loss;
    try {
        run_with_progress(runner);
    } catch (const CudaError& error) {
        loss = error;  // the finished rows are still worth having
    }

    bench::Report report = runner.report();
    bench::compare(report, earlier);
    if (!options.compare.empty() &&
        std::ranges::none_of(report.rows, [](const auto& row) { return row.change.has_value(); })) {
        fmt::print(stderr, "warpglass: {} has no case, back end and mode in common with this run\n", options.compare);
    }
    fmt::print("{}", options.json ? bench::to_json(report) : bench::to_text(report));
    WriteFailures failures;
    if (!report.rows.empty()) {
        for (const std::string& output : options.outputs)
            failures.attempt(output, [&] { bench::export_report(report, output); });
    }
    if (loss) exit_if_cuda_is_lost(*loss);
    failures.throw_if_any();
    if (!report.complete) throw Error(fmt::format("interrupted; {} finished rows were kept", report.rows.size()));
    if (std::ranges::any_of(report.skipped, &bench::Skipped::failed)) throw Error("some cases failed");
}

}  // namespace warpglass
