// The results at the named points, outputs and bearings of a finite-element model.
#pragma once

#include "bridge/output/outcome.hpp"
#include "formats/report/html.hpp"

namespace viaduct::bridge {

/// One quantity at one place, in SI. Each range is the least and the greatest of any scenario.
struct OutputRow {
  std::string name, quantity, site;
  std::optional<Range> permanent{};
  std::optional<Range> lm71{};    ///< or SW/0, on all tracks and with no factor
  std::optional<Range> trains{};  ///< on one track, and with no factor
  std::optional<double> lm71_factor{}, track_defects{};  ///< the first is α·Φ
  std::optional<Range> traffic{};                        ///< that governs, with its factors
  std::optional<Range> total{};
  std::array<Traffic, 2> governing{};
  bool has_statics = false;
  double change = 0;  ///< as in an `Output`
};

/// None unless the deck is such a model.
std::vector<OutputRow> output_rows(const BridgeOutcome& outcome);
/// outputs.csv
std::string output_table(std::span<const OutputRow> rows);
void add_outputs(const BridgeOutcome& outcome, Page& page);

}  // namespace viaduct::bridge
