// Memory that all servers of a team use in place, where they share one GPU.
#include "algebra/common_memory.hpp"

#include <algorithm>
#include <new>

#include "base/environment.hpp"

namespace viaduct {

bool share_one_gpu(const Team& team, Stream& stream) {
  if (team.size() == 1) return false;
  const std::string gpu = stream.gpu_identity();
  // NCCL takes this variable, where it is set, for the host's name.
  const std::string place = gpu + environment("NCCL_HOSTID").value_or(host_name());
  const std::vector<std::string> places = team.gather(gpu.empty() ? "" : place);
  return !places.front().empty() && std::ranges::count(places, places.front()) == team.size();
}

bool CommonMemory::reserve(std::size_t bytes) {
  if (bytes <= bytes_) return true;
  release();
  SharedMemory own;
  try {
    if (team_->rank() == 0) own = stream_->allocate_shared(bytes);
  } catch (const std::bad_alloc&) {
    own = {};
  }
  const std::string ticket = team_->gather(own.ticket).front();
  if (ticket.empty()) return false;
  memory_ = team_->rank() == 0 ? std::move(own.memory) : stream_->open_shared(ticket, bytes);
  bytes_ = bytes;
  if (team_->all(memory_ != nullptr)) return true;
  release();
  return false;
}

void CommonMemory::synchronise() const {
  stream_->wait();
  team_->meet();
}

// Memory may not be freed while another process has it open.
void CommonMemory::release() {
  if (bytes_ == 0) return;
  stream_->wait();
  if (team_->rank() != 0) memory_ = nullptr;
  team_->meet();
  memory_ = nullptr;
  bytes_ = 0;
}

}  // namespace viaduct
