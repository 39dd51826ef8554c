// A cheap stand-in for a slow model.
//
// A trial is a suspect if its predicted logarithm of the utilisation, plus a logistic error, is
// above zero. Subset simulation finds the suspects and their probability at little cost. Each one
// that really fails then counts by the inverse of its chance of being a suspect, which is never
// zero, so the estimate has the true probability as its mean.
#include "reliability/surrogate.hpp"

#include "reliability/importance.hpp"
#include "reliability/subset.hpp"

namespace viaduct {

Surrogate::Surrogate(const LimitState& state, const Fitter& fit, std::int64_t samples,
                     std::uint64_t seed)
    : state_(&state) {
  constexpr int refinements = 4;
  constexpr double spread = 2.2;  // out to where failures of one in a million lie
  constexpr std::int64_t per_level = 5000;
  const std::int64_t each = samples / (2 * refinements);
  std::vector<Trial> design;
  design.reserve(samples);
  for (std::int64_t i = 0; i < samples - refinements * each; ++i) {
    design.push_back({scaled(sobol_normals(state.dimensions, seed, i * scrambles), spread),
                      drawn_noise(seed, i)});
  }
  learn(design);
  for (int round = 0; !points_.empty(); ++round) {
    predict_ = fit(points_, heights_, subseed(seed, 2 * round));
    if (round == refinements) break;
    learn(find_suspects(each, std::max(per_level, 20 * each), subseed(seed, 2 * round + 1)).trials);
  }
  record_.training_samples = std::ssize(points_);
}

// The logistic error is 1.8 times as wide as the misfit. Half of that gave intervals too narrow.
void Surrogate::learn(std::span<const Trial> trials) {
  constexpr double least_doubt = 1e-3;
  double squares = 0;
  double count = 0;
  for (auto trial = trials.begin(); const Response& response : state_->respond(trials)) {
    const Normals& point = trial++->normals;
    if (response.utilisation == 0) continue;
    points_.push_back(point);
    heights_.push_back(response.log_utilisation());
    if (!predict_) continue;
    squares += std::pow(predict_(point) - heights_.back(), 2);
    ++count;
  }
  if (count > 0) doubt_ = std::max(least_doubt, std::sqrt(squares / count));
}

// The error is one more dimension.
Surrogate::Suspects Surrogate::find_suspects(std::int64_t count, std::int64_t per_level,
                                             std::uint64_t seed) const {
  const std::size_t dimensions = state_->dimensions;
  const auto suspicion = [&](std::span<const Trial> trials) {
    std::vector<Response> responses;
    responses.reserve(trials.size());
    for (const Trial& trial : trials) {
      const double z = trial.normals.back();
      const double height = predict_(std::span(trial.normals).first(dimensions)) +
                            doubt_ * std::log(normal_cdf(z) / normal_cdf(-z));
      const auto utilisation = static_cast<float>(std::exp(height));
      responses.push_back(height > 0 ? Response{utilisation, 0, 0}
                                     : Response{utilisation, 1, utilisation});
    }
    return responses;
  };
  Subsets subsets = simulate_subsets({dimensions + 1, 1, false, suspicion}, per_level, seed, {});
  Suspects suspects{subsets.fragility.back(), {}};
  for (std::int64_t i = 0; i < count; ++i) {
    Normals point = subsets.worst[subseed(seed, i) % subsets.worst.size()].normals;
    point.pop_back();
    suspects.trials.push_back({std::move(point), drawn_noise(seed, i)});
  }
  return suspects;
}

Fragility Surrogate::estimate(std::int64_t samples, std::uint64_t seed) {
  constexpr double common = 0.9;
  const std::int64_t per_level = std::min<std::int64_t>(100'000, 30 * batch_of(*state_));
  const Suspects suspects = predict_ ? find_suspects(samples, per_level, seed) : Suspects();
  const auto [share, worth] = suspects.probability;
  if (share == 0 || share > common) return sample_by_importance(*state_, {}, samples, seed);

  WeightedFailures failures(state_->speeds);
  for (auto trial = suspects.trials.begin();
       const Response& response : state_->respond(suspects.trials)) {
    const double height = predict_(trial++->normals);
    failures.add(response, share * (1 + std::exp(-height / doubt_)));
    if (response.utilisation == 0) continue;
    ++record_.unseen_samples;
    record_.squared_errors += std::pow(height - response.log_utilisation(), 2);
    if (record_.comparisons.size() < SurrogateRecord::most_comparisons)
      record_.comparisons.push_back({static_cast<float>(std::exp(height)), response.utilisation});
  }
  Fragility found = failures.fragility((1 - share) / (share * worth));
  // If no suspect fails, nothing is known of the others but by plain sampling.
  return found.back().probability > 0 ? found : sample_by_importance(*state_, {}, samples, seed);
}

}  // namespace viaduct
