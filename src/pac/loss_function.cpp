#include "pac/loss_function.hpp"

#include "bounds/arguments.hpp"

namespace levykit::pac {

void check_loss(const LossOptions& options) {
  require(!options.knee || options.loss == Loss::huber, "`--knee` needs `--loss huber`");
  require(!options.tau || options.loss == Loss::pinball, "`--tau` needs `--loss pinball`");
  if (options.knee) bounds::require_positive("`--knee`", *options.knee);
  if (options.tau) bounds::require_share("`--tau`", *options.tau);
}

LossFunction loss_function(const LossOptions& options) {
  check_loss(options);
  if (options.loss == Loss::absolute) return {};
  if (options.loss == Loss::pinball) return {options.tau.value_or(0.5) - 1, options.tau.value_or(0.5), 0};
  require(options.knee.has_value(), "`--loss huber` needs `--knee` here");
  return {-*options.knee, *options.knee, 1};
}

}  // namespace levykit::pac
