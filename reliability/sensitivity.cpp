// Sobol's indices.
//
// Two independent trials A and B are drawn, and for each group a third, which is A with that group
// from B. The first-order index follows Saltelli (2010), and the total one Jansen (1999).
#include "reliability/sensitivity.hpp"

#include <optional>
#include <valarray>

namespace viaduct {
namespace {

enum Sum : std::size_t { count, values, squares, changes, products, squared_changes, sums };
using Moments = std::valarray<double>;

double variance_of(const Moments& m) {
  return m[squares] / (2 * m[count]) - std::pow(m[values] / (2 * m[count]), 2);
}

double first_order(const Moments& m) {
  return (m[products] - m[values] / (2 * m[count]) * m[changes]) / m[count] / variance_of(m);
}

double total_order(const Moments& m) {
  return m[squared_changes] / (2 * m[count]) / variance_of(m);
}

/// By the jackknife, which leaves out each scramble in turn.
SobolIndex with_interval(double (*index)(const Moments&), const Moments& whole,
                         const std::vector<Moments>& parts) {
  constexpr double students_t = 2.1314;
  static_assert(scrambles == 16);
  std::valarray<double> without(scrambles);
  for (int i = 0; i < scrambles; ++i) without[i] = index(whole - parts[i]);
  without -= without.sum() / scrambles;
  const double half = students_t * std::sqrt((without * without).sum() * (1 - 1.0 / scrambles));
  const auto share = [](double x) { return std::clamp(x, 0.0, 1.0); };
  const double value = index(whole);
  if (!std::isfinite(half)) return {share(value), 0, 1};
  return {share(value), share(value - half), share(value + half)};
}

void add_trials(const LimitState& state, const std::vector<std::vector<std::size_t>>& groups,
                std::uint64_t seed, std::int64_t sample, std::vector<Trial>& trials) {
  const Normals both = sobol_normals(2 * state.dimensions, seed, sample);
  const auto middle = both.begin() + std::ssize(both) / 2;
  const Trial a{{both.begin(), middle}, drawn_noise(seed, 2 * sample)};
  const Trial b{{middle, both.end()}, state.is_noisy ? drawn_noise(seed, 2 * sample + 1) : a.noise};
  trials.insert(trials.end(), {a, b});
  for (const auto& group : groups) {
    Trial& mixed = trials.emplace_back(a);
    for (const std::size_t i : group) mixed.normals[i] = b.normals[i];
    if (group.empty()) mixed.noise = b.noise;
  }
}

}  // namespace

std::vector<Influence> sobol_indices(const LimitState& state,
                                     std::vector<std::vector<std::size_t>> groups,
                                     std::int64_t samples, std::uint64_t seed) {
  if (state.is_noisy) groups.emplace_back();
  std::vector moments(groups.size(), std::vector(scrambles, Moments(sums)));
  std::optional<double> centre;  // keeps the sums from cancelling
  for (std::int64_t drawn = 0, sample = 0; drawn < samples;) {
    std::vector<Trial> trials;
    while (drawn < samples && std::ssize(trials) < batch_of(state))
      add_trials(state, groups, seed, drawn++, trials);
    const std::vector<Response> responses = state.respond(trials);
    for (std::span rest(responses); !rest.empty();
         rest = rest.subspan(groups.size() + 2), ++sample) {
      const auto own = rest.first(groups.size() + 2);
      if (std::ranges::count(own, 0, &Response::utilisation) > 0) continue;
      centre = centre.value_or(own[0].utilisation);
      const double a = own[0].utilisation - *centre;
      const double b = own[1].utilisation - *centre;
      for (std::size_t i = 0; i < groups.size(); ++i) {
        const double change = own[i + 2].utilisation - *centre - a;
        moments[i][sample % scrambles] +=
            Moments{1, a + b, a * a + b * b, change, b * change, change * change};
      }
    }
  }
  std::vector<Influence> found;
  for (const std::vector<Moments>& parts : moments) {
    Moments whole(sums);
    for (const Moments& part : parts) whole += part;
    if (!(variance_of(whole) > 0)) return {};
    found.push_back({groups[found.size()], with_interval(first_order, whole, parts),
                     with_interval(total_order, whole, parts)});
  }
  return found;
}

}  // namespace viaduct
