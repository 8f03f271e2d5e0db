#include <algorithm>

#include "core/require.hpp"
#include "model/listed_measures.hpp"

namespace levykit::model {
namespace {

class TabulatedMeasure final : public ListedMeasure {
 public:
  TabulatedMeasure(TabulatedSide down, TabulatedSide up) : tables_{std::move(down), std::move(up)} {}

  [[nodiscard]] double log_density(Side side, double size) const override {
    const auto& [sizes, logs, tail] = table(side);
    if (sizes.empty() || size < sizes.front()) return -infinity;
    if (size == sizes.back()) return logs.back();
    if (size > sizes.back())
      return tail ? logs.back() - tail->rate * (size - sizes.back()) - tail->power * std::log(size / sizes.back())
                  : -infinity;
    const std::size_t j = std::ranges::upper_bound(sizes, size) - sizes.begin() - 1;
    return logs[j] + (logs[j + 1] - logs[j]) * std::log(size / sizes[j]) / std::log(sizes[j + 1] / sizes[j]);
  }

  [[nodiscard]] Shape shape(Side side) const override {
    const auto& [sizes, logs, tail] = table(side);
    if (sizes.empty() || (sizes.size() == 1 && !tail)) return {};
    return {.has_jumps = true,
            .reaches_zero = false,
            .unbounded = tail.has_value(),
            .tail_index = tail && tail->rate == 0 ? tail->power - 1 : infinity};
  }

  [[nodiscard]] std::vector<double> knots(Side side) const override {
    const auto& [sizes, logs, tail] = table(side);
    std::vector<double> knots = sizes;
    if (tail && tail->rate > 0 && -tail->power / tail->rate > sizes.back()) knots.push_back(-tail->power / tail->rate);
    return knots;
  }

  [[nodiscard]] bool is_symmetric() const override {
    const auto& [down, up] = tables_;
    const auto tail_of = [](const TabulatedSide& table) {
      return table.tail ? std::array{table.tail->rate, table.tail->power} : std::array{-1.0, 0.0};
    };
    return down.sizes == up.sizes && down.log_densities == up.log_densities && tail_of(down) == tail_of(up);
  }

  [[nodiscard]] Value::Object lists() const override {
    const auto saved = [](const TabulatedSide& table) {
      Value tail;
      if (table.tail) tail = {Value::Object{{"rate", {table.tail->rate}}, {"power", {table.tail->power}}}};
      return Value{Value::Object{{"sizes", {table.sizes}}, {"log_densities", {table.log_densities}}, {"tail", tail}}};
    };
    return {{"down", saved(table(Side::down))}, {"up", saved(table(Side::up))}};
  }

  [[nodiscard]] std::shared_ptr<const Measure> scaled(double factor, double speed) const override {
    std::array<TabulatedSide, 2> tables = tables_;
    for (auto& [sizes, logs, tail] : tables) {
      for (double& size : sizes) size *= std::abs(factor);
      for (double& level : logs) level += std::log(speed / std::abs(factor));
      if (tail) tail->rate /= std::abs(factor);
    }
    if (factor < 0) std::swap(tables[0], tables[1]);
    return tabulated_measure(std::move(tables[0]), std::move(tables[1]));
  }

 private:
  [[nodiscard]] const TabulatedSide& table(Side side) const { return tables_[static_cast<std::size_t>(side)]; }

  std::array<TabulatedSide, 2> tables_;
};

void check(const TabulatedSide& table, const char* side) {
  const auto& [sizes, logs, tail] = table;
  require(sizes.size() == logs.size(), "tabulated: {} has {} sizes and {} log densities; they must be as many", side,
          sizes.size(), logs.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    require(sizes[i] > (i > 0 ? sizes[i - 1] : 0) && sizes[i] < 1e200,
            "tabulated: size {} of {} is {}; sizes must be positive, finite and increasing", i + 1, side, sizes[i]);
    require(std::isfinite(logs[i]) && logs[i] < 700,
            "tabulated: log density {} of {} is {}; it must be finite and below 700", i + 1, side, logs[i]);
  }
  if (!tail || sizes.empty()) return;
  require(std::isfinite(tail->rate) && std::isfinite(tail->power) &&
              (tail->rate > 0 || (tail->rate == 0 && tail->power > 1)),
          "tabulated: the tail of {} has rate {} and power {}; it needs a rate above 0, or rate 0 and a power above 1",
          side, tail->rate, tail->power);
}

TabulatedSide read_side(const Value* saved, const std::string& place) {
  if (saved == nullptr || saved->is_null()) return {};
  TabulatedSide table{saved->at("sizes", place).as_numbers(place + ".sizes"),
                      saved->at("log_densities", place).as_numbers(place + ".log_densities")};
  if (const Value* tail = saved->find("tail"); tail != nullptr && !tail->is_null())
    table.tail = {tail->at("rate", place + ".tail").as_number(place + ".tail.rate"),
                  tail->at("power", place + ".tail").as_number(place + ".tail.power")};
  return table;
}

}  // namespace

std::shared_ptr<const Measure> tabulated_measure(TabulatedSide down, TabulatedSide up) {
  check(down, "down");
  check(up, "up");
  return std::make_shared<TabulatedMeasure>(std::move(down), std::move(up));
}

std::shared_ptr<const Measure> read_tabulated_measure(const Value& parameters) {
  return tabulated_measure(read_side(parameters.find("down"), "tabulated: down"),
                           read_side(parameters.find("up"), "tabulated: up"));
}

}  // namespace levykit::model
