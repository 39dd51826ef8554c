// A user's own solver.
#include "simulation/user_routine.hpp"

#include <dlfcn.h>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/names.hpp"
#include "fortran_bridge/fortran_bridge.h"
#include "railway/tally.hpp"
#include "simulation/guard.hpp"

namespace viaduct {
namespace {

/// What viaduct_value answers from. It is shared because that function has only a name to go by.
struct Values {
  std::vector<std::string> names;
  std::vector<double> numbers;
  std::optional<std::string> unknown;  // the first that was asked for

  void add(std::string name, double number) {
    names.push_back(std::move(name));
    numbers.push_back(number);
  }
};

Values& present_values() {
  static Values values;
  return values;
}

double look_up(const char* letters, int length) {
  Values& values = present_values();
  const std::string_view name(letters, length);
  const auto found = std::ranges::find_if(
      values.names, [&](const std::string& known) { return boost::iequals(known, name); });
  if (found != values.names.end()) return values.numbers[found - values.names.begin()];
  if (!values.unknown) values.unknown = name;
  return std::nan("");
}

/// The first of a name counts, so what was worked out stands in only where the case is silent.
Values values_of(const Study& study, const Dynamics& bridge) {
  Values values;
  for (const auto& [parameter, number] : bridge.properties->all())
    values.add(study.name_of(parameter), number);
  const auto add = [&](Property property, double number) {
    if (!(*bridge.properties)[property]) values.add(Parameter(property).name(), number);
  };
  add(Property::first_frequency, bridge.first_frequency() / hertz);
  if (study.layout.model == Model::beam && bridge.structure->stretches.size() == 1) {
    add(Property::stiffness, bridge.stiffness());
    add(Property::mass, bridge.mass);
  }
  return values;
}

std::map<std::string, Descriptor>& library_copies() {
  static std::map<std::string, Descriptor> copies;
  return copies;
}

}  // namespace

// The file is preferred, since a library may find others by its own folder.
void provide_library(const std::string& path, std::string_view bytes) {
  std::ostringstream own;
  own << std::ifstream(path, std::ios::binary).rdbuf();
  if (own.view() != bytes) library_copies().try_emplace(path, memory_file(bytes));
}

// The library stays loaded, with whatever its routine has saved between calls.
UserRoutine::UserRoutine(const Study& study) : study_(&study) {
  const auto& [library, name, parameters] = *study.solver;
  const auto copy = library_copies().find(library);
  const std::string path = copy == library_copies().end() ? library : copy->second.path();
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    throw InputError("{}: cannot load the library ({}); build it as docs/own-solver.md shows",
                     study.origins.solver, dlerror());
  }
  const std::string symbol = boost::to_lower_copy(name) + "_";
  routine_ =
      reinterpret_cast<Routine>(dlsym(handle, symbol.c_str()));  // NOLINT(*-reinterpret-cast)
  if (routine_ == nullptr) {
    throw InputError(
        "{}: {} has no routine {}; name a SUBROUTINE that is in no module, and has no BIND(C)",
        study.origins.solver, library, quote(name));
  }
  viaduct_set_values(look_up);
}

void UserRoutine::solve(const Dynamics& bridge, int train, std::span<const Lane> lanes,
                        Peaks& peaks) const {
  const Train& mean = study_->trains[train];
  Train own = mean.rides() ? train_of_vehicles(mean.name, mean.vehicles, *bridge.properties) : mean;
  for (double& load : own.loads) load *= bridge.load_factor;
  Values& values = present_values() = values_of(*study_, bridge);
  for (const Lane& lane : lanes) {
    const double speed_kmh = lane.speed_kmh;
    const std::string name = fmt::format(
        "the routine {} of {}, for sample {} under {} at {:g} km/h,", study_->solver->routine,
        study_->solver->library, bridge.sample, own.name, speed_kmh);
    // Copies, since an old routine may well write to its arguments.
    std::vector<double> positions = own.positions;
    std::vector<double> loads = own.loads;
    std::array numbers{static_cast<int>(bridge.sample), train + 1, static_cast<int>(loads.size())};
    double speed = bridge.speed(speed_kmh);
    std::array found{std::nan(""), std::nan(""), 0.0, 0.0};
    int status = 0;
    double time = 0;
    guarded(name, [&] {
      routine_(numbers.data(), &numbers[1], &numbers[2], positions.data(), loads.data(), &speed,
               found.data(), &status, &time);
    });
    if (values.unknown) {
      throw InputError("{}: {} asks viaduct_value for {}, which the case does not give; {}",
                       study_->origins.solver, study_->solver->routine, quote(*values.unknown),
                       suggestion(*values.unknown, std::vector<std::string_view>(
                                                       values.names.begin(), values.names.end())));
    }
    const std::size_t at = lane.index;
    const auto size = [&](std::size_t i) { return static_cast<float>(std::abs(found.at(i))); };
    peaks.clear(at);
    if (status == 0 &&
        std::ranges::all_of(found, [](double peak) { return std::abs(peak) < Tally::ceiling; })) {
      peaks.raise(at, {size(0), size(1), size(2), size(3)});
    } else {
      peaks.details[at].failed_at = time;
    }
  }
}

}  // namespace viaduct
