#include "levykit/estimate/groups.hpp"

#include <algorithm>
#include <map>

#include "estimate/counts.hpp"
#include "numerics/parallel.hpp"
#include "numerics/roots.hpp"

namespace levykit {
namespace {

/// The size on one side that jumps pass at this rate, or NaN if those that can be seen are rarer.
double size_with_rate(const Estimate& estimate, int sign, double rate) {
  const SideSupport& side = estimate.support.side(sign);
  const auto excess = [&](double log_size) {
    return estimation::fitted_rate_beyond(side, estimate.duration, std::exp(log_size)) - rate;
  };
  if (side.curve.sizes.empty()) return NAN;
  const double low = std::log(std::max(side.near, side.curve.sizes.front()));
  const double high = std::log(1e6 * side.far);
  return excess(low) > 0 && excess(high) < 0 ? sign * std::exp(numerics::find_root(excess, low, high, 1e-9)) : NAN;
}

GroupRow row_of(const std::string& key, const Estimate& estimate) {
  GroupRow row{key,
               static_cast<double>(estimate.input.values),
               estimate.duration,
               estimate.volatility,
               estimate.drift,
               estimate.jump_count,
               size_with_rate(estimate, -1, 0.1),
               size_with_rate(estimate, 1, 0.1)};
  for (const Warning& warning : estimate.warnings) row.warnings.push_back(warning.code);
  return row;
}

}  // namespace

GroupEstimates estimate_each(const std::vector<std::string>& keys,
                             const std::function<Summary(std::size_t)>& summary_of, const EstimateOptions& options) {
  check_options(options);
  GroupEstimates groups{.table = std::vector<GroupRow>(keys.size()),
                        .estimates = std::vector<std::optional<Estimate>>(keys.size())};
  const auto estimate_one = [&](std::size_t i) {
    try {
      groups.table[i] = row_of(keys[i], groups.estimates[i].emplace(estimate(summary_of(i), options)));
    } catch (const InputError& error) {
      groups.table[i] = {.key = keys[i], .error = error.what()};
    }
  };
  numerics::parallel_for(keys.size(), estimate_one, "groups");
  return groups;
}

GroupEstimates gather_groups(std::vector<GroupEstimates> parts) {
  std::multimap<std::string, std::pair<GroupRow*, std::optional<Estimate>*>> by_key;
  for (GroupEstimates& part : parts)
    for (std::size_t i = 0; i < part.table.size(); ++i)
      by_key.emplace(part.table[i].key, std::pair(&part.table[i], &part.estimates.at(i)));
  GroupEstimates all;
  for (const auto& [key, group] : by_key) {
    all.table.push_back(std::move(*group.first));
    all.estimates.push_back(std::move(*group.second));
  }
  return all;
}

}  // namespace levykit
