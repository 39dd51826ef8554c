// The keys of a finite-element model in the table [bridge].
#include <fmt/format.h>

#include "base/names.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/importers/fe_importer.hpp"
#include "formats/fe/model_files.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_files = 100, max_path_points = 10'000, max_named = 1000;

Vector3 read_point(const CaseValue& value) {
  constexpr double farthest = 1e12;
  const std::vector<CaseValue> items = value.items(3);
  if (items.size() != 3) value.reject("needs x, y and z, as in [12, 2.25, 0]");
  const auto at = [&](std::size_t i) { return items[i].number_within(-farthest, farthest); };
  return {at(0), at(1), at(2)};
}

Json point_json(Vector3 point) { return {point.x, point.y, point.z}; }

Vector3 read_up(const CaseValue& value) {
  std::string name = value.text();
  const double sign = name.starts_with('-') ? -1 : 1;
  constexpr std::array<std::string_view, 3> axes{"x", "y", "z"};
  const auto axis = find_name(name, axes);
  if (!axis)
    value.reject(R"(is {}; give the axis that points up, as "z", "y" or "-z")", quote(name));
  return sign * std::array<Vector3, 3>{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}.at(*axis);
}

/// Those that the case gives, which must agree with any that the files state.
fe::Units read_units(const CaseTable& bridge, std::optional<fe::Units> stated) {
  if (stated && !bridge.find("units")) return *stated;
  const CaseValue value = bridge.at("units", R"("m-kg-N")");
  const auto units = fe::units_named(value.text());
  if (!units) {
    value.reject(R"(is {}, which is no consistent set; give length, mass and force, as "m-kg-N", )"
                 R"("mm-t-N", "m-t-kN" or "in-slinch-lbf")",
                 quote(value.text()));
  }
  const auto differ = [](double a, double b) { return std::abs(a / b - 1) > 1e-4; };
  if (stated &&
      (differ(units->metres, stated->metres) || differ(units->newtons, stated->newtons))) {
    value.reject("is {}, but the model's files state units of {:g} m and {:g} N; remove it",
                 quote(value.text()), stated->metres, stated->newtons);
  }
  return *units;
}

std::vector<Vector3> read_path(const CaseValue& value, Vector3 up, fe::Units units) {
  constexpr double shortest = 1, longest = 5000, least_step = 0.01, steepest = 0.2,
                   least_cosine = 0.5;
  std::vector<Vector3> path;
  Vector3 heading;
  double length = 0;
  for (const CaseValue& item : value.items(max_path_points)) {
    if (!item.is_list()) value.reject("needs two or more points, as in [[0, 2, 0], [30, 2, 0]]");
    const Vector3 point = read_point(item);
    const Vector3 step = units.metres * (point - (path.empty() ? point : path.back()));
    if (std::abs(dot(step, up)) > steepest * norm(step)) {
      item.reject(
          "climbs or falls by {:.3g} m in {:.3g} m; check that up names the axis that "
          "points up",
          std::abs(dot(step, up)), norm(step));
    }
    if (!path.empty() && norm(step) < least_step) continue;
    if (dot(step, heading) < least_cosine * norm(step) * norm(heading))
      item.reject("turns sharply before {}; list its points in their order", point_text(point));
    heading = step;
    length += norm(step);
    path.push_back(point);
  }
  if (length < shortest || length > longest) {
    value.reject(
        "is {:.3g} m long, which is no bridge; give two or more points in the file's "
        "coordinates, and check units",
        length);
  }
  return path;
}

/// The one that a table names by its number, or by a point near it.
fe::Node read_node(const CaseTable& table, const PlacedMesh& placed) {
  constexpr double farthest = 0.3;  // m
  if (const auto number = table.find("node")) {
    const auto node = placed.mesh->find(number->integer(0, INT64_MAX));
    if (!node)
      number->reject("is not in the model; give another, or give the place as at = [x, y, z]");
    return *node;
  }
  const CaseValue value = table.at("at", "[12, 2.25, 0]");
  const Vector3 point = placed.axes.point(read_point(value));
  const fe::Node node = placed.nearest_node(point);
  if (const double distance = norm(placed.points[node] - point); distance > farthest)
    value.reject("is {:.3g} m from the nearest node, which is {}; move it", distance,
                 placed.node_text(node));
  return node;
}

CaseTable open_named(const CaseValue& item, std::string_view list, std::set<std::string>& names) {
  CaseTable table = item.table(keys_of(list));
  const CaseValue name = table.at("name", "\"midspan\"");
  if (name.as_typed().empty() || !names.insert(name.as_typed()).second)
    name.reject("is {}, which is empty or taken; give each its own", quote(name.as_typed()));
  const auto is_given = [&](std::string_view key) { return table.find(key).has_value(); };
  if (std::ranges::count_if(std::array{"at", "node", "element"}, is_given) > 1)
    item.reject("has more than one of at, node and element; keep one");
  return table;
}

fe::Component read_component(const CaseValue& value) {
  std::vector<fe::Component> all(fe::components.begin(), fe::components.end());
  for (const std::string_view name : reaction_components)
    all.push_back({name, fe::Dimension::force});
  std::vector<std::string_view> names(all.size());
  std::ranges::transform(all, names.begin(), &fe::Component::name);
  return all[value.choice<std::size_t>(names)];
}

OutputRequest read_output(const CaseTable& table, const PlacedMesh& placed) {
  OutputRequest output{table.find("name")->as_typed(),
                       table.place(),
                       {},
                       read_component(table.at("component", "\"sxx\"")),
                       {}};
  if (const auto length = table.find("determinant_length_m"))
    output.determinant_length = length->number_within(0.1, 2000);
  const auto element = table.find("element");
  if (!element) {
    output.site = {fe::Site::Kind::node, placed.mesh->ids()[read_node(table, placed)]};
    return output;
  }
  output.site = {fe::Site::Kind::element, element->integer(0, INT64_MAX)};
  if (std::ranges::count(placed.mesh->elements(), output.site.id, &fe::Element::id) == 0)
    element->reject("is no rod, beam, shell or solid of the model; give another");
  if (std::ranges::count(reaction_components, output.component.name) > 0)
    element->reject("has no reaction; give the node of a support");
  return output;
}

}  // namespace

FeImporter::FeImporter(const CaseTable& bridge, CaseSource& source) {
  const CaseValue files = bridge.at("file", "\"deck.frd\"");
  for (const CaseValue& item : files.items(max_files)) {
    if (std::ranges::count(files_, item.file(source)) > 0)
      item.reject("names one file twice; remove one");
    inputs_["file"].push_back(files_.emplace_back(source.add_file(item.file(source))).string());
  }
  request_.place = files_.size() == 1 ? files_.front().string() : files.place();
  const CaseValue up_key = bridge.at("up", "\"z\"");
  const Vector3 up = read_up(up_key);
  const CaseValue tracks = bridge.at("tracks", "[{ path = [[0, 0, 0], [30, 0, 0]] }]");

  const auto units_key = bridge.find("units");
  const std::string key = "fe " + text_of(inputs_["file"]) + (units_key ? units_key->text() : "");
  const auto mesh = source.read_once(key, [&] {
    fe::Mesh read = fe::read_mesh(files_);
    read.units = read_units(bridge, read.units);
    return read;
  });
  const fe::Units units = *mesh->units;
  inputs_["units"] =
      fmt::format("{:g} m, {:g} kg, {:g} N", units.metres, units.kilograms(), units.newtons);
  inputs_["up"] = up_key.text();
  std::vector<std::vector<Vector3>> paths;
  for (const CaseValue& item : tracks.items(max_tracks)) {
    const CaseValue path =
        item.table(keys_of("bridge.tracks")).at("path", "[[0, 0, 0], [30, 0, 0]]");
    track_places_.push_back(path.place());
    Json& json = inputs_["tracks"].emplace_back()["path"];
    for (const Vector3 point : paths.emplace_back(read_path(path, up, units)))
      json.push_back(point_json(point));
  }
  placed_ = std::make_unique<PlacedMesh>(mesh, units, up, paths);
  read_requests(bridge);
  share_results(key, source);
}

void FeImporter::read_requests(const CaseTable& bridge) {
  const auto items = [&](std::string_view key, std::size_t most) {
    const auto list = bridge.find(key);
    return list ? list->items(most) : std::vector<CaseValue>();
  };
  if (const auto flag = bridge.find("continuous"))
    inputs_["continuous"] = *(request_.is_continuous = flag->boolean());
  if (const auto scaling = bridge.find("scaling")) {
    constexpr std::array<std::string_view, 1> names{"mass"};
    inputs_["scaling"] = names.at(scaling->choice<std::size_t>(names));
    stated_masses_ = {{}, scaling->place()};
  }
  if (const auto masses = bridge.find("modal_masses")) {
    if (stated_masses_) masses->reject("and scaling are both given; remove one");
    stated_masses_ = {{}, masses->place()};
    for (const CaseValue& item : masses->items(max_path_points))
      inputs_["modal_masses"].push_back(
          stated_masses_->value.emplace_back(item.number_within(0, 1e30)));
  }
  for (const CaseValue& item : items("permanent", max_files))
    permanent_.push_back({item.as_typed(), item.place()});
  std::set<std::string> names;
  for (const CaseValue& item : items("points", max_named)) {
    const CaseTable table = open_named(item, "bridge.points", names);
    const auto& [name, node] = request_.points.emplace_back(
        NamedPoint{table.find("name")->as_typed(), read_node(table, *placed_)});
    inputs_["points"].push_back({{"name", name}, {"node", placed_->mesh->ids()[node]}});
  }
  for (const CaseValue& item : items("outputs", max_named)) {
    const OutputRequest& output = request_.outputs.emplace_back(
        read_output(open_named(item, "bridge.outputs", names), *placed_));
    inputs_["outputs"].push_back(
        {{"name", output.name},
         {"component", output.component.name},
         {output.site.kind == fe::Site::Kind::node ? "node" : "element", output.site.id}});
  }
}

std::shared_ptr<Importer> import_fe(const CaseTable& bridge, CaseSource& source) {
  return std::make_shared<FeImporter>(bridge, source);
}

}  // namespace viaduct::bridge
