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

/// Whether a load on one track moves the other far less than its own, as on two decks side by side.
bool has_two_decks(const ImportedDeck& deck) {
  constexpr double least_coupling = 0.25;
  if (deck.tracks.size() == 1) return false;
  const Curves& one = deck.tracks[0].shapes;
  const Curves& other = deck.tracks[1].shapes;
  std::array<double, 3> sums{};
  for (const double x : one.breaks()) {
    const std::vector<double> a = one.values(x);
    const std::vector<double> b = other.values(
        std::lerp(other.start(), other.end(), (x - one.start()) / (one.end() - one.start())));
    for (std::size_t m = 0; m < a.size(); ++m) {
      const double flexibility = std::pow(deck.modes.frequencies[m], -2);
      sums = {sums[0] + flexibility * a[m] * a[m], sums[1] + flexibility * b[m] * b[m],
              sums[2] + flexibility * a[m] * b[m]};
    }
  }
  return std::abs(sums[2]) < least_coupling * std::sqrt(sums[0] * sums[1]);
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
      supports_(supports_of(placed, solutions_, request_.bearing_spacing)),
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

Curves FeModel::modes_on(const LaidTrack& track, const TrackLine& line) const {
  constexpr double step = 0.25;
  const int count = std::max(2, pieces(track.length(), step));
  std::vector<double> x;
  std::vector<SolutionRow> rows;
  for (int i = 0; i <= count; ++i)
    rows.push_back(
        solutions_.deflection(track.deflection(line, x.emplace_back(track.length() * i / count))));
  return modes_along(std::move(x), rows);
}

void FeModel::add_tracks() {
  std::vector<Track> tracks;
  for (const LaidTrack& laid : placed_->tracks) {
    const RailLoads& loads = loads_.emplace_back(rail_loads(laid, spread_, solutions_));
    surveys_.push_back(survey_of(laid, solutions_));
    Track& track = tracks.emplace_back();
    track.shapes =
        mean_of(modes_along(loads.x, loads.rails[0]), modes_along(loads.x, loads.rails[1]));
    for (const double side : {0.5, -0.5})
      track.sleeper_ends.push_back(
          modes_on(laid, laid.line_at(side * sleeper_length).value_or(laid.centre())));
  }
  std::vector<double> frequencies;
  for (const Solutions::Mode& mode : solutions_.modes()) frequencies.push_back(mode.frequency);
  bare_ = listed_deck(std::move(frequencies), std::move(tracks));
  if (!(std::ranges::max(bare_.modes.amplitudes) > 0))
    throw InputError("no mode moves a track up or down; check the key up, and save more modes");
}

// Each pier under a joint may have some length between its two rows of bearings.
void FeModel::fit(Study& study, const std::string& place_of_spans) {
  constexpr double tolerance = 0.03, per_joint = 3;
  const double length = surveys_.front().length;
  fits_.clear();
  for (const TrackSurvey& survey : surveys_)
    fits_.push_back(fit_of(survey, study, request_.is_continuous, survey.length / length));
  const TrackFit& first = fits_.front();
  const std::array overhangs{first.marks[1], length - first.marks.end()[-2]};
  for (const int end : {1, 2})
    study.mean.set({Property::overhang, end}, std::round(100 * overhangs[end - 1]) / 100);
  std::vector<double>& marks = study.layout.ends_and_supports =
      ends_and_supports_of(study.layout, study.mean);
  const double spare = length - marks.back();
  if (spare < -tolerance * length ||
      spare > tolerance * length + per_joint * static_cast<double>(first.articulations.size())) {
    throw InputError(
        "{}: the spans add up to {:.5g} m, but track 1 has {:.5g} m of deck under it; correct "
        "spans_m, overhangs_m, the path or units",
        place_of_spans, marks.end()[-2] - marks[1], length);
  }
  study.layout.articulations.clear();
  for (const auto [x, is_joint] : first.articulations)
    study.layout.articulations.push_back({corresponding(x, first.marks, marks), is_joint});
}

// By the squares of the tracks' deflections. The girders of a second deck follow those of the
// first.
std::vector<std::vector<double>> FeModel::girder_shares(const Structure& structure) const {
  const std::vector<DeckPart> girders = structure.girders();
  const std::vector<double> marks = structure.ends_and_supports();
  const std::size_t decks = has_two_decks(bare_) ? 2 : 1;
  if (decks * girders.size() == 1) return {};
  std::vector shares(decks * girders.size(), std::vector<double>(basis_.modes));
  std::vector<double> totals(basis_.modes, 1e-300);
  for (std::size_t track = 0; track < bare_.tracks.size(); ++track) {
    const Curves& shapes = bare_.tracks[track].shapes;
    for (const double x : shapes.breaks()) {
      const auto girder =
          std::ranges::lower_bound(girders.begin(), girders.end() - 1,
                                   corresponding(x, fits_[track].marks, marks), {}, &DeckPart::to);
      for (std::size_t m = 0; const double value : shapes.values(x)) {
        shares[track % decks * girders.size() + (girder - girders.begin())][m] += value * value;
        totals[m++] += value * value;
      }
    }
  }
  for (std::vector<double>& own : shares)
    std::ranges::transform(own, totals, own.begin(), std::divides());
  return shares;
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
  SolutionRow row = solutions_.no_reaction();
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
  const bool covers_tracks = basis_.coverage() >= full_coverage;
  const auto add = [&](Output output, SolutionRow row) {
    output.permanent = under(request_.permanent, row);
    const auto is_known = [&](const AxleCase& one) { return !std::isnan(row[one.column]); };
    output.has_statics = covers_tracks && std::ranges::all_of(basis_.cases, is_known);
    double size = 1e-30;
    for (std::size_t m = 0; m < basis_.modes; ++m)
      size +=
          std::abs(row[m]) * bare_.modes.amplitudes[m] / std::pow(bare_.modes.frequencies[m], 2);
    output.unit = size;
    Location location = placed_->location_of(output.point);
    while (std::ranges::count(probes.locations, location) > 0)
      location.x += 1e-6;  // a bearing is known by it
    probes.add(location, std::move(row));
    outputs_.push_back(std::move(output));
  };
  for (const Bearing& bearing : supports_.bearings) {
    const std::string site =
        bearing.nodes.size() == 1 && placed_->points[bearing.nodes.front()] == bearing.point
            ? placed_->node_text(bearing.nodes.front())
            : fmt::format("{}, from {}", point_text(placed_->axes.in_file(bearing.point)),
                          bearing.nodes.size() == 1
                              ? "1 node"
                              : fmt::format("{} nodes", bearing.nodes.size()));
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
    deck.rails.push_back(basis.curves_of(track, loads_[track], fits_[track].articulations));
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
        else
          basis.share_between_wheels(outputs_[i].point, weights);
        for (double& weight : weights) weight /= unit;
        channels.permanent.push_back(outputs_[i].permanent.value_or(0) / unit);
        channels.kinks = {0};
      }
      std::ranges::copy(weights, std::back_inserter(channels.modal));
    }
  }
  return deck;
}

ImportedDeck FeModel::deck(const Structure& structure, double scale, std::optional<int> modes) {
  // A calibrated case makes its deck again, without the measurements.
  probes_.clear();
  outputs_.clear();
  balanced_by_.clear();
  bare_.modes.shares = girder_shares(structure);
  const ModeChoice all{static_cast<int>(basis_.modes)};
  const int resolved_modes = modes.value_or(modes_by_code(bare_.modes, scale).value_or(all).lowest);
  const TrackProbes under_tracks(*placed_, structure, fits_, solutions_);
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
  SpatialDeck& spatial = deck.spatial.emplace(spatial_deck(basis_));
  for (const double offset : attachment_offsets_) {
    const auto line = placed_->tracks.front().line_at(offset);
    if (!line)
      throw InputError("{}: no deck lies {:g} m left of track 1; correct the damper's offset_m",
                       request_.place, offset);
    spatial.lines[offset] = modes_on(placed_->tracks.front(), *line);
  }
  for (const Output& output : outputs_)
    spatial.outputs.emplace_back(fmt::format("{}_{}", output.name, output.quantity), output.unit);
  spatial.points.locations = points.locations;
  for (const SolutionRow& row : points.rows)
    spatial.points.modal.insert(spatial.points.modal.end(), std::begin(row),
                                std::begin(row) + basis_.modes);
  return deck;
}

}  // namespace viaduct::bridge
