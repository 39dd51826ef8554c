// Bayes' rule for one measurement.
//
// Along the direction in which the quantity changes, the posterior is a density of one variable. It
// is tabulated, and the update takes each normal to the quantile of that density which it had in
// its own. Every method of sampling can then go on drawing independent standard normals.
#include "reliability/updating.hpp"

#include <boost/math/interpolators/cardinal_cubic_b_spline.hpp>

#include <algorithm>
#include <deque>

#include "reliability/random.hpp"

namespace viaduct {
namespace {

/// Inputs whose part is under the rounding of an eigenvalue have none.
Normals steepest(const Observable& quantity, const Normals& at) {
  constexpr double step = 0.5;
  constexpr double rounding = 1e-6;
  const double middle = quantity(at).value_or(0);
  Normals slopes(at.size());
  for (std::size_t i = 0; i < at.size(); ++i) {
    const auto beside = [&](double side) {
      return quantity(shifted(at, side * step, axis_of(at.size(), i))).value_or(middle);
    };
    const double change = beside(1) - beside(-1);
    if (std::abs(change) > rounding * std::abs(middle)) slopes[i] = change;
  }
  return direction_of(slopes);
}

/// The quantity along a line through the origin, as far as it can be had.
class Ridge {
 public:
  Ridge(const Observable& quantity, Normals its_direction) : direction(std::move(its_direction)) {
    constexpr double step = 0.5;
    std::deque values{quantity(scaled(direction, 0)).value_or(0)};
    const auto beyond = [&](double t) {
      return std::abs(t) <= Update::reach + 1 ? quantity(scaled(direction, t)) : std::nullopt;
    };
    for (; const auto value = beyond(to + step); to += step) values.push_back(*value);
    for (; const auto value = beyond(from - step); from -= step) values.push_front(*value);
    spline_ = {values.begin(), values.end(), from, step};
  }

  double operator()(double t) const { return spline_(std::clamp(t, from, to)); }

  Normals direction;
  double from = 0, to = 0;

 private:
  boost::math::interpolators::cardinal_cubic_b_spline<double> spline_;
};

/// The posterior along a ridge, at the middles of equal cells.
struct Posterior {
  static constexpr int cells = 8192;

  Posterior(const Ridge& ridge, const Measurement& measured, double its_from, double to)
      : from(its_from), width((to - from) / cells), densities(cells) {
    for (int i = 0; i < cells; ++i) {
      const double misfit = (ridge(middle(i)) - measured.value) / measured.sd;
      densities[i] = -(middle(i) * middle(i) + misfit * misfit) / 2;
    }
    peak = middle(std::ranges::max_element(densities) - densities.begin());
    for (const double most = std::ranges::max(densities); double& density : densities)
      density = std::exp(density - most);
  }

  [[nodiscard]] double middle(double cell) const { return from + (cell + 0.5) * width; }

  /// On just the cells that count, for a measurement that is much sharper than the model.
  [[nodiscard]] Posterior closer(const Ridge& ridge, const Measurement& measured) const {
    const auto counts = [](double density) { return density > 1e-22; };
    const double first = std::ranges::find_if(densities, counts) - densities.begin();
    const double end =
        densities.rend() - std::ranges::find_if(densities.rbegin(), densities.rend(), counts);
    return {ridge, measured, std::max(ridge.from, middle(first - 1)),
            std::min(ridge.to, middle(end))};
  }

  /// Each tail is summed from its own end, and so keeps its digits.
  [[nodiscard]] std::vector<double> quantiles() const {
    std::vector<double> rising(cells + 1);
    std::vector<double> falling(cells + 1);
    std::partial_sum(densities.begin(), densities.end(), rising.begin() + 1);
    std::partial_sum(densities.rbegin(), densities.rend(), falling.begin() + 1);
    std::vector<double> found;
    for (int node = 0; node * Update::step <= 2 * Update::reach; ++node) {
      const double z = node * Update::step - Update::reach;
      const std::vector<double>& sums = z < 0 ? rising : falling;
      const double wanted = normal_cdf(-std::abs(z)) * sums.back();
      const auto past = std::ranges::lower_bound(sums, wanted);
      const double inward =
          static_cast<double>(past - sums.begin()) - (*past - wanted) / (*past - past[-1]);
      found.push_back(from + width * (z < 0 ? inward : cells - inward));
    }
    return found;
  }

  double from, width, peak = 0;
  std::vector<double> densities;
};

double chance_of(const Measurement& measured, const Ridge& ridge) {
  constexpr int steps = 4096;
  const double step = (ridge.to - ridge.from) / steps;
  double under = 0;
  double over = 0;
  for (int i = 0; i < steps; ++i) {
    const double t = ridge.from + (i + 0.5) * step;
    const double misfit = (measured.value - ridge(t)) / measured.sd;
    under += std::exp(-t * t / 2) * normal_cdf(misfit);
    over += std::exp(-t * t / 2) * normal_cdf(-misfit);
  }
  return 2 * std::min(under, over) / (under + over);
}

double blur_of(const Observable& quantity, const Ridge& ridge, const Update& update) {
  constexpr int samples = 16;
  double sum = 0;
  for (int sample = 0; sample < samples; ++sample) {
    Normals point(ridge.direction.size());
    for (std::uint32_t i = 0; i < point.size(); ++i)
      point[i] = normal_quantile(latin_draw(0, sample, i, samples));
    update.apply(point);
    const double expected = ridge(inner(point, ridge.direction));
    sum += std::pow(quantity(point).value_or(expected) - expected, 2);
  }
  return std::sqrt(sum / samples);
}

}  // namespace

// The direction is found at the origin, and again at the most likely point that this gives.
std::optional<Updating> update_from(const Measurement& measured, const Observable& quantity,
                                    std::size_t dimensions) {
  const Normals first = steepest(quantity, Normals(dimensions));
  if (length_of(first) == 0) return std::nullopt;
  Ridge ridge(quantity, first);
  const auto posterior = [&] {
    return Posterior(ridge, measured, ridge.from, ridge.to).closer(ridge, measured);
  };
  const Normals second = steepest(quantity, scaled(first, posterior().peak));
  if (const double cosine = inner(first, second); cosine > 0 && cosine < 1 - 1e-9)
    ridge = {quantity, second};

  const Update update{ridge.direction, posterior().quantiles()};
  const double z = normal_quantile(0.975);
  return Updating{update, ridge(-z), ridge(z), chance_of(measured, ridge),
                  blur_of(quantity, ridge, update)};
}

}  // namespace viaduct
