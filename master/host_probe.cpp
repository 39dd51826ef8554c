// Finding out what each host has to offer.
#include "master/host_probe.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "cluster/child_process.hpp"
#include "master/console.hpp"
#include "master/mpi_family.hpp"
#include "master/mpiexec.hpp"
#include "master/rank_startup.hpp"

namespace viaduct {
namespace {

HostResources unseen_site(const Host& host) {
  HostResources resources;
  resources.name = host.name;
  resources.visible_gpus = host.gpus == 0 ? "" : host.visible_gpus;
  return resources;
}

HostResources seen_site(const Host& host, int cores, const ProbeResult& found) {
  HostResources resources = unseen_site(host);
  resources.cores = std::min(cores, host.cores.value_or(cores));
  resources.gpus = std::min(found.gpus, host.gpus.value_or(found.gpus));
  resources.absence = found.absence;
  return resources;
}

/// A query of each allocated host for its cores and GPUs, through mpiexec.
class HostProbe {
 public:
  HostProbe(const Allocation& allocation, const Options& options, Silence silence)
      : allocation_(&allocation),
        options_(&options),
        silence_(silence),
        host_layout_(allocation.hosts.size()) {}

  HostLayout run() {
    std::vector<std::size_t> all(host_layout_.size());
    std::iota(all.begin(), all.end(), 0);
    ask(all);
    HostLayout answered;
    for (const auto& resources : host_layout_) {
      if (resources) answered.push_back(*resources);
    }
    if (answered.empty())
      throw std::runtime_error("no host answers; go on with --resume once they do");
    return answered;
  }

 private:
  // One bad host ends mpiexec before all the others have answered, so it is sought by halving.
  void ask(std::vector<std::size_t> hosts) {
    if (hosts.empty()) return;
    const std::string complaint = ask_once(hosts);
    if (stop_requested()) throw Stopped("stopped before any work began");
    if (hosts.size() == 1 && !host_layout_[hosts.front()])
      return give_up(allocation_->hosts[hosts.front()], complaint);
    std::erase_if(hosts, [&](std::size_t host) { return host_layout_[host].has_value(); });
    const auto middle = hosts.begin() + std::ssize(hosts) / 2;
    ask({hosts.begin(), middle});
    ask({middle, hosts.end()});
  }

  /// Returns the first lines that are no answer. The very first may be only a site's notice.
  std::string ask_once(const std::vector<std::size_t>& hosts) {
    HostLayout asked;
    for (const std::size_t host : hosts) asked.push_back(unseen_site(allocation_->hosts[host]));
    Mpiexec mpiexec(*allocation_, asked);
    const auto command = mpiexec.once_on_each(
        {own_executable(), "probe", "--device", probed_kind(*options_), "--precision",
         std::to_string(static_cast<int>(options_->precision))});
    std::istringstream lines(
        run_command(command, {}, std::max(10.0, options_->rank_timeout_seconds)).output);
    constexpr std::size_t max_lines = 6;
    std::vector<std::string> complaint;
    bool has_cause = false;  // before the advice that Open MPI adds between rules
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      std::size_t number = 0;
      int cores = 0;
      ProbeResult found;
      if (words.get() == line_mark && words >> number >> cores >> found.gpus) {
        std::getline(words >> std::ws, found.absence);
        host_layout_[hosts.at(number)] = seen_site(allocation_->hosts[hosts[number]], cores, found);
      } else if (line.starts_with("-----")) {
        has_cause = !complaint.empty();
      } else if (!has_cause && !line.empty() && complaint.size() < max_lines &&
                 !line.starts_with("[mpiexec@")) {
        complaint.push_back(line.substr(0, line.find('\r')));
      }
    }
    return complaint.empty() ? "no answer" : fmt::to_string(fmt::join(complaint, "; "));
  }

  void give_up(const Host& host, const std::string& complaint) const {
    if (silence_ == Silence::is_left_out)
      return spdlog::warn("going on without {} ({})", host.name, complaint);
    throw InputError("{}: cannot start viaduct on the host {} ({}); check {}, and that it has {}",
                     host.place, host.name, complaint,
                     allocation_->scheduler == Scheduler::slurm
                         ? "that srun can start a step there"
                         : "its name, that it lets you in without a password",
                     own_executable().string());
  }

  const Allocation* allocation_;
  const Options* options_;
  Silence silence_;
  std::vector<std::optional<HostResources>> host_layout_;
};

}  // namespace

HostLayout probe(const Allocation& allocation, const Options& options, Silence silence) {
  if (!allocation.is_local()) return HostProbe(allocation, options, silence).run();
  const RankInfo here = own_rank_info();
  Host host = allocation.hosts.empty() ? Host() : allocation.hosts.front();
  host.name = here.host;
  return {seen_site(
      host, here.given,
      probe_this_host({probed_kind(options), options.precision, unseen_site(host).visible_gpus}))};
}

// Waking a GPU's driver takes a second, which a run with no server is spared.
std::string probed_kind(const Options& options) {
  return options.servers == 0 && options.device == "auto" ? "cpu" : options.device;
}

void probe_command(const Options& options) {
  const int number = count_in(own_mpi.rank_variable);
  const HostLayout host_layout = read_host_layout(environment(layout_variable).value_or(""));
  if (number >= std::ssize(host_layout))
    throw InputError("hosts are probed by the launcher; use viaduct devices");
  const auto [gpus, absence] =
      probe_this_host({options.device, options.precision, host_layout[number].visible_gpus});
  fmt::print("{}{} {} {} {}\n", line_mark, number, own_rank_info().given, gpus, absence);
}

}  // namespace viaduct
