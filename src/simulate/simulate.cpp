#include "levykit/simulate/simulate.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/require.hpp"
#include "levykit/core/monitor.hpp"
#include "model/covariance.hpp"
#include "numerics/parallel.hpp"
#include "numerics/random.hpp"

namespace levykit {
namespace {

constexpr double most_numbers = 1e12;
constexpr std::size_t batch_numbers =
    1 << 18;  ///< Handed over at once. It is also a huge page, which one thread fills.

/// The steps that share a random stream. They run on from one path into the next.
std::size_t block_steps(std::size_t dimension) { return std::max<std::size_t>(32, 8192 / dimension / 32 * 32); }

/// Turns increments into levels or prices, piece by piece, and starts each path afresh.
class PathBuilder {
 public:
  PathBuilder(const Simulation& simulation, Kind kind)
      : steps_(simulation.n),
        is_price_(kind == Kind::prices),
        start_(simulation.start.value_or(is_price_ ? 100 : 0)),
        sums_(simulation.model.dimension()) {
    require(!is_price_ || start_ > 0, "`--start` is {}; a price must be positive", start_);
  }

  /// Returns the values written, for which there must be room.
  std::span<double> extend(std::span<const double> increments, double* values) {
    double* next = values;
    for (std::size_t i = 0; i < increments.size(); --left_) {
      if (left_ == 0) {
        left_ = steps_;
        for (double& sum : sums_) *next++ = sum = 0;
      }
      for (double& sum : sums_) *next++ = sum += increments[i++];
    }
    numerics::parallel_chunks(next - values, 1 << 15, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
      for (double& value : std::span(values + begin, values + end)) {
        value = is_price_ ? start_ * std::exp(value) : start_ + value;
        require(!is_price_ || std::isnormal(value),
                "a price has left the range of floating point; ask for `--kind levels`, or for a shorter `--step`");
      }
    });
    return {values, next};
  }

 private:
  std::int64_t steps_;
  bool is_price_;
  double start_;
  std::vector<double> sums_;
  std::int64_t left_ = 0;
};

Buffer whole_paths(const Simulation& simulation, Kind kind) {
  const std::size_t starts = simulation.paths * simulation.model.dimension();
  require(simulation.increments.size() > 0 && simulation.increments.size() == starts * simulation.n,
          "this simulation lists events, and has no path");
  Buffer values(simulation.increments.size() + starts);
  PathBuilder(simulation, kind).extend(simulation.increments.span(), values.data());
  return values;
}

Simulation outline_of(const VectorModel& model, const SimulationOptions& options) {
  require(options.n >= 1, "`--n` is {}; it must be at least 1", options.n);
  require(options.paths >= 1, "`--paths` is {}; it must be at least 1", options.paths);
  const double numbers = static_cast<double>(options.n) * options.paths * model.dimension();
  require(numbers <= most_numbers, "`--n` and `--paths` ask for {:.3g} numbers; the limit is {:g}", numbers,
          most_numbers);
  require(!options.step || !options.duration, "give `--step` or `--duration`, not both");
  const double time = options.step.value_or(options.duration.value_or(1));
  require(time > 0 && time < Model::unbounded, "`--{}` is {}; it must be positive and finite",
          options.step ? "step" : "duration", time);
  require(std::isfinite(options.start.value_or(0)), "`--start` must be a finite number");
  require(options.above.value_or(0) >= 0 && std::isfinite(options.above.value_or(0)),
          "`--above` is {}; it must be at least 0 and finite", options.above.value_or(0));
  require(!options.above || options.kind == Kind::events || options.kind == SimulationOptions{}.kind,
          "`--above` lists events, and cannot go with `--kind {}`", name_of(options.kind));
  return {.model = model,
          .kind = options.above ? Kind::events : options.kind,
          .n = options.n,
          .step = options.duration ? time / options.n : time,
          .paths = options.paths,
          .seed = options.seed ? *options.seed : std::random_device()(),
          .start = options.start,
          .above = options.above.value_or(0),
          .method = "exact"};
}

/// Events are drawn in equal slices of each path, which hold some thousands each.
struct Slices {
  Slices(const Simulation& outline, double rate)
      : seed(outline.seed),
        per_path(static_cast<std::size_t>(rate * outline.n * outline.step / 4096) + 1),
        count(per_path * outline.paths),
        length(outline.n * outline.step / per_path),
        mean(rate * length) {}

  [[nodiscard]] numerics::RandomStream random(std::size_t slice) const {
    return numerics::RandomStream(seed, 2 * slice);
  }

  std::uint64_t seed;
  std::size_t per_path;
  std::size_t count;
  double length;
  double mean;
};

/// Ordered uniform times are the partial sums of exponentials over their total.
void append_events(const Slices& slices, std::size_t slice, const JumpSampler& jumps, std::vector<double>& rows) {
  numerics::RandomStream random = slices.random(slice);
  std::vector<double> sizes(random.poisson(slices.mean));
  if (sizes.empty()) return;
  jumps.fill({slices.seed, 2 * slice + 1}, sizes);
  std::vector<double> waits(sizes.size() + 1);
  random.fill_exponential(waits);
  std::partial_sum(waits.begin(), waits.end(), waits.begin());
  const std::size_t path = slice / slices.per_path + 1;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const double time = (slice % slices.per_path + waits[i] / waits.back()) * slices.length;
    rows.insert(rows.end(), {static_cast<double>(path), time, sizes[i]});
  }
}

}  // namespace

Buffer Simulation::levels() const { return whole_paths(*this, Kind::levels); }
Buffer Simulation::prices() const { return whole_paths(*this, Kind::prices); }

Simulator::Simulator(const VectorModel& model, const SimulationOptions& options)
    : outline_(outline_of(model, options)), loadings_(model.loadings()) {
  if (outline_.kind == Kind::events) {
    require(model.dimension() == 1, "events are listed for a real process; simulate those of each component");
    jumps_.emplace(model.along(std::array{1.0}), outline_.above);
    const double expected = jumps_->rate() * outline_.n * outline_.step * outline_.paths;
    require(expected <= most_numbers, "there would be {:.3g} events, and the limit is {:g}; raise `--above`", expected,
            most_numbers);
    return;
  }
  for (const Model& component : model.components()) samplers_.emplace_back(component, outline_.step);
  const VectorModel::Matrix root = model::covariance_root(model.covariance());
  for (std::size_t k = 0; k < root.size(); ++k) {
    if (std::ranges::all_of(root, [&](const auto& row) { return row[k] == 0; })) continue;
    samplers_.emplace_back(Model("brownian", {{"sigma", 1}}), outline_.step);
    for (std::size_t i = 0; i < root.size(); ++i) loadings_[i].push_back(root[i][k]);
  }
  for (const IncrementSampler& sampler : samplers_) {
    outline_.error += sampler.error();
    if (sampler.error() > 0) outline_.method = sampler.method();
  }
}

void Simulator::fill_increments(std::size_t first_block, std::span<double> increments) const {
  const std::size_t dimension = loadings_.size();
  const std::size_t block_size = block_steps(dimension) * dimension;
  const auto fill_block = [&](std::size_t block, std::span<double> out) {
    const auto seed_of = [&](std::size_t k) {
      return Seed{static_cast<std::uint64_t>(outline_.seed), (first_block + block) * samplers_.size() + k};
    };
    if (dimension == 1 && loadings_[0] == std::vector{1.0}) return samplers_[0].fill(seed_of(0), out);
    std::ranges::fill(out, 0);
    std::vector<double> draws(out.size() / dimension);
    for (std::size_t k = 0; k < samplers_.size(); ++k) {
      samplers_[k].fill(seed_of(k), draws);
      for (std::size_t i = 0; i < dimension; ++i)
        if (const double loading = loadings_[i][k]; loading != 0)
          for (std::size_t row = 0; row < draws.size(); ++row) out[row * dimension + i] += loading * draws[row];
    }
  };
  const std::size_t blocks = numerics::chunk_count(increments.size(), block_size);
  const std::size_t group = increments.size() > 8 * batch_numbers ? batch_numbers / block_size : 1;
  numerics::parallel_chunks(blocks, group, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
    for (std::size_t block = begin; block < end; ++block) {
      const auto rest = increments.subspan(block * block_size);
      fill_block(block, rest.first(std::min(block_size, rest.size())));
    }
  });
}

std::size_t Simulator::row_count() const {
  if (!jumps_) return outline_.paths * (outline_.n + (outline_.kind == Kind::increments ? 0 : 1));
  const Slices slices(outline_, jumps_->rate());
  std::size_t count = 0;
  for (std::size_t slice = 0; slice < slices.count; ++slice) {
    count += slices.random(slice).poisson(slices.mean);
    if (slice % 4096 == 0) stop_if_asked();
  }
  return count;
}

void Simulator::stream_events(const std::function<void(std::span<const double>)>& take) const {
  const Slices slices(outline_, jumps_->rate());
  const auto group = static_cast<std::size_t>(4096 / (1 + slices.mean)) + 1;
  std::array<std::vector<double>, 32> rows;
  std::vector<double> batch;
  for (std::size_t first = 0; first < slices.count; first += group * rows.size()) {
    numerics::parallel_for(rows.size(), [&](std::size_t i) {
      rows[i].clear();
      for (std::size_t slice = first + i * group; slice < std::min(slices.count, first + (i + 1) * group); ++slice)
        append_events(slices, slice, *jumps_, rows[i]);
    });
    batch.clear();
    for (const auto& piece : rows) batch.insert(batch.end(), piece.begin(), piece.end());
    take(batch);
    report_progress("simulating", static_cast<double>(first) / slices.count);
  }
}

void Simulator::stream(const std::function<void(std::span<const double>)>& take) const {
  if (jumps_) return stream_events(take);
  const std::size_t dimension = loadings_.size();
  const std::size_t block_size = block_steps(dimension) * dimension;
  const std::size_t total = outline_.n * outline_.paths * dimension;
  const Buffer batch(std::min(total, batch_numbers / block_size * block_size));
  const Buffer values(2 * batch.size());
  PathBuilder builder(outline_, outline_.kind);
  for (std::size_t done = 0; done < total; done += batch.size()) {
    const auto increments = batch.span().first(std::min(batch.size(), total - done));
    fill_increments(done / block_size, increments);
    take(outline_.kind == Kind::increments ? increments : builder.extend(increments, values.data()));
    report_progress("simulating", static_cast<double>(done + increments.size()) / total);
  }
}

Simulation Simulator::run() const {
  Simulation result = outline_;
  if (!jumps_) {
    result.increments = Buffer(outline_.n * outline_.paths * loadings_.size());
    fill_increments(0, result.increments.span());
    return result;
  }
  const std::size_t count = row_count();
  const std::array columns{&result.jump_paths, &result.jump_times, &result.jump_sizes};
  std::ignore = Buffer(columns.size() * count);  // Refuses what fits one column at a time but not together.
  for (Buffer* column : columns) *column = Buffer(count);
  std::size_t row = 0;
  stream_events([&](std::span<const double> rows) {
    for (std::size_t i = 0; i < rows.size(); ++row)
      for (Buffer* column : columns) (*column)[row] = rows[i++];
  });
  return result;
}

Simulation simulate(const VectorModel& model, const SimulationOptions& options) {
  return Simulator(model, options).run();
}

}  // namespace levykit
