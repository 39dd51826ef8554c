// A value beside its limit, and the worst of many.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "bridge/model/effect.hpp"
#include "bridge/model/limits.hpp"

namespace viaduct::bridge {

/// The numbers in a check's formula.
using Terms = std::array<double, 6>;

/// A value beside its limit, and where it was found.
struct Check {
  Rule rule{};
  double value = 0, limit = 0;
  Crossing crossing;  ///< its speed is 0 if the check is of the bridge alone
  std::optional<Location> location;
  bool open = false;  ///< some crossings failed, and so its value may be too low
  Terms terms{};
  Traffic traffic = Traffic::none;  ///< of a check under the static load models
  std::size_t scenario = 0;

  [[nodiscard]] double utilisation() const;
  [[nodiscard]] bool passed() const { return !open && utilisation() <= 1; }

  void serialize(auto& archive) {
    archive(rule, value, limit, crossing, location, open, terms, traffic, scenario);
  }
};

/// For each rule, in their order, the check with the highest utilisation.
class Checks {
 public:
  /// Of equals, that of the first crossing stays, in whatever order they come.
  void offer(const Check& check);
  void merge(const Checks& other);
  /// Opens those that depend on the crossings.
  void leave_open();

  [[nodiscard]] const std::vector<Check>& all() const { return checks_; }
  [[nodiscard]] std::optional<Check> find(Rule rule) const;
  /// The one with the highest utilisation among these, of which it has at least one.
  [[nodiscard]] Check governing(std::span<const Rule> rules) const;

  void serialize(auto& archive) { archive(checks_); }

 private:
  std::vector<Check> checks_;
};

}  // namespace viaduct::bridge
