// A cheap stand-in for a slow model.
//
// A trial is a suspect if its predicted logarithm of the utilisation, plus a logistic error, is
// above zero. Importance sampling finds the suspects and their probability at little cost. Each one
// that really fails then counts by the inverse of its chance of being a suspect, which is never
// zero, so the estimate has the true probability as its mean.
#include "reliability/surrogate.hpp"

#include "reliability/importance.hpp"

namespace viaduct {
namespace {

/// Only a run that began in version 0.1 has no target. Its logbook holds scouts of this spread.
constexpr double format_1_spread = 2.2;

/// Systematic resampling: so many of the points, each as often as its weight deserves.
std::vector<Normals> resampled(std::span<const WeightedPoint> points, std::int64_t count,
                               double offset) {
  double total = 0;
  for (const WeightedPoint& point : points) total += point.weight;
  std::vector<Normals> chosen;
  if (total == 0) return chosen;
  double due = -offset;
  for (const auto& [normals, weight] : points) {
    due += static_cast<double>(count) * weight / total;
    while (static_cast<double>(chosen.size()) < due) chosen.push_back(normals);
  }
  return chosen;
}

}  // namespace

Surrogate::Surrogate(const LimitState& state, const Fitter& fit, std::optional<double> target,
                     std::int64_t samples, std::uint64_t seed)
    : state_(&state),
      scouts_(state.speeds, target ? ScoutCount::spread_for(target) : format_1_spread) {
  constexpr int refinements = 4;
  constexpr std::int64_t candidates = 4000;
  const std::int64_t each = samples / (2 * refinements);
  std::vector<Trial> design;
  design.reserve(samples);
  for (std::int64_t i = 0; i < samples - refinements * each; ++i) {
    design.push_back(
        {scaled(sobol_normals(state.dimensions, seed, i * scrambles), scouts_.spread()),
         drawn_noise(seed, i)});
  }
  for (const Response& response : learn(design)) scouts_.add(response);
  for (int round = 0; !points_.empty(); ++round) {
    predict_ = fit(points_, heights_, subseed(seed, 2 * round));
    if (round == refinements) break;
    learn(
        find_suspects(each, std::max(candidates, 20 * each), subseed(seed, 2 * round + 1)).trials);
  }
  record_.training_samples = std::ssize(points_);
}

// The logistic error is 1.8 times as wide as the misfit. Half of that gave intervals too narrow.
std::vector<Response> Surrogate::learn(std::span<const Trial> trials) {
  constexpr double min_doubt = 1e-3;
  if (trials.empty()) return {};
  std::vector<Response> responses = state_->respond(trials);
  double squares = 0;
  double count = 0;
  for (auto trial = trials.begin(); const Response& response : responses) {
    const Normals& point = trial++->normals;
    if (response.utilisation == 0) continue;
    points_.push_back(point);
    heights_.push_back(response.log_utilisation());
    if (!predict_) continue;
    squares += std::pow(predict_(point) - heights_.back(), 2);
    ++count;
  }
  if (count > 0) doubt_ = std::max(min_doubt, std::sqrt(squares / count));
  return responses;
}

// The error is one more dimension.
Surrogate::Suspects Surrogate::find_suspects(std::int64_t count, std::int64_t candidates,
                                             std::uint64_t seed) const {
  const std::size_t dimensions = state_->dimensions;
  const auto respond = [&](std::span<const Trial> trials) {
    std::vector<Response> responses;
    responses.reserve(trials.size());
    for (const Trial& trial : trials) {
      const double z = trial.normals.back();
      const double height = predict_(std::span(trial.normals).first(dimensions)) +
                            doubt_ * std::log(normal_cdf(z) / normal_cdf(-z));
      const auto utilisation = static_cast<float>(std::exp(std::min(height, 1.0)));
      responses.push_back(height > 0 ? Response{utilisation, 0, 0}
                                     : Response{utilisation, 1, utilisation});
    }
    return responses;
  };
  const LimitState suspicion{dimensions + 1, 1, false, respond};
  ImportanceSampler sampler(suspicion, {}, {}, candidates, seed);
  std::vector<WeightedPoint> found;
  sampler.sample(candidates, [&](const Trial& trial, const Response& response, double weight) {
    if (response.first_failing == 0)
      found.push_back({{trial.normals.begin(), trial.normals.end() - 1}, weight});
  });
  Suspects suspects{sampler.fragility().back(), {}};
  for (Normals& point : resampled(found, count, uniform_draw(seed, 0, 0)))
    suspects.trials.push_back({std::move(point), drawn_noise(seed, std::ssize(suspects.trials))});
  return suspects;
}

std::optional<Fragility> Surrogate::estimate(std::int64_t samples, std::uint64_t seed) {
  constexpr double common = 0.3;
  if (!predict_) return std::nullopt;
  const std::int64_t candidates = std::min<std::int64_t>(100'000, 30 * batch_of(*state_));
  const Suspects suspects = find_suspects(samples, candidates, seed);
  const double share = suspects.estimate.probability;
  if (share == 0 || share > common) return std::nullopt;

  WeightedFailures failures(state_->speeds);
  for (auto trial = suspects.trials.begin();
       const Response& response : state_->respond(suspects.trials)) {
    const double height = predict_(trial++->normals);
    failures.add(response, share * (1 + std::exp(-height / doubt_)));
    if (response.utilisation == 0) continue;
    ++record_.unseen_samples;
    record_.squared_errors += std::pow(height - response.log_utilisation(), 2);
    if (record_.comparisons.size() < SurrogateRecord::max_comparisons)
      record_.comparisons.push_back({static_cast<float>(std::exp(height)), response.utilisation});
  }
  if (!failures.is_well_sampled(state_->speeds - 1, state_->dimensions) || overlooks_failure())
    return std::nullopt;

  const double shared_variance = (1 - share) / (share * suspects.estimate.worth);
  // The network learns from the scouts that pass too, so no wedge is allowed for.
  const double unseen = scouts_.bound(0, 1);
  // A failure that the network foresees weighs twice the share at most.
  const double none_of_suspects = 2 * share * Estimate::counted(0, samples).interval().high;
  Fragility found;
  for (int speed = 0; speed < state_->speeds; ++speed) {
    const Estimate own = failures.estimate(speed, shared_variance);
    found.push_back(own.allowing(unseen + (own.probability > 0 ? 0 : none_of_suspects)));
  }
  return tightened(std::move(found));
}

bool Surrogate::overlooks_failure() const {
  constexpr double doubts = 5;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (heights_[i] > 0 && predict_(points_[i]) < -doubts * doubt_) return true;
  }
  return false;
}

std::vector<WeightedPoint> Surrogate::failures() const {
  std::vector<WeightedPoint> found;
  for (std::size_t i = 0; i < points_.size(); ++i) {
    if (heights_[i] > 0)
      found.push_back({points_[i], std::exp(-inner(points_[i], points_[i]) / 2)});
  }
  return found;
}

}  // namespace viaduct
