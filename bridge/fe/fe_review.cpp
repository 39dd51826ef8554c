// What a finite-element model lacks, what is odd about it, and what is assumed of it.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "bridge/checks/definitions.hpp"
#include "bridge/checks/scope.hpp"
#include "bridge/decks/readings.hpp"
#include "bridge/fe/fe_model.hpp"

namespace viaduct::bridge {
namespace {

/// The length along the track of the elements under a rail, over the share of a half wave that one
/// of them can follow.
double shortest_half_wave(const PlacedMesh& placed, const LaidTrack& track) {
  constexpr int places = 21;
  const Seat seat = track.rails()[0].seat;
  if (seat == Seat::cross_girders || seat == Seat::skew_girders) return 0;  // whose spacing is real
  std::vector<double> lengths;
  for (int i = 0; i < places; ++i) {
    const Interpolation shares =
        track.deflection(track.rails()[0], track.length() * (i + 0.37) / places);
    if (shares.empty()) continue;
    const auto x_of = [&](const NodeShare& own) {
      return placed.location_of(placed.points[own.node]).x;
    };
    const auto [first, last] = std::ranges::minmax(shares, {}, x_of);
    const auto is_curved = [](const NodeShare& own) { return own.weight < -1e-3; };
    lengths.push_back((x_of(last) - x_of(first)) *
                      (std::ranges::any_of(shares, is_curved) ? 1 : 2));
  }
  std::ranges::sort(lengths);
  return lengths.empty() ? 0 : lengths[lengths.size() / 2];
}

/// A support that lies far under the deck's soffit is the foot of a pier. The pier's weight holds
/// that down, but not the deck's own bearing.
std::optional<std::string> pier_foot(const PlacedMesh& placed, const Structure& structure,
                                     std::span<const Bearing> bearings) {
  constexpr double under_the_soffit = 1, span_over_depth = 12, reach = 8;
  const LaidTrack& track = placed.tracks.front();
  const auto depth_of = [&](Vector3 point) {
    return track.point({track.beside(point).x}).z - point.z;
  };
  const Vector3 middle = track.point({structure.supports[0].x + structure.span(0) / 2});
  const Vector3 along = track.point({structure.supports[0].x + structure.span(0) / 2 + 1}) - middle;
  double deepest = structure.longest_span() / span_over_depth;
  for (const Vector3 point : placed.points) {
    if (std::abs(dot(point - middle, along)) < structure.span(0) / 5 &&
        norm(in_plan(point - middle)) < reach)
      deepest = std::max(deepest, middle.z - point.z);
  }
  for (int number = 1; const Bearing& bearing : bearings) {
    if (depth_of(bearing.point) > deepest + under_the_soffit) {
      return fmt::format(
          "bearing {} lies {:.2g} m under the track, like the foot of a pier; check the uplift of "
          "any bearings on the piers in that model, and then waive it",
          number, depth_of(bearing.point));
    }
    ++number;
  }
  return std::nullopt;
}

/// A member where a train would be suggests that another axis points up.
std::optional<fe::Node> obstacle(const PlacedMesh& placed, const LaidTrack& track) {
  constexpr double lowest = 1.2, highest = 4, half_width = 1;
  std::array<Vector3, 50> path;
  for (std::size_t i = 0; i < path.size(); ++i)
    path[i] = track.point({track.length() * i / (path.size() - 1)});
  const auto [low, high] = std::ranges::minmax(path, {}, &Vector3::z);
  for (const fe::Facet& facet : placed.skin) {
    const Vector3 point = placed.points[facet.corners().front()];
    if (point.z < low.z + lowest || point.z > high.z + highest) continue;
    const Location place = track.beside(point);
    const double height = point.z - track.point(place).z;
    if (std::abs(place.offset) < half_width && DeckPart{0, track.length()}.holds(place.x) &&
        height > lowest && height < highest)
      return facet.corners().front();
  }
  return std::nullopt;
}

std::string seat_text(const TrackLine& rail) {
  if (rail.seat == Seat::cantilever)
    return fmt::format("a rigid cross-section carries its rails, up to {:.2g} m beside the model",
                       rail.gap);
  return fmt::format("sleepers pass its load by the lever rule to members {} it, {:.2g} m apart",
                     rail.seat == Seat::girders ? "along" : "across", rail.gap);
}

}  // namespace

// The modes of a whole structure take up most of a load in the middle of any span.
bool FeModel::has_equilibrium() const {
  constexpr double tolerance = 0.5, min_share = 0.75;
  double balanced = 0;
  double all = 0;
  for (const RailLoads& loads : loads_) {
    for (const SolutionRow& row : loads.rails[0]) {
      double reaction = 0;
      double flexibility = 0;
      for (std::size_t m = 0; m < basis_.modes; ++m) {
        const double coordinate = row[m] / std::pow(bare_.modes.frequencies[m], 2);
        reaction += coordinate * supports_.total[0][m];
        flexibility += coordinate * row[m];
      }
      all += flexibility;
      balanced += std::abs(reaction - 1) < tolerance ? flexibility : 0;
    }
  }
  return balanced > min_share * all;
}

// A mode's reactions add up to ω² times its participation in a vertical load on all of the mass.
std::optional<double> FeModel::times_own_weight(std::span<const int> cases) const {
  constexpr double max_misfit = 0.25;
  if (supports_.bearings.empty()) return std::nullopt;
  double weights = 0;
  double loads = 0;
  double product = 0;
  for (const RailLoads& track : loads_) {
    for (const SolutionRow& row : track.rails[0]) {
      double of_weight = 0;
      for (std::size_t m = 0; m < basis_.modes; ++m)
        of_weight +=
            gravity * row[m] * supports_.total[0][m] / std::pow(bare_.modes.frequencies[m], 4);
      const double of_load = under(cases, row).value_or(NAN);
      weights += of_weight * of_weight;
      loads += of_load * of_load;
      product += of_weight * of_load;
    }
  }
  const bool is_alike = product * product > (1 - max_misfit * max_misfit) * weights * loads;
  return is_alike ? std::optional(product / weights) : std::nullopt;
}

std::optional<std::string> FeModel::why_no_twist() const {
  constexpr double least_roll = 0.05;
  double roll = 0;
  for (const RailLoads& loads : loads_) {
    for (std::size_t i = 0; i < loads.x.size(); ++i) {
      for (std::size_t m = 0; m < basis_.modes; ++m)
        roll = std::max(roll, std::abs(loads.rails[0][i][m] - loads.rails[1][i][m]));
    }
  }
  if (roll > least_roll * bare_.modes.amplitudes[bare_.modes.fundamental]) return std::nullopt;
  return "no mode of the model twists the track; save modes up to the first in torsion, with any "
         "beams' rotations, or check the twist in that model and then waive it";
}

std::optional<std::string> FeModel::why_no_uplift() const {
  if (has_unbalanced_reactions_) {
    return "the modes' reactions do not balance a load on the track; save those of all supports, "
           "or check the uplift in that model and then waive it";
  }
  if (supports_.bearings.empty()) {
    return "the modes have no reactions; save them too, or check the uplift in that model and then "
           "waive it";
  }
  const auto is_aside = [&](const LaidTrack& track) {
    return std::ranges::none_of(supports_.bearings, [&](const Bearing& own) {
      return std::abs(track.beside(own.point).offset) < track_gauge;
    });
  };
  if (!supports_.has_pairs && std::ranges::any_of(placed_->tracks, is_aside))
    return "no reaction takes the torque of a track beside the bearings; save the reactions' "
           "moments too";
  if (supports_.assumes_spacing && std::ranges::any_of(placed_->tracks, is_aside))
    return "one support takes the torque of a track beside it; give bearing_spacing_m";
  if (under(request_.permanent, supports_.total[0]).value_or(0) > 0) return std::nullopt;
  return request_.permanent.empty()
             ? "no static load case is the deck's weight; add one and name it with permanent, or "
               "check the key up"
             : "the permanent load has no reactions that press on the bearings; save them, and "
               "check the key up";
}

std::vector<std::string> FeModel::oddities(const ModalModel& model) const {
  constexpr double max_length_ratio = 1.25, least_track_spacing = 3, longest_abutment = 3;
  std::vector<std::string> odd;
  const auto [lowest, highest] =
      std::ranges::minmax(solutions_.modes(), {}, &Solutions::Mode::number);
  if (lowest.number > 1 || highest.number - lowest.number >= std::ssize(solutions_.modes())) {
    odd.push_back(fmt::format("the files have only {} of the modes 1 to {}; save them all",
                              solutions_.modes().size(), highest.number));
  }
  for (std::size_t number = 1; const LaidTrack& track : placed_->tracks) {
    const TrackFit& fit = fits_[number - 1];
    if (fit.misfit)
      odd.push_back(fmt::format("under track {} the modes show {}", number, *fit.misfit));
    if (fit.articulations.size() != fits_.front().articulations.size())
      odd.push_back(
          fmt::format("the deck has other hinges or joints under track {} than under track 1; give "
                      "each deck a case of its own",
                      number));
    if (const auto node = obstacle(*placed_, track))
      odd.push_back(
          fmt::format("{} is in the way of trains on track {}; check the key up, and the path",
                      placed_->node_text(*node), number));
    if (const double apart =
            std::abs(placed_->location_of(track.point({track.length() / 2})).offset);
        number > 1 && apart < least_track_spacing)
      odd.push_back(fmt::format(
          "the tracks are only {:.2g} m apart in plan; check the key up, and their paths", apart));
    if (track.centre().left_out > longest_abutment) {
      odd.push_back(fmt::format(
          "no mode moves {:.3g} m of the model at the ends of track {}, so it is left out; if it "
          "is a span, save more modes, and else shorten the path",
          track.centre().left_out, number));
    }
    if (track.stops_on_the_deck()) {
      odd.push_back(
          fmt::format("the path of track {} stops on the deck, so the rest is not loaded; "
                      "lengthen it",
                      number));
    }
    const double ratio = track.length() / placed_->tracks.front().length();
    if (ratio > max_length_ratio || ratio < 1 / max_length_ratio) {
      odd.push_back(
          fmt::format("track {} has {:.4g} m of deck under it, and track 1 has {:.4g} m; "
                      "check their paths",
                      number, track.length(), track.length() / ratio));
    }
    const std::vector<double> sizes = model.amplitudes();
    const double shortest = shortest_half_wave(*placed_, track);
    for (std::size_t m = 0; m < model.modes(); ++m) {
      const double half_wave = measured_half_wave(model.tracks[number - 1].sleeper_ends.front(), m);
      if (sizes[m] < 0.1 * sizes[model.fundamental] || !(half_wave < shortest)) continue;
      odd.push_back(
          fmt::format("the mesh under track {} is too coarse for the mode at {:.3g} Hz, "
                      "whose half waves are {:.2g} m long; refine it",
                      number, model.frequencies[m] / two_pi, half_wave));
      break;
    }
    ++number;
  }
  return odd;
}

void FeModel::review_permanent_load(const Study& study, Scope& scope) const {
  constexpr double tolerance = 0.1;
  if (request_.permanent.empty()) return;
  const auto times = times_own_weight(request_.permanent);
  const auto is_odd = [&](std::string reason) {
    omit(study, {std::string(plausibility_name), std::move(reason)}, scope);
  };
  if (!under(request_.permanent, loads_.front().rails[0].front())) {
    is_odd(
        "the permanent load has no displacements, by which it is compared with the mass; save "
        "them");
  } else if (!times) {
    scope.assumed.emplace_back(
        "the permanent load has no factor, and all of its weight is in the mass");
  } else if (std::abs(*times - 1) > tolerance) {
    is_odd(
        fmt::format("the permanent load is {:.3g} times the weight of the mass in the modes; give "
                    "it no factor, put all of it in the mass, and check the modes' scaling",
                    *times));
  }
}

void FeModel::add_assumptions(const Study& study, Scope& scope) const {
  if (request_.is_continuous == true && !surveys_.front().articulations.empty())
    scope.narrowed.emplace_back("continuous = true, where the modes show a hinge or a joint");
  if (supports_.assumes_spacing && !study.layout.lacks_uplift)
    scope.assumed.emplace_back(
        "with no bearing_spacing_m, a support that takes a torque is two bearings under the "
        "rails");
  for (std::size_t number = 1; const LaidTrack& track : placed_->tracks) {
    const TrackLine& rail =
        std::ranges::max(track.rails()[0], track.rails()[1], {}, &TrackLine::gap);
    if (track.centre().left_out > 0.1)
      scope.assumed.push_back(
          fmt::format("{:.3g} m at the ends of track {} are abutments, since no mode moves them",
                      track.centre().left_out, number));
    if (rail.seat != Seat::face)
      scope.assumed.push_back(
          fmt::format("no slab is under track {}, so {}", number, seat_text(rail)));
    ++number;
  }
  if (!study.mass_cases.has_other_model && !study.varies(Property::mass_factor))
    scope.assumed.emplace_back("the model's one mass stands for the code's light and heavy deck");
}

void FeModel::review(const Structure& structure, ModalModel& model, Study& study, Scope& scope) {
  measure_convergence(structure, model);
  const auto no_twist = why_no_twist();
  const auto no_uplift = why_no_uplift();
  study.layout.lacks_twist = no_twist.has_value();
  study.layout.lacks_uplift = no_uplift.has_value();
  for (const auto& [rule, lack] :
       {std::pair{Rule::twist, no_twist}, std::pair{Rule::uplift, no_uplift}}) {
    if (!lack) continue;
    std::erase_if(study.limit_state, [effect = definition_of(rule).effect](Rule other) {
      return definition_of(other).effect == effect;
    });
    if (study.limit_state.empty()) {
      throw InputError("{}: [reliability] checks only {}, but {}", request_.place,
                       definition_of(rule).name, *lack);
    }
    omit(study, {std::string(definition_of(rule).name), *lack}, scope);
  }
  if (const auto foot = pier_foot(*placed_, structure, supports_.bearings);
      foot && !study.layout.lacks_uplift)
    omit(study, {std::string(definition_of(Rule::uplift).name), *foot}, scope);
  review_permanent_load(study, scope);
  for (std::string& reason : oddities(model))
    omit(study, {std::string(plausibility_name), std::move(reason)}, scope);
  for (const Output& output : std::span(outputs_).subspan(supports_.bearings.size())) {
    if (output.has_statics) continue;
    omit(
        study,
        {std::string(plausibility_name),
         fmt::format("the output {} rests on modes alone, which can miss local bending; save it in "
                     "static load cases of one axle along each track",
                     quote(output.name))},
        scope);
  }
  add_assumptions(study, scope);

  for (std::size_t number = 1; const LaidTrack& track : placed_->tracks) {
    const TrackLine& centre = track.centre();
    const Interpolation middle = track.deflection(centre, track.length() / 2);
    const auto turns = [&](const NodeShare& own) { return solutions_.has_rotations(own.node); };
    if (centre.needs_slopes && centre.gap > 0.2 && !std::ranges::all_of(middle, turns)) {
      scope.not_checked.push_back(
          {"acceleration", fmt::format("track {} lies {:.2g} m beside its beam, and the modes have "
                                       "no rotations; save them too",
                                       number, centre.gap)});
    }
    ++number;
  }
}

}  // namespace viaduct::bridge
