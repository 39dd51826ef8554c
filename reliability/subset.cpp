// Subset simulation.
//
// A trial's score is its severity, so the same levels lead first to failure at the highest speed,
// and then on to the lower ones. All chains of a level step together, as one batch.
#include "reliability/subset.hpp"

#include <map>

namespace viaduct {
namespace {

/// A trial in a level.
struct Member {
  Trial trial;
  Response response;
  std::int64_t ancestor = 0;  // in the first level
};
using Population = std::vector<Member>;

/// Conditional sampling (Papaioannou and others, 2015), which leaves the normal distribution as it
/// is. A level is thin in the direction that leads to it, so steps that way have their own size.
class Stepper {
 public:
  explicit Stepper(const Population& seeds) : outward_(seeds.front().trial.normals.size()) {
    const auto count = static_cast<double>(seeds.size());
    for (const Member& seed : seeds) outward_ = shifted(outward_, 1 / count, seed.trial.normals);
    const double distance = length_of(outward_);
    outward_ = direction_of(outward_);
    double variance = 0;
    for (const Member& seed : seeds)
      variance += std::pow(inner(seed.trial.normals, outward_) - distance, 2) / count;
    thickness_ = std::clamp(std::sqrt(variance), 0.05, 1.0);
  }

  [[nodiscard]] Normals step(const Normals& from, const Normals& drawn, double size) const {
    const double across = std::min(1.0, size * 0.6);
    const double along = std::min(1.0, size * thickness_);
    const auto kept = [](double spread) { return std::sqrt(1 - spread * spread); };
    const double outward = (kept(along) - kept(across)) * inner(from, outward_) +
                           (along - across) * inner(drawn, outward_);
    return shifted(shifted(scaled(from, kept(across)), across, drawn), outward, outward_);
  }

 private:
  Normals outward_;
  double thickness_;
};

/// The levels of one simulation, of which it holds the latest.
class SubsetRun {
 public:
  SubsetRun(const LimitState& state, std::int64_t samples, std::uint64_t seed)
      : state_(&state), samples_(samples), seed_(seed) {
    found_.fragility.resize(state.speeds);
    std::vector<Trial> trials;
    while (drawn_ < samples) trials.push_back(draw());
    for (const Response& response : state.respond(trials))
      members_.push_back({std::move(trials[members_.size()]), response, std::ssize(members_)});
  }

  Subsets descend(const Depth& depth) {
    for (double acceptance = 1;;) {
      std::ranges::stable_sort(members_, std::greater(), [&](auto& one) { return score(one); });
      const double bar = score(members_[static_cast<std::size_t>(subset_share * samples_)]);
      const auto beyond = std::ranges::partition_point(
          members_, [&](const Member& member) { return score(member) > bar; });
      Population seeds(members_.begin(), beyond);
      record(acceptance);
      const Estimate next = share_of(seeds);
      if (seeds.empty() || !goes_on(bar, next.probability, depth)) break;
      bar_ = bar;
      level_ = next;
      chains_ = std::ssize(seeds);
      acceptance = grow(std::move(seeds));
    }
    const bool some_fail = members_.front().response.first_failing < state_->speeds;
    for (Member& member : members_) {
      if (some_fail ? member.response.first_failing < state_->speeds
                    : std::ssize(found_.worst) < subset_share * samples_)
        found_.worst.push_back({std::move(member.trial.normals), 1});
    }
    return std::move(found_);
  }

 private:
  /// Descendants of one sample are alike, and those of two are independent. So the variance comes
  /// from how the members are shared among their ancestors (Chan and Lai, 2013), with all that
  /// ties the chains and the levels together.
  struct Families {
    std::map<std::int64_t, double> sizes;
    double members = 0, squares = 0, fourths = 0;

    void add(const Member& member) {
      const double size = ++sizes[member.ancestor];
      ++members;
      squares += std::pow(size, 2) - std::pow(size - 1, 2);
      fourths += std::pow(size, 4) - std::pow(size - 1, 4);
    }
  };

  [[nodiscard]] double score(const Member& member) const {
    return member.response.severity(state_->speeds);
  }

  Trial draw() { return drawn_trial(state_->dimensions, seed_, drawn_++); }

  [[nodiscard]] Estimate share_of(const Families& part) const {
    if (chains_ == 0) return Estimate::counted(std::llround(part.members), samples_);
    if (part.members == 0) return {0, 1};
    const auto all = static_cast<double>(samples_);
    const double probability = level_.probability * part.members / all;
    const double spread = part.squares / (part.members * part.members) - 1 / all;
    return Estimate::with_variance(probability, probability * probability * spread,
                                   2 * part.squares * part.squares / part.fourths + 2);
  }
  [[nodiscard]] Estimate share_of(const Population& part) const {
    Families families;
    for (const Member& member : part) families.add(member);
    return share_of(families);
  }

  /// Each speed whose failures all lie within this level takes its estimate from it.
  void record(double acceptance) {
    Families failing;
    Estimate estimate = share_of(failing);
    auto member = members_.begin();
    for (int speed = 0; state_->speeds - speed > bar_ && speed < state_->speeds; ++speed) {
      const auto first = member;
      for (; member != members_.end() && member->response.first_failing <= speed; ++member)
        failing.add(*member);
      if (member != first) estimate = share_of(failing);
      found_.fragility[speed] = estimate;
    }
    SubsetLevel& level = found_.levels.emplace_back(level_.probability, acceptance);
    if (bar_ >= 1) return;
    std::vector<float> utilisations;
    for (const Member& one : members_) utilisations.push_back(one.response.utilisation);
    std::ranges::sort(utilisations, std::greater());
    for (const double share : {0.9, 0.7, 0.5, 0.35, 0.25, 0.17, 0.12}) {
      level.tail.emplace_back(utilisations[static_cast<std::size_t>(share * samples_)],
                              share * level_.probability);
    }
  }

  /// A limit seems out of reach if levels that gained thrice what the last did would not reach it.
  [[nodiscard]] bool goes_on(double bar, double probability, const Depth& depth) const {
    constexpr double soonest = 2e-5;
    if (bar >= state_->speeds) return false;
    if (probability > depth.speeds) return true;
    if (bar >= 1) return false;
    const double levels_left = std::log(depth.top / probability) / std::log(subset_share) + 1;
    const bool in_reach =
        probability > soonest || 3 * std::log(bar / bar_) * levels_left > -std::log(bar);
    return probability > depth.top && in_reach;
  }

  /// Gives the share of the steps that moved.
  double grow(Population chains) {
    constexpr double best_acceptance = 0.44;
    const Stepper stepper(chains);
    members_ = chains;
    double moves = 0;
    for (int step = 1; std::ssize(members_) < samples_; ++step) {
      if (std::ssize(chains) > samples_ - std::ssize(members_)) {
        // The chains are in the order of their first scores, which must not say who goes on.
        for (std::size_t left = chains.size(); left > 1; --left)
          std::swap(chains[left - 1], chains[subseed(seed_ + drawn_, left) % left]);
        chains.resize(samples_ - members_.size());
      }
      const bool redraws_noise = state_->is_noisy && (step % 3 == 0 || state_->dimensions == 0);
      std::vector<Trial> trials;
      for (const auto& [from, response, ancestor] : chains) {
        const Trial drawn = draw();
        trials.push_back(redraws_noise
                             ? Trial{from.normals, drawn.noise}
                             : Trial{stepper.step(from.normals, drawn.normals, size_), from.noise});
      }
      double moved = 0;
      for (std::size_t i = 0; const Response& response : state_->respond(trials)) {
        if (response.severity(state_->speeds) > bar_) {
          chains[i] = {std::move(trials[i]), response, chains[i].ancestor};
          ++moved;
        }
        ++i;
      }
      members_.insert(members_.end(), chains.begin(), chains.end());
      moves += moved;
      const double excess = moved / static_cast<double>(chains.size()) - best_acceptance;
      if (!redraws_noise) size_ = std::min(size_ * std::exp(excess / std::sqrt(step)), 20.0);
    }
    return moves / static_cast<double>(samples_ - chains_);
  }

  const LimitState* state_;
  std::int64_t samples_, drawn_ = 0;
  std::uint64_t seed_;
  Population members_;
  double bar_ = -1;  // that every member's score is above
  Estimate level_{1, 1};
  std::int64_t chains_ = 0;
  double size_ = 1.2;
  Subsets found_;
};

}  // namespace

Subsets simulate_subsets(const LimitState& state, std::int64_t samples, std::uint64_t seed,
                         const Depth& depth) {
  return SubsetRun(state, samples, seed).descend(depth);
}

}  // namespace viaduct
