// Screening beside the simulation of every crossing, on seeded random decks of every kind.
#include "bridge/study/screening.hpp"

#include <catch2/catch.hpp>

#include <random>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "bridge/solvers/effort.hpp"
#include "bridge/study/simulator.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

/// Writes the case of a random deck, with two trains and some of its inputs random too.
class RandomCase {
 public:
  explicit RandomCase(int seed) : random_(seed) {
    const int spans = 1 + static_cast<int>(std::pow(between(0, 2.4), 2));
    const double span = std::exp(between(std::log(5), std::log(45)));
    const double spread = chance(0.4) ? 0 : 0.3;  // equal spans have clustered modes
    deck = "spans_m = [";
    for (int i = 0; i < spans; ++i)
      deck += fmt::format("{:.2f},", span * (1 + between(-spread, spread)));
    deck += "]\n";
    chance(0.12) && spans < 3 ? add_plate(span) : add_beam(span);
    if (chance(0.5)) changes.push_back(fmt::format("analysis.modes={}", 1 + random_() % 16));
    add_traffic();
    const double damping = chance(0.25) ? between(0.05, 0.6) : between(0.6, 5);
    changes.push_back(chance(0.7)
                          ? "bridge.damping_percent=" + scattered(damping, 0.2)
                          : fmt::format("bridge.damping_percent={}", chance(0.1) ? 0 : damping));
    changes.insert(changes.end(), {"traffic.load_factor=" + scattered(1, 0.1), "sampling.samples=3",
                                   "output.crossings=false", "limits.waive='plausibility'"});
  }

  std::string deck;
  std::vector<std::string> changes;

 private:
  double between(double low, double high) {
    return std::lerp(low, high, static_cast<double>(random_()) * 0x1p-32);
  }
  bool chance(double share) { return between(0, 1) < share; }
  static std::string scattered(double mean, double cov) {
    return fmt::format("{{ distribution = 'lognormal', mean = {:g}, cov = {} }}", mean, cov);
  }

  std::string tracks() { return chance(0.4) ? "2.2" : chance(0.7) ? "[-2.2, 2.2]" : "0"; }

  void add_plate(double span) {
    deck += fmt::format(
        "model = 'plate'\nwidth_m = 9\nthickness_m = {}\nE_Pa = {}\npoisson = 0.2\n"
        "density_kg_per_m3 = 2500\nskew_deg = {:.0f}\ntrack_offsets_m = {}\n",
        scattered(0.3 + span / 15, 0.03), scattered(34e9, 0.05), chance(0.5) ? 0 : between(0, 30),
        tracks());
    if (chance(0.5))
      deck += fmt::format("ballast_width_m = 7\nballast_depth_m = {}\n", scattered(0.5, 0.2));
    changes.insert(changes.end(), {"analysis.elements_per_span=10", "analysis.elements_across=4"});
  }

  void add_beam(double span) {
    const double mass = between(8e3, 3e4);
    const double hz = between(70, 160) / span;
    const double stiffness = mass * std::pow(2 * hz * span * span / std::numbers::pi, 2);
    const double modal_stiffness = 48 * stiffness / std::pow(span, 3);
    deck += fmt::format("mass_kg_per_m = {}\nEI_Nm2 = {}\n", scattered(mass, 0.08),
                        scattered(stiffness, 0.1));
    if (chance(0.35))
      deck += fmt::format("support_stiffness_N_per_m = {:g}\n", between(3, 60) * modal_stiffness);
    if (chance(0.2))
      deck += fmt::format("rotational_stiffness_Nm_per_rad = {:g}\n",
                          between(0, 20) * stiffness / span);
    if (chance(0.2)) deck += fmt::format("overhangs_m = {:.2f}\n", between(0.2, 1.5));
    if (chance(0.15))
      deck += fmt::format("GA_N = {:g}\n", between(100, 600) * stiffness / (span * span));
    if (chance(0.15)) {
      deck += fmt::format(
          "portal = {{ leg_height_m = 5, leg_EI_Nm2 = {:g}, leg_mass_kg_per_m = 1e4 }}\n",
          stiffness / 2);
    } else if (chance(0.3)) {
      deck += fmt::format(
          "GJ_Nm2 = {:g}\npolar_inertia_kgm2_per_m = {:g}\ntrack_offsets_m = {}\nskew_deg = "
          "{:.0f}\n",
          stiffness * between(0.4, 1.5), 9 * mass, tracks(), chance(0.6) ? 0 : between(0, 30));
    }
    if (chance(0.15)) {
      const double from = span * between(0.1, 0.4);
      deck += fmt::format("segments = [{{ from_m = {:.2f}, to_m = {:.2f}, EI_Nm2 = {:g} }}]\n",
                          from, from + span * between(0.005, 0.2), stiffness * between(0.1, 3));
    }
    if (chance(0.1)) changes.push_back(fmt::format("analysis.points_m={:.2f}", 0.35 * span));
  }

  void add_traffic() {
    const double lowest = between(90, 240);
    changes.push_back(fmt::format("traffic.speeds_kmh={{ from = {:.0f}, to = {:.0f}, step = 2 }}",
                                  lowest, lowest * between(1.1, 1.8)));
    changes.push_back(
        fmt::format("traffic.trains=['HSLM-A{}', {{ type = 'regular', coaches = {}, coach_length_m "
                    "= {:.1f}, wheelbase_m = 2.5, axle_load_kN = 180 }}]",
                    1 + random_() % 10, 1 + random_() % 16, between(9, 28)));
    if (chance(0.2)) changes.emplace_back("traffic.sleeper_spacing_m=0.6");
  }

  std::mt19937 random_;
};

TaskResult samples_of(const Study& study, const SharedModel& mean) {
  return Simulator(study, {}, mean)
      .run({0, static_cast<int>(study.samples), 0, static_cast<int>(study.trains.size()), {}});
}

/// The comparison of many decks, but for those with too much work.
struct Comparisons {
  double max_seconds = 0;
  int decks = 0;
  double under = 0, over = 0;  ///< the most that a screened peak lay off the full one, as shares
  double check_under = 0;      ///< the same for a utilisation above a half
  double range_under = 0;      ///< and for a force along the deck, as a share of its largest
};

/// A sample's search for the worst place of LM71, beside the mean bridge's look at every place.
void compare_load_models(const BridgeCase& input) {
  const BridgeSample searched =
      ModalModelCache(input.study, nullptr, ChannelChoice::for_required_checks)
          .analyse(input.study.mean);
  for (const OutputChannels& channels : searched.model->effects) {
    CAPTURE(definition_of(channels.effect).name);
    CHECK(channels.lm71.on_all_tracks ==
          Approx(input.mean_bridge.model->channels_of(channels.effect)->lm71.on_all_tracks)
              .epsilon(2e-3));
  }
}

/// The screened mean bridge's ranges along the deck, beside those of all its crossings.
void compare_ranges(const BridgeCase& input, Comparisons& worst) {
  const auto ranges_of = [&](Examined examined) {
    Study study = input.study;
    study.analysis.examined = examined;
    study.screens_mean = examined == Examined::governing;
    return Simulator(study, {}, input.mean_bridge.model)
        .run({mean_sample, 1, 0, static_cast<int>(study.trains.size()), {}})
        .examination.profiles;
  };
  const Profiles all = ranges_of(Examined::mean);
  for (const auto& [effect, found] : ranges_of(Examined::governing)) {
    float largest = 0;
    float missed = 0;
    for (auto own = found.begin(); const auto [low, high] : all.at(effect)) {
      largest = std::max({largest, high, -low});
      missed = std::max({missed, high - own->high, own->low - low});
      ++own;
    }
    if (largest < 1e-12) continue;  // its few modes only twist
    CAPTURE(definition_of(effect).name);
    // Between its resonance peaks, an acceleration ripples faster than any speeds can follow.
    CHECK(missed <= (effect == Effect::acceleration ? 0.15 : 0.06) * largest);
    if (is_force(effect)) worst.range_under = std::max<double>(worst.range_under, missed / largest);
  }
}

/// Refinement looks at other speeds than screening does, so either can find the higher peak. Only
/// one that screening misses is a fault.
void compare(int seed, Comparisons& worst) {
  const RandomCase random(seed);
  CAPTURE(seed, random.deck, random.changes);
  const BridgeCase input = case_of(random.deck, random.changes);
  if (modelled_seconds(input.study, input.mean_bridge) > worst.max_seconds) return;
  ++worst.decks;
  compare_load_models(input);
  compare_ranges(input, worst);
  Study screened = input.study;
  REQUIRE(screened.envelope_samples);
  screened.envelope_samples = 0;
  // A limit among the peaks, so that the first failure lies between the speeds.
  screened.limits.acceleration =
      0.8 * samples_of(screened, input.mean_bridge.model).samples[0][Quantity::acceleration].value;
  Study full = screened;
  full.envelope_samples.reset();
  full.both_directions = true;  // so that no route is left to symmetry
  const TaskResult found = samples_of(screened, input.mean_bridge.model);
  const TaskResult all = samples_of(full, input.mean_bridge.model);
  for (std::size_t i = 0; i < all.samples.size(); ++i) {
    for (const Quantity peak : {Quantity::displacement, Quantity::acceleration}) {
      if (all.samples[i][peak].value == 0) continue;  // its few modes only twist
      const double ratio = found.samples[i][peak].value / all.samples[i][peak].value;
      CAPTURE(i, peak);
      CHECK(ratio > 0.995);
      worst.under = std::max(worst.under, 1 - ratio);
      worst.over = std::max(worst.over, ratio - 1);
    }
  }
  const auto is_no_later_than = [&](const TaskResult& other) {
    return found.examination.passing_kmh <= 1.002 * other.examination.passing_kmh &&
           std::ranges::equal(found.samples, other.samples, std::less_equal(),
                              &SampleResult::first_failing, &SampleResult::first_failing);
  };
  CAPTURE(found.examination.passing_kmh, all.examination.passing_kmh);
  full.limits.acceleration *= 1.005;  // for a peak that only just fails
  CHECK((is_no_later_than(all) || is_no_later_than(samples_of(full, input.mean_bridge.model))));
  for (const Check& check : all.examination.checks.all()) {
    CAPTURE(definition_of(check.rule).name);
    if (check.utilisation() <= 0.5) continue;
    const double ratio =
        found.examination.checks.find(check.rule)->utilisation() / check.utilisation();
    CHECK(ratio > 0.99);
    worst.check_under = std::max(worst.check_under, 1 - ratio);
  }
}

}  // namespace

TEST_CASE("screening finds the peaks and the first failure that simulating every crossing finds") {
  Comparisons worst{.max_seconds = 0.02};
  for (int seed = 0; worst.decks < 40; ++seed) compare(seed, worst);
}

TEST_CASE("screening finds the narrow peaks of uplift on decks with no damping") {
  Comparisons worst{.max_seconds = 1};
  for (const int seed : {501072, 601071}) compare(seed, worst);
  CHECK(worst.decks == 2);
}

TEST_CASE(
    "screening holds with a plate's close modes, two routes that fail at once, or low damping") {
  Comparisons worst{.max_seconds = 1};
  for (const int seed : {171209, 250401, 242606}) compare(seed, worst);
  CHECK(worst.decks == 3);
}

TEST_CASE("the full search finds the narrow peak that a short train makes on a long deck") {
  Comparisons worst{.max_seconds = 1};
  compare(6035, worst);
  CHECK(worst.decks == 1);
  CHECK(worst.over < 0.005);
}

TEST_CASE("a screened mean bridge has the dynamic factor of a heavy train that hardly shakes it") {
  const auto dynamic_factor = [](const std::string& effects) {
    const BridgeCase input =
        case_of(span_keys, {"traffic.trains=['HSLM-A1', 'HSLM-A10']", "traffic.speeds_kmh=[2, 3]",
                            "traffic.load_factor={ distribution = 'normal', mean = 1, cov = 0.01 }",
                            "output.effects=" + effects});
    return Simulator(input.study, {}, input.mean_bridge.model)
        .run({mean_sample, 1, 0, 2, {}})
        .examination.checks.find(Rule::dynamic_factor)
        .value()
        .value;
  };
  CHECK(dynamic_factor("governing") == Approx(dynamic_factor("mean")).epsilon(0.005));
}

TEST_CASE("screening on thousands of decks", "[.screening]") {
  Comparisons worst{.max_seconds = 0.2};
  const int first = std::stoi(environment("FIRST_DECK").value_or("0"));
  const int count = std::stoi(environment("DECKS").value_or("3000"));
  for (int seed = first; worst.decks < count; ++seed) {
    try {
      compare(seed, worst);
    } catch (const InputError& error) {  // some modes of some kHz take too many steps
      CHECK_THAT(error.what(), Catch::Contains("ask for fewer modes"));
    }
  }
  fmt::print(
      "{} decks: peaks are at most {:.2f} % under and {:.2f} % over, checks {:.2f} % under, and "
      "forces along the deck {:.1f} %\n",
      count, 100 * worst.under, 100 * worst.over, 100 * worst.check_under, 100 * worst.range_under);
}
