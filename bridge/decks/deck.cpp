// From a bridge's properties to its modes.
#include "bridge/decks/deck.hpp"

#include <boost/math/tools/toms748_solve.hpp>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/watch.hpp"
#include "bridge/decks/bending.hpp"
#include "bridge/decks/mesh_limits.hpp"
#include "bridge/decks/size_limits.hpp"

namespace viaduct::bridge {
namespace {

std::pair<Structure, Scale> normalised(const Study& study, const Properties& properties) {
  Structure structure = make_structure(study.layout, properties);
  const Scale scale = normalise(structure);
  return {std::move(structure), scale};
}

/// For a deck whose supports or segments have stiffnesses of their own.
double stiffness_for_frequency(const Study& study, Properties properties, double guess) {
  const double wanted_hz = *properties[Property::first_frequency];
  const auto misfit = [&](double log_stiffness) {
    properties.set(Property::stiffness, std::exp(log_stiffness));
    const auto [structure, scale] = normalised(study, properties);
    return std::log(std::sqrt(scale.stiffness / scale.mass) * bending_frequency(structure) /
                    two_pi / wanted_hz);
  };
  constexpr double stride = 1.2;
  constexpr int max_strides = 7;
  double low = std::log(guess);
  double high = low;
  double at_low = misfit(low);
  double at_high = at_low;
  for (int i = 0; i < max_strides && at_low >= 0; ++i) at_low = misfit(low -= stride);
  for (int i = 0; i < max_strides && at_high < 0; ++i) at_high = misfit(high += stride);
  if (at_low > 0 || at_high < 0) {
    const bool too_high = at_high < 0;
    throw InputError(
        "{}: first_frequency_hz is {:g}, but on these supports even a {} {:.4g} Hz; "
        "change it, or the other stiffnesses",
        *study.origins.properties[Property::first_frequency], wanted_hz,
        too_high ? "rigid deck has only" : "limp deck has",
        wanted_hz * std::exp(too_high ? at_high : at_low));
  }
  std::uintmax_t iterations = 100;
  const auto close = [](double a, double b) { return b - a < 1e-8; };
  using boost::math::tools::toms748_solve;
  const double found = toms748_solve(misfit, low, high, at_low, at_high, close, iterations).first;
  if (std::abs(misfit(found)) < 1e-3) return std::exp(found);
  throw InputError(
      "{}: first_frequency_hz is {:g}, but there two modes share the bending, one lower and one "
      "higher; give EI_Nm2 in its place",
      *study.origins.properties[Property::first_frequency], wanted_hz);
}

/// What a retrofit does to a bridge: added damping, and factors on mass and stiffness.
struct Addition {
  double damping_percent = 0, mass_factor = 1, stiffness_factor = 1;
};

Addition addition_of(std::optional<Retrofit> retrofit) {
  if (!retrofit) return {};
  const auto [remedy, percent] = *retrofit;
  if (remedy == Remedy::damping) return {.damping_percent = percent};
  if (remedy == Remedy::mass) return {.mass_factor = 1 + percent / 100};
  return {.stiffness_factor = 1 + percent / 100};
}

/// For a check or a user's solver, which read the properties themselves.
Properties with_addition(const Properties& properties, const Addition& added) {
  Properties changed = properties;
  for (const auto& [parameter, value] : properties.all()) {
    using enum Property;
    const Property own = parameter.property;
    if (is_among(own, {damping})) changed.set(parameter, value + added.damping_percent);
    if (is_among(own, {mass, density, added_mass, ballast_density, polar_inertia, leg_mass,
                       mass_factor, point_mass, footing_mass}))
      changed.set(parameter, value * added.mass_factor);
    if (is_among(own, {stiffness, modulus, transverse_modulus, shear_modulus, shear_stiffness,
                       torsion_stiffness, axial_stiffness, support_stiffness, rotational_stiffness,
                       leg_stiffness, leg_axial_stiffness, stiffness_factor, soil_modulus}))
      changed.set(parameter, value * added.stiffness_factor);
    if (is_among(own, {first_frequency}))
      changed.set(parameter, value * std::sqrt(added.stiffness_factor / added.mass_factor));
  }
  return changed;
}

}  // namespace

double BridgeSample::permanent(const OutputChannels& force, std::size_t location) const {
  double sum = mass * force.permanent[location];
  for (int damper = 1; const std::vector<double>& values : force.under_dampers) {
    if (!values.empty())
      sum += gravity * *(*properties)[{Property::tuned_mass, damper}] * values[location];
    ++damper;
  }
  return sum;
}

CodeFactors code_factors(const Study& study, const BridgeSample& bridge, std::optional<double> x) {
  const Structure& deck = *bridge.structure;
  const std::optional<double> given = study.limits.determinant_length;
  CodeFactors code{.determinant_length = given.value_or(determinant_length(deck)),
                   .shortest_length = HUGE_VAL,
                   .additional_damping_percent = HUGE_VAL};
  const std::vector<DeckPart> girders = deck.girders();
  for (std::size_t girder = 0; const DeckPart member : deck.members()) {
    if (member.from == girders[girder].to) ++girder;
    if (x && !member.holds(std::clamp(*x, 0.0, deck.length()))) continue;
    const double length = given.value_or(determinant_length(deck, member));
    const double hz = bridge.first_frequency(girder) / two_pi;
    code.shortest_length = std::min(code.shortest_length, length);
    code.track_defects =
        std::max(code.track_defects, track_defect_factor(length, hz, study.maintenance));
    code.additional_damping_percent =
        std::min(code.additional_damping_percent,
                 additional_damping_percent(std::ranges::max(deck.spans_under(girders[girder]))));
  }
  code.lm71 = lm71_dynamic_factor(code.shortest_length, study.maintenance);
  return code;
}

Readout readout_of(const Study& study, const Structure& structure, ChannelChoice effects) {
  Readout readout{study.analysis.points, study.analysis.offsets, effects};
  // The checks under LM71 need the reactions, to tell whether a bearing yields.
  if (effects != ChannelChoice::nothing &&
      std::ranges::count(study.attachments, BearingOrDamper::Kind::bilinear,
                         &BearingOrDamper::kind) > 0)
    readout.effects = ChannelChoice::all;
  const std::vector<double> marks = structure.ends_and_supports();
  for (double& x : readout.points) x = corresponding(x, study.layout.ends_and_supports, marks);
  readout.full = study.capabilities().is_full_order || study.has_vehicles();
  if (study.has_heavy_traffic) readout.sw2_factor = 1 / study.limits.lm71_factor;
  readout.attachments = study.attachments;
  for (BearingOrDamper& part : readout.attachments) {
    part.x = corresponding(part.x, study.layout.ends_and_supports, marks);
    part.offset = part.y(structure.tracks.front());
  }
  return readout;
}

ModalModelCache::ModalModelCache(const Study& study, SharedModel mean, ChannelChoice effects)
    : study_(&study), effects_(effects), mean_model_(std::move(mean)) {
  if (!mean_model_) return;
  mean_ = *recall(study.mean).first;
  const ModeChoice modes = mean_model_->choice();
  mean_.models[{modes, mesh_modes(modes.lowest)}] = mean_model_;
}

BridgeSample ModalModelCache::analyse(const Properties& properties,
                                      std::optional<Retrofit> retrofit) {
  heed_watch();
  const Analysis& analysis = study_->analysis;
  // An imported deck's structure has its own factor on the stiffness.
  const double stiffening =
      study_->layout.traits().is_imported ? 1 : properties[Property::stiffness_factor].value_or(1);
  Addition added = addition_of(retrofit);
  added.stiffness_factor *= stiffening;
  auto [known, factors] = recall(properties);
  factors.mass *= added.mass_factor;
  factors.stiffness *= added.stiffness_factor;
  BridgeSample bridge{
      .structure = known->structure,
      .model = nullptr,
      .mass = factors.mass,
      .scale = std::sqrt(factors.stiffness / factors.mass),
      .damping_ratio =
          (least_damping_percent(study_->layout, properties) + added.damping_percent) / 100,
      .load_factor = properties[Property::load_factor].value_or(1),
      .speed_factor = properties[Property::speed_factor].value_or(1),
      .limits = limits_of(*study_, properties)};
  add_model(*known, std::nullopt, bridge);
  Properties own = retrofit || stiffening != 1 ? with_addition(properties, added) : properties;
  if (stiffening != 1) own.set(Property::stiffness_factor, stiffening);
  if (study_->ballast != Ballast::as_given && own[Property::first_frequency])
    own.set(Property::first_frequency, bridge.first_frequency() / two_pi);
  bridge.properties = std::make_shared<const Properties>(with_ballast(*study_, std::move(own)));
  if (analysis.additional_damping || analysis.track_defects) {
    const CodeFactors code = code_factors(*study_, bridge);
    if (analysis.additional_damping) bridge.damping_ratio += code.additional_damping_percent / 100;
    if (analysis.track_defects) bridge.load_factor *= code.track_defects;
  }
  check_steps(*study_, bridge);
  add_yielded(properties, bridge);
  return bridge;
}

bool ModalModelCache::samples_share_shapes() { return variations().empty(); }

std::vector<Structure> ModalModelCache::variations() {
  const Structure mean = *recall(study_->mean).first->structure;
  std::vector<Structure> found;
  for (const Variable& variable : study_->variables) {
    Properties changed = study_->mean;
    const double value = *changed[variable.parameter];
    changed.set(variable.parameter, value == 0 ? 1e-3 : 0.999 * value);
    if (const Structure& own = *recall(changed).first->structure; own != mean) found.push_back(own);
  }
  return found;
}

// A first frequency is that of the deck as it was given. Other ballast leaves it its stiffness.
std::pair<ModalModelCache::Known*, Scale> ModalModelCache::recall(const Properties& properties) {
  if (study_->ballast == Ballast::as_given) return recall_as_given(properties);
  Properties changed = with_ballast(*study_, properties);
  if (properties[Property::first_frequency]) {
    const auto [known, scale] = recall_as_given(properties);
    changed.erase(Property::first_frequency);
    for (auto stretch = known->structure->stretches.begin();
         const DeckPiece& piece : pieces_of(study_->layout, properties)) {
      if (!piece.local[Property::stiffness])
        changed.set(Property::stiffness, scale.stiffness * stretch->section.bending);
      ++stretch;
    }
  }
  return recall_as_given(changed);
}

std::pair<ModalModelCache::Known*, Scale> ModalModelCache::recall_as_given(
    const Properties& properties) {
  const auto adopted = [&](const Properties& given) {
    auto [structure, scale] = normalised(*study_, given);

    return std::pair(&adopt(std::move(structure)), scale);
  };
  const auto wanted_hz = properties[Property::first_frequency];
  if (!wanted_hz) return adopted(properties);

  Properties trial = properties;
  trial.set(Property::stiffness, 1e10);
  auto [structure, scale] = normalised(*study_, trial);
  trial.set(Property::stiffness, 2e10);
  const double wanted = two_pi * *wanted_hz;
  if (normalised(*study_, trial).first != structure) {
    const double wave = structure.longest_span() / std::numbers::pi;
    const double if_simple = scale.mass * std::pow(wanted * wave * wave, 2);
    trial.set(Property::stiffness, stiffness_for_frequency(*study_, trial, if_simple));
    return adopted(trial);
  }
  Known& known = adopt(std::move(structure));
  if (!known.bending_frequency) known.bending_frequency = bending_frequency(*known.structure);
  scale.stiffness = scale.mass * std::pow(wanted / *known.bending_frequency, 2);
  return {&known, scale};
}

ModalModelCache::Known& ModalModelCache::adopt(Structure structure) {
  for (Known* known : {&mean_, &latest_}) {
    if (known->structure && *known->structure == structure) return *known;
  }
  latest_ = {};
  latest_.structure = std::make_shared<const Structure>(std::move(structure));
  return latest_;
}

ModeSolver& ModalModelCache::solver_of(Known& known) {
  if (!known.solver && may_reduce_ && &known != &mean_) {
    if (!std::exchange(is_prepared_, true)) {
      solver_of(mean_).prepare_for(
          ModalModelCache(*study_).variations(),
          readout_of(*study_, *mean_.structure,
                     std::max(effects_, ChannelChoice::for_required_checks)),
          mean_model_->choice().lowest);
    }
    known.solver = mean_.solver->solver_near(*known.structure);
  }
  if (!known.solver)
    known.solver = kind_of(study_->layout).solver(*study_, *known.structure, mean_model_.get());
  return *known.solver;
}

// The mean bridge's list comes first, which spares each worker the search. An imported deck has no
// list but that one. Any other search starts at its length.
const ModeList& ModalModelCache::list_for(Known& known, double scale) {
  if (mean_model_ && &known == &mean_ &&
      (mean_model_->imported || modes_by_code(mean_model_->known_modes, scale))) {
    return mean_model_->known_modes;
  }
  const int first = mean_model_ ? static_cast<int>(mean_model_->known_modes.frequencies.size()) : 0;
  for (int count = std::max(first, next_mode_count(0));; count = next_mode_count(count)) {
    count = std::min(count, max_modes + 1);
    ModeList& list = known.lists[count];
    if (list.frequencies.empty()) list = solver_of(known).list(count);
    if (count > max_modes || modes_by_code(list, scale)) return list;
  }
}

// Each bearing that yields can bring one more mode below the cut-off. The deck has one mesh before
// and after, so that its effects are read at the same locations.
int ModalModelCache::mesh_modes(int modes) const {
  return modes + static_cast<int>(std::ranges::count(
                     study_->attachments, BearingOrDamper::Kind::bilinear, &BearingOrDamper::kind));
}

void ModalModelCache::add_model(Known& known, std::optional<int> meshed_for, BridgeSample& bridge) {
  const ModeList* list = study_->analysis.modes ? nullptr : &list_for(known, bridge.scale);
  ModeChoice modes{study_->analysis.modes.value_or(0)};
  if (list != nullptr) {
    const auto wanted = modes_by_code(*list, bridge.scale);
    bridge.short_of_modes = !wanted;
    modes = wanted.value_or(ModeChoice{static_cast<int>(list->frequencies.size())});
    if (modes.lowest > max_modes)
      refuse_mode_count(*study_, bridge.scale * list->frequencies.front());
    if (study_->capabilities().is_full_order) modes.left_out.clear();  // whose damping needs all
  }
  const std::pair key{modes, meshed_for.value_or(mesh_modes(modes.lowest))};
  if (!known.models.contains(key)) {
    Readout readout = readout_of(*study_, *known.structure, effects_);
    readout.left_out = modes.left_out;
    ModalModel model = solver_of(known).model(modes.lowest, key.second, readout);
    if (list != nullptr) model.known_modes = *list;
    known.models[key] = std::make_shared<const ModalModel>(std::move(model));
  }
  bridge.model = known.models[key];
}

// A bearing with no second stiffness keeps a little in the deck's matrix, so that the deck stands.
// Its law takes that back.
void ModalModelCache::add_yielded(const Properties& properties, BridgeSample& bridge) {
  constexpr double min_ratio = 0.01;
  if (mesh_modes(0) == 0) return;
  Structure softened = *bridge.structure;
  for (const BearingOrDamper& part : study_->attachments) {
    if (part.kind != BearingOrDamper::Kind::bilinear) continue;
    softened.supports[part.support - 1].vertical *=
        std::max(min_ratio, *properties[{Property::stiffness_ratio, part.part}]);
  }
  if (!yielded_.structure || *yielded_.structure != softened) {
    yielded_ = {};
    yielded_.structure = std::make_shared<const Structure>(std::move(softened));
  }
  BridgeSample yielded = bridge;
  yielded.structure = yielded_.structure;
  add_model(yielded_, mesh_modes(static_cast<int>(bridge.model->modes())), yielded);
  bridge.yielded = std::make_shared<const BridgeSample>(std::move(yielded));
}

}  // namespace viaduct::bridge
