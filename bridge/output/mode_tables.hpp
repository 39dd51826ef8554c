// modes.csv and shapes.csv, which a later case may read back.
#pragma once

#include "bridge/decks/deck.hpp"
#include "formats/output_folder.hpp"

namespace viaduct::bridge {

/// For shapes whose largest size on the tracks is 1.
std::vector<double> modal_masses(const BridgeSample& bridge);
/// For each kept mode, the frequency of the one after it. None if the last of those is not known.
std::vector<double> next_frequencies(const ModalModel& model);

void write_mode_tables(const BridgeSample& bridge, const OutputFolder& folder);

}  // namespace viaduct::bridge
