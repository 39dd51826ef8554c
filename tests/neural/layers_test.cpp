// Layers and losses on a device, against finite differences and values known by hand.
#include <catch2/catch.hpp>

#include <numeric>
#include <random>

#include "apps/network/layer_list.hpp"
#include "apps/network/training_table.hpp"
#include "compute/discovery.hpp"
#include "neural/arena.hpp"
#include "neural/device_learner.hpp"
#include "tests/support/rig.hpp"

using namespace viaduct;
using namespace viaduct::network;

namespace {

/// One batch, at a rate of zero: after a step the model is as it was, and the velocity is the
/// gradient.
class OneBatch {
 public:
  OneBatch(const std::string& layers, Extent input, int rows, const std::string& loss = "mse") {
    const toml::table keys = toml::parse(fmt::format("layers = [{}]\nloss = '{}'", layers, loss));
    problem = {read_layers({keys.at("layers"), "layers"}, input),
               {.optimizer = Optimizer::sgd,
                .learning_rate = 0,
                .batch = rows,
                .epochs = 1,
                .shuffle = false},
               {rows, 0, 0},
               AS_FLOATS,
               AS_FLOATS};
    read_loss(CaseValue(keys.at("loss"), "loss"), std::nullopt, problem);
    learner = learner_on(open_tensor_device(test_device_info()), problem);
    model = drawn(ModelLayout(problem.layers).size(), -0.8F, 0.8F);
    store(drawn(rows * size_of(input), -1, 1),
          drawn(rows * size_of(problem.layers.back().extent), 0, 1));
  }

  std::vector<float> drawn(std::size_t count, float low, float high) {
    std::vector<float> values(count);
    for (float& value : values) value = std::uniform_real_distribution(low, high)(draws_);
    return values;
  }

  void store(const std::vector<float>& inputs, const std::vector<float>& targets) const {
    learner->store_examples(0, std::as_bytes(std::span(inputs)));
    learner->store_examples(problem.first_target_byte(), std::as_bytes(std::span(targets)));
  }

  [[nodiscard]] BatchesDone run(BatchRange::Aim aim, int epoch = 0) const {
    learner->restore(model);
    return learner->run({.aim = aim, .epoch = epoch});
  }

  [[nodiscard]] double loss(int epoch = 0) const {
    return run(BatchRange::Aim::learn, epoch).reached.marks.loss / problem.training_options.batch;
  }

  /// The loss, and so its gradient, is a mean over the batch.
  [[nodiscard]] std::vector<float> gradient(int epoch = 0) const {
    std::ignore = loss(epoch);
    const std::vector<float> state = learner->state(true);
    return {state.begin() + std::ssize(model), state.end()};
  }

  /// The worst layer's error, as a share of its gradient.
  double gradient_error() {
    constexpr float step = 2e-3F;
    const std::vector<float> ours = gradient();
    const ModelLayout layout(problem.layers);
    double worst = 0;
    for (int i = 1; i < std::ssize(problem.layers); ++i) {
      if (layout[i].parameters == 0) continue;
      const int biases = problem.layers[i].extent.channels;
      const Place weights =
          problem.layers[i].type == LayerType::batch_norm ? 0 : layout[i].parameters - biases;
      double error = 0;
      double size = 0;
      for (Place k = 0; k < layout[i].parameters; ++k) {
        const Place at = k < weights ? layout[i].weights + k : layout[i].bias + k - weights;
        const float kept = std::exchange(model[at], model[at] + step);
        const double above = loss();
        model[at] = kept - step;
        const double slope = (above - loss()) / (2 * step);
        model[at] = kept;
        error = std::hypot(error, slope - ours[at]);
        size = std::hypot(size, slope);
      }
      REQUIRE(size > 1e-3);
      worst = std::max(worst, error / size);
    }
    return worst;
  }

  TrainingProblem problem;
  std::unique_ptr<Learner> learner;
  std::vector<float> model;

 private:
  std::mt19937 draws_{1};  // NOLINT(bugprone-random-generator-seed)
};

// The differences are of single-precision losses, and some steps cross a kink.
constexpr double difference_tolerance = 1e-2;

/// Its weights' gradient is what the layers after it send back.
const std::string stem = "{ type = 'conv', filters = 2, kernel = 1, name = 'stem' }, ";

}  // namespace

TEST_CASE("each layer's gradients are those of finite differences", "[device]") {
  const std::string layer = GENERATE(
      "{ type = 'dense', units = 2 }",
      "{ type = 'conv', filters = 2, kernel = 3, padding = 'same', activation = 'relu' }",
      "{ type = 'conv', filters = 1, kernel = [2, 3], stride = 2, padding = [0, 2], activation = "
      "'leaky_relu' }",
      "{ type = 'conv', filters = 1, kernel = 2, stride = [1, 3], padding = 'same', activation = "
      "'elu' }",
      "{ type = 'activation', activation = 'sigmoid' }",
      "{ type = 'activation', activation = 'tanh' }", "{ type = 'max_pool', size = 2 }",
      "{ type = 'max_pool', size = 3, stride = [1, 2] }", "{ type = 'average_pool', size = 2 }",
      "{ type = 'average_pool', size = [3, 2], stride = 1 }", "{ type = 'dropout', rate = 0.4 }",
      "{ type = 'batch_norm', activation = 'tanh' }", "{ type = 'softmax' }",
      "{ type = 'reshape', shape = [4, 5, 2] }", "{ type = 'flatten' }",
      "{ type = 'pad', padding = [1, 2] }", "{ type = 'upsample', size = [2, 3] }",
      "{ type = 'softmax' }, { type = 'add', inputs = ['stem', 'softmax1', 'stem'], activation = "
      "'elu' }",
      "{ type = 'softmax' }, { type = 'concatenate', inputs = ['softmax1', 'input', 'stem'] }");
  CAPTURE(layer);
  CHECK(OneBatch(stem + layer, {3, 4, 5}, 4).gradient_error() < difference_tolerance);
}

TEST_CASE("each loss's gradient is that of finite differences", "[device]") {
  const auto [loss, activation] =
      GENERATE(table<std::string, std::string>({{"mse", "softmax"},
                                                {"mae", "linear"},
                                                {"binary_cross_entropy", "sigmoid"},
                                                {"binary_cross_entropy", "linear"},
                                                {"cross_entropy", "softmax"},
                                                {"cross_entropy", "linear"}}));
  CAPTURE(loss, activation);
  OneBatch batch("{ type = 'dense', units = 3, activation = '" + activation + "' }", {4, 1, 1}, 5,
                 loss);
  CHECK(batch.gradient_error() < difference_tolerance);
}

TEST_CASE("pools that overlap send a gradient back to each of their maxima", "[device]") {
  // The first layer's biases are the signal, and the targets make each pool's gradient 1.
  OneBatch batch(
      "{ type = 'dense', units = 5 }, { type = 'reshape', shape = [1, 5] }, "
      "{ type = 'max_pool', size = [1, 2], stride = 1 }",
      {1, 1, 1}, 1);
  const Place biases = ModelLayout(batch.problem.layers)[1].bias;
  std::ranges::copy(std::array{5, 3, 1, 2, 5}, &batch.model[biases]);
  batch.store({0}, {3, 1, 0, 3});
  CHECK(batch.run(BatchRange::Aim::predict).predictions == std::vector<float>{5, 3, 2, 5});
  const std::vector<float> gradient = batch.gradient();
  CHECK(std::vector(&gradient[biases], &gradient[biases + 5]) == std::vector<float>{1, 1, 0, 1, 1});
}

TEST_CASE("a pool leaves out what does not fill a window", "[device]") {
  const bool is_max = GENERATE(true, false);
  OneBatch batch(
      fmt::format("{{ type = 'dense', units = 5 }}, {{ type = 'reshape', shape = [1, 5] }}, "
                  "{{ type = '{}_pool', size = [1, 2] }}",
                  is_max ? "max" : "average"),
      {1, 1, 1}, 1);
  const Place biases = ModelLayout(batch.problem.layers)[1].bias;
  std::ranges::copy(std::array{-5, -3, 1, 1, 9}, &batch.model[biases]);
  batch.store({0}, {is_max ? -4.0F : -5.0F, 0});
  const std::vector<float> gradient = batch.gradient();
  const std::vector<float> expected =
      is_max ? std::vector<float>{0, 1, 1, 0, 0} : std::vector<float>{0.5, 0.5, 0.5, 0.5, 0};
  CHECK(std::vector(&gradient[biases], &gradient[biases + 5]) == expected);
}

TEST_CASE("normalisation finds a spread of 1 about a mean of 10,000, over many rows", "[device]") {
  constexpr int rows = 70'000;  // three rounds of partial sums
  OneBatch batch("{ type = 'batch_norm', momentum = 1 }", {1, 1, 1}, rows);
  const std::vector<float> x = batch.drawn(rows, 1e4F - 1.75F, 1e4F + 1.75F);
  batch.store(x, x);
  std::ignore = batch.loss();
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / rows;
  double variance = 0;
  for (const float value : x) variance += (value - mean) * (value - mean) / (rows - 1);
  const std::vector<float> model = batch.learner->state(false);
  const Place running = ModelLayout(batch.problem.layers)[1].running;
  CHECK(model[running] == Approx(mean).epsilon(1e-7));
  CHECK(model[running + 1] == Approx(variance).epsilon(1e-5));
}

TEST_CASE("dropout drops its share, anew in each epoch, and nothing in a prediction", "[device]") {
  // With results of 1 and targets of 0, a bias has a gradient for each row that kept it.
  constexpr int units = 4000, rows = 2;
  OneBatch batch("{ type = 'dense', units = 4000 }, { type = 'dropout', rate = 0.25 }", {1, 1, 1},
                 rows);
  const Place biases = ModelLayout(batch.problem.layers)[1].bias;
  std::fill_n(&batch.model[biases], units, 1);
  batch.store({0, 0}, std::vector<float>(rows * units));
  const auto lost_in_both = [&](const std::vector<float>& a, const std::vector<float>& b) {
    int count = 0;
    for (Place i = biases; i < biases + units; ++i) count += a[i] == 0 && b[i] == 0 ? 1 : 0;
    return count;
  };
  // The margins are four standard deviations.
  CHECK(batch.loss() == Approx(1 / 0.75).margin(0.035));
  CHECK(lost_in_both(batch.gradient(), batch.gradient()) == Approx(units / 16.0).margin(62));
  CHECK(lost_in_both(batch.gradient(), batch.gradient(1)) == Approx(units / 256.0).margin(16));
  CHECK(batch.run(BatchRange::Aim::predict).predictions == std::vector<float>(rows * units, 1));
}

TEST_CASE("cross-entropies of huge scores are exact", "[device]") {
  const auto [loss, activation, expected] = GENERATE(table<std::string, std::string, double>(
      {{"cross_entropy", "softmax", 2000}, {"binary_cross_entropy", "sigmoid", 1000}}));
  OneBatch batch("{ type = 'dense', units = 2, activation = '" + activation + "' }", {1, 1, 1}, 1,
                 loss);
  std::ranges::copy(std::array{1000, -1000},
                    &batch.model[ModelLayout(batch.problem.layers)[1].bias]);
  batch.store({0}, {0, 1});
  CHECK(batch.loss() == expected);
  CHECK(batch.run(BatchRange::Aim::predict).predictions == std::vector<float>{1, 0});
}
