#pragma once

#include "io/reading/rows.hpp"
#include "io/reading/time_form.hpp"
#include "levykit/io/table.hpp"

namespace date {
class time_zone;
}

namespace levykit::io {

/// Converts between UTC and the clocks of one zone. It remembers the last stretch with one offset.
class Zone {
 public:
  Zone() = default;
  Zone(const std::string& name, std::string_view option);

  [[nodiscard]] bool is_known() const { return zone_ != nullptr; }
  [[nodiscard]] double local_of(double utc);
  /// Null for a time that the clocks skip. In an hour that they repeat, the order of the calls tells which is meant.
  [[nodiscard]] std::optional<double> utc_of(double local);

 private:
  void remember(double utc);

  const date::time_zone* zone_ = nullptr;
  double begin_ = 0;
  double end_ = 0;
  double offset_ = 0;
  std::optional<double> last_local_;
  double last_step_ = 0;
  bool is_repeated_ = false;
  bool has_turned_ = false;
};

/// Turns the times of one table into seconds since 1970, and keeps the rows inside `--from`, `--to` and `--session`.
/// It must see the blocks in order.
class Clock {
 public:
  Clock(const TimeForm& form, const ReadOptions& options, const std::string& table);

  /// Sets the block's `fault` if a time cannot be.
  void convert(Block& block);
  void select(Block& block);
  [[nodiscard]] std::string description() const;

 private:
  struct Limit {
    double time = 0;
    bool is_utc = false;
  };

  [[nodiscard]] Limit limit_of(const std::string& text, const char* option, bool is_end) const;
  void read_session(std::string_view text);
  double from_epoch(double written);

  const TimeForm& form_;
  std::string zone_name_;
  Zone written_in_;  ///< Known if times are converted from it.
  Zone shown_in_;    ///< Known if limits and the session are in it; else they are on the clock as written.
  std::optional<Limit> from_;
  std::optional<Limit> to_;
  std::optional<std::array<double, 2>> session_;
  double units_ = 1;
  std::array<bool, 4> units_seen_{};
  double last_ = 0;
  std::optional<double> last_of_day_;
  double direction_ = 0;
};

}  // namespace levykit::io
