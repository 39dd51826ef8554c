// The keys of [measured].
#include <algorithm>

#include "base/names.hpp"
#include "bridge/calibration/parameter_fit.hpp"
#include "bridge/input/case_keys.hpp"
#include "bridge/input/measurements.hpp"
#include "bridge/input/properties.hpp"
#include "bridge/input/record_set.hpp"
#include "bridge/input/sampling.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_measured_modes = 50, max_placed_sensors = 200, max_fitted = 8;

Uncertain read_reading(const CaseValue& given, Property property) {
  if (!given.is_table()) given.reject("needs its error, as in {{ value = 4.1, sd = 0.05 }}");
  const CaseTable own = given.table({"value", "sd"});
  const double value = own.at("value", "4.1").number_within(0, key_of(property).limit);
  if (property == Property::damping && (value < 0.1 || value > 20))
    given.reject("is {:g}, and no bridge has that; check that it is in percent", value);
  return {value, own.at("sd", "0.05").number_within(1e-5 * value, 10 * value)};
}

/// Scaled so that its largest value is 1.
std::vector<Uncertain> read_shape(const CaseValue& list, std::size_t sensors) {
  constexpr double usual_sd = 0.02;
  std::vector<Uncertain> shape;
  double largest = 0;
  for (const CaseValue& item : list.items(max_placed_sensors))
    largest =
        std::max(largest, std::abs(shape.emplace_back(Uncertain{item.number(), usual_sd}).value));
  if (shape.size() != sensors)
    list.reject("has {} values, and sensors has {}; give one for each sensor", shape.size(),
                sensors);
  if (!(largest > 0)) list.reject("is 0 at every sensor; correct it");
  for (Uncertain& own : shape) own.value /= largest;
  return shape;
}

MeasuredMode read_mode(const CaseValue& item, std::size_t sensors) {
  const CaseTable table = item.table(keys_of("measured.modes"));
  MeasuredMode mode{read_reading(table.at("frequency_hz", "{ value = 4.1, sd = 0.05 }"),
                                 Property::first_frequency)};
  if (const auto damping = table.find("damping_percent"))
    mode.damping_percent = read_reading(*damping, Property::damping);
  if (const auto shape = table.find("shape")) mode.shape = read_shape(*shape, sensors);
  if (const auto number = table.find("mode")) mode.number = number->integer(1, 1000) - 1;
  return mode;
}

void read_sensors(const CaseValue& list, const Study& study, MeasuredInput& measured) {
  const double length = study.layout.ends_and_supports.back();
  for (const CaseValue& item : list.items(max_placed_sensors)) {
    const CaseTable table = item.table(keys_of("measured.sensors"));
    const CaseValue x = table.at("x_m", "8.0");
    if (!study.layout.traits().is_imported && (x.number() < 0 || x.number() > length))
      x.reject("is {:g}, which is off the deck; sensors lie from 0 to {:g}", x.number(), length);
    const auto offset = table.find("offset_m");
    measured.given.sensors.emplace_back(
        Location{x.number(), offset && study.twists() ? read_offset(*offset, study) : 0});
    const auto name = measured.records ? table.at("name", "\"sensor_1\"") : table.find("name");
    measured.sensor_names.push_back(name ? name->as_typed()
                                         : std::to_string(measured.sensor_names.size() + 1));
  }
}

Property read_fitted(const CaseValue& item, const Study& study) {
  std::vector<Property> properties;
  std::vector<std::string_view> names;
  for (const Property property : properties_of(study.layout.model)) {
    if (!can_be_fitted(property)) continue;
    properties.push_back(property);
    names.push_back(key_of(property).name);
  }
  const Property property = properties[item.choice<std::size_t>(names)];
  const std::optional<double> start = study.mean.anywhere(property);
  if (property != Property::stiffness_factor && !(start > 0 && start < rigid))
    item.reject("names {}, so the case must give it a value to start from", key_of(property).name);
  if (std::ranges::count(study.variables, property,
                         [](const Variable& own) { return own.parameter.property; }) > 0)
    item.reject("names {}, which is random; remove fit, and the distributions are updated",
                key_of(property).name);
  return property;
}

}  // namespace

void read_measurements(const CaseTable& root, BridgeCase& result) {
  const CaseTable table = open_table(root, "measured", result);
  const auto whole = root.find("measured");
  if (!whole || whole->keys().empty()) return;
  const Study& study = result.study;
  if (!study.variables.empty()) need_distributions(*whole, study);
  MeasuredInput measured{{table.place()}};
  Measurements& given = measured.given;
  const std::array sources{table.find("first_frequency_hz"), table.find("modes"),
                           table.find("records")};
  const auto& [first, modes, records] = sources;
  const auto damping = table.find("damping_percent");
  const auto count = std::ranges::count_if(sources, &std::optional<CaseValue>::has_value);
  if (count > 1 || (count == 0 && !damping))
    whole->reject("takes one of records, modes and first_frequency_hz, or damping_percent alone");

  if (records) measured.records = std::make_shared<RecordSet>(*records, table, result);
  for (const std::string_view key : record_set_keys()) {
    if (const auto own = table.find(key); own && !records)
      own->reject("goes with records; remove it");
  }
  if (const auto sensors = table.find("sensors")) read_sensors(*sensors, study, measured);
  if (first) given.modes = {{read_reading(*first, Property::first_frequency)}};
  given.is_first_frequency = first.has_value();
  for (const CaseValue& item : modes ? modes->items(max_measured_modes) : std::vector<CaseValue>())
    given.modes.push_back(read_mode(item, given.sensors.size()));
  std::ranges::stable_sort(given.modes, {},
                           [](const MeasuredMode& mode) { return mode.frequency_hz.value; });
  if (damping) given.damping_percent = read_reading(*damping, Property::damping);
  if (const auto error = table.find("model_error_percent"))
    given.model_error = error->number_within(0.1, 30) / 100;
  if (const auto fit = table.find("fit")) {
    if (count == 0) fit->reject("needs a measured frequency; add one, or remove it");
    for (const CaseValue& item : fit->items(max_fitted))
      add_new({read_fitted(item, study)}, given.fitted);
  }
  result.measured = std::move(measured);
}

}  // namespace viaduct::bridge
