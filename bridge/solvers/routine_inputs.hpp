// What a user's routine may ask its case for.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.hpp"
#include "bridge/decks/deck.hpp"
#include "bridge/model/study.hpp"

namespace viaduct::bridge {

/// Copies of a solver's data files, by the names of their parameters. Nothing can write to them.
using DataFiles = std::map<std::string, Descriptor>;
DataFiles data_files_of(const UserSolver& solver);

/// Of a uniform deck, with its ballast and its added mass.
constexpr std::string_view total_mass_name = "total_mass_kg_per_m";

/// The numbers that a routine has asked for.
struct AskedKeys {
  std::set<Parameter> parameters;
  bool total_mass = false;
};

/// The numbers, arrays and files of one sample. While it lives, `use viaduct` answers from it. A
/// wrong request gets NaN or nothing, since no exception may pass through Fortran.
class RoutineInputs {
 public:
  /// Its arguments must outlive it. `asked` may be null.
  RoutineInputs(const Study& study, const BridgeSample& bridge, const DataFiles& files,
                AskedKeys* asked);
  RoutineInputs(const RoutineInputs&) = delete;
  RoutineInputs& operator=(const RoutineInputs&) = delete;
  ~RoutineInputs();

  /// The first wrong request, in words that follow the routine's name.
  [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

 private:
  using NamedData = decltype(UserSolver::data)::value_type;
  struct Number {
    double value;
    std::optional<Parameter> parameter;  // absent for the total mass
  };

  double value(std::string_view name);
  int extent(std::string_view name, int dimension);
  void fill(std::string_view name, int rows, int columns, double* entries);
  void path(std::string_view name, std::span<char> padded);

  const NamedData* find(std::string_view name, std::string_view asker, bool is_file);
  void note_unknown(std::string_view name, std::string_view asker);
  void note(std::string fault);

  const UserSolver* solver_;
  const Properties* properties_;
  const DataFiles* files_;
  AskedKeys* asked_;
  std::vector<std::pair<std::string, Number>> numbers_;
  std::mutex noting_;  // the routine may have threads
  std::optional<std::string> fault_;
};

}  // namespace viaduct::bridge
