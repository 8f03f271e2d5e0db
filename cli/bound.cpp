#include "command.hpp"
#include "levykit/io/model_file.hpp"
#include "levykit/report/pac.hpp"

namespace levykit::cli {
namespace {

Command bound_command() {
  const auto options = std::make_shared<BoundOptions>();
  return {.name = "bound",
          .description = "Bound the gap between sample and expected loss for a known process",
          .argument = "MODEL",
          .examples = {"levykit bound vg:c=2,g=2,m=2 --times 1,2,3,4 --at 1",
                       "levykit bound stable:alpha=1.5,c_down=1,c_up=1 --n 100 --step 10 --at 0.01 --as-published",
                       "levykit bound hedge.json --norm-bound 1 --gap 0.1"},
          .options = options_of(*options),
          .run = [options](const Arguments& arguments) {
            return output_of(bound(io::load_vector_model(arguments.front()), *options));
          }};
}

Command quantities_command() {
  const auto options = std::make_shared<QuantitiesOptions>();
  return {.name = "quantities",
          .description = "Give Zhang & Tao's quantities and lemmas for a process, and say which assumptions it meets",
          .argument = "MODEL",
          .examples = {"levykit quantities nig:alpha=1,beta=0,delta=1 --size 1 --at 10",
                       "levykit quantities stable:alpha=1.5,c_down=1,c_up=1 --as-published"},
          .options = options_of(*options),
          .run = [options](const Arguments& arguments) {
            return output_of(quantities(io::load_vector_model(arguments.front()), *options));
          }};
}

const bool added = add_command(bound_command) && add_command(quantities_command);

}  // namespace
}  // namespace levykit::cli
