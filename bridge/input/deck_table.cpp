// The [bridge] table of a case.
#include "bridge/input/deck_table.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "bridge/decks/given_keys.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/fitting_table.hpp"
#include "bridge/input/properties.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_spans = 200;
constexpr std::size_t max_segments = 1000;

/// How the table [bridge] gives one kind of deck, beside its properties.
struct DeckInput {
  std::vector<std::string_view> own_keys;
  std::shared_ptr<Importer> (*import)(const CaseTable& bridge, CaseSource& source) = nullptr;
};

const std::array<DeckInput, model_names.size()> deck_inputs{{
    {{"section", "portal", "segments", "continuous", "hinges_m", "joints_m", "masses", "footings"}},
    {{"segments", "continuous", "hinges_m", "joints_m", "masses", "footings"}},
    {{"frequencies", "shapes"}, import_modes},
    {{"stiffness", "mass", "track"}, import_matrices},
    {{"file", "units", "up", "tracks", "scaling", "modal_masses", "permanent", "points", "outputs",
      "continuous"},
     import_fe},
}};

/// With the keys of the case's own model alone, "mass" on a beam is taken for mass_kg_per_m.
CaseTable open_bridge(const CaseTable& root, BridgeCase& result) {
  std::vector<std::string_view> keys = keys_of("bridge");
  const CaseTable bridge = root.table("bridge", keys);
  read_settings(bridge, "bridge", result);
  const DeckInput& input = deck_inputs.at(static_cast<std::size_t>(result.study.layout.model));
  for (std::size_t other = 0; other < deck_inputs.size(); ++other) {
    for (const std::string_view name : deck_inputs[other].own_keys) {
      if (std::ranges::count(input.own_keys, name) > 0) continue;
      std::erase(keys, name);
      if (const auto value = bridge.find(name);
          value && (other == 0 || value->is_text() || value->is_table()))
        value->reject("applies to model = \"{}\"; set that, or remove it", model_names[other]);
    }
  }
  return root.table("bridge", keys);
}

std::vector<Property> segment_properties(Model model) {
  std::vector<Property> properties = properties_of(model);
  std::erase_if(properties, std::not_fn(may_vary_by_segment));
  return properties;
}

CaseTable open_segment(const CaseValue& segment, Model model) {
  std::vector<std::string_view> keys = keys_of("bridge.segments");
  for (const Property property : segment_properties(model)) keys.push_back(key_of(property).name);
  return segment.table(keys);
}

void read_segments(const CaseValue& list, Study& study) {
  for (int number = 1; const CaseValue& item : list.items(max_segments)) {
    const CaseTable table = open_segment(item, study.layout.model);
    study.layout.segments.push_back(
        {table.at("from_m", "0").number(), table.at("to_m", "5").number()});
    for (const Property property : segment_properties(study.layout.model)) {
      if (const auto value = table.find(key_of(property).name)) {
        read_parameter(*value, {property, 0, number}, study);
      }
    }
    ++number;
  }
}

void check_segments(const CaseValue& list, const Layout& layout) {
  constexpr double position_tolerance = 1e-6;
  const double length = layout.ends_and_supports.back();
  for (auto segment = layout.segments.begin(); const CaseValue& item : list.items(max_segments)) {
    const auto [from, to] = *segment;
    if (from < 0 || to <= from || to > length + position_tolerance) {
      item.reject("has one from {:g} to {:g}; each runs forwards, within 0 and {:g}", from, to,
                  length);
    }
    for (auto other = layout.segments.begin(); other != segment; ++other) {
      if (std::min(to, other->to) - std::max(from, other->from) > position_tolerance) {
        item.reject("has one from {:g} to {:g}, which overlaps the one from {:g} to {:g}", from, to,
                    other->from, other->to);
      }
    }
    ++segment;
  }
}

void read_portal(const CaseValue& value, BridgeCase& result) {
  const CaseTable table = value.table(keys_of("bridge.portal"));
  Portal& portal = result.study.layout.portal.emplace();
  if (const auto feet = table.find("feet")) portal.feet = feet->choice<Feet>(feet_names);
  if (const auto sway = table.find("sway")) portal.sway = sway->boolean();
  read_properties(table, "bridge.portal", result.study);
}

void take_from_files(Importer& files, Study& study) {
  files.spans_given = study.mean.anywhere(Property::span).has_value();
  if (!files.spans_given) {
    if (const auto place = study.origins.properties.anywhere(Property::overhang)) {
      throw InputError("{}: overhangs_m needs spans_m; add it to [bridge]", *place);
    }
    const std::vector<double> spans = files.find_spans(study);
    study.layout.spans = static_cast<int>(spans.size());
    for (int item = spans.size() > 1 ? 1 : 0; const double span : spans)
      study.mean.set({Property::span, item++}, span);
  }
  files.damping_given = study.mean[Property::damping].has_value();
  if (const auto least = files.min_damping_percent(); least && !files.damping_given)
    study.mean.set(Property::damping, *least);
}

}  // namespace

bool takes_key(Model model, std::string_view key) {
  const auto owns = [=](const DeckInput& input) {
    return std::ranges::count(input.own_keys, key) > 0;
  };
  return owns(deck_inputs.at(static_cast<std::size_t>(model))) ||
         std::ranges::none_of(deck_inputs, owns);
}

CaseTable read_deck(const CaseTable& root, BridgeCase& result) {
  Study& study = result.study;
  Layout& layout = study.layout;
  CaseTable bridge = open_bridge(root, result);
  study.origins.modes = study.origins.elements = bridge.place();
  if (!layout.traits().is_imported || bridge.find("spans_m")) {
    layout.spans = static_cast<int>(bridge.at("spans_m", "[20.0]").items(max_spans).size());
  }
  if (const auto tracks = bridge.find("track_offsets_m")) {
    layout.tracks = static_cast<int>(tracks->items(max_tracks).size());
  }
  read_properties(bridge, "bridge", study);
  if (const auto value = bridge.find("section")) {
    const CaseTable section = value->table(keys_of("bridge.section"));
    layout.section = section.at("shape", "\"box\"").choice<SectionShape>(section_shape_names);
    read_properties(section, "bridge.section", study);
  }
  if (const auto portal = bridge.find("portal")) read_portal(*portal, result);
  if (const auto segments = bridge.find("segments")) read_segments(*segments, study);
  read_fittings(bridge, study);
  if (const auto import = deck_inputs.at(static_cast<std::size_t>(layout.model)).import) {
    result.imported = import(bridge, result);
    layout.tracks = static_cast<int>(result.imported->tracks());
  }
  if (study.type && study.mean[Property::damping])
    bridge.find("type")->reject(
        "sets the code's damping, and damping_percent is given too; remove one");
  return bridge;
}

void complete_deck(const CaseTable& bridge, BridgeCase& result) {
  Study& study = result.study;
  Layout& layout = study.layout;
  if (result.imported) take_from_files(*result.imported, study);
  layout.ends_and_supports = ends_and_supports_of(layout, study.mean);
  if (const auto segments = bridge.find("segments")) check_segments(*segments, layout);
  derive_defaults(study, study.mean);
  if (study.type && result.imported) result.imported->damping_given = true;
  check_consistency(study, bridge.place());
  place_fittings(bridge, study);
}

}  // namespace viaduct::bridge
