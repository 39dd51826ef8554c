// What a register does not say of a bridge, and the variants that stand for it.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <utility>
#include <vector>

namespace viaduct::bridge {

/// One choice from the usual ranges.
struct Guess {
  std::string name;
  std::vector<std::pair<std::string, double>> values{};  ///< by their keys in [bridge]
};

/// The properties that a beam lacks, and the variants that cover their usual ranges.
struct Gaps {
  std::vector<std::string> missing;  ///< "mass", "stiffness" or "damping"
  std::vector<std::string> ranges;   ///< of each, in words
  std::vector<Guess> guesses;        ///< none if nothing is missing
};

/// Of the case of one bridge. Only a plain beam with fixed spans has usual ranges.
Gaps gaps_of(const toml::table& document);

}  // namespace viaduct::bridge
