// The code's traffic for fatigue, and the usual places of details.
#include "bridge/model/fatigue.hpp"

#include "bridge/model/train_catalogue.hpp"

namespace viaduct::bridge {

std::vector<double> usual_detail_places(const Structure& deck) {
  std::vector<double> places;
  for (std::size_t span = 0; span < deck.spans(); ++span) {
    const double start = deck.supports[span].x;
    if (span > 0 && deck.articulation_at(start) == nullptr) places.push_back(start);
    places.push_back(start + deck.span(span) / 2);
  }
  return places;
}

std::vector<Service> services_of(TrafficMix mix) {
  struct Type {
    double speed_kmh;
    std::array<double, traffic_mix_names.size()> per_day;
  };
  // clang-format off
  constexpr std::array<Type, 12> types{{
      {200, {12, 0, 10}}, {160, {12, 0, 5}},  {250, {5, 0, 0}}, {250, {5, 0, 0}},
      {80, {7, 6, 2}},    {100, {12, 13, 0}}, {120, {8, 0, 0}}, {100, {6, 0, 0}},
      {120, {0, 0, 190}}, {120, {0, 0, 0}},   {120, {0, 16, 0}}, {100, {0, 16, 0}}}};
  // clang-format on
  std::vector<Service> services;
  for (int number = 1; const Type& type : types) {
    const double per_day = type.per_day.at(static_cast<std::size_t>(mix));
    if (per_day > 0) services.push_back({fatigue_train(number), type.speed_kmh, per_day, {}});
    ++number;
  }
  return services;
}

}  // namespace viaduct::bridge
