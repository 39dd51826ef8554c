// What a user's routine may ask its case for.
#include "bridge/solvers/routine_inputs.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "bridge/solvers/guard.hpp"
#include "fortran_bridge/fortran_bridge.h"

namespace viaduct::bridge {
namespace {

// The routine's calls have only a name to go by.
RoutineInputs* present_inputs = nullptr;  // NOLINT(*-non-const-global-variables)

auto find_named(const auto& pairs, std::string_view name) {
  const auto found = std::ranges::find_if(
      pairs, [&](const auto& known) { return boost::iequals(known.first, name); });
  return found == pairs.end() ? nullptr : &*found;
}

}  // namespace

DataFiles data_files_of(const UserSolver& solver) {
  DataFiles files;
  for (const auto& [name, data] : solver.data) {
    if (data->bytes) files.emplace(name, read_only_memory_file(*data->bytes));
  }
  return files;
}

// The first of a name counts, so what was worked out stands in only where the case is silent.
RoutineInputs::RoutineInputs(const Study& study, const BridgeSample& bridge, const DataFiles& files,
                             AskedKeys* asked)
    : solver_(&*study.solver), properties_(&*bridge.properties), files_(&files), asked_(asked) {
  for (const auto& [parameter, number] : properties_->all())
    numbers_.emplace_back(study.name_of(parameter), Number{number, parameter});
  const auto add = [&](Property property, double number) {
    if (!(*properties_)[property])
      numbers_.emplace_back(Parameter(property).name(), Number{number, property});
  };
  add(Property::first_frequency, bridge.first_frequency() / two_pi);
  if (study.layout.takes(Property::stiffness) && bridge.structure->stretches.size() == 1) {
    add(Property::stiffness, bridge.stiffness());
    for (const std::string_view name : {key_of(Property::mass).name, total_mass_name})
      numbers_.emplace_back(name, Number{bridge.mass, std::nullopt});
  }
  present_inputs = this;
  const viaduct_case hook{[](const char* name, int length) {
                            return present_inputs->value({name, name + length});
                          },
                          [](const char* name, int length, int dimension) {
                            return present_inputs->extent({name, name + length}, dimension);
                          },
                          [](const char* name, int length, int rows, int columns, double* entries) {
                            present_inputs->fill({name, name + length}, rows, columns, entries);
                          },
                          [](const char* name, int length, int room, char* path) {
                            present_inputs->path({name, name + length}, {path, path + room});
                          },
                          [](const char* what, int length) {
                            abandon_guarded({what, what + length});
                          }};
  viaduct_set_case(&hook);
}

RoutineInputs::~RoutineInputs() { viaduct_set_case(nullptr); }

double RoutineInputs::value(std::string_view name) {
  const auto* found = find_named(numbers_, name);
  if (found == nullptr) {
    note_unknown(name, "viaduct_value");
    return std::nan("");
  }
  const auto& [number, parameter] = found->second;
  if (asked_ != nullptr) {
    const std::scoped_lock lock(noting_);
    if (parameter) asked_->parameters.insert(*parameter);
    if (!parameter) asked_->total_mass = true;
  }
  return number;
}

int RoutineInputs::extent(std::string_view name, int dimension) {
  const NamedData* found = find(name, "viaduct_size", false);
  if (found == nullptr) return 0;
  const SolverData& array = *found->second;
  if (dimension < 0 || dimension > 2)
    note(fmt::format("asks viaduct_size for dimension {} of {}; use 1 or 2", dimension,
                     quote(name)));
  return (dimension == 2 ? 1 : array.rows) * (dimension == 1 ? 1 : array.columns);
}

// A vector may have been saved as a row or as a column.
void RoutineInputs::fill(std::string_view name, int rows, int columns, double* entries) {
  const std::span own(entries, std::size_t{1} * rows * columns);
  std::ranges::fill(own, std::nan(""));
  const NamedData* found = find(name, "viaduct_array", false);
  if (found == nullptr) return;
  const SolverData& array = *found->second;
  const bool are_vectors = std::min(rows, columns) == 1 && std::min(array.rows, array.columns) == 1;
  if (own.size() != array.entries.size() || (rows != array.rows && !are_vectors)) {
    return note(fmt::format(
        "gives viaduct_array an array of {} by {} for {}, which is {} by {}; make them agree", rows,
        columns, quote(name), array.rows, array.columns));
  }
  std::ranges::copy(array.entries, own.begin());
  for (const auto& [at, item] : array.drawn)
    own[at] = *(*properties_)[{Property::solver_parameter, item}];
}

void RoutineInputs::path(std::string_view name, std::span<char> padded) {
  std::ranges::fill(padded, ' ');
  const NamedData* found = find(name, "viaduct_file", true);
  if (found == nullptr) abandon_guarded(*fault_);  // its OPEN or READ would only fail
  files_->at(found->first).path().copy(padded.data(), padded.size());
}

auto RoutineInputs::find(std::string_view name, std::string_view asker, bool is_file)
    -> const NamedData* {
  const NamedData* found = find_named(solver_->data, name);
  if (found != nullptr && found->second->bytes.has_value() == is_file) return found;
  note_unknown(name, asker);
  return nullptr;
}

void RoutineInputs::note_unknown(std::string_view name, std::string_view asker) {
  const std::string asking = fmt::format("asks {} for {}", asker, quote(name));
  if (const NamedData* data = find_named(solver_->data, name)) {
    if (!data->second->bytes) return note(asking + ", which is an array; use viaduct_array");
    return note(fmt::format(
        "{}, which is a file; open it by viaduct_file, or give its numbers as {{ array = {} }}",
        asking, quote(data->second->origin)));
  }
  if (find_named(numbers_, name) != nullptr)
    return note(asking + ", which is one number; use viaduct_value");
  std::vector<std::string_view> names;
  names.reserve(numbers_.size() + solver_->data.size());
  for (const auto& [known, number] : numbers_) names.emplace_back(known);
  for (const auto& [known, data] : solver_->data) names.emplace_back(known);
  note(fmt::format("{}, which the case does not give; {}", asking, suggestion(name, names)));
}

void RoutineInputs::note(std::string fault) {
  const std::scoped_lock lock(noting_);
  if (!fault_) fault_ = std::move(fault);
}

}  // namespace viaduct::bridge
