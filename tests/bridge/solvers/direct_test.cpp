// The direct method, against the modal one, closed forms and its own energy account.
#include <catch2/catch.hpp>

#include <fmt/core.h>

#include <cmath>
#include <complex>
#include <random>

#include "bridge/solvers/direct_solver.hpp"
#include "bridge/solvers/replay.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

const std::string short_train =
    "traffic.trains={type='regular',coaches=5,coach_length_m=18,wheelbase_m=2,axle_load_kN=170}";
const std::string sprung_span = span_keys + "support_stiffness_N_per_m = 2e9\n";
const std::string bilinear =
    "bearings = [{ type = 'bilinear', yield_force_N = 2e5, stiffness_ratio = 0.2 }]\n";
const std::string friction =
    "bearings = [{ type = 'friction', friction_force_N = 6e4, lever_m = 1 }]\n";
const std::string viscous =
    "dampers = [{ type = 'viscous', x_m = 7, damping_Ns_per_m = 2e5, exponent = 0.4 }]\n";
const std::string tuned =
    "dampers = [{ type = 'tuned_mass', x_m = 10, mass_kg = 4000, frequency_hz = 3.9, "
    "damping_percent = 8 }]\n";

History history_of(const BridgeCase& input) {
  return history_of(input.study, input.mean_bridge, {0, 0, input.study.speeds_kmh.front()}, 10);
}

}  // namespace

TEST_CASE("direct gives the reference peaks") {
  const auto [deck, displacement, acceleration] = GENERATE_COPY(table<std::string, double, double>(
      {{span_keys, 0.0355992, 20.1216},
       {span_keys + "support_stiffness_N_per_m = 4e9", 0.0312659, 18.447}}));
  const RoutePeaks peaks =
      first_peaks(case_of(deck, {"analysis={method='direct',modes=3,points_m=[5,10,15]}"}));
  CHECK(peaks.displacement == Approx(displacement).epsilon(0.002));
  CHECK(peaks.acceleration == Approx(acceleration).epsilon(0.005));
}

TEST_CASE("direct on a linear deck gives the modal peaks, in each form of its matrices") {
  const auto [deck, storage] = GENERATE_COPY(table<std::string, viaduct_storage>({
      {"spans_m = [20, 28, 20]\nmass_kg_per_m = 20000\nEI_Nm2 = 2e10\n[analysis]\nmodes = 12",
       viaduct_storage::band},
      {span_keys + "GJ_Nm2 = 1e10\npolar_inertia_kgm2_per_m = 1e5\nskew_deg = 25\ntrack_offsets_m "
                   "= [-2, 2]\n[analysis]\nmodes = 8\noffsets_m = [-4, 4]",
       viaduct_storage::band},
      {span_keys + "portal = { leg_height_m = 6, leg_EI_Nm2 = 8e9, leg_mass_kg_per_m = 11000 "
                   "}\n[analysis]\nmodes = 10",
       viaduct_storage::band},
      {plate_keys + "skew_deg = 20\ntrack_offsets_m = 2\n[analysis]\nmodes = 14\nelements_per_span "
                    "= 10\nelements_across = 8",
       viaduct_storage::sparse},
  }));
  const BridgeCase input =
      case_of(deck, {"analysis.method=direct", short_train, "traffic.speeds_kmh=[260, 330]"});
  CHECK(storage_of(*input.mean_bridge.model->full) == storage);
  const Peaks peaks = peaks_of(input);
  for (std::size_t i = 0; i < peaks.cells; ++i) {
    CAPTURE(deck, i);
    // The full model has the static part of the other modes too.
    CHECK(peaks.displacements[i] == Approx(peaks.details[i].plain_displacement).epsilon(0.005));
    CHECK(peaks.accelerations[i] == Approx(peaks.details[i].plain_acceleration).epsilon(0.015));
  }
}

TEST_CASE("the axles' work is the deck's energy and what has been absorbed") {
  const std::string fitted = GENERATE_COPY(values<std::string>(
      {span_keys, sprung_span + bilinear + viscous, span_keys + friction + tuned}));
  const std::string train =
      GENERATE_COPY(values<std::string>({short_train, "traffic.trains=Manchester"}));
  const History history = history_of(case_of(fitted, {"analysis.method=direct", train}));
  const std::vector<float>& work = series(history, "work_J");
  const float most = std::ranges::max(work);
  double worst = 0;
  for (std::size_t i = 0; i < work.size(); ++i) {
    worst = std::max<double>(worst, std::abs(series(history, "energy_J")[i] +
                                             series(history, "absorbed_J")[i] - work[i]));
  }
  CHECK(series(history, "absorbed_J").back() > 0.1 * most);
  CHECK(worst < 1e-4 * most);  // the wheels' forces are iterated to a millionth in each step
}

TEST_CASE("one load leaves an undamped span with the energy of the closed form") {
  const History history = history_of(
      case_of(span_keys, {"analysis={method='direct',modes=3}", "bridge.damping_percent=0",
                          "traffic.trains={type='HSLM-B',axles=1,spacing_m=1}"}));
  double energy = 0;
  for (int n = 1; n <= 3; ++n) {
    const double frequency = two_pi * 4 * n * n;
    const double ratio = n * std::numbers::pi * 72 / 20 / frequency;
    const double stiffness = 200'000 * frequency * frequency;
    const double swing = std::abs(1.0 - std::pow(-1, n) * std::polar(1.0, frequency * 20 / 72));
    energy += std::pow(170e3 * ratio / (1 - ratio * ratio) * swing, 2) / stiffness / 2;
  }
  CHECK(series(history, "energy_J").back() == Approx(energy).epsilon(0.002));
}

TEST_CASE("halving direct's step quarters its error") {
  const std::string fitted = GENERATE_COPY(values<std::string>(
      {span_keys, span_keys + tuned,
       span_keys + "dampers = [{ type = 'viscous', x_m = 7, damping_Ns_per_m = 2e5, exponent "
                   "= 0.5, stiffness_N_per_m = 1e8 }]"}));
  const auto displacements = [&](double step) {
    return history_of(case_of(fitted, {"analysis.method=direct", short_train,
                                       fmt::format("analysis.time_step_s={}", step)}))
        .of(Effect::displacement)
        .values;
  };
  CHECK(order_of(displacements(4e-4), displacements(2e-4), displacements(1e-4), 2000) ==
        Approx(2).margin(0.1));
}

TEST_CASE("a tuned mass and a dashpot give the steady state of two masses") {
  const bool is_tuned = GENERATE(false, true);
  const std::string dashpot =
      "dampers = [{ type = 'viscous', x_m = 10, damping_Ns_per_m = 5e5 }]\n";
  // Loads a span apart make a force of |sin|, whose first harmonic is 4 / (3 pi) of the load.
  const History history =
      history_of(case_of(span_keys + (is_tuned ? tuned : dashpot),
                         {"analysis.modes=1", "traffic.speeds_kmh=288",
                          "traffic.trains={type='HSLM-B',axles=80,spacing_m=20}"}));
  const double w = two_pi * 4;
  const std::complex<double> spring(4000 * std::pow(two_pi * 3.9, 2),
                                    2 * 0.08 * 4000 * two_pi * 3.9 * w);
  const std::complex<double> added =
      is_tuned ? 1.0 / (1.0 / spring - 1 / (4000 * w * w)) : std::complex(0.0, 5e5 * w);
  const double expected = 4 * 170e3 / (3 * std::numbers::pi) /
                          std::abs(added + std::complex(0.0, 0.02 * 200'000 * w * w));

  std::complex<double> harmonic;
  const std::vector<float>& u = history.of(Effect::displacement).values;
  for (auto row = static_cast<std::size_t>(15 / history.time_step);
       static_cast<double>(row) * history.time_step < 20; ++row) {
    harmonic +=
        std::polar(2 * history.time_step / 5, w * history.time_step * static_cast<double>(row)) *
        double{u[row]};
  }
  CHECK(std::abs(harmonic) == Approx(expected).epsilon(0.005));
}

TEST_CASE("bearings keep to their laws, and at their limits are linear") {
  const auto displacement = [&](const std::string& deck) {
    return first_peaks(case_of(deck, {"analysis.method=direct", short_train, "analysis.modes=10",
                                      "bridge.damping_percent=0", "analysis.time_step_s=5e-4"}))
        .displacement;
  };
  CHECK(displacement(
            sprung_span +
            "bearings = [{ type = 'bilinear', yield_force_N = 1, stiffness_ratio = 0.25 }]") ==
        Approx(displacement(span_keys + "support_stiffness_N_per_m = 5e8")).epsilon(0.001));
  CHECK(displacement(span_keys + "bearings = [{ type = 'friction', friction_force_N = 1e10, "
                                 "lever_m = 2, stiffness_N_per_m = 1e8 }]") ==
        Approx(displacement(span_keys + "rotational_stiffness_Nm_per_rad = 4e8")).epsilon(0.005));
  const History rubbing = history_of(case_of(span_keys + friction, {short_train}));
  const auto [low, high] = std::ranges::minmax(series(rubbing, "bearing_1_support_2_force_N"));
  CHECK(low == -6e4F);
  CHECK(high == 6e4F);
}

TEST_CASE("a wheel leaves a crest that it cannot follow, and falls freely") {
  const std::string stiff_mass =
      "traffic.trains={vehicles=[{type='sprung_mass',mass_kg=1000,stiffness_N_per_m=1e9,"
      "damping_Ns_per_m=1e6,wheelset_mass_kg=100}]}";
  // A level track, and then a slope of 1 in 20: the mass flies for 2 v / (20 g), and then bounces.
  const BridgeCase input =
      case_of(span_keys,
              {"analysis.method=direct", "traffic.speeds_kmh=72", "track.profile=drop.csv",
               "bridge.EI_Nm2=2e11", "analysis.modes=1", stiff_mass, one_way},
              {{"drop.csv", "x_m,level_mm\n0,0\n5,0\n45,-2000"}});
  const History history = history_of(input);
  const std::vector<float>& unloading = series(history, "wheel_unloading");
  const auto off = std::ranges::find(unloading, 1.0F);
  const auto flying = std::find_if(off, unloading.end(), [](float lost) { return lost < 1; }) - off;
  CHECK(static_cast<double>(flying) * history.time_step ==
        Approx(2 * 20 * 0.05 / 9.81).epsilon(0.05));  // the resonance peak is rounded
  CHECK_THAT(appraisal_of(input).warnings.front(),
             Catch::Contains("a wheel loses contact in 1 crossing"));
}

TEST_CASE("any mixture of bearings and dampers converges") {
  std::mt19937 random(GENERATE(range(0U, 12U)));
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, static_cast<double>(random()) / std::mt19937::max());
  };
  std::string deck = fmt::format(
      "spans_m = [14, 18]\nmass_kg_per_m = {}\nEI_Nm2 = {}\nsupport_stiffness_N_per_m = {}\n"
      "bearings = [{{ type = 'bilinear', yield_force_N = {}, stiffness_ratio = {} }},"
      "{{ type = 'friction', friction_force_N = {}, lever_m = 1, stiffness_N_per_m = {} "
      "}}]\ndampers = [",
      between(3e3, 3e4), between(5e9, 5e10), between(3e8, 3e10), between(1e4, 3e5),
      between(0.01, 0.9), between(1e4, 1e6), between(1e8, 1e12));
  for (const double x : {0.0, 6.0, 6.0, 6.5}) {
    deck += fmt::format("{{ type = 'viscous', x_m = {}, damping_Ns_per_m = {}, exponent = {} }},",
                        x, between(1e4, 3e6), between(0.15, 2));
  }
  deck += "]";
  CAPTURE(deck);
  CHECK_FALSE(peaks_of(case_of(deck, {"traffic.trains=Manchester", "analysis.modes=4"})).failed(0));
}
