// A train from a list of [[vehicles]].
#include "bridge/input/vehicle_table.hpp"

#include <algorithm>

#include "bridge/input/properties.hpp"
#include "bridge/input/train_file.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

constexpr int max_parts = 2000;
constexpr int max_riding_axles = 2000;

/// The mechanical model that an entry of [[vehicles]] asks for.
enum class VehicleKind { sprung_mass, car, articulated };
constexpr std::array<std::string_view, 3> vehicle_kind_names{"sprung_mass", "car", "articulated"};

std::vector<PartKey> numbers_of(VehicleKind kind) {
  if (kind == VehicleKind::sprung_mass) {
    return {{sprung_mass, "5750"},
            {sprung_stiffness, "1.6e6"},
            {sprung_damping, {}, 0},
            {wheelset_mass, {}, 0}};
  }
  return {{body_mass, "47800"},      {body_inertia, "1.96e6"},       {bogie_mass, "3500"},
          {bogie_inertia, "1715"},   {wheelset_mass, "1800"},        {primary_stiffness, "2.4e6"},
          {primary_damping, "20e3"}, {secondary_stiffness, "0.7e6"}, {secondary_damping, "40e3"}};
}

std::vector<std::string_view> other_keys(VehicleKind kind) {
  std::vector<std::string_view> keys{"type", "position_m", "count", "pitch_m"};
  if (kind != VehicleKind::sprung_mass) keys.insert(keys.end(), {"bogie_centres_m", "wheelbase_m"});
  if (kind == VehicleKind::articulated) keys.emplace_back("coaches");
  return keys;
}

/// One entry of the list, and the first of its equal vehicles.
struct Entry {
  CaseValue value;
  Vehicle vehicle;
  int count = 1;
  double pitch = 0;

  [[nodiscard]] double end() const { return vehicle.end() + (count - 1) * pitch; }
};

Entry read_entry(const CaseValue& value, bool is_first, int part, Study& study) {
  const auto kind = value.table(keys_of("vehicles"))
                        .at("type", "\"car\"")
                        .choice<VehicleKind>(vehicle_kind_names);
  const CaseTable table = read_part(value, numbers_of(kind), other_keys(kind), part, study);
  Entry entry{value, {.part = part}};
  Vehicle& vehicle = entry.vehicle;
  if (!is_first || table.find("position_m"))
    vehicle.position = table.at("position_m", "25.0").number();
  if (kind != VehicleKind::sprung_mass) {
    vehicle.coaches =
        kind == VehicleKind::car
            ? 1
            : static_cast<int>(table.at("coaches", "8").integer(1, max_riding_axles / 2));
    vehicle.bogie_centres = table.at("bogie_centres_m", "17.375").number_within(0, 100);
    const CaseValue wheelbase = table.at("wheelbase_m", "2.5");
    vehicle.wheelbase = wheelbase.number_within(0, 100);
    if (vehicle.wheelbase >= vehicle.bogie_centres) {
      wheelbase.reject("is {:g}, so bogies {:g} m apart overlap; check it and bogie_centres_m",
                       vehicle.wheelbase, vehicle.bogie_centres);
    }
  }
  if (const auto count = table.find("count"))
    entry.count = static_cast<int>(count->integer(1, max_riding_axles));
  if (entry.count == 1) return entry;
  const CaseValue pitch = table.at("pitch_m", "24.775");
  entry.pitch = pitch.number_within(0, longest_train);
  if (const double length = vehicle.end() - vehicle.position; entry.pitch <= length) {
    pitch.reject(
        "is {:g}, so vehicles whose axles span {:g} m overlap; give the distance from one's first "
        "axle to the next's",
        entry.pitch, length);
  }
  return entry;
}

int last_part(const Study& study) {
  int last = 0;
  for (const auto& [parameter, value] : study.mean.all()) {
    if (parameter.property == wheelset_mass) last = parameter.item;
  }
  return last;
}

}  // namespace

Train read_vehicles(const CaseValue& list, std::string name, Study& study) {
  std::vector<Entry> entries;
  for (int part = last_part(study); const CaseValue& item : list.items(max_parts)) {
    if (++part > max_parts)
      item.reject("makes over {} entries in the case; join equal ones by count", max_parts);
    entries.push_back(read_entry(item, entries.empty(), part, study));
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.vehicle.position; });
  const double front = entries.front().vehicle.position;
  std::vector<Vehicle> vehicles;
  int axles = 0;
  for (const Entry* ahead = nullptr; const Entry& entry : entries) {
    if (ahead != nullptr && entry.vehicle.position <= ahead->end()) {
      entry.value.reject(
          "has one at position_m = {:g}, which overlaps the one at {}, whose last axle is at {:g}; "
          "a position is that of the first axle, from the train's front",
          entry.vehicle.position, ahead->value.place(), ahead->end());
    }
    ahead = &entry;
    axles += entry.count * entry.vehicle.axles();
    if (axles > max_riding_axles || entry.end() - front > longest_train) {
      entry.value.reject("makes a train of {} axles over {:g} m, and the limits are {} and {:g}",
                         axles, entry.end() - front, max_riding_axles, longest_train);
    }
    for (int i = 0; i < entry.count; ++i)
      vehicles.emplace_back(entry.vehicle).position += i * entry.pitch - front;
  }
  return train_of_vehicles(std::move(name), std::move(vehicles), study.mean);
}

Train read_vehicle_file(std::string_view text, const std::filesystem::path& file, Study& study) {
  const toml::table document = parse_document(text, file, {});
  const CaseTable root = CaseValue(document, "").table({"name", "vehicles"});
  const auto list = root.find("vehicles");
  if (!list)
    throw InputError(
        "{}:1: a train needs [[vehicles]]; `viaduct trains Manchester` prints an example",
        file.string());
  const auto name = root.find("name");
  return read_vehicles(*list, name ? name->text() : file.stem().string(), study);
}

}  // namespace viaduct::bridge
