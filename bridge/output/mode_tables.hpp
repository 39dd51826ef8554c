// modes.csv and shapes.csv, which a later case may read back.
#pragma once

#include "bridge/decks/deck.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// For shapes whose largest size on the tracks is 1.
std::vector<double> modal_masses(const BridgeSample& bridge);
/// For each kept mode, the frequency of the one after it. None if the last of those is not known.
std::vector<double> next_frequencies(const ModalModel& model);

void write_mode_tables(const BridgeSample& bridge, ResultFiles& folder);

}  // namespace viaduct::bridge
