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
  open_events();
  if (team_->all(memory_ != nullptr)) return true;
  release();
  return false;
}

void CommonMemory::synchronise() const {
  stream_->wait();
  team_->meet();
}

void CommonMemory::in_turn(const std::function<void()>& queue_work) {
  for (int turn = 0; turn < team_->size(); ++turn) {
    if (turn > 0) team_->meet();
    if (turn != team_->rank()) continue;
    if (event_before_) stream_->follow(event_before_);
    queue_work();
    if (own_event_) stream_->record(own_event_);
  }
}

void CommonMemory::open_events() {
  const auto [event, ticket] = stream_->create_event();
  own_event_ = event;
  const std::vector<std::string> tickets = team_->gather(ticket);
  if (const int before = team_->rank() - 1; before >= 0 && !tickets[before].empty())
    event_before_ = stream_->open_event(tickets[before]);
}

// Memory may not be freed while another process has it open.
void CommonMemory::release() {
  if (bytes_ == 0) return;
  stream_->wait();
  if (team_->rank() != 0) memory_ = nullptr;
  event_before_ = nullptr;
  team_->meet();
  memory_ = own_event_ = nullptr;
  bytes_ = 0;
}

}  // namespace viaduct
