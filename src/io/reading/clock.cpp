#include "io/reading/clock.hpp"

#include <date/tz.h>
#include <fmt/format.h>

#include <cmath>

#include "core/require.hpp"
#include "io/reading/cells.hpp"

namespace levykit::io {
namespace {

using Type = TimeForm::Type;

constexpr std::array epoch_units{1.0, 1e3, 1e6, 1e9};
constexpr double latest_epoch = 1e10;  // The year 2286.
constexpr double first_time = -62'135'596'800;
constexpr double last_time = 253'402'300'800;
constexpr double excel_day_of_1970 = 25'569;

std::chrono::seconds whole_seconds(double time) { return std::chrono::seconds(std::llround(std::floor(time))); }

double units_by_size(double written) {
  return *std::ranges::find_if(epoch_units,
                               [&](double units) { return std::abs(written) / units < latest_epoch || units == 1e9; });
}

}  // namespace

Zone::Zone(const std::string& name, std::string_view option) {
  try {
    zone_ = date::locate_zone(name);
  } catch (const std::runtime_error&) {
    refuse("`{}` needs a zone such as UTC or America/New_York, and {} is not one", option, quote(name));
  }
}

void Zone::remember(double utc) {
  const date::sys_info info = zone_->get_info(date::sys_seconds(whole_seconds(utc)));
  begin_ = static_cast<double>(info.begin.time_since_epoch().count());
  end_ = static_cast<double>(info.end.time_since_epoch().count());
  offset_ = static_cast<double>(info.offset.count());
}

double Zone::local_of(double utc) {
  if (utc < begin_ || utc >= end_) remember(utc);
  return utc + offset_;
}

std::optional<double> Zone::utc_of(double local) {
  const double step = local - last_local_.value_or(local);
  last_local_ = local;
  date::local_info info{};
  if (local < begin_ + 2 * seconds_per_day || local > end_ - 2 * seconds_per_day) {
    info = zone_->get_info(date::local_seconds(whole_seconds(local)));
    remember(local - static_cast<double>(info.first.offset.count()));
    offset_ = static_cast<double>(info.first.offset.count());
  }
  if (info.result == date::local_info::nonexistent) return std::nullopt;
  if (!std::exchange(is_repeated_, info.result == date::local_info::ambiguous)) {
    has_turned_ = false;
    if (step != 0) last_step_ = step;
  }
  if (!is_repeated_) return local - offset_;
  // The hour's second pass starts where the clock turns back, or where hourly rows repeat a time.
  const auto shift = static_cast<double>((info.first.offset - info.second.offset).count());
  has_turned_ |= step * last_step_ < 0 || (step == 0 && std::abs(last_step_) == shift);
  return local - offset_ + (has_turned_ == (last_step_ >= 0) ? shift : 0);
}

Clock::Clock(const TimeForm& form, const ReadOptions& options, const std::string& table) : form_(form) {
  require(form.type != Type::none || !(options.from || options.to),
          "`--from` and `--to` need times, and {} has none; name their column with `--time`", table);
  require(form.axis() == TimeAxis::timestamps || !(options.session || options.timezone),
          "`--session` and `--timezone` need timestamps, and {} has none; name their column with `--time`", table);
  if (options.timezone) {
    shown_in_ = Zone(*options.timezone, "--timezone");
    // A bare date names a day, which converting would turn into the day before.
    const bool is_local = form.type != Type::epoch && !form.has_offsets;
    if (is_local && !form.has_clock) shown_in_ = Zone();
    if (is_local) written_in_ = shown_in_;
    zone_name_ = *options.timezone;
  }
  if (options.from) from_ = limit_of(*options.from, "--from", false);
  if (options.to) to_ = limit_of(*options.to, "--to", true);
  if (options.session) read_session(*options.session);
  if (!shown_in_.is_known() && !form.zone.empty() && (from_ || to_ || session_))
    shown_in_ = Zone(form.zone, "--timezone");
  units_ = form.epoch_units > 0 ? form.epoch_units : units_by_size(form.typical_epoch);
  last_ = form.typical_epoch / units_;
}

Clock::Limit Clock::limit_of(const std::string& text, const char* option, bool is_end) const {
  if (form_.type == Type::numbers) {
    double number = 0;
    require(parse_plain(text, number), "`{}` is {}; the times are plain numbers, so it must be one", option,
            quote(text));
    return {number};
  }
  const bool is_year = text.size() == 4;
  const std::string spelled = is_year ? text + (is_end ? "-12" : "-01") : text;
  std::string_view rest = spelled;
  const auto date = take_date(rest);
  TimeOfDay clock;
  const bool is_iso = date && date->shape == DateParts::Shape::year_first && parse_time_of_day(rest, clock);
  const auto day = is_iso ? day_number(date->parts[0], date->parts[1], date->parts[2]) : std::nullopt;
  require(day.has_value(), "`{}` is {}; it must be like 2024, 2024-03, 2024-03-31 or 2024-03-31T16:00", option,
          quote(text));
  const double time = *day * seconds_per_day + (clock.seconds - clock.offset) + clock.fraction;
  if (!is_end || !rest.empty()) return {time, clock.has_offset};
  int days = 1;
  while (date->whole_month && day_number(date->parts[0], date->parts[1], days + 1)) ++days;
  return {std::nextafter(time + days * seconds_per_day, -HUGE_VAL)};
}

void Clock::read_session(std::string_view text) {
  const std::string_view hours = text.substr(0, text.find(' '));
  const std::size_t dash = hours.find('-');
  TimeOfDay open;
  TimeOfDay close;
  require(dash > 0 && dash < hours.size() - 1 && dash != std::string_view::npos &&
              parse_time_of_day(hours.substr(0, dash), open) && parse_time_of_day(hours.substr(dash + 1), close) &&
              !close.has_offset,
          "`--session` is {}; it must be like 09:30-16:00, or \"09:30-16:00 America/New_York\"", quote(text));
  session_ = {open.seconds + open.fraction, close.seconds + close.fraction};
  if (const std::string_view zone = trimmed(text.substr(hours.size())); !zone.empty())
    shown_in_ = Zone(std::string(zone), "--session");
}

/// Near 1970 a number's size does not tell its unit, so the unit changes only where the time would leap without it.
double Clock::from_epoch(double written) {
  const auto is_near = [&](double units) { return std::abs(written / units - last_) <= 0.2 * std::abs(last_); };
  if (form_.epoch_units == 0 && !is_near(units_)) [[unlikely]] {
    const auto* near = std::ranges::find_if(epoch_units, is_near);
    if (near != epoch_units.end()) {
      units_ = *near;
    } else if (std::abs(written / units_) >= latest_epoch || (std::abs(written) > 1e8 && std::abs(last_) > 1e8)) {
      units_ = units_by_size(written);
    }
  }
  units_seen_[units_ < 1e6 ? (units_ < 1e3 ? 0 : 1) : (units_ < 1e9 ? 2 : 3)] = true;
  return last_ = written / units_;
}

void Clock::convert(Block& block) {
  std::vector<double>& times = block.rows.times;
  const auto fail = [&](std::size_t row, std::string message) {
    block.fault = Fault{block.rows.lines[row], std::move(message)};
  };
  if (form_.is_numeric() && form_.type != Type::numbers) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      // Spreadsheets keep times to the millisecond.
      if (form_.type == Type::excel)
        times[i] = std::round((times[i] - excel_day_of_1970) * seconds_per_day * 1e3) / 1e3;
      if (form_.type == Type::epoch) times[i] = from_epoch(times[i]);
      if (times[i] < first_time || times[i] >= last_time)
        return fail(i, "the time is outside the years 1 to 9999; correct it, or give `--time-format`");
    }
  }
  for (std::size_t i = 0; form_.type == Type::time_of_day && i < times.size(); ++i) {
    const double step = times[i] - last_of_day_.value_or(times[i]);
    last_of_day_ = times[i];
    if (direction_ == 0) direction_ = step;
    if (step * direction_ < 0 && std::abs(step) > 60)
      return fail(i,
                  "the time of day starts again, and no column gives the date; name both with `--time`, or give "
                  "`--time none` and `--step`");
  }
  for (std::size_t i = 0; written_in_.is_known() && i < times.size(); ++i) {
    const auto utc = written_in_.utc_of(times[i]);
    if (!utc)
      return fail(i,
                  fmt::format("clocks in {} skip {}; correct `--timezone`", zone_name_, Time{times[i], true}.text()));
    times[i] = *utc;
  }
}

void Clock::select(Block& block) {
  if (!from_ && !to_ && !session_) return;
  Rows& rows = block.rows;
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double utc = rows.times[i];
    const double local =
        shown_in_.is_known() ? shown_in_.local_of(utc) : utc + (rows.offsets.empty() ? 0 : rows.offsets[i]);
    const double of_day = local - seconds_per_day * std::floor(local / seconds_per_day);
    const auto [open, close] = session_.value_or(std::array{0.0, seconds_per_day});
    if ((from_ && (from_->is_utc ? utc : local) < from_->time) || (to_ && (to_->is_utc ? utc : local) > to_->time)) {
      block.drop(Drop::out_of_dates, rows.lines[i]);
    } else if (open <= close ? of_day < open || of_day > close : of_day < open && of_day > close) {
      block.drop(Drop::out_of_session, rows.lines[i]);
    } else {
      kept.push_back(i);
    }
  }
  rows.for_each_column([&](auto& column) {
    if (column.empty()) return;
    for (std::size_t k = 0; k < kept.size(); ++k) column[k] = column[kept[k]];
    column.resize(kept.size());
  });
}

std::string Clock::description() const {
  constexpr std::array names{"seconds", "milliseconds", "microseconds", "nanoseconds"};
  std::vector<const char*> units;
  for (std::size_t k = 0; k < names.size(); ++k)
    if (units_seen_[k]) units.push_back(names[k]);
  std::string text = form_.description();
  if (!units.empty()) text += fmt::format(" in {}", fmt::join(units, " and "));
  if (written_in_.is_known()) text += ", in " + zone_name_;
  return form_.has_offsets || written_in_.is_known() ? text + ", shown in UTC" : text;
}

}  // namespace levykit::io
