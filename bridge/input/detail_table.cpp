// The [[fatigue.details]] of a case: where each is, and its S-N curve.
#include "bridge/input/detail_table.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "bridge/decks/geometry.hpp"
#include "bridge/input/importers/fe_importer.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_details = 200, max_curve_points = 100;
constexpr double max_range_mpa = 2000, pascal = 1e-6;

SnCurve read_own_curve(const CaseValue& list) {
  SnCurve curve;
  for (const CaseValue& item : list.items(max_curve_points)) {
    const std::vector<CaseValue> pair = item.items(2);
    if (pair.size() < 2)
      list.reject("needs pairs of cycles and MPa, as in [[2e6, 71], [1e8, 32.5]]");
    const SnCurve::Point point{pair[0].number_within(0, 1e15),
                               pair[1].number_within(0, max_range_mpa)};
    if (!curve.points.empty() &&
        (point.cycles <= curve.points.back().cycles || point.range >= curve.points.back().range))
      item.reject("must have more cycles and a lower range at each point than at the one before");
    curve.points.push_back(point);
  }
  if (curve.points.size() < 2)
    list.reject("needs two points or more, as in [[2e6, 71], [1e8, 32.5]]");
  return curve;
}

void refuse(const CaseTable& table, std::initializer_list<std::string_view> keys,
            std::string_view why) {
  for (const std::string_view key : keys) {
    if (const auto given = table.find(key)) given->reject("{}; remove it", why);
  }
}

// EN 1992-1-1, table 6.3N: a bent bar keeps 0.35 + 0.026 D/φ of a straight one's strength.
void read_curve(const CaseTable& table, FatigueDetail& detail) {
  constexpr double largest_steel_category = 200;
  const auto curve = table.find("curve");
  detail.partial_factor = shape_of(CurveFamily::steel).partial_factor();
  if (curve && curve->is_list()) {
    refuse(table, {"category_MPa", "mandrel_over_diameter"},
           "does not go with a curve of your own");
    detail.curve = read_own_curve(*curve);
  } else {
    detail.family = curve ? curve->choice<CurveFamily>(curve_family_names) : CurveFamily::steel;
    const CurveShape& shape = shape_of(*detail.family);
    double category = shape.usual_category;
    if (category == 0 || table.find("category_MPa"))
      category = table.at("category_MPa", "71")
                     .number_within(1, shape.is_structural_steel ? largest_steel_category : 400);
    if (detail.family != CurveFamily::straight_bars)
      refuse(table, {"mandrel_over_diameter"}, "is only for straight_bars");
    if (const auto mandrel = table.find("mandrel_over_diameter"))
      category *= std::min(1.0, 0.35 + 0.026 * mandrel->number_within(1, 1000));
    detail.curve = shape.curve(category);
    detail.partial_factor = shape.partial_factor();
  }
  if (const auto cut_off = table.find("cut_off")) detail.curve.has_cut_off = cut_off->boolean();
  if (const auto factor = table.find("partial_factor"))
    detail.partial_factor = factor->number_within(0.999, 5);
}

double per_modulus(const CaseTable& table) {
  constexpr double largest_m3 = 200;
  return pascal / table.at("section_modulus_m3", "0.36").number_within(1e-7, largest_m3);
}

void place_at_output(const CaseTable& table, const FeImporter& model, FatigueDetail& detail) {
  refuse(table, {"x_m"}, "does not apply to a model in 3-D, whose details name an output");
  const std::vector<OutputRequest>& outputs = model.outputs();
  const CaseValue name = table.at("output", "\"midspan\"");
  const auto output = std::ranges::find(outputs, name.as_typed(), &OutputRequest::name);
  if (output == outputs.end())
    name.reject("is {}, which is not among [[bridge.outputs]]; add it there",
                quote(name.as_typed()));
  detail.output_from_end = outputs.end() - output;
  if (!detail.determinant_length) detail.determinant_length = output->determinant_length;
  const fe::Dimension dimension = output->component.dimension;
  if (dimension != fe::Dimension::moment)
    refuse(table, {"section_modulus_m3"}, "goes with an output that is a moment");
  if (dimension != fe::Dimension::force)
    refuse(table, {"area_m2"}, "goes with an output that is a force");
  if (dimension == fe::Dimension::stress) {
    detail.to_mpa = pascal;
  } else if (dimension == fe::Dimension::moment) {
    detail.to_mpa = per_modulus(table);
  } else if (dimension == fe::Dimension::force) {
    detail.to_mpa = pascal / table.at("area_m2", "0.02").number_within(1e-7, 100);
  } else {
    name.reject("is a force per width; name a stress, or a force or a moment of a beam");
  }
}

std::vector<double> places_on_deck(const CaseTable& table, const Study& study) {
  refuse(table, {"output", "area_m2"}, "applies only to model = \"fe\"");
  const auto x = table.find("x_m");
  if (!x) return usual_detail_places(make_structure(study.layout, study.mean));
  const double length = study.layout.ends_and_supports.back();
  if (x->number() < 0 || x->number() > length)
    x->reject("is {:g}, which is off the deck; details lie from 0 to {:g}", x->number(), length);
  return {x->number()};
}

std::vector<FatigueDetail> read_detail(const CaseValue& item, std::size_t number,
                                       const BridgeCase& input) {
  const CaseTable table = item.table(keys_of("fatigue.details"));
  FatigueDetail detail;
  const auto name = table.find("name");
  detail.name = name ? name->as_typed() : fmt::format("detail {}", number);
  read_curve(table, detail);
  if (const auto length = table.find("determinant_length_m"))
    detail.determinant_length = length->number_within(0.1, 2000);
  const auto given_factor = table.find("stress_factor");
  const double factor = given_factor ? given_factor->number_within(0.999, 20) : 1;
  if (const FeImporter* model = fe_files_of(input)) {
    place_at_output(table, *model, detail);
    detail.to_mpa *= factor;
    return {detail};
  }
  if (!input.study.layout.traits().gives_forces)
    item.reject(
        R"(needs stresses, which imported modes and matrices do not give; use model = "fe")");
  detail.to_mpa = factor * per_modulus(table);
  const std::vector<double> places = places_on_deck(table, input.study);
  std::vector details(places.size(), detail);
  for (std::size_t i = 0; i < places.size(); ++i) {
    details[i].x = places[i];
    if (places.size() > 1) details[i].name += fmt::format(" at {:g} m", places[i]);
  }
  return details;
}

}  // namespace

std::vector<FatigueDetail> read_details(const CaseValue& list, const BridgeCase& input) {
  std::vector<FatigueDetail> details;
  for (std::size_t number = 1; const CaseValue& item : list.items(max_details)) {
    for (FatigueDetail& detail : read_detail(item, number++, input)) {
      if (std::ranges::count(details, detail.name, &FatigueDetail::name) > 0)
        item.reject("has the name {} twice; give each detail its own", quote(detail.name));
      details.push_back(std::move(detail));
    }
    if (details.size() > max_details)
      list.reject("has over {} places; give each detail its x_m", max_details);
  }
  return details;
}

}  // namespace viaduct::bridge
