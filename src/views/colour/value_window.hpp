#pragma once

#include <algorithm>
#include "kernels/values/middle_range.hpp"
#include "kernels/values/queries.hpp"
#include "kernels/values/scanner.hpp"
#include "views/colour/steady_range.hpp"
#include "views/view_context.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<std::string> window{"window"};
inline constexpr Key<double> low{"low"};
inline constexpr Key<double> high{"high"};
inline constexpr Key<bool> log_scale{"log"};
}  // namespace keys

// `window`, `low`, `high` and `log`.
std::vector<Parameter> window_parameters(Interval initial = {0, 1});

// `min`, `max` and `sum` of the finite values, and `not_finite`.
std::vector<Stat> summary_stats(const ValueSummary& summary);

// The same context, for a window whose notices would repeat another's.
ViewContext without_notices(ViewContext context);

// The range of values that a view shows, automatic or locked, and the figures about the values that it comes from.
class ValueWindow {
public:
    explicit ValueWindow(const ViewContext& context);

    void update(const Settings& settings);
    void report(ParameterReport& report) const;

    // The values have changed. They must stay valid until the next call.
    void show(const Scalars& values);
    // The next values are another quantity, so the range starts afresh and does not lag.
    void forget();
    // Of the automatic range, as SteadyRange takes it. With 0 it fits the present values at once.
    void set_patience(int patience);
    // An automatic window takes this range if the values lie within it, as 0 to 1 for a mask.
    void prefer(std::optional<Interval> nominal) { nominal_ = nominal; }
    // The values are red, green and blue. An automatic window is then 0 to 1 or 0 to 255 if all but a few lie there.
    void set_is_colour(bool is_colour);
    // Says so if such colours are stretched, and is otherwise empty.
    std::string note() const;
    // An automatic window also covers this range, which other views share.
    void widen(std::optional<Interval> shared) { shared_ = shared; }
    // Overrides the settings, until the next update().
    void lock(Interval window, bool is_logarithmic);
    // Starts the scan that refresh() would wait for, if there is one.
    void start_scans();
    // Call it once in each frame, before reading the window. It waits only for the first values, or if the context is
    // not interactive. Returns true if a scan has arrived.
    bool refresh();
    // Nothing is left to scan or to wait for.
    bool is_settled() const { return !is_stale_ && !is_scanning_; }

    // Its ends differ, unless they are locked alike, and are positive on a logarithmic scale.
    Interval window() const;
    // The automatic range as it is, which may have no width.
    Interval range() const { return steady_.range().value_or(Interval{0, 0}); }
    bool is_automatic() const { return mode_ != Mode::locked; }
    bool is_logarithmic() const { return is_logarithmic_; }
    // The count of the outliers that an automatic window does not reach.
    std::int64_t left_out() const;
    Rebase rebase() const { return Rebase::for_window(window(), is_logarithmic_); }
    // Of the last values that have been scanned.
    const ValueSummary& summary() const { return summary_; }
    // Those, unless the values are a part of a larger array whose figures are known.
    const ValueSummary& figures() const { return whole_ ? *whole_ : summary_; }
    void set_whole_figures(const std::optional<ValueSummary>& whole) { whole_ = whole; }
    // Of the values now. Waits for the stream.
    const ValueSummary& exact_summary();

    // min, max, mean, and the count of what is not finite if there is any.
    std::vector<Stat> readout() const;
    // Across the window; of the values that were shown, or of up to three colour channels.
    Histogram histogram(std::span<const Scalars> channels = {});

protected:
    bool centres_on_zero_ = false;

private:
    enum class Mode { automatic, full, trimmed, locked, from_low, to_high };  // as the choices of `window`

    bool keeps_outliers() const { return mode_ == Mode::full || mode_ == Mode::from_low || mode_ == Mode::to_high; }
    bool must_be_exact() const { return !has_summary_ || !is_interactive_; }
    void request_scan();
    void adopt(const ValueSummary& summary);
    void follow_summary();
    Interval wanted_range() const;
    std::optional<Interval> usual_colour_range() const;
    void give_notices();

    const Stream& stream_;
    bool is_interactive_;
    std::function<void(const std::string&)> warn_;
    Mode mode_ = Mode::automatic;
    Interval locked_;
    bool is_logarithmic_ = false;
    std::optional<Interval> nominal_, shared_;

    Scalars values_;
    std::uint64_t version_ = 0;
    ValueScanner scanner_;
    bool is_stale_ = false;  // The values have not been scanned.
    bool is_scanning_ = false;
    bool has_summary_ = false;
    ValueSummary summary_;
    std::optional<ValueSummary> whole_;
    std::optional<MiddleRange> middle_;  // from the first use of `trimmed` on
    Interval trimmed_{0, 0};
    bool is_colour_ = false;
    std::optional<MiddleRange> middle_of_colours_;
    std::optional<Interval> colour_range_;
    SteadyRange steady_;
    int patience_ = SteadyRange::usual_patience;
    bool has_told_of_outliers_ = false;
    bool has_told_of_not_finite_ = false;

    HistogramQuery histogram_;
    std::tuple<std::uint64_t, Interval, bool> counted_{};  // the version, window and scale of the last histogram
};

}  // namespace warpglass
