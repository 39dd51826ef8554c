// Bayes' rule for several loose measurements at once.
//
// Each quantity has a response surface. They are fitted around the prior, and then again around the
// posterior that the first ones gave. The update is only the tables of their joint likelihood.
#include <algorithm>

#include "reliability/likelihood_tables.hpp"
#include "reliability/limit_state.hpp"
#include "reliability/updating.hpp"

namespace viaduct {
namespace {

/// Its arguments must outlive it.
class JointBuilder {
 public:
  JointBuilder(std::span<const Measurement> measured, const Observables& quantities,
               std::span<const Distribution> inputs, const Dependence& prior)
      : measured_(measured),
        quantities_(&quantities),
        inputs_(inputs),
        prior_(&prior),
        observations_(measured.size()) {}

  std::optional<Update> build() {
    constexpr int rounds = 2;
    constexpr double spread = 1.5;
    find_factors();
    if (factors_.empty()) return update_;
    const std::size_t terms = std::min<std::size_t>(
        40, (factors_.size() + 1) * (factors_.size() + 2) / 2 + factors_.size());
    std::int64_t number = 0;
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < 2 * terms + 4; ++i) {
        Normals point = scaled(sobol_normals(inputs_.size(), 0, number++ * scrambles), spread);
        for (const TriangularMap& map : update_.across) std::ignore = map.apply(point);
        record(point);
      }
      if (observations_.front().size() < terms || !tabulate(terms)) return std::nullopt;
      if (update_.across.empty()) break;
    }
    return update_;
  }

 private:
  [[nodiscard]] std::optional<std::vector<double>> observe(const Normals& normals) const {
    std::vector<double> values(inputs_.size());
    std::ranges::transform(inputs_, normals, values.begin(), &Distribution::at);
    return (*quantities_)(values);
  }

  void find_factors() {
    constexpr double step = 2, rounding = 1e-6;
    const auto middle = observe(Normals(inputs_.size()));
    for (std::size_t i = 0; middle && i < inputs_.size(); ++i) {
      const auto beside = observe(scaled(axis_of(inputs_.size(), i), step));
      const double change =
          length_of(shifted(beside.value_or(*middle), -1, *middle)) / length_of(*middle);
      if (change > rounding) factors_.push_back({i, inputs_[i], 2 * change});
    }
  }

  [[nodiscard]] Normals own_normals(const Normals& all) const {
    Normals own(factors_.size());
    std::ranges::transform(factors_, own.begin(),
                           [&](const auto& factor) { return all[factor.input]; });
    return own;
  }

  void record(Normals point) {
    prior_->apply(point);
    const auto values = observe(point);
    for (std::size_t i = 0; values && i < values->size(); ++i)
      observations_[i].push_back({own_normals(point), (*values)[i]});
  }

  bool tabulate(std::size_t terms) {
    std::vector<ResponseSurface> surfaces;
    surfaces.reserve(observations_.size());
    for (const auto& own : observations_) surfaces.emplace_back(factors_, terms, own);
    std::vector<Normals> basis;
    for (const auto& factor : factors_) extend(basis, prior_->row_of(factor.input, inputs_.size()));
    for (const std::size_t input :
         prior_->is_correlated() ? prior_->measured_inputs() : std::vector<std::size_t>())
      extend(basis, prior_->row_of(input, inputs_.size()));
    const auto log_likelihood = [&](Normals point) {
      constexpr double worst_misfit = 30;
      prior_->apply(point);
      const Normals own = own_normals(point);
      double sum = 0;
      for (auto surface = surfaces.begin(); const auto [value, sd] : measured_)
        sum -= std::pow(std::min(worst_misfit, std::abs((*surface++)(own)-value) / sd), 2) / 2;
      return sum;
    };
    auto maps = tabulate_likelihood(log_likelihood, basis, inputs_.size());
    if (!maps) return false;
    update_.surface = surfaces.front();
    update_.across = std::move(*maps);
    return true;
  }

  std::span<const Measurement> measured_;
  const Observables* quantities_;
  std::span<const Distribution> inputs_;
  const Dependence* prior_;
  std::vector<ResponseSurface::Factor> factors_;
  std::vector<std::vector<ResponseSurface::Observation>> observations_;  // of each quantity
  Update update_;
};

}  // namespace

std::optional<Update> update_from_several(std::span<const Measurement> measured,
                                          const Observables& quantities,
                                          std::span<const Distribution> inputs,
                                          const Dependence& prior) {
  return JointBuilder(measured, quantities, inputs, prior).build();
}

}  // namespace viaduct
