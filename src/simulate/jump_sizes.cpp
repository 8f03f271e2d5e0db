#include "simulate/jump_sizes.hpp"

#include <algorithm>

#include "model/panels.hpp"
#include "numerics/legendre.hpp"

namespace levykit::simulation {

JumpSizes::JumpSizes(Model model, double low, double high) : model_(std::move(model)) {
  for (const auto& [size, rate] : model_.atoms())
    if (std::abs(size) > low && std::abs(size) <= high) add({.low = size, .high = size}, rate);
  for (const Model::Term& term : model_.parts())
    for (const Side side : model::both_sides)
      if (term.measure->shape(side).has_jumps) add_side(term.measure->panels(side), sign_of(side), low, high);
}

void JumpSizes::add(const Cell& cell, double mass) {
  if (mass <= 0) return;
  cells_.push_back(cell);
  cumulative_.push_back(rate() + mass);
}

void JumpSizes::add_side(const model::Panels& panels, double sign, double low, double high) {
  const std::vector<double>& edges = panels.edges();
  const auto add_power_law = [&](double from, double to, double index) {
    if (from < to) add({.sign = sign, .low = from, .high = to, .index = index}, panels.moment(0, from, to));
  };
  add_power_law(low, std::min(high, edges.front()), panels.shape().head_index);
  for (std::size_t j = 0; j + 1 < edges.size(); ++j) {
    Cell cell{.sign = sign, .low = std::max(low, edges[j]), .high = std::min(high, edges[j + 1]), .panels = &panels};
    if (cell.low >= cell.high) continue;
    const double mass = panels.moment(0, cell.low, cell.high);
    if (mass < 1e-18 * rate()) continue;
    cell.floor = cell.ceiling = panels.density(cell.low);
    const auto widen = [&](double size) {
      const double height = panels.density(size);
      cell.floor = std::min(cell.floor, height);
      cell.ceiling = std::max(cell.ceiling, height);
    };
    for (const double node : numerics::nodes_between(cell.low, cell.high)) widen(node);
    widen(std::nextafter(cell.high, 0.0));
    // The density is smooth on a panel, so an extreme between two nodes is within this margin.
    const double margin = (cell.ceiling - cell.floor) / 8;
    cell.floor -= margin;
    cell.ceiling += margin;
    add(cell, mass);
  }
  add_power_law(std::max(low, edges.back()), high, panels.shape().tail_index);
}

double JumpSizes::draw(const Cell& cell, numerics::RandomStream& random) {
  if (cell.low == cell.high) return cell.low;
  if (cell.panels == nullptr) {
    const double span = std::log(cell.high) - std::log(cell.low);
    if (cell.index == 0) return cell.low * std::exp(span * random.uniform());
    const double share = random.uniform() * std::expm1(-std::abs(cell.index) * span);
    return (cell.index > 0 ? cell.low : cell.high) * std::exp(-std::log1p(share) / cell.index);
  }
  while (true) {
    const double size = cell.low + (cell.high - cell.low) * random.uniform();
    const double height = cell.ceiling * random.uniform();
    if (height <= cell.floor || height <= cell.panels->density(size)) return size;
  }
}

void JumpSizes::fill(numerics::RandomStream& random, std::span<double> sizes) const {
  random.fill_uniform(sizes);
  for (double& size : sizes) {
    // A search without branches, since none of them could be predicted.
    const double target = size * rate();
    std::size_t first = 0;
    for (std::size_t count = cells_.size(); count > 1; count -= count / 2)
      first += cumulative_[first + count / 2 - 1] < target ? count / 2 : 0;
    size = cells_[first].sign * draw(cells_[first], random);
  }
}

}  // namespace levykit::simulation
