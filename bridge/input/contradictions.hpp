// Where a row's cells say otherwise than a case or the command line.
#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

namespace viaduct::bridge {

struct Contradiction {
  std::string cell;  ///< the row's key
  std::string key;   ///< that which it would replace: the same one, or its rival
  bool is_random = false;
};

/// A row's waivers only add to others, and its damping refines a type, so neither contradicts
/// anything. Of its detail, only the year is compared.
std::vector<Contradiction> contradictions(const toml::table& document, const toml::table& cells);
/// Of the row's detail with the document's first.
std::vector<Contradiction> detail_contradictions(const toml::table& document,
                                                 const toml::table& cells);

}  // namespace viaduct::bridge
