// A user's own solver.
#include "bridge/solvers/user_routine.hpp"

#include <dlfcn.h>
#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <sstream>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/names.hpp"
#include "bridge/model/histogram.hpp"
#include "bridge/solvers/guard.hpp"

namespace viaduct::bridge {
namespace {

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
UserRoutine::UserRoutine(const Study& study)
    : study_(&study), files_(data_files_of(*study.solver)) {
  const std::string& library = study.solver->library;
  const std::string& name = study.solver->routine;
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
}

void UserRoutine::solve(const BridgeSample& bridge, int train, std::span<const Lane> lanes,
                        Peaks& peaks, AskedKeys* asked) const {
  const Train& mean = study_->trains[train];
  Train own = mean.rides() ? train_of_vehicles(mean.name, mean.vehicles, *bridge.properties) : mean;
  for (double& load : own.loads) load *= bridge.load_factor;
  const RoutineInputs inputs(*study_, bridge, files_, asked);
  const auto wrong_request = [&] {
    return fmt::format("{}: {} {}", study_->origins.solver, study_->solver->routine,
                       *inputs.fault());
  };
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
    try {
      guarded(name, [&] {
        routine_(numbers.data(), &numbers[1], &numbers[2], positions.data(), loads.data(), &speed,
                 found.data(), &status, &time);
      });
    } catch (const Abandoned&) {
      if (!inputs.fault()) throw;
    } catch (const std::runtime_error&) {
      if (inputs.fault()) throw std::runtime_error(wrong_request());  // the likely cause
      throw;
    }
    if (inputs.fault()) throw InputError("{}", wrong_request());
    const std::size_t at = lane.index;
    const auto size = [&](std::size_t i) { return static_cast<float>(std::abs(found.at(i))); };
    peaks.clear(at);
    if (status == 0 && std::ranges::all_of(found, [](double peak) {
          return std::abs(peak) < Histogram::ceiling;
        })) {
      peaks.raise(at, {size(0), size(1), size(2), size(3)});
    } else {
      peaks.details[at].failed_at = time;
    }
  }
}

AskedKeys UserRoutine::try_once(BridgeSample bridge) const {
  const std::vector<double>& speeds = study_->speeds_kmh;
  Peaks peaks;
  peaks.resize(1, 1);
  peaks.add_details();
  bridge.sample = 0;
  AskedKeys asked;
  solve(bridge, 0, std::array{Lane{0, 0, speeds[speeds.size() / 2]}}, peaks, &asked);
  return asked;
}

}  // namespace viaduct::bridge
