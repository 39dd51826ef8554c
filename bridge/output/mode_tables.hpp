// modes.csv and shapes.csv, which a later case may read back.
#pragma once

#include "bridge/decks/deck.hpp"
#include "formats/output_folder.hpp"

namespace viaduct::bridge {

void write_mode_tables(const BridgeSample& bridge, const OutputFolder& folder);

}  // namespace viaduct::bridge
