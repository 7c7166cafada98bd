#pragma once

#include <filesystem>

#include "bench/report.hpp"

namespace warpglass::bench {

std::string to_json(const Report& report);
std::string to_csv(const Report& report);
// One page that needs no other file.
std::string to_html(const Report& report);

// Throws InputError unless the path can be written and ends in .json, .csv or .html.
void require_exportable(const std::filesystem::path& path);
void export_report(const Report& report, const std::filesystem::path& path);

// The rows of a saved JSON report. Throws InputError.
std::vector<Row> load_rows(const std::filesystem::path& path);

}  // namespace warpglass::bench
