// The second search that a low permitted speed needs. A line's search starts at half of its speed
// if that is under 80 km/h, so a bridge that is slowed down meets speeds that were not studied.
#pragma once

#include <functional>

#include "bridge/checks/appraisal.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Gives the highest passing speed of the same bridges at other speeds. Any trains of the appraisal
/// gain what is found there.
using PassingSpeedOf = std::function<std::optional<double>(const Study& slower)>;

/// Lowers the appraisal's passing speed until the line speed that it permits passes too, and
/// likewise that of each of its trains.
void confirm_permitted_speed(const Study& study, const PassingSpeedOf& passing_speed_of,
                             Appraisal& appraisal);

}  // namespace viaduct::bridge
