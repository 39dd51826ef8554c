// The default verdict on drawn decks of every kind, against a search that spares itself nothing.
#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <cmath>

#include "bridge/checks/check_evaluator.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/solvers/response_recovery.hpp"
#include "reliability/random.hpp"
#include "tests/support/cases.hpp"

using namespace viaduct;
using namespace viaduct::bridge;

namespace {

/// A deck's keys and files, and the lines that cover the width under its sleepers.
struct DrawnDeck {
  std::string keys;
  Files files;
  std::vector<double> offsets;
};

/// A beam's own modes, as another program would export them.
Files exported_modes(const std::string& beam) {
  const BridgeSample deck = case_of(beam, {"analysis.modes=10"}).mean_bridge;
  std::string modes = "mode,frequency_hz,modal_mass_kg\n";
  std::string shapes = "x_m";
  for (std::size_t m = 0; m < deck.model->modes(); ++m) {
    modes += fmt::format("{},{},{}\n", m + 1, deck.frequency(m) / two_pi, deck.mass);
    shapes += fmt::format(",mode_{}", m + 1);
  }
  const Curves& track = deck.model->tracks.front().shapes;
  for (const double x : track.breaks())
    shapes += fmt::format("\n{},{}", x, fmt::join(track.values(x), ","));
  return {{"modes.csv", modes}, {"shapes.csv", shapes}};
}

/// The same beam's matrices, with each node's deflection found among their rows.
Files exported_matrices(const std::string& beam) {
  const BridgeSample deck = case_of(beam, {"analysis.method=direct"}).mean_bridge;
  const FullModel& full = *deck.model->full;
  const auto market = [](const SparseMatrix& matrix, double factor) {
    std::string text = fmt::format("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n",
                                   matrix.order, matrix.values.size());
    for (std::size_t i = 0; i < matrix.values.size(); ++i)
      text += fmt::format("{} {} {}\n", matrix.rows[i] + 1, matrix.columns[i] + 1,
                          factor * matrix.values[i]);
    return text;
  };
  const auto& [weights, unknowns] = full.tracks.front().front();
  std::string track = "x_m,dof\n";
  for (std::size_t piece = 0; piece < weights.pieces(); ++piece)
    track += fmt::format("{},{}\n", weights.breaks()[piece], unknowns[piece * weights.count()] + 1);
  return {{"K.mtx", market(full.stiffness, deck.stiffness())},
          {"M.mtx", market(full.mass, deck.mass)},
          {"track.csv", track + fmt::format("{},0\n", weights.end())}};
}

constexpr int deck_kinds = 8;

DrawnDeck drawn_deck(int number) {
  std::uint32_t stream = 0;
  const auto between = [&](double low, double high) {
    return std::lerp(low, high, uniform_draw(18, number, stream++));
  };
  const int kind = number % deck_kinds;
  const double span = kind == 5 ? between(8, 13) : between(12, 30);
  const double mass = between(10e3, 30e3);
  const double bending =
      mass * std::pow(between(0.9, 1.5) * 110 / span * 2 * span * span / std::numbers::pi, 2);
  const std::string section = fmt::format("mass_kg_per_m = {}\nEI_Nm2 = {}\n", mass, bending);
  const std::string simple = fmt::format("spans_m = {}\n{}", span, section);
  const double second = between(0.55, 0.9) * span;
  const std::string continuous = fmt::format("spans_m = [{}, {}]\n{}", span, second, section);
  const double track = between(0.5, 2.3);
  const double skew = between(0, 30);
  std::vector<double> offsets;
  for (int i = -5; i <= 5; ++i) offsets.insert(offsets.end(), {0.26 * i - track, 0.26 * i + track});
  switch (kind) {
    case 0:
      return {simple, {}, {}};
    case 1:
      return {continuous, {}, {}};
    case 2:
      return {simple + fmt::format("overhangs_m = [0.8, 0]\nsupport_stiffness_N_per_m = {}",
                                   between(4e9, 2e10)),
              {},
              {}};
    case 3:
      return {
          simple +
              fmt::format(
                  "GJ_Nm2 = {}\npolar_inertia_kgm2_per_m = {}\nskew_deg = {}\ntrack_offsets_m = {}",
                  between(0.2, 0.8) * bending, 8 * mass, skew, track),
          {},
          {track - 1.3, track, track + 1.3}};
    case 4:
      return {simple + fmt::format("[bridge.portal]\nleg_height_m = [5, {}]\nleg_EI_Nm2 = "
                                   "{}\nleg_mass_kg_per_m = 9000",
                                   between(4, 7), bending / 6),
              {},
              {}};
    case 5:
      offsets.resize(20);
      offsets.back() = track + 1.3;
      return {fmt::format(
                  "model = 'plate'\nspans_m = {}\nwidth_m = 8\nthickness_m = {}\nE_Pa = 34e9\n"
                  "poisson = 0.2\ndensity_kg_per_m3 = 2500\nballast_depth_m = 0.5\nskew_deg = {}\n"
                  "track_offsets_m = [-{}, {}]\n[analysis]\nelements_per_span = 12",
                  span, span / 14, skew, track, track),
              {},
              offsets};
    case 6:
      return {
          "model = 'modes'\nfrequencies = 'modes.csv'\nshapes = 'shapes.csv'\ndamping_percent = 1",
          exported_modes(continuous),
          {}};
    default:
      return {"model = 'matrices'\nstiffness = 'K.mtx'\nmass = 'M.mtx'\ntrack = 'track.csv'",
              exported_matrices(continuous),
              {}};
  }
}

/// Every check of every crossing, by the recovery alone: no sweep, no bound and no search.
Checks every_crossing(const BridgeCase& input, double& passing_kmh) {
  const Study& study = input.study;
  BridgeSample bridge = input.mean_bridge;
  bridge.sample = 0;
  const CheckEvaluator evaluator(study, bridge);
  ResponseRecovery recovery(study, bridge.model, study.trains.front());
  Checks all;
  passing_kmh = 0;
  for (const double speed_kmh : study.speeds_kmh) {
    const std::vector<Extreme> extremes = recovery.examine(bridge, {0, 0, speed_kmh});
    for (const Rule rule : verdict_rules(study)) {
      const CheckInput source = evaluator.source_of(rule);
      const Effect effect =
          source == CheckInput::peaks ? Effect::acceleration : evaluator.effect_of(rule);
      const Extreme& most = *std::ranges::find(extremes, effect, &Extreme::effect);
      all.offer(source == CheckInput::deck    ? evaluator.of_deck(rule)
                : source == CheckInput::peaks ? evaluator.of_peak(rule, most.value, most.crossing)
                                              : evaluator.of_effect(rule, most, 0));
    }
    if (all.governing(verdict_rules(study)).utilisation() <= 1) passing_kmh = speed_kmh;
  }
  return all;
}

void compare_with_brute_force(int number) {
  const auto [keys, files, offsets] = drawn_deck(number);
  CAPTURE(number, keys);
  std::vector<std::string> changes{fmt::format("traffic.trains=HSLM-A{}", 1 + number * 7 % 10),
                                   "traffic.speeds_kmh=[201, 330]", "output.effects=governing",
                                   number % 3 == 0 ? "limits.waive='acceleration'" : "kind=bridge"};
  const Appraisal found = appraisal_of(case_of(keys, changes, files));

  changes.insert(changes.end(), {"traffic.speeds_kmh={from=201, to=330, step=0.25}",
                                 "traffic.both_directions=true"});
  if (!offsets.empty())
    changes.push_back(fmt::format("analysis.offsets_m=[{}]", fmt::join(offsets, ",")));
  const BridgeCase input = case_of(keys, changes, files);
  double passing_kmh = 0;
  const Checks truth = every_crossing(input, passing_kmh);
  for (const Check& check : truth.all()) {
    CAPTURE(definition_of(check.rule).name);
    // Peaks are good to 1 %. Far from its limit, an effect's resonance peak between two speeds is
    // not sought.
    const bool is_far =
        check.utilisation() < 0.5 && definition_of(check.rule).source == CheckInput::examination;
    CHECK(found.checks.find(check.rule)->utilisation() ==
          Approx(check.utilisation()).epsilon(is_far ? 0.05 : 0.01).margin(1e-6));
  }
  CHECK((found.verdict == Verdict::fails) == (passing_kmh < 330));
  CHECK(found.passing_kmh.value_or(0) <= passing_kmh + 0.5);
  CHECK(found.passing_kmh.value_or(0) >= 0.98 * passing_kmh);
}

}  // namespace

TEST_CASE("the default search finds what examining every quarter of a km/h both ways finds") {
  compare_with_brute_force(GENERATE(range(0, 2 * deck_kinds)));
}

TEST_CASE("the default search holds on many more decks", "[.survey]") {
  compare_with_brute_force(GENERATE(range(0, 25 * deck_kinds)));
}
