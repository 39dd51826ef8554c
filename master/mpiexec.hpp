// The command lines of our own mpiexec.
#pragma once

#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "cluster/allocation.hpp"
#include "cluster/seating.hpp"

namespace viaduct {

/// How the launcher's seating, and the file of hosts to spawn on, reach what it starts.
constexpr const char* seating_variable = "VIADUCT_SEATING";
constexpr const char* spawn_hosts_variable = "VIADUCT_SPAWN_HOSTS";

/// The one that matches the MPI library.
std::string mpiexec_program();

/// Its commands name files that live as long as it does.
class Mpiexec {
 public:
  /// Puts the seating into this process's environment.
  Mpiexec(const Allocation& allocation, Seating sites);

  /// Runs the program once on each site, with the site's number in PMI_RANK.
  [[nodiscard]] std::vector<std::string> once_on_each(const std::vector<std::string>& program);
  /// The master alone, which is to spawn the others.
  [[nodiscard]] std::vector<std::string> master_alone(const std::vector<std::string>& master);
  [[nodiscard]] std::vector<std::string> all_ranks(const std::vector<std::string>& master);

 private:
  /// `ranks` holds a count for each site.
  std::string host_file(const std::vector<int>& ranks);
  [[nodiscard]] std::vector<int> crew_sizes() const;
  std::vector<std::string> start_on_loopback();
  std::vector<std::string> start(const std::vector<int>& ranks);

  bool is_local_;
  Scheduler scheduler_;
  Seating sites_;
  std::vector<Descriptor> files_;
};

}  // namespace viaduct
