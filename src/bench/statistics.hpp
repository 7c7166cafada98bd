#pragma once

#include <vector>

namespace warpglass::bench {

// All of these need at least one sample.
double median(std::vector<double> samples);
// The smallest sample that at least this fraction of them does not exceed.
double percentile(std::vector<double> samples, double fraction);
// Half the width of the median's 95% confidence interval, as a fraction of the median. Assumes no distribution.
double noise(std::vector<double> samples);

}  // namespace warpglass::bench
