// From a finite-element model's results to the deck that the solvers take.
#include "bridge/fe/fe_model.hpp"

#include <algorithm>
#include <numeric>

#include "base/error.hpp"
#include "bridge/decks/imported.hpp"
#include "bridge/decks/mesh.hpp"
#include "bridge/decks/spatial_deck.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::array<std::string_view, 5> dimension_units{"Pa", "N", "Nm", "N_per_m", "Nm_per_m"};

/// Each girder's share of each mode, by the squares of the tracks' deflections.
std::vector<std::vector<double>> girder_shares(const Structure& structure,
                                               const ImportedDeck& deck) {
  const std::vector<DeckPart> girders = structure.girders();
  if (girders.size() == 1) return {};
  const std::size_t modes = deck.modes.frequencies.size();
  std::vector shares(girders.size(), std::vector<double>(modes));
  std::vector<double> totals(modes, 1e-300);
  for (const Track& track : deck.tracks) {
    for (const double x : track.shapes.breaks()) {
      const auto girder =
          std::ranges::lower_bound(girders.begin(), girders.end() - 1, x, {}, &DeckPart::to);
      for (std::size_t m = 0; const double value : track.shapes.values(x)) {
        shares[girder - girders.begin()][m] += value * value;
        totals[m++] += value * value;
      }
    }
  }
  for (std::vector<double>& own : shares)
    std::ranges::transform(own, totals, own.begin(), std::divides());
  return shares;
}

Vector3 centre_of(const PlacedMesh& placed, const OutputRequest& output) {
  if (output.site.kind == fe::Site::Kind::node)
    return placed.points[*placed.mesh->find(output.site.id)];
  const auto& elements = placed.mesh->elements();
  const auto nodes =
      placed.mesh->nodes_of(*std::ranges::find(elements, output.site.id, &fe::Element::id));
  Vector3 centre;
  for (const fe::Node node : nodes)
    centre += (1 / static_cast<double>(nodes.size())) * placed.points[node];
  return centre;
}

std::optional<Vector3> axis_of(const OutputRequest& output) {
  const auto axis =
      std::ranges::find(reaction_components, output.component.name) - reaction_components.begin();
  constexpr std::array<std::optional<Vector3>, 4> axes{Vector3{1, 0, 0}, Vector3{0, 1, 0},
                                                       Vector3{0, 0, 1}};
  return axes.at(axis);
}

}  // namespace

FeModel::FeModel(const PlacedMesh& placed, const fe::Results& results, FeRequest request,
                 const AxleSpread& spread)
    : placed_(&placed),
      request_(std::move(request)),
      spread_(spread),
      solutions_(placed, results, request_.modal_masses),
      supports_(supports_of(placed, solutions_)),
      basis_{&placed, &solutions_, &supports_, solutions_.modes().size(), {}} {
  try {
    add_tracks();
  } catch (const InputError& error) {
    throw InputError("{}: {}", request_.place, error.what());
  }
  basis_.cases = axle_cases_of(placed, solutions_);
  has_unbalanced_reactions_ = !supports_.bearings.empty() && !has_equilibrium();
  if (has_unbalanced_reactions_) supports_.bearings.clear();
  for (const Solutions::LoadCase& own : solutions_.load_cases()) {
    constexpr double tolerance = 0.05;
    if (request_.permanent.empty() &&
        std::abs(times_own_weight({&own.number, 1}).value_or(0) - 1) < tolerance)
      request_.permanent = {own.number};
  }
}

Curves FeModel::modes_along(std::vector<double> x, std::span<const SolutionRow> rows) const {
  std::vector<double> values;
  for (const SolutionRow& row : rows)
    values.insert(values.end(), std::begin(row), std::begin(row) + solutions_.modes().size());
  return interpolate(smooth_knots(std::move(x)), values);
}

void FeModel::add_tracks() {
  constexpr double drawn_step = 0.25;
  std::vector<Track> tracks;
  for (const LaidTrack& laid : placed_->tracks) {
    const RailLoads& loads = loads_.emplace_back(rail_loads(laid, spread_, solutions_));
    Track& track = tracks.emplace_back();
    track.shapes =
        mean_of(modes_along(loads.x, loads.rails[0]), modes_along(loads.x, loads.rails[1]));
    const int count = std::max(2, pieces(laid.length(), drawn_step));
    for (const double side : {0.5, -0.5}) {
      const TrackLine line = laid.line_at(side * sleeper_length).value_or(laid.centre());
      std::vector<double> x;
      std::vector<SolutionRow> rows;
      for (int i = 0; i <= count; ++i)
        rows.push_back(solutions_.deflection(
            laid.deflection(line, x.emplace_back(laid.length() * i / count))));
      track.sleeper_ends.push_back(modes_along(std::move(x), rows));
    }
  }
  std::vector<double> frequencies;
  for (const Solutions::Mode& mode : solutions_.modes()) frequencies.push_back(mode.frequency);
  bare_ = listed_deck(std::move(frequencies), std::move(tracks));
  if (!(std::ranges::max(bare_.modes.amplitudes) > 0))
    throw InputError("no mode moves a track up or down; check the key up, and save more modes");
}

std::optional<double> FeModel::under(std::span<const int> cases, const SolutionRow& row) const {
  double sum = 0;
  for (std::size_t i = 0; i < solutions_.load_cases().size(); ++i) {
    if (std::ranges::count(cases, solutions_.load_cases()[i].number) > 0)
      sum += row[solutions_.column_of_case(i)];
  }
  return cases.empty() || std::isnan(sum) ? std::nullopt : std::optional(sum);
}

SolutionRow FeModel::row_of(const OutputRequest& output) const try {
  const auto axis = axis_of(output);
  if (!axis) return solutions_.value(output.site, output.component);
  const fe::Node node = *placed_->mesh->find(output.site.id);
  SolutionRow row = solutions_.zeros();
  bool is_held = false;
  solutions_.for_each_reaction([&](std::size_t column, fe::Node own, const Wrench& reaction) {
    if (own != node) return;
    row[column] += dot(reaction.force, placed_->axes.direction(*axis));
    is_held = is_held || column < basis_.modes;
  });
  if (is_held) return row;
  throw InputError("the modes have no reaction at {}; name a support, and save the reactions",
                   placed_->node_text(node));
} catch (const InputError& error) {
  throw InputError("{}: {}", output.place, error.what());
}

void FeModel::add_outputs() {
  Probes probes{Effect::output};
  const auto add = [&](Output output, SolutionRow row) {
    output.permanent = under(request_.permanent, row);
    const auto is_known = [&](const AxleCase& one) { return !std::isnan(row[one.column]); };
    output.has_statics =
        basis_.coverage() >= full_coverage && std::ranges::all_of(basis_.cases, is_known);
    double size = 1e-30;
    for (std::size_t m = 0; m < basis_.modes; ++m)
      size +=
          std::abs(row[m]) * bare_.modes.amplitudes[m] / std::pow(bare_.modes.frequencies[m], 2);
    output.unit = size;
    probes.add(placed_->location_of(output.point), std::move(row));
    outputs_.push_back(std::move(output));
  };
  for (const Bearing& bearing : supports_.bearings) {
    const std::string site = bearing.nodes.size() == 1
                                 ? placed_->node_text(bearing.nodes.front())
                                 : fmt::format("{} nodes around {}", bearing.nodes.size(),
                                               point_text(placed_->axes.in_file(bearing.point)));
    balanced_by_.emplace_back(outputs_.size(), 1);
    add({fmt::format("bearing {}", outputs_.size() + 1), "reaction_N", site, bearing.point, {}, {}},
        bearing.force);
  }
  if (!why_no_uplift()) probes_.push_back({Effect::uplift, probes.locations, probes.rows});

  for (const OutputRequest& output : request_.outputs) {
    const Vector3 point = centre_of(*placed_, output);
    const bool is_node = output.site.kind == fe::Site::Kind::node;
    const auto is_it = [&](const Bearing& own) {
      return own.nodes.size() == 1 && own.point == point;
    };
    const auto bearing = std::ranges::find_if(supports_.bearings, is_it);
    const bool is_balanced = bearing != supports_.bearings.end() && axis_of(output);
    balanced_by_.emplace_back(bearing - supports_.bearings.begin(),
                              is_balanced ? dot(*axis_of(output), placed_->up) : 0);
    add({output.name,
         fmt::format("{}_{}", output.component.name,
                     dimension_units.at(static_cast<std::size_t>(output.component.dimension))),
         fmt::format("{} {} at {}", is_node ? "node" : "element", output.site.id,
                     point_text(placed_->axes.in_file(point))),
         point,
         output.determinant_length,
         {}},
        row_of(output));
  }
  if (!outputs_.empty()) probes_.push_back(std::move(probes));
}

SpatialDeck FeModel::spatial_deck(const InfluenceBasis& basis) const {
  SpatialDeck deck;
  for (std::size_t track = 0; track < loads_.size(); ++track)
    deck.rails.push_back(basis.curves_of(track, loads_[track]));
  for (const Probes& probes : probes_) {
    OutputChannels& channels = deck.effects.emplace_back();
    channels.effect = probes.effect;
    channels.locations = probes.locations;
    for (std::size_t i = 0; i < probes.rows.size(); ++i) {
      std::vector<double> weights =
          basis.weights_of(probes.rows[i], probes.sums.empty() ? SolutionRow() : probes.sums[i]);
      if (is_force(probes.effect)) {
        const double unit = probes.effect == Effect::output ? outputs_[i].unit : 1;
        if (const auto [bearing, share] = balanced_by_[i]; share != 0)
          weights[basis.first_bearing() + bearing] = share;
        for (double& weight : weights) weight /= unit;
        channels.permanent.push_back(outputs_[i].permanent.value_or(0) / unit);
        channels.kinks = {0};
      }
      std::ranges::copy(weights, std::back_inserter(channels.modal));
    }
  }
  return deck;
}

ImportedDeck FeModel::deck(const Structure& structure, std::size_t resolved_modes) {
  const TrackProbes under_tracks(*placed_, structure, solutions_);
  Probes points;
  try {
    points = under_tracks.points(carrying_width(spread_),
                                 std::span(bare_.modes.amplitudes).first(resolved_modes));
    for (const auto& [name, node] : request_.points)
      points.add(placed_->location_of(placed_->points[node]), solutions_.deflection({{node, 1}}));
    for (const Effect effect :
         {Effect::sag, Effect::rotation, Effect::twist, Effect::end_angle, Effect::end_step}) {
      if (effect != Effect::twist || !why_no_twist()) probes_.push_back(under_tracks.of(effect));
    }
  } catch (const InputError& error) {
    throw InputError("{}: {}", request_.place, error.what());
  }
  add_outputs();

  ImportedDeck deck = bare_;
  deck.modes.shares = girder_shares(structure, deck);
  SpatialDeck& spatial = deck.spatial.emplace(spatial_deck(basis_));
  spatial.points.locations = points.locations;
  for (const SolutionRow& row : points.rows)
    spatial.points.modal.insert(spatial.points.modal.end(), std::begin(row),
                                std::begin(row) + basis_.modes);
  return deck;
}

}  // namespace viaduct::bridge
