// Times one job through the C++ library, with its input already in memory. bench/run.py calls it as
//   levykit_bench [--benchmark_...] JOB INPUT [option=value...]

#include <benchmark/benchmark.h>

#include <functional>

#include "levykit/core/options.hpp"
#include "levykit/estimate/estimate.hpp"
#include "levykit/fit/fit.hpp"
#include "levykit/io/learn_table.hpp"
#include "levykit/io/model_file.hpp"
#include "levykit/io/summaries.hpp"
#include "levykit/pac/bound.hpp"
#include "levykit/report/page.hpp"
#include "levykit/risk/risk.hpp"
#include "levykit/simulate/simulate.hpp"
#include "levykit/study/studies.hpp"

namespace levykit {
namespace {

using Words = std::span<const std::string>;
using Job = std::function<void()>;

void set_all(const std::vector<Option>& options, Words settings) {
  for (const std::string& setting : settings) {
    const std::size_t split = setting.find('=');
    const std::string value = setting.substr(split + 1);
    set_option(options, setting.substr(0, split), value == "True" ? Value{true} : Value{value});
  }
}

template <class Options, class Input, class Function>
Job with(Input input, Words settings, Function function) {
  Options options;
  set_all(options_of(options), settings);
  return [input = std::move(input), options, function] { benchmark::DoNotOptimize(function(input, options)); };
}

Job job_of(const std::string& name, const std::string& input, Words settings) {
  const auto series = [&] { return io::read_series({input}); };
  if (name == "estimate")
    return with<EstimateOptions>(
        series(), settings, [](const Series& data, const auto& options) { return estimate(data.view(), options); });
  if (name == "report")
    return with<EstimateOptions>(series(), settings, [](const Series& data, const auto& options) {
      return to_html(page(estimate(data.view(), options)));
    });
  if (name == "file")
    return with<EstimateOptions>(input, settings, [](const std::string& path, const auto& options) {
      return estimate(io::summarize_tables({path}), options);
    });
  if (name == "fit")
    return with<FitOptions>(series(), settings,
                            [](const Series& data, const auto& options) { return fit(data.view(), options); });
  if (name == "risk")
    return with<RiskOptions>(series(), settings,
                             [](const Series& data, const auto& options) { return risk(data.view(), options); });
  if (name == "simulate")
    return with<SimulationOptions>(input, settings, [](const std::string& model, const auto& options) {
      return simulate(io::load_vector_model(model), options);
    });
  if (name == "bound")
    return with<BoundOptions>(input, settings, [](const std::string& model, const auto& options) {
      return bound(io::load_vector_model(model), options);
    });
  if (name == "learn")
    return with<LearnOptions>(
        io::read_target_and_features({input}, {}, {.value = "y"}), settings,
        [](const io::Columns& columns, const auto& options) { return learn(io::learn_data(columns), options); });
  for (const StudyJob& study : study_jobs()) {
    if (name != "study" || study.name != input) continue;
    set_all(study.options, settings);
    return [study] { benchmark::DoNotOptimize(study.run({})); };
  }
  throw InputError("there is no job " + name);
}

}  // namespace
}  // namespace levykit

int main(int count, char** words) {
  benchmark::Initialize(&count, words);
  const std::vector<std::string> arguments(words + 1, words + count);
  const levykit::Job job = levykit::job_of(arguments.at(0), arguments.at(1), std::span(arguments).subspan(2));
  const auto repeat = [&](benchmark::State& state) {
    while (state.KeepRunning()) job();
  };
  benchmark::RegisterBenchmark(arguments[0].c_str(), repeat)->UseRealTime()->Unit(benchmark::kMillisecond);
  benchmark::RunSpecifiedBenchmarks();
}
