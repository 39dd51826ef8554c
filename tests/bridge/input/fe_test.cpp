// Finite-element models of a span whose results are known in closed form.
#include <catch2/catch.hpp>

#include <fmt/format.h>

#include "bridge/input/importers/fe_importer.hpp"
#include "bridge/solvers/replay.hpp"
#include "tests/support/fe_span.hpp"

namespace viaduct::bridge::fe_tests {

using Catch::Matchers::Contains;
using Changes = std::vector<std::string>;
using Kind = FeSpan::Mesh;

BridgeCase read(const FeSpan& span, const Changes& changes = {}, const std::string& keys = {}) {
  Changes all{"bridge.units=m-kg-N", "bridge.up=z", "bridge.spans_m=20",
              "limits.end_rotation_rad=0.01"};
  all.insert(all.end(), changes.begin(), changes.end());
  return case_of(keys.empty() ? span.keys() : keys, all, span.files());
}

std::string omissions(const Scope& scope) {
  std::string all;
  for (const auto& [name, reason] : scope.not_checked) all += fmt::format("{}: {}\n", name, reason);
  return all;
}

// viaduct's own beam leaves LM71's axles unspread, and its sleepers have no width: 1 % covers both.
void check_like_the_beam(const BridgeCase& input, double tolerance = 0.01) {
  static const Appraisal beam = appraisal_of(case_of(
      twisting_span_keys, {"traffic.sleeper_spacing_m=0.6", "limits.end_rotation_rad=0.01"}));
  const Appraisal found = appraisal_of(input);
  CHECK(omissions(found.scope).empty());
  for (const Rule rule :
       {Rule::acceleration, Rule::deflection, Rule::lm71_deflection, Rule::end_rotation}) {
    CAPTURE(static_cast<int>(rule));
    CHECK(found.checks.find(rule)->value ==
          Approx(beam.checks.find(rule)->value).epsilon(tolerance));
  }
  // A rail's slope also has e·T/GJ from the twist, which the turn of a beam's section lacks.
  CHECK(found.checks.find(Rule::lm71_end_rotation)->value ==
        Approx(1.042 * beam.checks.find(Rule::lm71_end_rotation)->value).epsilon(0.015));
  // Fifteen modes of torsion round off its kink under an axle.
  CHECK(found.checks.find(Rule::lm71_twist)->value ==
        Approx(beam.checks.find(Rule::lm71_twist)->value).epsilon(0.03));
  CHECK(found.checks.find(Rule::uplift)->limit == Approx(9.81 * 20'000 * 20 / 4).epsilon(1e-3));
}

/// Of an output, under a unit axle at x.
double influence(const BridgeCase& input, std::size_t output, double x) {
  const ModalModel& model = *input.mean_bridge.model;
  const OutputChannels& channels = *model.channels_of(Effect::output);
  return fe_files_of(input)->model()->outputs()[output].unit *
         (channels.corrections[0].value(output, x) +
          modal_influence(model, channels, model.tracks[0]).value(output, x));
}

const std::string midspan_moment = "bridge.outputs=[{name='mid', component='sxx', node=1}]";

TEST_CASE("Every kind of mesh of one span gives the checks of that beam") {
  const Kind kind = GENERATE(Kind::shells, Kind::quadratic_shells, Kind::triangles, Kind::solids,
                             Kind::bare_nodes, Kind::spine, Kind::girders, Kind::ladder);
  CAPTURE(static_cast<int>(kind));
  check_like_the_beam(read({.mesh = kind, .has_rotations = kind == Kind::spine}));
}

TEST_CASE("Rotations and middle nodes make a coarse mesh follow the modes") {
  check_like_the_beam(read({.elements = 12, .has_rotations = true}), 0.015);
  check_like_the_beam(read({.mesh = Kind::quadratic_shells, .elements = 12}), 0.015);
  CHECK_THAT(omissions(read({.elements = 3}).scope),
             Contains("the mesh under track 1 is too coarse"));
}

TEST_CASE("Units, the axis that is up, and survey coordinates change nothing") {
  FeSpan turned{.mesh = Kind::spine,
                .has_rotations = true,
                .metres = 1e-3,
                .turn =
                    [](Vector3 v) {
                      return Vector3{0.6 * v.x + 0.8 * v.y, -v.z, 0.6 * v.y - 0.8 * v.x};
                    },
                .origin = {5.4e8, -3e5, 6.1e9}};
  turned.axle_spacing = 0.5;
  const BridgeCase input = read(turned, {"bridge.units=mm-t-N", "bridge.up=-y", midspan_moment});
  check_like_the_beam(input);
  CHECK(*fe_files_of(input)->model()->outputs()[4].permanent == Approx(9.81 * 20'000 * 50));
  check_like_the_beam(read({.newtons = 1e3}, {"bridge.units=kN, m"}));
}

TEST_CASE("A curved track follows its points") {
  const FeSpan curved{.has_reactions = true, .radius = 150};
  const BridgeCase input = read(curved, {}, curved.keys(1.5, 3));
  CHECK(fe_files_of(input)->placed().tracks[0].length() == Approx(20).epsilon(1e-4));
  check_like_the_beam(input);
}

TEST_CASE("Equilibrium makes the reactions of a simple span exact with few modes") {
  const BridgeCase input = read({.bending_modes = 3, .torsion_modes = 3});
  for (const double x : {1.0, 4.0, 13.0}) {
    CHECK(influence(input, 0, x) + influence(input, 1, x) == Approx(1 - x / 20).margin(1e-3));
    CHECK(2 * (influence(input, 1, x) + influence(input, 3, x) - influence(input, 0, x) -
               influence(input, 2, x)) ==
          Approx(1.5).margin(0.01));
  }
}

TEST_CASE("Static axle cases restore what the modes leave out of a stress") {
  FeSpan span{.bending_modes = 3, .torsion_modes = 3};
  const BridgeCase modal = read(span, {midspan_moment});
  span.axle_spacing = 0.5;
  const BridgeCase corrected = read(span, {midspan_moment});
  CHECK(influence(modal, 4, 10) < 4.55);
  for (const double x : {3.0, 8.0, 10.0, 11.25})
    CHECK(influence(corrected, 4, x) == Approx(std::min(x, 20 - x) / 2).epsilon(0.012));
  const Output& before = fe_files_of(modal)->model()->outputs()[4];
  const Output& after = fe_files_of(corrected)->model()->outputs()[4];
  CHECK((!before.has_statics && after.has_statics));
  CHECK(after.change < 0.02);
  CHECK(before.change > 0.09);  // the error of 9.5 % above
  CHECK(before.change > 2 * after.change);
}

// Both nodes have the same stresses in the files, so only their places can tell them apart.
TEST_CASE("Beyond a rail, LM71's heavier wheel counts in what the axle cases restore") {
  const auto moment = [](double axle_spacing, std::string_view place) {
    const BridgeCase input =
        read({.bending_modes = 3, .torsion_modes = 3, .axle_spacing = axle_spacing},
             {fmt::format("bridge.outputs=[{{name='mid', component='sxx', {}}}]", place)});
    return fe_files_of(input)->model()->outputs()[4].unit *
           input.mean_bridge.model->channels_of(Effect::output)->lm71.ranges[4].with_sw0.high;
  };
  const double central = moment(0.5, "at=[10, 1.5, 0]");
  const double restored = std::abs(central - moment(0, "node=1"));
  REQUIRE(restored > 1e-3 * central);
  // The heavier wheel has a ninth more. Modes alone put the worst axles elsewhere, which hides some
  // of what is restored. That is at most what three modes lack under one axle: 0.5 m of lever.
  const double gain = moment(0.5, "node=1") - central;
  CHECK(gain > restored / 9);
  CHECK(gain < 250e3 * 0.5 / 9);
}

// At a crawl, the moment at midspan is PL/4. The sleepers spread what the modes give of it.
TEST_CASE("A history has each stress and each bearing's force") {
  Files files = FeSpan{.axle_spacing = 0.5}.files();
  files["axle.csv"] = "position_m,load_kN\n0,200\n";
  const BridgeCase input = case_of(FeSpan{.axle_spacing = 0.5}.keys(),
                                   {"bridge.units=SI", "bridge.up=z", midspan_moment,
                                    "traffic.trains=axle.csv", "traffic.speeds_kmh=2"},
                                   files);
  const History history = history_of(input.study, input.mean_bridge, {0, 0, 2});
  CHECK(std::ranges::max(series(history, "mid_sxx_Pa")) == Approx(200e3 * 5).epsilon(0.025));
  const auto& left = series(history, "bearing 2_reaction_N");
  const std::size_t at_midspan = std::ranges::max_element(series(history, "mid_sxx_Pa")) -
                                 series(history, "mid_sxx_Pa").begin();
  CHECK(left[at_midspan] == Approx(100e3 * (0.5 + 1.5 / 4)).epsilon(0.02));
}

TEST_CASE("Axle cases that have no reactions leave those of the modes as they are") {
  const BridgeCase input = read(
      {.bending_modes = 3, .torsion_modes = 3, .axle_spacing = 1, .axles_have_reactions = false});
  CHECK(influence(input, 0, 4) + influence(input, 1, 4) == Approx(0.8).margin(1e-3));
  CHECK(!fe_files_of(input)->model()->outputs()[0].has_statics);
}

TEST_CASE("Abutments in the mesh are no part of the deck") {
  const BridgeCase input =
      read({.has_abutments = true}, {"bridge.tracks=[{path=[[-9, 1.5, 0], [29, 1.5, 0]]}]"});
  CHECK(input.mean_bridge.structure->length() == 20);
  CHECK_THAT(input.scope.assumed.front(), Contains("2.1 m at the ends of track 1 are abutments"));
  check_like_the_beam(input);
}

TEST_CASE("Two spans of one model have a joint, and each its own modes and bearings") {
  const double gap = GENERATE(0.1, 1.5);
  const BridgeCase chain =
      read({.twin = Vector3{20 + gap, 0, 0}},
           {"bridge.spans_m=[20, 20]", "bridge.tracks=[{path=[[0, 1.5, 0], [42, 1.5, 0]]}]",
            "limits.joint_rotation_rad=0.01"});
  CHECK(chain.mean_bridge.structure->girders().size() == 2);
  CHECK(chain.mean_bridge.model->modes() == 2 * read({}).mean_bridge.model->modes());
  REQUIRE(fe_files_of(chain)->model()->bearings().size() == 8);
  check_like_the_beam(chain);
  // LM71's axles stand on only one of the two.
  const Checks checks = appraisal_of(chain).checks;
  CHECK(checks.find(Rule::joint_rotation)->value / checks.find(Rule::lm71_end_rotation)->value ==
        Approx(1.7).margin(0.15));
  double carried = 0;
  for (std::size_t i = 0; i < 8; ++i) {
    const bool is_under_second = *fe_files_of(chain)->model()->outputs()[i].permanent > 0 &&
                                 fe_files_of(chain)->model()->bearings()[i].point.x > 20.05;
    carried += is_under_second ? std::abs(influence(chain, i, 17)) : 0;
  }
  CHECK(carried < 1e-4);
}

TEST_CASE("Two decks side by side each keep the modes of one") {
  const FeSpan twins{.bending_modes = 4, .torsion_modes = 4, .twin = Vector3{0, 9, 0}};
  const Changes tracks{
      "bridge.tracks=[{path=[[0, 1.5, 0], [20, 1.5, 0]]}, {path=[[20, 10.5, 0], [0, 10.5, 0]]}]",
      "bridge.stiffness_factor=9"};
  CHECK(read(twins, tracks).mean_bridge.model->modes() == 6);
}

TEST_CASE("A lone support that takes a torque stands for two bearings") {
  const FeSpan spine{.mesh = Kind::spine, .has_rotations = true, .has_one_support = true};
  const BridgeCase input = read(spine, {"bridge.bearing_spacing_m=2"});
  CHECK(influence(input, 0, 10) == Approx(0.5 * (0.5 - 1.5 / 2)).margin(0.01));
  CHECK_THAT(
      omissions(case_of(spine.keys(2.5), {"bridge.units=SI", "bridge.up=z"}, spine.files()).scope),
      Contains(
          "uplift: one support takes the torque of a track beside it; give bearing_spacing_m"));
}

TEST_CASE("A named point counts in the acceleration") {
  const auto peak = [](const Changes& changes) {
    return appraisal_of(read({}, changes)).extremes.at(Effect::acceleration);
  };
  const Extreme edge = peak({"bridge.points=[{name='edge', at=[10, 4, 0]}]"});
  const Appraisal beam = appraisal_of(
      case_of(twisting_span_keys, {"traffic.sleeper_spacing_m=0.6", "analysis.offsets_m=4"}));
  CHECK(edge.value > peak({}).value);
  CHECK(edge.location.offset == Approx(2.5));
  CHECK(edge.value <= 1.01 * beam.extremes.at(Effect::acceleration).value);
}

TEST_CASE("Factors on mass and stiffness scale a model as they do a beam") {
  const Appraisal scaled =
      appraisal_of(read({}, {"bridge.mass_factor=1.2", "bridge.stiffness_factor=1.2"}));
  const Appraisal plain = appraisal_of(read({}));
  for (const Rule rule : {Rule::acceleration, Rule::lm71_deflection})
    CHECK(1.2 * scaled.checks.find(rule)->value == Approx(plain.checks.find(rule)->value));
  CHECK(scaled.checks.find(Rule::uplift)->limit ==
        Approx(1.2 * plain.checks.find(Rule::uplift)->limit));
}

TEST_CASE("What a model lacks is not checked") {
  const auto lacks = [](const FeSpan& span, const Changes& changes = {}) {
    return omissions(read(span, changes).scope);
  };
  CHECK_THAT(lacks({.has_reactions = false}), Contains("uplift: the modes have no reactions"));
  CHECK_THAT(lacks({.weight_factor = 0.5}),
             Contains("uplift: no static load case is the deck's weight"));
  CHECK_THAT(lacks({.weight_factor = 1.35}, {"bridge.permanent=dead"}),
             Contains("is 1.35 times the weight of the mass"));
  CHECK_THAT(lacks({.torsion_modes = 0}), Contains("twist: no mode of the model twists"));
  CHECK_THAT(lacks({.mesh = Kind::spine}),
             Contains("acceleration: track 1 lies 1.5 m beside its beam"));
  CHECK_THAT(lacks({.bending_modes = 2, .torsion_modes = 2}),
             Contains("end before the code's cut-off, at 25 Hz"));
  CHECK_THAT(lacks({}, {"bridge.units=m-t-kN"}), Contains("as if the deck had 2e+07 kg/m"));
  CHECK_THAT(lacks({}, {"bridge.up=-z", "bridge.permanent=dead"}), Contains("check the key up"));
  CHECK_THAT(lacks({.bearing_depth = 7}), Contains("uplift: bearing 1 lies 7 m under the track"));
  CHECK_THAT(lacks({}, {"bridge.spans_m=[10, 10]"}),
             Contains("no support at x = 10 m, where spans_m has one"));
  CHECK(lacks({.has_reactions = false}, {"limits.waive=uplift"}).empty());
}

TEST_CASE("Spans that are only read from the modes do not pass") {
  const FeSpan span;
  CHECK_THAT(
      omissions(case_of(span.keys(), {"bridge.units=SI", "bridge.up=z"}, span.files()).scope),
      Contains("the modes suggest spans of 20 m"));
}

TEST_CASE("A deflection near its limit does not pass on modes that have not converged") {
  const FeSpan span{.bending_modes = 3, .torsion_modes = 2};
  const double sag = appraisal_of(read(span)).checks.find(Rule::lm71_deflection)->value;
  const Appraisal near =
      appraisal_of(read(span, {fmt::format("limits.span_over_deflection={}", 0.9999 * 20 / sag)}));
  CHECK_THAT(omissions(near.scope),
             Contains("lm71_deflection: it is at 100 % of its limit, but has converged only"));
}

TEST_CASE("Modes alone pass neither a twist over half of its limit nor an output") {
  FeSpan span;
  const BridgeCase modal = read(span, {midspan_moment});
  CHECK(modal.mean_bridge.model->imported->unconverged.at(Effect::twist) == 0.5);
  CHECK_THAT(omissions(appraisal_of(modal).scope), Contains("\"mid\" rests on modes alone"));
  span.axle_spacing = 0.5;
  const BridgeCase corrected = read(span, {midspan_moment});
  CHECK(corrected.mean_bridge.model->imported->unconverged.at(Effect::twist) < 0.05);
  CHECK(omissions(appraisal_of(corrected).scope).empty());
}

TEST_CASE("The scaling of the modes is stated where the files do not give it") {
  const FeSpan span{.bending_modes = 3, .torsion_modes = 2, .has_modal_masses = false};
  CHECK_THROWS_WITH(read(span), Contains("does not say how mode 1 is scaled"));
  CHECK_THROWS_WITH(read(span, {"bridge.modal_masses=[1, 2]"}),
                    Contains("has 2 values, and the model has 5 modes"));
  CHECK_THROWS_WITH(read({}, {"bridge.scaling=mass"}), Contains("of 1 here, and of 200000"));
  const auto peak = [](const BridgeCase& input) { return peaks_of(input).accelerations[0]; };
  CHECK(peak(read(span, {"bridge.modal_masses=[2e5, 2e5, 2e5, 1.2e6, 1.2e6]"})) ==
        peak(read({.bending_modes = 3, .torsion_modes = 2})));
}

TEST_CASE("A misplaced track, and a wrong key of a model, are named") {
  const FeSpan span{.elements = 20, .bending_modes = 3, .torsion_modes = 3};
  CHECK_THROWS_WITH(read(span, {}, span.keys(3.6)),
                    Contains("track 1 misses the deck: its rail is 0.31"));
  CHECK_THROWS_WITH(read(span, {}, span.keys(30)),
                    Contains("The model has x from 0 to 20, y from -4 to 4"));
  const auto [change, message] = GENERATE(table<std::string, std::string>(
      {{"bridge.up=x", "check that up names the axis"},
       {"bridge.up=y", "misses the deck"},
       {"bridge.units=mm-t-N", "is 0.02 m long, which is no bridge"},
       {"bridge.units=mm-kg-N", "no consistent set"},
       {"bridge.spans_m=25", "add up to 25 m, but track 1 has 20"},
       {"bridge.spans_m=12", "add up to 12 m"},
       {"bridge.permanent=wind", "it has 1 (\"dead\")"},
       {"bridge.points=[{name='a', at=[10, 6, 0]}]", "is 2 m from the nearest node"},
       {"bridge.outputs=[{name='a', component='syy', node=1}]",
        "mode 1 has no syy at node 1; there it has sxx"},
       {"bridge.outputs=[{name='a', component='fz', node=1}]", "no reaction at node 1"},
       {"analysis.points_m=10", "name more points in [[bridge.points]]"}}));
  CHECK_THROWS_WITH(read(span, {change}), Contains(message));
}

TEST_CASE("A path that stops on the deck is lengthened a little, and else named") {
  const FeSpan span;
  const auto from = [&](double x) {
    return Changes{fmt::format("bridge.tracks=[{{path=[[{}, 1.5, 0.7], [40, 1.5, 0.7]]}}]", x)};
  };
  check_like_the_beam(read(span, from(2)));
  Changes short_path = from(5);
  short_path.emplace_back("bridge.spans_m=18");
  CHECK_THAT(omissions(read(span, short_path).scope), Contains("stops on the deck"));
}

}  // namespace viaduct::bridge::fe_tests
