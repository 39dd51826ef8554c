// The cores that this process may run on.
#include "compute/cores.hpp"

#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <map>

namespace viaduct {
namespace {

/// With room for 8,192 cores, the most that Linux takes.
using CoreSet = std::array<cpu_set_t, 8>;

CoreSet own_set() {
  CoreSet set{};
  sched_getaffinity(0, sizeof(set), set.data());
  return set;
}

int topology(int core, std::string_view name) {
  int number = 0;
  std::ifstream(fmt::format("/sys/devices/system/cpu/cpu{}/topology/{}", core, name)) >> number;
  return number;
}

}  // namespace

std::vector<int> allowed_cores() {
  const CoreSet set = own_set();
  std::vector<int> cores;
  std::map<int, std::pair<int, int>> places;
  for (int core = 0; core < CPU_SETSIZE * std::ssize(set); ++core) {
    if (!CPU_ISSET_S(core, sizeof(set), set.data())) continue;
    cores.push_back(core);
    places[core] = {topology(core, "physical_package_id"), topology(core, "core_id")};
  }
  std::ranges::stable_sort(cores, {}, [&](int core) { return places[core]; });
  return cores;
}

int available_cores() { return CPU_COUNT_S(sizeof(CoreSet), own_set().data()); }

void pin_to(std::span<const int> cores) {
  CoreSet set{};
  for (const int core : cores) CPU_SET_S(core, sizeof(set), set.data());
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task"))
    sched_setaffinity(std::stoi(thread.path().filename()), sizeof(set), set.data());
}

}  // namespace viaduct
