// The calibration of a study.
//
// The lowest measured frequency sets the resonance speeds, so the model is made to have it, within
// its own error. Higher frequencies and shapes count with the model's error too. The model has one
// damping, which becomes the lowest that was measured.
#include "bridge/calibration/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "bridge/calibration/misfits.hpp"
#include "bridge/calibration/mode_pairs.hpp"
#include "bridge/calibration/parameter_fit.hpp"
#include "bridge/decks/samples.hpp"
#include "reliability/updating.hpp"

namespace viaduct::bridge {
namespace {

/// Chances of a measurement so far out.
constexpr double unexplained = 1e-3, surprising = 0.05;

/// An update only narrows. So the posterior keeps the real scatter between passages only if the
/// prior is well wider than that.
bool is_too_narrow(const Updating& prior, double scatter) {
  constexpr double deviations_in_range = 3.92, well_wider = 3;
  return (prior.high - prior.low) / deviations_in_range < well_wider * scatter;
}

/// A deck's own damping, with the part of its deviation that is real scatter.
struct DeckDamping {
  Uncertain percent;
  double scatter = 0;
};

/// Of each variable, as the study now draws them.
std::vector<Spread> spreads_of(const Study& study) {
  constexpr int samples = 4096;
  std::vector<Spread> spreads(study.variables.size());
  for (int sample = 0; sample < samples && !spreads.empty(); ++sample) {
    const Properties drawn =
        properties_at(study, sobol_normals(spreads.size(), 0, sample * scrambles), {});
    for (std::size_t i = 0; i < spreads.size(); ++i) {
      const double value = *drawn[study.variables[i].parameter];
      auto& [mean, squares] = spreads[i];
      const double deviation = value - mean;
      mean += deviation / (sample + 1);
      squares += deviation * (value - mean);
    }
  }
  for (Spread& spread : spreads) spread.sd = std::sqrt(spread.sd / samples);
  return spreads;
}

/// Moves the mean bridge to the posterior means, and lists the inputs that have moved.
std::vector<UpdatedInput> take_posterior_means(Study& study, std::span<const Spread> before) {
  const std::vector<Spread> after = spreads_of(study);
  std::vector<UpdatedInput> updated;
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (before[i].mean == after[i].mean) continue;
    updated.push_back({study.name_of(study.variables[i].parameter), before[i], after[i]});
    study.mean.set(study.variables[i].parameter, after[i].mean);
  }
  derive_defaults(study, study.mean);
  study.limits = limits_of(study, study.mean);
  return updated;
}

Variable* variable_of(Study& study, Parameter parameter) {
  const auto found = std::ranges::find(study.variables, parameter, &Variable::parameter);
  return found == study.variables.end() ? nullptr : &*found;
}

/// Makes stiffness_factor random about its own mean, for what a model leaves out.
void doubt_stiffness(Study& study) {
  const double mean = study.mean[Property::stiffness_factor].value_or(1);
  if (!study.varies(Property::stiffness_factor))
    study.variables.push_back({Property::stiffness_factor, {}});
  variable_of(study, Property::stiffness_factor)->distribution =
      Distribution::with_moments(Distribution::Kind::lognormal, mean, stiffness_doubt * mean);
  study.mean.set(Property::stiffness_factor, mean);
}

/// A new value of a fitted input may be meant with the fit's factor, as a share of the drawings'
/// value is, or without it, as that of a new bearing is.
void refuse_fitted(const Study& before, const Study& variant, Property property, double factor,
                   bool is_stated) {
  const auto is_changed = [&](const auto& entry) {
    return entry.first.property == property && before.mean[entry.first] != entry.second;
  };
  if (!is_stated && std::ranges::none_of(variant.mean.all(), is_changed)) return;
  throw InputError(
      "with [measured], a scenario cannot set {}, which the fit has multiplied by {:.4g}; write "
      "the fitted value into the case and remove it from fit, or set a factor such as "
      "stiffness_factor",
      key_of(property).name, factor);
}

/// Its arguments must outlive it.
class Calibrator {
 public:
  Calibrator(const Measurements& measured, const SharedModel& imported, Study& study)
      : measured_(&measured), study_(&study), given_(study), deck_(given_, imported) {
    if (measured.modes.empty()) return;
    probe_.emplace(study, imported, measured.sensors);
    pairs_.emplace(measured, *probe_);
  }

  Calibration run() {
    const bool is_updated = pairs_ && measured_->fitted.empty() && prepare_frequency();
    if (pairs_ && !is_updated) fit();
    const std::vector<Spread> before = spreads_of(*study_);
    if (const std::optional<DeckDamping> damping = deck_damping()) take_damping(*damping);
    if (is_updated) update_frequencies();
    std::ranges::move(take_posterior_means(*study_, before), std::back_inserter(found_.updated));
    if (pairs_) review();
    if (auto text = unmeasured_girder(make_structure(given_.layout, given_.mean), *measured_))
      found_.misfits.push_back(std::move(*text));
    if (std::ranges::count(given_.attachments, BearingOrDamper::Kind::friction,
                           &BearingOrDamper::kind) > 0)
      found_.misfits.emplace_back(
          "friction bearings stiffen and damp the measured deck, and the model adds them once "
          "more; calibrate without them, or give the figures of the deck alone and waive this");
    return std::move(found_);
  }

 private:
  [[nodiscard]] Uncertain leading_hz() const {
    return measured_->modes[pairs_->leading()].frequency_hz;
  }
  [[nodiscard]] std::size_t leading_mode() const { return *pairs_->partners()[pairs_->leading()]; }

  /// `what` gives some figures of a bridge. The result gives none for one that cannot be.
  template <class What>
  auto where_possible(What what) {
    return [this,
            what](Properties properties) -> std::optional<std::invoke_result_t<What, Properties>> {
      derive_defaults(*study_, properties);
      if (find_invalid_geometry(*study_, properties)) return std::nullopt;
      try {
        return what(properties);
      } catch (const InputError&) {
        return std::nullopt;
      }
    };
  }

  /// The same, as a function of the variables' values.
  template <class What>
  auto observable(What what) {
    return [this, own = where_possible(what)](std::span<const double> values) {
      return own(with_values(*study_, values));
    };
  }

  // The study's own mesh gives the fundamental, so that its report has just the measured figure.
  double leading_frequency(const Properties& properties) {
    return leading_mode() == probe_->fundamental()
               ? deck_.analyse(properties).first_frequency() / two_pi
               : probe_->modes(properties)[leading_mode()].hz;
  }

  [[nodiscard]] std::vector<Distribution> distributions() const {
    std::vector<Distribution> all;
    all.reserve(study_->variables.size());
    for (const Variable& variable : study_->variables) all.push_back(*variable.distribution);
    return all;
  }

  std::optional<Updating> frequency_updating() {
    return update_from({leading_hz().value, leading_hz().sd},
                       observable([&](const Properties& own) { return leading_frequency(own); }),
                       distributions(), study_->dependence);
  }

  [[noreturn]] void refuse_frequency() const {
    const double computed = probe_->reference()[leading_mode()].hz;
    throw InputError(
        "{}: the model cannot explain this: {:.4g} Hz was measured, and the model has {:.4g} Hz; "
        "{}",
        measured_->place, leading_hz().value, computed,
        causes_of_frequency(leading_hz().value / computed));
  }

  [[nodiscard]] double scatter_hz() const {
    return measured_->modes[pairs_->leading()].frequency_scatter_hz;
  }

  /// Whether a probability would leave out that scatter. A fit's low end covers a slight one.
  [[nodiscard]] bool loses_scatter(const std::optional<Updating>& prior) const {
    constexpr double slight = 0.002;
    return prior ? is_too_narrow(*prior, scatter_hz())
                 : !study_->variables.empty() && scatter_hz() > slight * leading_hz().value;
  }

  /// Says whether a random input changes the frequency. If those cannot give it, the stiffness that
  /// the model leaves out becomes one more.
  bool prepare_frequency() {
    first_try_ = study_->variables.empty() ? std::nullopt : frequency_updating();
    const bool is_explained = !first_try_ || first_try_->chance > unexplained;
    if (is_explained && !loses_scatter(first_try_)) return first_try_.has_value();
    first_try_.reset();
    doubt_stiffness(*study_);
    found_.doubts_stiffness = true;
    study_->origins.properties.set(Property::stiffness_factor, measured_->place);
    found_.warnings.push_back(fmt::format(
        "the case's distributions cannot give the measured {:.4g} Hz{}, so "
        "stiffness_factor was added for what the model leaves out",
        leading_hz().value,
        is_explained ? fmt::format(" with its scatter of {:.2g} Hz", scatter_hz()) : ""));
    return true;
  }

  void update_frequencies() {
    const Updating own =
        first_try_ && !has_damping_update_ ? *first_try_ : frequency_updating().value();
    if (!(own.chance > unexplained)) refuse_frequency();
    is_expected_ = first_try_ && own.chance >= surprising;
    if (own.chance < surprising)
      found_.warnings.push_back(
          fmt::format("the model hardly explains a measurement: {:.4g} Hz was measured, and 95 % "
                      "of the case's bridges have {:.4g} to {:.4g}",
                      leading_hz().value, own.low, own.high));
    if (!own.update)
      throw InputError(
          "{}: the frequency depends on the random inputs in too uneven a way for their posterior "
          "to be found; fix the inputs that matter least, make the others lognormal, or remove the "
          "measurement",
          measured_->place);
    study_->dependence.add(*own.update);
    const std::vector<Measurement> readings = pairs_->further_readings();
    if (readings.empty()) return;
    const auto predictions = observable([&](const Properties& properties) {
      return pairs_->predictions(probe_->modes(properties));
    });
    if (const auto update =
            update_from_several(readings, predictions, distributions(), study_->dependence)) {
      study_->dependence.add(*update);
    } else {
      found_.warnings.emplace_back(
          "no accurate posterior was found for the higher modes and the shapes, so they are only "
          "compared");
    }
  }

  // A fixed model has no scatter, so it takes the frequency at the low end of its error.
  void fit() {
    constexpr double too_far = 3.3, finest = 2e-4;
    if (loses_scatter(std::nullopt) && loses_scatter(frequency_updating()))
      found_.misfits.push_back(fmt::format(
          "the frequency scatters by {:.2g} Hz between passages, which a fit leaves out "
          "of the probability; remove fit, or give those keys distributions",
          scatter_hz()));
    const std::vector<Property> properties =
        measured_->fitted.empty() ? std::vector{Property::stiffness_factor} : measured_->fitted;
    std::vector<Measurement> readings = pairs_->further_readings();
    const double target = std::max(leading_hz().lower_bound(), leading_hz().value / 2);
    readings.push_back({target, finest * target});
    const Predictor predict = where_possible([&](const Properties& own) {
      std::vector<double> values =
          readings.size() > 1 ? pairs_->predictions(probe_->modes(own)) : std::vector<double>();
      values.push_back(leading_frequency(own));
      return values;
    });
    for (const auto [property, factor, log_sd, doubt] :
         fit_factors(study_->mean, properties, readings, predict)) {
      if (std::abs(std::log(factor)) > too_far * doubt) refuse_frequency();
      const double before = study_->mean.anywhere(property).value_or(1);
      const double of_frequency =
          (property == Property::first_frequency ? 1 : 2) * leading_hz().sd / target;
      study_->mean = with_factor(study_->mean, property, factor);
      found_.factors.emplace_back(property, factor);
      found_.updated.push_back(
          {study_->name_of(property),
           {before, 0},
           {factor * before, factor * before * std::hypot(log_sd, of_frequency)}});
      if (is_mass(property) && factor > 1.02)
        found_.misfits.push_back(fmt::format(
            "the fit raises {} by {:.0f} %, which lowers every peak, but cracks would give the "
            "same frequency; survey the mass and write it into the case, or fit the stiffness",
            study_->name_of(property), 100 * (factor - 1)));
    }
  }

  /// More damping than the case's needs proof in every mode that a train can easily excite.
  bool may_take(Uncertain percent, const BridgeSample& bridge,
                const std::vector<bool>& is_measured) {
    constexpr double low_modes = 2;
    if (percent.value <= *given_.mean[Property::damping]) return true;
    for (std::size_t mode = bridge.model->fundamental; mode < is_measured.size(); ++mode) {
      if (is_measured[mode] || bridge.frequency(mode) > low_modes * bridge.first_frequency())
        continue;
      found_.warnings.push_back(fmt::format(
          "the case keeps its own damping, since that of the model's mode {} was not measured; if "
          "all its modes have the measured one, give damping_percent in [measured]",
          mode + 1));
      return false;
    }
    return true;
  }

  /// Of the deck itself, without what its footings or an imported mode add.
  std::optional<DeckDamping> deck_damping() {
    constexpr double least_share = 0.1;
    const BridgeSample bridge = deck_.analyse(given_.mean);
    const auto own_part = [&](Uncertain percent, std::size_t mode) {
      const double others = 100 * bridge.model->extra_damping.at(mode) +
                            least_damping_percent(given_.layout, given_.mean) -
                            *given_.mean[Property::damping];
      return Uncertain{std::max(least_share * percent.value, percent.value - others), percent.sd};
    };
    if (measured_->damping_percent)
      return DeckDamping{own_part(*measured_->damping_percent, bridge.model->fundamental)};
    std::optional<DeckDamping> lowest;
    std::vector<bool> is_measured(bridge.model->modes());
    for (std::size_t i = 0; i < measured_->modes.size(); ++i) {
      const std::optional<std::size_t> mode = pairs_->partners()[i];
      if (!measured_->modes[i].damping_percent || !mode || *mode >= bridge.model->modes()) continue;
      const Uncertain own = own_part(*measured_->modes[i].damping_percent, *mode);
      if (!lowest || own.value < lowest->percent.value)
        lowest = {own, measured_->modes[i].damping_scatter_percent};
      is_measured[*mode] = true;
    }
    return lowest && may_take(lowest->percent, bridge, is_measured) ? lowest : std::nullopt;
  }

  // A distribution that cannot give the measurement was wrong, and the measurement replaces it.
  void take_damping(const DeckDamping& damping) {
    const Uncertain percent = damping.percent;
    Variable* variable = variable_of(*study_, Property::damping);
    if (variable == nullptr) {
      const double safe = std::max(percent.lower_bound(), percent.value / 10);
      found_.updated.push_back({study_->name_of(Property::damping),
                                {*study_->mean[Property::damping], 0},
                                {safe, percent.sd}});
      study_->mean.set(Property::damping, safe);
      study_->origins.properties.set(Property::damping, measured_->place);
      return;
    }
    const Updating own =
        update_from({percent.value, percent.sd}, observable([](const Properties& properties) {
                      return *properties[Property::damping];
                    }),
                    distributions(), study_->dependence)
            .value();
    has_damping_update_ = true;
    const bool is_kept = own.chance > unexplained && !is_too_narrow(own, damping.scatter);
    if (own.chance < surprising || !is_kept)
      found_.warnings.push_back(fmt::format(
          "{}: the damping is {:.3g} ± {:.2g} %, and 95 % of the case's bridges have {:.3g} to "
          "{:.3g}{}",
          is_kept                    ? "the model hardly explains a measurement"
          : own.chance > unexplained ? "an update would lose the scatter between passages"
                                     : "the model does not explain a measurement",
          percent.value, percent.sd, own.low, own.high,
          is_kept ? "" : "; the measurement replaces that distribution"));
    if (is_kept && own.update) return study_->dependence.add(*own.update);
    found_.replaces_damping = true;
    variable->distribution =
        Distribution::with_moments(Distribution::Kind::lognormal, percent.value, percent.sd);
  }

  void review() {
    const std::vector<ProbedMode> after = probe_->modes(study_->mean);
    const double scale = leading_hz().value / probe_->reference()[leading_mode()].hz;
    for (std::size_t i = 0; i < measured_->modes.size(); ++i) {
      const MeasuredMode& measured = measured_->modes[i];
      ModeMatch& match = found_.matches.emplace_back(ModeMatch{pairs_->partners()[i]});
      match.is_above_cutoff =
          !match.mode && measured.frequency_hz.value > scale * probe_->cutoff_hz();
      if (!match.mode) continue;
      match.before_hz = probe_->reference()[*match.mode].hz;
      match.after_hz = after[*match.mode].hz;
      if (measured.shape.empty() ||
          std::ranges::count_if(measured_->sensors, &std::optional<Location>::has_value) < 2)
        continue;
      const std::vector<double> shape = values_of(measured.shape);
      const std::vector<double>& own = after[*match.mode].at_sensors;
      match.assurance = assurance(shape, own);
      match.shape = scaled(own, fitting_scale(own, shape));
    }
    constexpr double clearly_lower = 0.97;
    std::ranges::move(mode_misfits(*study_, *measured_, found_.matches, pairs_->leading(),
                                   scale < clearly_lower && !is_expected_),
                      std::back_inserter(found_.misfits));
    if (std::ranges::count(pairs_->partners(), probe_->fundamental()) == 0)
      found_.misfits.push_back(
          fmt::format("no measured mode is the model's first, at {:.3g} Hz; place a sensor where "
                      "that mode is largest, or record more trains",
                      after[probe_->fundamental()].hz));
    if (const auto rival = pairs_->rival())
      found_.misfits.push_back(
          fmt::format("the mode at {:.3g} Hz was taken for the model's mode {}, but may be mode {} "
                      "of a softer deck; give the sensors' places, or the mode's number",
                      leading_hz().value, leading_mode() + 1, *rival + 1));
  }

  const Measurements* measured_;
  Study* study_;
  Study given_;
  ModalModelCache deck_;
  std::optional<ModeProbe> probe_;
  std::optional<ModePairs> pairs_;
  std::optional<Updating> first_try_;  // of the frequency, while it still holds
  bool has_damping_update_ = false;
  bool is_expected_ = false;  // the frequency, by the case's own distributions
  Calibration found_;
};

}  // namespace

Calibration calibrate(const Measurements& measured, const SharedModel& imported, Study& study) {
  return Calibrator(measured, imported, study).run();
}

// A random input keeps its quantile, so a variant's own distribution is updated as the study's was.
void inherit_calibration(const Study& before, const Study& after, const Calibration& calibration,
                         const std::function<bool(Property)>& states, Study& variant) {
  if (!std::ranges::equal(before.variables, variant.variables, {}, &Variable::parameter,
                          &Variable::parameter))
    throw InputError(
        "with [measured], a scenario needs the same random inputs as its case; give distributions "
        "to the same keys");
  if (before.mean[Property::first_frequency] != variant.mean[Property::first_frequency])
    throw InputError(
        "with [measured], a scenario cannot set first_frequency_hz, which the calibration would "
        "change; set its stiffness_factor, and give the case EI_Nm2 if the mass changes");
  const bool keeps_damping = !states(Property::damping);
  if (!keeps_damping && calibration.replaces_damping)
    throw InputError(
        "the measurement has replaced the distribution of damping_percent, so a scenario cannot "
        "set it; give the case a distribution that agrees with the measurement");
  if (calibration.doubts_stiffness) doubt_stiffness(variant);
  for (const Variable& variable : after.variables) {
    if (variable.parameter == Property::damping && keeps_damping)
      *variable_of(variant, variable.parameter) = variable;
  }
  for (const auto& [property, factor] : calibration.factors) {
    if (property != Property::stiffness_factor && property != Property::mass_factor)
      refuse_fitted(before, variant, property, factor, states(property));
  }
  for (const auto& [property, factor] : calibration.factors) {
    if (variant.mean.anywhere(property) || property == Property::stiffness_factor)
      variant.mean = with_factor(variant.mean, property, factor);
  }
  if (keeps_damping && after.origins.properties.has(Property::damping)) {
    variant.mean.set(Property::damping, *after.mean[Property::damping]);
    variant.origins.properties.set(Property::damping, *after.origins.properties[Property::damping]);
  }
  variant.dependence = after.dependence;
  take_posterior_means(variant, std::vector<Spread>(variant.variables.size()));
}

}  // namespace viaduct::bridge
