// The [bridge] table of a case.
#include "bridge/input/deck_table.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "bridge/input/consistency.hpp"
#include "bridge/input/properties.hpp"
#include "compute/sweep.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_spans = 200;
constexpr std::size_t max_segments = 1000;
constexpr std::size_t max_tracks = 2;

/// A key of [bridge] that only some models of deck take.
struct OwnKey {
  std::string_view name;
  std::vector<Model> models;
};

/// Those that are no properties.
std::vector<OwnKey> own_keys() {
  using enum Model;
  return {{"section", {beam}},      {"portal", {beam}},   {"segments", {beam, plate}},
          {"frequencies", {modes}}, {"shapes", {modes}},  {"stiffness", {matrices}},
          {"mass", {matrices}},     {"track", {matrices}}};
}

/// With those of the case's own model alone, "mass" on a beam is taken for mass_kg_per_m.
CaseTable open_bridge(const CaseTable& root, Layout& layout) {
  std::vector<std::string_view> keys = keys_of("bridge", {"model", "type", "bearings", "dampers"});
  std::vector<std::string_view> any = keys;
  for (const OwnKey& key : own_keys()) any.push_back(key.name);
  const CaseTable bridge = root.table("bridge", any);
  if (const auto model = bridge.find("model")) layout.model = model->choice<Model>(model_names);
  for (const auto& [name, models] : own_keys()) {
    if (std::ranges::count(models, layout.model) > 0) {
      keys.push_back(name);
    } else if (const auto value = bridge.find(name);
               value && (value->is_text() || value->is_table())) {
      value->reject("applies to model = \"{}\"; set that, or remove it",
                    name_of(models.front(), model_names));
    }
  }
  return root.table("bridge", keys);
}

std::vector<Property> segment_properties(Model model) {
  std::vector<Property> properties = properties_of(model);
  std::erase_if(properties,
                [](Property p) { return key_of(p).per != Per::span || p == Property::span; });
  return properties;
}

CaseTable open_segment(const CaseValue& segment, Model model) {
  std::vector<std::string_view> keys{"from_m", "to_m"};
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
  const double length = layout.marks.back();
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

void read_portal(const CaseValue& value, Study& study) {
  const CaseTable table = value.table(keys_of("bridge.portal", {"feet", "sway"}));
  Portal& portal = study.layout.portal.emplace();
  if (const auto feet = table.find("feet")) portal.feet = feet->choice<Feet>(feet_names);
  if (const auto sway = table.find("sway")) portal.sway = sway->boolean();
  read_properties(table, "bridge.portal", study);
}

void read_imported(const CaseTable& bridge, BridgeCase& result) {
  Study& study = result.study;
  const auto file = [&](const CaseValue& value) { return result.add_file(value.file(result)); };
  const bool of_modes = study.layout.model == Model::modes;
  ImportedFiles& files = result.imported.emplace();
  if (of_modes) {
    const TableFile table = bridge.at("frequencies", "\"modes.csv\"").table_file(result);
    files.frequencies = table.path;
    files.modes = read_mode_list(table, result);
  } else {
    files.stiffness = file(bridge.at("stiffness", "\"K.mtx\""));
    files.mass = file(bridge.at("mass", "\"M.mtx\""));
  }
  const CaseValue tracks =
      of_modes ? bridge.at("shapes", "\"shapes.csv\"") : bridge.at("track", "\"track.csv\"");
  for (const CaseValue& item : tracks.items(max_tracks)) {
    const TableFile table = item.table_file(result);
    files.tracks.push_back(table.path);
    files.tables.push_back(of_modes ? read_shape_table(table, files.modes, max_modes + 1, result)
                                    : read_dof_table(table, result));
  }
  study.layout.tracks = static_cast<int>(files.tracks.size());
}

void take_from_files(ImportedFiles& files, Study& study) {
  files.spans_given = study.mean.anywhere(Property::span).has_value();
  if (!files.spans_given) {
    if (const auto place = study.origins.properties.anywhere(Property::overhang)) {
      throw InputError("{}: overhangs_m needs spans_m; add it to [bridge]", *place);
    }
    const std::vector<double> spans = find_spans(files);
    study.layout.spans = static_cast<int>(spans.size());
    for (int item = spans.size() > 1 ? 1 : 0; const double span : spans)
      study.mean.set({Property::span, item++}, span);
  }
  files.damping_given = study.mean[Property::damping].has_value();
  if (!files.damping_given && study.layout.model == Model::modes) {
    if (const auto least = min_damping_percent(files)) study.mean.set(Property::damping, *least);
  }
}

}  // namespace

CaseTable read_deck(const CaseTable& root, BridgeCase& result) {
  Study& study = result.study;
  Layout& layout = study.layout;
  CaseTable bridge = open_bridge(root, layout);
  study.origins.modes = study.origins.elements = bridge.place();
  if (!layout.is_imported() || bridge.find("spans_m")) {
    layout.spans = static_cast<int>(bridge.at("spans_m", "[20.0]").items(max_spans).size());
  }
  if (const auto tracks = bridge.find("track_offsets_m")) {
    layout.tracks = static_cast<int>(tracks->items(max_tracks).size());
  }
  read_properties(bridge, "bridge", study);
  if (const auto value = bridge.find("section")) {
    const CaseTable section = value->table(keys_of("bridge.section", {"shape"}));
    layout.section = section.at("shape", "\"box\"").choice<SectionShape>(section_shape_names);
    read_properties(section, "bridge.section", study);
  }
  if (const auto portal = bridge.find("portal")) read_portal(*portal, study);
  if (const auto segments = bridge.find("segments")) read_segments(*segments, study);
  if (layout.is_imported()) read_imported(bridge, result);
  if (const auto type = bridge.find("type")) {
    if (study.mean[Property::damping]) {
      type->reject("sets the code's damping, and damping_percent is given too; remove one");
    }
    study.type = type->choice<DeckType>(deck_type_names);
  }
  return bridge;
}

void complete_deck(const CaseTable& bridge, BridgeCase& result) {
  Study& study = result.study;
  Layout& layout = study.layout;
  if (result.imported) take_from_files(*result.imported, study);
  layout.marks = marks_of(layout, study.mean);
  if (const auto segments = bridge.find("segments")) check_segments(*segments, layout);
  derive_defaults(study, study.mean);
  if (study.type && result.imported) result.imported->damping_given = true;
  check_consistency(study, bridge.place());
}

}  // namespace viaduct::bridge
