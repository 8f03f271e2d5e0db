#include "command.hpp"
#include "levykit/io/learn_table.hpp"
#include "levykit/io/model_file.hpp"
#include "levykit/report/pac.hpp"

namespace levykit::cli {
namespace {

struct LearnFlags {
  io::FeatureOptions features;
  LearnOptions learn;
  std::optional<std::string> model;
  io::ReadOptions read;

  static constexpr auto fields() {
    using L = LearnFlags;
    return std::tuple{field("features", &L::features, "The columns"), field("learn", &L::learn, "The job"),
                      field("model", &L::model, "A saved vector model: the known law of the features, then the target"),
                      field("read", &L::read, "The file")};
  }
};

Command learn_command() {
  const auto flags = std::make_shared<LearnFlags>();
  return {.name = "learn",
          .description = "Learn to predict one column's moves from others' (a hedge), and certify the risk",
          .argument = "FILE...",
          .examples = {"levykit learn prices.csv --value stock --features market",
                       "levykit learn prices.csv --value stock --loss pinball --tau 0.05 --norm-bound 1",
                       "levykit learn prices.csv --value stock --features market --candidates 0,0.5,1"},
          .options = options_of(*flags),
          .run = [flags](const Arguments& files) {
            std::optional<VectorModel> model;
            if (flags->model) model = io::load_vector_model(*flags->model);
            const io::Columns columns = io::read_target_and_features(files, flags->features, flags->read);
            return output_of(learn(io::learn_data(columns), flags->learn, model));
          }};
}

const bool added = add_command(learn_command);

}  // namespace
}  // namespace levykit::cli
