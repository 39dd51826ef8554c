// Each train's passing speed on a bridge of a line, once the bridge's own is known.
#pragma once

#include <functional>

#include "bridge/checks/appraisal.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Gives the confirmed passing speed of a study that is like the bridge's own.
using ConfirmedSpeedOf = std::function<std::optional<double>(Study alone)>;

/// Completes the trains of an appraisal. With a target, each train that the bridge's own study does
/// not settle has a study of its own.
void complete_trains(const Study& study, const ConfirmedSpeedOf& speed_of, Appraisal& appraisal);

}  // namespace viaduct::bridge
