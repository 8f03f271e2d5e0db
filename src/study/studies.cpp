#include "levykit/study/studies.hpp"

namespace levykit {
namespace {

template <class Options>
StudyJob job(Study (*study)(const std::optional<Model>&, const Options&), const char* name, const char* description,
             const char* example) {
  const auto options = std::make_shared<Options>();
  return {name, description, example, options_of(*options),
          [study, options](const std::optional<Model>& model) { return study(model, *options); }};
}

}  // namespace

std::array<StudyJob, study_count> study_jobs() {
  return {job(study_risk, "risk", "Check that the projection estimate is unbiased, with the risk (2.14)",
              "gamma:shape=2,scale=1 --window 0.1,3 --degree 2"),
          job(study_oracle, "oracle", "Compare the selected model's risk with the best model's, for each penalty",
              "merton:rate=5,mean=1,sd=0.2 --degree 0 --max-cells 48"),
          job(study_rate, "rate", "Measure how fast the risk falls as the time observed grows",
              "gamma:shape=2,scale=1 --window 0.1,3 --alpha 2"),
          job(study_discrete, "discrete", "Show sums over increments approaching sums over jumps as the step shrinks",
              "nig:alpha=1,beta=0,delta=1 --window 0.5,3"),
          job(study_concentration, "concentration",
              "Count how often the concentration inequalities and the confidence ball fail",
              "gamma:shape=2,scale=1 --jumps 50"),
          job(study_coverage, "coverage", "Count how often the estimate's intervals and band hold the truth",
              "kou:rate=50,p_up=0.4,eta_up=40,eta_down=30,sigma=0.15 --duration 10 --steps 2520"),
          job(study_pac, "pac", "Compare the published PAC bounds and the sound ones with the true gap",
              "stable:alpha=1.5,c_down=1,c_up=1 --n 100 --step 10 --at 0.01")};
}

}  // namespace levykit
