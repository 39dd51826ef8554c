// The fatigue life of a bridge's details.
#include "bridge/fatigue/life.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/side_by_side.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/decks/extreme_samples.hpp"

namespace viaduct::bridge {
namespace {

constexpr double design_share = 0.95;

// The traffic of the last year goes on, once every train that the case names has begun to run.
Life life_of(const Study& study, std::span<const PassageDamage> passages) {
  const Fatigue& fatigue = study.fatigue;
  const auto until = [&](int year) { return damage_until(study, passages, year); };
  Life life{until(fatigue.present_year()), until(fatigue.end_year())};
  int year = fatigue.end_year();
  for (const Service& service : fatigue.traffic)
    year = static_cast<int>(std::max<double>(year, service.from_year + 1));
  const bool has_ended = until(year) > 1;
  for (int earlier = fatigue.first_year(); has_ended && earlier + 1 < year;) {
    const int middle = (earlier + year) / 2;
    (until(middle) > 1 ? year : earlier) = middle;
  }
  life.remaining_years =
      year - fatigue.present_year() + (1 - until(year)) / (until(year) - until(year - 1));
  return life;
}

/// By detail, by speed and by service. Each speed is a multiple of the service's own.
std::vector<std::vector<std::vector<PassageDamage>>> passages_at(
    const Study& study, CycleCounter& counter, std::span<const double> multiples) {
  std::vector all(study.fatigue.details.size(),
                  std::vector<std::vector<PassageDamage>>(multiples.size()));
  std::vector<double> speeds_kmh(multiples.size());
  for (const Service& service : study.fatigue.traffic) {
    std::ranges::transform(multiples, speeds_kmh.begin(),
                           [&](double own) { return own * service.speed_kmh; });
    for (auto detail = all.begin(); const auto& at_speeds : counter.count(service, speeds_kmh)) {
      for (std::size_t i = 0; i < multiples.size(); ++i) (*detail)[i].push_back(at_speeds[i]);
      ++detail;
    }
  }
  return all;
}

/// Of the trains' speeds, from 1 on. A bridge with another frequency has the same stresses at a
/// speed in proportion to it.
std::vector<double> speed_multiples(const Fatigue& fatigue) {
  constexpr double finer_than_a_resonance = 0.005;
  std::vector multiples{1.0};
  if (fatigue.stresses == StressSource::code) return multiples;
  if (const auto& range = fatigue.unknown_frequency) {
    const double width = std::log(range->high / range->low);
    const auto steps = static_cast<int>(std::ceil(width / finer_than_a_resonance));
    for (int step = 0; step <= steps && steps > 0; ++step)
      multiples.push_back(std::exp(-width * step / steps) / range->low);
    return multiples;
  }
  const double tolerance = fatigue.frequency_tolerance_percent / 100;
  constexpr double widest_step = 0.0072;
  const int on_each_side =
      std::max<int>((speed_lanes - 1) / 2, static_cast<int>(std::ceil(tolerance / widest_step)));
  for (int step = -on_each_side; tolerance > 0 && step <= on_each_side; ++step) {
    if (step != 0) multiples.push_back(1 / (1 + tolerance * step / on_each_side));
  }
  return multiples;
}

/// The place of the largest damage among those of `passages_at`, and that damage.
std::pair<std::size_t, double> worst_of(const Study& study,
                                        std::span<const std::vector<PassageDamage>> at_speeds) {
  const auto total_of = [&](const auto& passages) {
    return damage_until(study, passages, study.fatigue.end_year());
  };
  const auto worst = std::ranges::max_element(at_speeds, {}, total_of);
  return {worst - at_speeds.begin(), total_of(*worst)};
}

double error_percent(double multiple) { return 100 / multiple - 100; }

/// Of a sorted list, the entry that this share does not exceed.
const auto& at_share(const auto& sorted, double share) {
  return sorted[std::min(sorted.size() - 1,
                         static_cast<std::size_t>(share * static_cast<double>(sorted.size())))];
}

std::vector<DetailFatigue> of_mean_bridge(const Study& study, const BridgeSample& mean) {
  const Fatigue& fatigue = study.fatigue;
  const std::vector<double> multiples = speed_multiples(fatigue);
  CycleCounter counter(study, mean, fatigue.details);
  std::vector<DetailFatigue> details;
  for (const auto& at_speeds : passages_at(study, counter, multiples)) {
    const std::size_t number = details.size();
    const StressGauge& gauge = counter.gauge(number);
    const auto [worst, worst_total] = worst_of(study, at_speeds);
    const auto& passages = at_speeds[fatigue.unknown_frequency ? worst : 0];
    DetailFatigue& own = details.emplace_back(
        DetailFatigue{gauge.x(), gauge.lm71_ranges()[0], passages, life_of(study, passages),
                      worst_total, error_percent(multiples[worst])});
    own.lambda = lambda_check(study, mean, fatigue.details[number], gauge,
                              counter.determinant_length(number));
    if (own.lambda && own.life.total > 0) {
      own.equivalent_lambda =
          own.lambda->lambda / own.lambda->utilisation() *
          std::pow(own.life.total, 1 / shape_of(*fatigue.details[number].family).lower_slope);
    }
  }
  return details;
}

void add_samples(const Study& study, const BridgeSample& mean, std::span<const double> given,
                 int threads, std::vector<DetailFatigue>& details) {
  const ReliabilityOptions& options = study.reliability_options;
  const auto count =
      static_cast<std::size_t>(!given.empty() ? study.samples
                               : options.scheme == Scheme::latin_hypercube
                                   ? std::min<std::int64_t>(study.fatigue.samples, options.samples)
                                   : study.fatigue.samples);
  for (DetailFatigue& detail : details) {
    detail.of_samples.resize(count);
    detail.worst_sample_decides = !given.empty();
    if (!given.empty()) detail.worst_total = 0;  // the mean of a file's rows is no bridge
  }
  // If the mean bridge is in doubt already, the samples need no other frequencies.
  const bool is_doubtful =
      std::ranges::any_of(details, [](const DetailFatigue& own) { return own.worst_total > 1; });
  const std::vector<double> multiples =
      is_doubtful ? std::vector{1.0} : speed_multiples(study.fatigue);
  std::vector worst(details.size(),
                    std::vector<std::pair<double, double>>(count));  // with its error
  std::vector decks(threads, ModalModelCache(study, mean.model, ChannelChoice::all));
  side_by_side(count, threads, [&](std::size_t sample, int thread) {
    const BridgeSample bridge =
        decks[thread].analyse(properties_of_row(study, given, static_cast<std::int64_t>(sample)));
    CycleCounter counter(study, bridge, study.fatigue.details);
    for (std::size_t i = 0; const auto& at_speeds : passages_at(study, counter, multiples)) {
      const auto [place, total] = worst_of(study, at_speeds);
      worst[i][sample] = {total, error_percent(multiples[place])};
      details[i++].of_samples[sample] = life_of(study, at_speeds.front());
    }
  });
  for (auto totals = worst.begin(); DetailFatigue & detail : details) {
    std::ranges::stable_sort(detail.of_samples, std::less());
    std::ranges::sort(*totals);
    const auto& deciding = at_share(*totals++, given.empty() ? design_share : 1);
    if (!is_doubtful && deciding.first > detail.worst_total)
      std::tie(detail.worst_total, detail.worst_error_percent) = deciding;
  }
}

/// From a third of the highest speed, in steps of under 1 %.
void add_curves(const Study& study, const BridgeSample& mean, int threads,
                FatigueResults& results) {
  constexpr std::size_t speeds = 8 * speed_lanes;
  const std::vector<Service>& traffic = study.fatigue.traffic;
  const double highest = std::max(
      study.speeds_kmh.back(), 1.1 * std::ranges::max(traffic, {}, &Service::speed_kmh).speed_kmh);
  const double lowest =
      std::min(highest / 3,
               std::max(highest / 6, std::ranges::min(traffic, {}, &Service::speed_kmh).speed_kmh));
  results.speeds_kmh.resize(speeds);
  for (double step = 0; double& speed_kmh : results.speeds_kmh)
    speed_kmh = std::round(100 * lowest * std::pow(highest / lowest, step++ / (speeds - 1))) / 100;
  for (DetailFatigue& detail : results.details) detail.against_speed.resize(traffic.size());
  side_by_side(traffic.size(), threads, [&](std::size_t service, int /*thread*/) {
    const auto is_alike = [&](const Service& other) {
      return other.train.name == traffic[service].train.name &&
             other.track == traffic[service].track;
    };
    if (std::ranges::any_of(std::span(traffic).first(service), is_alike)) return;
    for (auto detail = results.details.begin();
         const auto& at_speeds : CycleCounter(study, mean, study.fatigue.details)
                                     .count(traffic[service], results.speeds_kmh)) {
      std::ranges::transform(
          at_speeds, std::back_inserter(detail++->against_speed[service]),
          [](const PassageDamage& own) { return static_cast<float>(own.damage); });
    }
  });
}

void add_remarks(const Study& study, Scope& scope) {
  const Fatigue& fatigue = study.fatigue;
  const Fatigue usual;
  const auto add = [](bool applies, std::vector<std::string>& remarks, std::string_view text) {
    if (applies) remarks.emplace_back(text);
  };
  add(fatigue.stresses == StressSource::code, scope.narrowed,
      R"(stresses = "static": fatigue has no resonance)");
  add(fatigue.frequency_tolerance_percent < usual.frequency_tolerance_percent, scope.narrowed,
      "frequency_tolerance_percent: fatigue has less margin against resonance than by default");
  add(study.layout.tracks > 1 && fatigue.meeting_percent < usual.meeting_percent, scope.narrowed,
      "meeting_percent: fewer trains meet than the code takes");
  add(study.twists() && !study.layout.traits().is_spatial, scope.assumed,
      "each section modulus allows for the detail's share of the whole deck's moment");
}

/// A life without the fleet's new train does not say what that train does to it.
void miss_new_trains(const Study& study, Scope& scope) {
  const Fatigue& fatigue = study.fatigue;
  for (const FleetTrain& member : study.fleet) {
    const auto runs_it = [&](const Service& service) {
      return service.train.name == member.train.name &&
             service.years_within(fatigue.end_year() - fatigue.years, fatigue.end_year()) > 0;
    };
    if (!member.is_new || std::ranges::any_of(fatigue.traffic, runs_it)) continue;
    return omit(study,
                {std::string(definition_of(Rule::fatigue).name),
                 fmt::format("the new train {} does not run in the years that are assessed; add it "
                             "to the traffic in [fatigue], with its per_day",
                             quote(member.train.name))},
                scope);
  }
}

/// No detail that is worth a check has so little stress, so it shows a slip in a place or a unit.
void doubt_idle_details(const Study& study, const FatigueResults& results, Scope& scope) {
  constexpr double least_range_mpa = 2;
  const auto idlest = std::ranges::min_element(results.details, {}, &DetailFatigue::lm71_range_mpa);
  if (idlest->lm71_range_mpa >= least_range_mpa) return;
  omit(study,
       {std::string(plausibility_name),
        fmt::format("LM71 gives {} a stress range of only {:.2f} MPa; check its place and its "
                    "section modulus",
                    quote(study.fatigue.details[idlest - results.details.begin()].name),
                    idlest->lm71_range_mpa)},
       scope);
}

}  // namespace

const Life& DetailFatigue::quantile(double share) const { return at_share(of_samples, share); }

const Life& DetailFatigue::design_life() const {
  if (of_samples.empty()) return life;
  return worst_sample_decides ? quantile(1) : std::max(life, quantile(design_share));
}

double damage_per_year(const Study& study, const Service& service, const PassageDamage& passage) {
  return passage.damage * service.per_day * days_per_year *
         (service.track ? 1 : study.layout.tracks);
}

double damage_until(const Study& study, std::span<const PassageDamage> passages, double year) {
  double sum = 0;
  for (auto passage = passages.begin(); const Service& service : study.fatigue.traffic)
    sum += damage_per_year(study, service, *passage++) *
           service.years_within(study.fatigue.first_year(), year);
  return sum;
}

std::optional<std::string> why_no_fatigue(const Study& study) {
  if (study.fatigue.details.empty())
    return "the bridge has no detail; give its section_modulus_m3 and category_MPa";
  if (study.solver) return "a routine of your own gives no stresses";
  if (!study.attachments.empty())
    return "its stresses come from the modes, which leave out dampers and bearings that yield or "
           "slide; assess the deck without them, and then waive it";
  return std::nullopt;
}

FatigueResults assess_fatigue(const Study& study, const BridgeSample& mean,
                              std::span<const double> given, int threads) {
  if (!study.fatigue.is_asked || why_no_fatigue(study)) return {};
  FatigueResults results{of_mean_bridge(study, mean), {}};
  if (!study.variables.empty()) add_samples(study, mean, given, threads, results.details);
  if (!study.is_only_ranked) add_curves(study, mean, threads, results);
  return results;
}

void add_fatigue_check(const Study& study, const FatigueResults& results, Checks& checks,
                       Scope& scope) {
  const Fatigue& fatigue = study.fatigue;
  const std::string name(definition_of(Rule::fatigue).name);
  if (!fatigue.is_asked) return;
  if (const auto reason = why_no_fatigue(study)) return omit(study, {name, *reason}, scope);
  add_remarks(study, scope);
  miss_new_trains(study, scope);
  doubt_idle_details(study, results, scope);
  const DetailFatigue& worst = results.worst();
  const Life& life = worst.design_life();
  checks.offer({Rule::fatigue,
                life.total,
                1,
                {mean_sample},
                Location{worst.x},
                false,
                {static_cast<double>(fatigue.years), life.past, life.total - life.past}});
  const auto doubtful = std::ranges::max_element(results.details, {}, &DetailFatigue::worst_total);
  if (life.total > 1 || doubtful->worst_total <= 1) return;
  omit(
      study,
      {name, fmt::format(
                 "the damage of {} is {:.3g}, but {:.3g} if the bridge's frequency is {:.1f} % {}; "
                 "measure that, and then lower frequency_tolerance_percent in [fatigue]",
                 quote(fatigue.details[doubtful - results.details.begin()].name),
                 doubtful->design_life().total, doubtful->worst_total,
                 std::abs(doubtful->worst_error_percent),
                 doubtful->worst_error_percent < 0 ? "lower" : "higher")},
      scope);
}

}  // namespace viaduct::bridge
