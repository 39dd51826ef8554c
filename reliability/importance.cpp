// Adaptive importance sampling.
//
// Each batch comes from a mixture that is fitted to all trials before it, weighted as if they had
// been drawn together (Cornuet and others, 2012). For the estimate, a trial has the weight of its
// own batch's mixture alone. So every batch is unbiased, whatever the earlier ones have seen.
#include "reliability/importance.hpp"

#include "reliability/least_squares.hpp"

namespace viaduct {
namespace {

constexpr int scouting_batches = 2, adapting_batches = 3;
constexpr double plain_share = 0.05;  // of the trials, at least

std::int64_t batch_size_for(std::int64_t samples) {
  return std::clamp<std::int64_t>(samples / 4, 128, 200);
}

/// Sobol's points leave fewer gaps, in which a way of failing could hide, than random ones.
Normals evenly_drawn(std::size_t dimensions, std::uint64_t seed, std::int64_t number) {
  return dimensions <= max_sobol_dimensions ? sobol_normals(dimensions, seed, number * scrambles)
                                            : drawn_trial(dimensions, seed, number).normals;
}

}  // namespace

std::int64_t ImportanceSampler::exploring_trials(std::int64_t samples) {
  return (scouting_batches + adapting_batches) * batch_size_for(samples);
}

ImportanceSampler::ImportanceSampler(const LimitState& state, const Goal& goal,
                                     std::vector<WeightedPoint> leads, std::int64_t samples,
                                     std::uint64_t seed)
    : state_(&state),
      goal_(goal),
      leads_(std::move(leads)),
      seed_(seed),
      batch_size_(batch_size_for(samples)),
      scouts_(state.speeds, ScoutCount::spread_for(goal.target)),
      noise_(NoiseTail::of(state, subseed(seed, 0))),
      failures_(state.speeds) {
  mixture_.add({Normals(state.dimensions), scouts_.spread(), 1});
  if (state.dimensions == 0) return;
  run_batch(scouting_batches * batch_size_, {});
  for (int batch = 0; batch < adapting_batches; ++batch) run_batch(batch_size_, {});
}

void ImportanceSampler::sample(std::int64_t samples, const Witness& witness) {
  const auto count = [&](const Trial& trial, const Response& response, double weight) {
    failures_.add(response, weight);
    if (noise_) noise_->add(response, weight);
    if (witness) witness(trial, response, weight);
  };
  while (samples > 0) {
    const std::int64_t most = is_learning() ? std::max(batch_size_, drawn_ / 2) : batch_of(*state_);
    const std::int64_t size = samples < most + batch_size_ ? samples : most;
    run_batch(size, count);
    samples -= size;
  }
}

// Where the weights cannot be trusted, the scouts bound the probability. So does the sample itself,
// since no weight is above 1 / plain_share.
Fragility ImportanceSampler::fragility() const {
  const double unseen = scouts_.bound(0);
  const double heaviest_unseen =
      Estimate::counted(0, failures_.trials()).interval().high / plain_share;
  Fragility found;
  for (int speed = 0; speed < state_->speeds; ++speed) {
    Estimate& own = found.emplace_back(failures_.estimate(speed).allowing(unseen));
    double high = *own.high;
    if (!failures_.is_well_sampled(speed, state_->dimensions))
      high = std::clamp(scouts_.bound(scouts_.failing_by(speed)), high, high + heaviest_unseen);
    if (noise_) high = std::max(high, own.probability + noise_->bound(speed));
    own.high = std::min(high, 1.0);
  }
  return tightened(std::move(found));
}

// The direction in which severity rises, by regression on its ranks. Every scout informs it, so
// among many inputs it is far surer than the mean of the few that fail.
Normals ImportanceSampler::trend() const {
  const std::vector<const Precedent*> ranked = by_severity(0);
  if (state_->dimensions > 3 * ranked.size() / 4) return Normals(state_->dimensions);
  std::vector<Normals> columns(state_->dimensions);
  Normals scores;
  for (const Precedent* own : ranked) {
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].push_back(own->normals[i]);
    scores.push_back(-normal_quantile((std::ssize(scores) + 0.5) / std::ssize(ranked)));
  }
  return direction_of(least_squares(std::move(columns), std::move(scores)));
}

std::vector<const ImportanceSampler::Precedent*> ImportanceSampler::by_severity(
    int min_onset) const {
  std::vector<const Precedent*> found;
  for (const Precedent& own : precedents_) {
    if (own.response.first_failing >= min_onset) found.push_back(&own);
  }
  std::ranges::stable_sort(found, std::greater(),
                           [&](auto* own) { return own->response.severity(state_->speeds); });
  return found;
}

// The components at the origin bound the weights, and go on looking for other ways of failing.
Mixture ImportanceSampler::next_mixture() const {
  constexpr double aimed = 0.75;
  const double led = leads_.empty() ? 0 : 0.15;
  const Normals origin(state_->dimensions);
  Mixture mixture;
  mixture.add({origin, scouts_.spread(), 0.15});
  mixture.add({origin, 1.5, 0.05});
  mixture.add({origin, 1, noise_ ? 0.7 : plain_share});
  mixture.add_fitted(leads_, trend_, led);
  const auto shares = shares_of_speeds();
  double total = 0;
  for (const auto& [speed, share] : shares) total += share;
  for (const auto& [speed, share] : shares) aim_at(speed, (aimed - led) * share / total, mixture);
  return mixture;
}

// The top speed, and the two between which the probability seems to pass the target.
std::vector<std::pair<int, double>> ImportanceSampler::shares_of_speeds() const {
  const int top = state_->speeds - 1;
  std::vector<std::pair<int, double>> shares{{top, 1}};
  if (!goal_.seeks_speed) return shares;
  std::vector<double> by_onset(state_->speeds + 1);
  for (const Precedent& own : precedents_) by_onset[own.response.first_failing] += 1 / own.density;
  std::partial_sum(by_onset.begin(), by_onset.end(), by_onset.begin());
  const auto missing =
      static_cast<int>(std::ranges::upper_bound(by_onset, *goal_.target) - by_onset.begin());
  if (missing < top) shares.emplace_back(missing, 0.5);
  if (missing > 0 && missing <= top) shares.emplace_back(missing - 1, 0.75);
  return shares;
}

// While few have failed, those that came nearest to it lead the way as well.
void ImportanceSampler::aim_at(int speed, double share, Mixture& mixture) const {
  constexpr std::size_t enough = 20;
  std::vector<WeightedPoint> failing;
  for (const Precedent& own : precedents_) {
    if (own.response.first_failing <= speed) failing.push_back({own.normals, 1 / own.density});
  }
  if (failing.size() < enough) {
    const std::vector<const Precedent*> others = by_severity(speed + 1);
    std::vector<WeightedPoint> nearest;
    for (const Precedent* own : std::span(others).first(enough))
      nearest.push_back({own->normals, 1 / own->density});
    if (!failing.empty()) share /= 2;
    mixture.add_fitted(nearest, trend_, share);
  }
  mixture.add_fitted(failing, trend_, share);
}

bool ImportanceSampler::is_learning() const {
  constexpr std::int64_t max_precedents = 5000;
  return state_->dimensions > 0 && drawn_ < max_precedents;
}

// The components take their turns in order, so each gets its share to within one trial.
void ImportanceSampler::run_batch(std::int64_t size, const Witness& witness) {
  const bool learns = is_learning();
  const double offset = uniform_draw(seed_, drawn_, state_->dimensions);
  std::vector<Trial> trials;
  std::vector<bool> are_scouts;
  for (std::int64_t i = 0; i < size; ++i, ++drawn_) {
    const auto& [centre, spread, share] =
        mixture_.pick((static_cast<double>(i) + offset) / static_cast<double>(size));
    trials.push_back({shifted(centre, spread, evenly_drawn(centre.size(), seed_, drawn_)),
                      drawn_noise(seed_, drawn_)});
    are_scouts.push_back(spread == scouts_.spread());
  }
  const std::vector<Response> responses = state_->respond(trials);
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (are_scouts[i]) scouts_.add(responses[i]);
    if (witness) witness(trials[i], responses[i], 1 / mixture_.density_ratio(trials[i].normals));
  }
  if (learns) learn(std::move(trials), responses);
}

void ImportanceSampler::learn(std::vector<Trial> trials, std::span<const Response> responses) {
  const auto size = static_cast<double>(trials.size());
  for (Precedent& own : precedents_) own.density += size * mixture_.density_ratio(own.normals);
  batches_.push_back({std::move(mixture_), size});
  for (std::size_t i = 0; i < trials.size(); ++i) {
    Precedent own{std::move(trials[i].normals), responses[i]};
    for (const Batch& batch : batches_)
      own.density += batch.size * batch.mixture.density_ratio(own.normals);
    precedents_.push_back(std::move(own));
  }
  if (trend_.empty()) trend_ = trend();
  mixture_ = next_mixture();
}

}  // namespace viaduct
