// What can be said of a deck's ends where their checks cannot be made.
#include "bridge/checks/deck_ends.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bridge/checks/definitions.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/decks/samples.hpp"
#include "bridge/solvers/response_recovery.hpp"

namespace viaduct::bridge {
namespace {

/// The largest depth with which a deck's end meets its limit under LM71, and the span at that end.
struct AllowedDepth {
  double depth, span;

  [[nodiscard]] double slenderness() const { return span / depth; }
};

AllowedDepth allowed_depth(const Study& study, const BridgeSample& bridge) {
  const auto& lm71 = bridge.model->channels_of(Effect::end_angle)->lm71;
  const double angle =
      study.limits.lm71_factor * to_si(bridge, Effect::end_angle) * lm71.on_all_tracks;
  return {study.limits.end_displacement_mm / 1000 / angle,
          bridge.structure->span_at(lm71.location.x)};
}

/// Nothing, if no such bridge can stand.
std::optional<BridgeSample> standing_bridge(const Study& study, const BridgeSample& mean,
                                            const Properties& properties) try {
  if (find_invalid_geometry(study, properties)) return std::nullopt;
  return ModalModelCache(study, mean.model, ChannelChoice::all).analyse(properties);
} catch (const InputError&) {
  return std::nullopt;
}

/// Of the mean bridge and of the extreme ones. A bridge that cannot stand allows no depth.
std::vector<AllowedDepth> allowed_depths(const Study& study, const BridgeSample& mean,
                                         std::span<const SolvedRow> extremes) {
  std::vector all{allowed_depth(study, mean)};
  for (const SolvedRow& row : extremes) all.push_back(allowed_depth(study, row.bridge));
  if (const auto properties = most_flexible(study)) {
    const std::optional<BridgeSample> flexible = standing_bridge(study, mean, *properties);
    all.push_back(flexible ? allowed_depth(study, *flexible) : AllowedDepth{0, all.front().span});
  }
  return all;
}

}  // namespace

void add_deck_ends(const Study& study, const BridgeSample& mean,
                   std::span<const SolvedRow> extremes, Scope& scope) {
  constexpr double usual_span_over_depth = 15, least_span_over_depth = 5;
  const CheckDefinition& rotation = definition_of(Rule::joint_rotation);
  if (study.mean.has(Property::joint_rotation_limit) && !rotation.applies(study) &&
      (study.layout.traits().is_imported || !study.layout.articulations.empty())) {
    omit(study,
         {std::string(rotation.name),
          "this kind of deck does not give it; check it elsewhere, and then waive it"},
         scope);
  }
  const CheckDefinition& check = definition_of(Rule::end_displacement);
  if (study.waives(check.name) || check.applies(study)) return;
  if (!study.layout.traits().knows_its_form())
    scope.assumed.emplace_back("the deck's ends move no more than the code allows");
  if (mean.model->channels_of(Effect::end_angle) == nullptr) return;
  const std::vector<AllowedDepth> all = allowed_depths(study, mean, extremes);
  const double slenderness = std::ranges::max(all, {}, &AllowedDepth::slenderness).slenderness();
  const double depth = std::ranges::min(all, {}, &AllowedDepth::depth).depth;
  if (slenderness > usual_span_over_depth) {
    scope.not_checked.push_back(
        {std::string(check.name),
         fmt::format("the deck's ends move over {:g} mm if its top is more than {:.2g} m above its "
                     "bearings; give that height as deck_depth_m",
                     study.limits.end_displacement_mm, depth)});
  } else if (slenderness > least_span_over_depth) {
    scope.assumed.push_back(
        fmt::format("with no deck_depth_m, the deck's top is at most {:g} m above its bearings",
                    std::floor(10 * depth) / 10));
  }
}

}  // namespace viaduct::bridge
