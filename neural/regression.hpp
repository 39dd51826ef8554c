// A small network that is fitted to a function of a few numbers.
#pragma once

#include <functional>
#include <memory>

#include "base/tensor.hpp"
#include "neural/learner.hpp"

namespace viaduct {

using OpenLearner = std::function<std::unique_ptr<Learner>(const TrainingProblem&)>;

/// A small network that is fitted to a scalar function.
/// A device trains it. It is applied by plain arithmetic, which gives the same bits everywhere.
class Regression {
 public:
  Regression() = default;
  /// The points' coordinates should be of the order of one.
  Regression(const std::vector<std::vector<double>>& points, const std::vector<double>& values,
             std::uint64_t seed, const OpenLearner& open);

  double operator()(std::span<const double> point) const;

  /// The layers and the loss of the same function, in the words of a case file, and their tensors.
  static std::string description();
  [[nodiscard]] Tensors tensors() const;

  void serialize(auto& archive) { archive(mean_, spread_, weights_, biases_); }

 private:
  double mean_ = 0, spread_ = 1;                      // of the values
  std::vector<std::vector<float>> weights_, biases_;  // by layer; the weights input by input
};

}  // namespace viaduct
