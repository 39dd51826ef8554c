// The table [fleet] of a case.
#include "bridge/input/fleet_table.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "bridge/input/traffic.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_fleet = 100;

// A present train that is taken as faster than it runs would seem to cover more than it does.
FleetTrain read_member(const CaseValue& item, bool is_new, BridgeCase& result) {
  if (!find_name("train", item.keys())) {
    if (!is_new)
      item.reject(
          R"(needs each train with its speed, as in {{ train = "ICE2", speed_kmh = 250 }})");
    return {read_one_train(item, result), {}, is_new};
  }
  const CaseTable table = item.table({"train", "speed_kmh"});
  FleetTrain member{read_one_train(*table.find("train"), result), {}, is_new};
  if (!is_new || table.find("speed_kmh"))
    member.speed_kmh = table.at("speed_kmh", "250").number_within(5, highest_speed_kmh);
  return member;
}

}  // namespace

void read_fleet(const CaseTable& root, BridgeCase& result) {
  if (!root.find("fleet")) return;
  const CaseTable table = open_table(root, "fleet", result);
  for (const CaseValue& item :
       table.at("present", R"([{ train = "ICE2", speed_kmh = 250 }])").items(max_fleet))
    result.study.fleet.push_back(read_member(item, false, result));
  std::vector<std::string> names;
  for (const CaseValue& item : table.at("new", R"(["new_train.csv"])").items(max_fleet)) {
    const Train& train = result.study.fleet.emplace_back(read_member(item, true, result)).train;
    if (std::ranges::count(names, train.name) > 0)
      item.reject("has two trains named {}; rename one", quote(train.name));
    names.push_back(train.name);
    const auto known = std::ranges::find(result.trains, train.name, &Train::name);
    if (known == result.trains.end()) {
      result.trains.push_back(train);
    } else if (!known->rides() &&
               (known->positions != train.positions || known->loads != train.loads)) {
      item.reject("has the name {}, as has another train of [traffic]; rename one",
                  quote(train.name));
    }
  }
}

}  // namespace viaduct::bridge
