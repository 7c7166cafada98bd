// The parameters that say how a file of data is read and played.
#pragma once

#include "scenes/document.hpp"
#include "state/parameter_report.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<std::string> array{"array"};
inline constexpr Key<std::string> raw_size{"raw_size"};
inline constexpr Key<std::string> raw_type{"raw_type"};
inline constexpr Key<std::string> columns{"columns"};
inline constexpr Key<int> frame{"frame"};
inline constexpr Key<bool> play{"play"};
inline constexpr Key<double> rate{"rate"};
}  // namespace keys

// `array`, `raw_size` and `raw_type`.
std::vector<Parameter> array_reading_parameters();
// `array` and `columns`.
std::vector<Parameter> body_reading_parameters();
// `frame`, `play` and `rate`.
std::vector<Parameter> sequence_parameters();

// Those of the KEY=VALUE texts that set one of the first two lists.
std::vector<std::string> reading_assignments(std::vector<std::string> assignments);
// From such texts, of which a later one wins. Throws InputError.
io::ReadOptions read_options_in(const std::vector<std::string>& assignments);

// Hides those that do nothing for this file, which may be null.
void report_file_parameters(const Document* document, bool has_timeline, bool is_of_arrays, ParameterReport& report);

}  // namespace warpglass
