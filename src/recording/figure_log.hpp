#pragma once

#include "views/renderable.hpp"

namespace warpglass {

// Writes a scene's figures as the rows of a CSV file. The first row fixes the columns, and a place takes three.
class FigureWriter {
public:
    // One line, after the header if it is the first.
    std::string row(std::int64_t step, const std::vector<Stat>& stats);

private:
    std::vector<std::string> keys_;
};

// The numbers among a scene's figures, over its steps. When it is full it drops every other row, and halves its rate.
class FigureLog {
public:
    static constexpr std::size_t max_rows = 1 << 14;

    struct Series {
        std::string key, label;
        std::vector<double> values;  // NaN where the scene gave none
    };

    // A step that is no later than the last adds no row. A late figure goes into the row of the step at which it was
    // measured, if that row is kept and lacks it.
    void add(std::int64_t step, const std::vector<Stat>& stats);

    const std::vector<std::int64_t>& steps() const { return steps_; }
    const std::vector<Series>& series() const { return series_; }
    std::string csv() const;

private:
    std::vector<std::int64_t> steps_;
    std::vector<Series> series_;
    std::size_t offered_ = 0, stride_ = 1;
};

}  // namespace warpglass
