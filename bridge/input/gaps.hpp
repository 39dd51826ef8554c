// What a register does not say of a bridge, and the variants that stand for it.
#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "bridge/model/usual_ranges.hpp"

namespace viaduct::bridge {

/// One choice from the usual ranges.
struct Guess {
  std::string name;
  std::vector<std::pair<std::string, std::string>> keys{};  ///< each with its table, and its value
};

/// What a bridge's row lacks, and the variants that cover the usual ranges.
struct Gaps {
  std::vector<std::string> missing;  ///< "mass", "stiffness", "torsion", "damping" or "year built"
  std::vector<std::string> ranges;   ///< of each, in words
  std::vector<Guess> guesses;        ///< from the least favourable; none if nothing is missing
  /// If the first frequency is among the unknown: its range, as multiples of the first guess's.
  std::optional<UsualRange> frequencies;
};

/// Of the case of one bridge with so many tracks. Only a plain beam with fixed spans has usual
/// ranges for its deck.
Gaps gaps_of(const toml::table& document, int tracks);

/// Whether the case has fatigue details, but does not say how long they have served.
bool lacks_age(const toml::table& document);

}  // namespace viaduct::bridge
