// What every rank does before it has its role.
#include "master/rank_startup.hpp"

#include <algorithm>
#include <array>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "compute/cores.hpp"
#include "compute/discovery.hpp"
#include "master/console.hpp"

namespace viaduct {
namespace {

void see_only(const std::optional<std::string>& gpus) {
  if (gpus) setenv(visible_variable, gpus->c_str(), 1);
}

}  // namespace

void keep_to_loopback() {
  for (const char* name :
       {"UCX_NET_DEVICES", "FI_TCP_IFACE", "FI_SOCKETS_IFACE", "NCCL_SOCKET_IFNAME",
        "OMPI_MCA_btl_tcp_if_include", "OMPI_MCA_oob_tcp_if_include"})
    setenv(name, "lo", 1);
  // A site's choices are for its network, and may leave no way within a host.
  for (const char* name : {"UCX_TLS", "OMPI_MCA_btl_tcp_if_exclude", "OMPI_MCA_oob_tcp_if_exclude"})
    unsetenv(name);
  setenv("OMPI_MCA_pml", "ob1", 1);
  setenv("OMPI_MCA_btl", "self,vader,tcp", 1);
}

RankInfo own_rank_info() {
  RankInfo rank_info;
  rank_info.host = environment("SLURMD_NODENAME").value_or(host_name());
  rank_info.allowed = allowed_cores();
  rank_info.given = static_cast<int>(rank_info.allowed.size());
  if (const int given = count_in("SLURM_CPUS_ON_NODE"); given > 0)
    rank_info.given = std::min(rank_info.given, given);
  rank_info.visible_gpus = environment(visible_variable);
  return rank_info;
}

ProbeResult probe_this_host(const ProbeRequest& request) {
  see_only(request.visible_gpus);
  ProbeResult found;
  try {
    found.gpus = static_cast<int>(std::ranges::count_if(
        find_devices(request.device, request.precision), &DeviceInfo::is_gpu));
  } catch (const InputError& absence) {
    found.absence = absence.what();
  }
  catch_stop_signals();
  return found;
}

Assignment receive_role(const Link& link) {
  link.send(master_rank, Hello{own_rank_info()});
  if (link.wait(master_rank).tag == ProbeRequest::tag)
    link.send(master_rank, probe_this_host(link.receive<ProbeRequest>(master_rank)));
  auto assignment = link.receive<Assignment>(master_rank);
  start_logging(assignment.rank_info.name(), assignment.verbose);
  std::ignore = chdir(assignment.folder.c_str());  // for a user's solver, if this host has it
  see_only(assignment.rank_info.visible_gpus);
  pin_to(assignment.rank_info.pinned);
  return assignment;
}

Heartbeat watch_neighbour(const World& world, const Assignment& assignment) {
  const std::string news = fmt::format("{} has not answered for {:g} s", assignment.watched,
                                       assignment.patience_seconds);
  return {world.second_link(), assignment.patience_seconds, [news] { give_up(news); }};
}

void give_up(const std::string& reason) {
  const Console console;
  console.supervised() ? console.tell(LineKind::lost, reason)
                       : print_error(reason + "; go on with --resume");
  World::abort(failed_status);
}

}  // namespace viaduct
