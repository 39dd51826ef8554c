// Broadcasts panels from one device of a team to the others.
#include "algebra/panel_broadcaster.hpp"

#include <fmt/core.h>

#include <set>

#include "algebra/transfer.hpp"
#include "base/environment.hpp"

namespace viaduct {
namespace {

bool are_distinct(const std::vector<std::string>& names) {
  const std::set different(names.begin(), names.end());
  return different.size() == names.size() && !different.contains("");
}

}  // namespace

PanelBroadcaster::PanelBroadcaster(std::unique_ptr<Team> team, Stream& stream, Transport shortest)
    : team_(std::move(team)), stream_(&stream), shortest_(shortest) {}

Transport PanelBroadcaster::transport() const {
  if (ring_) return Transport::nccl;
  return peers_.empty() ? Transport::mpi : Transport::peer;
}

bool PanelBroadcaster::reserve(std::size_t bytes) {
  constexpr std::size_t alignment = 256;
  if (team_->size() == 1 || bytes <= bytes_) return true;
  if (shortest_ == Transport::nccl && !ring_) join_ring();
  release();
  bytes = (bytes + alignment - 1) / alignment * alignment;
  SharedMemory shared;
  if (!all_can([&] { shared = stream_->allocate_shared(2 * bytes); })) return false;
  panels_ = shared.memory;
  bytes_ = bytes;
  if (!ring_ && shortest_ != Transport::mpi) open_peers(shared.ticket);
  if (transport() != Transport::mpi || reserve_staging()) return true;
  release();
  return false;
}

View PanelBroadcaster::deliver(const View& panel, int root) {
  if (team_->size() == 1 || panel.empty()) return panel;
  const bool is_root = team_->rank() == root;
  View own(panels_.get(), panel);
  own.offset = next_ * bytes_ / size_of(panel.precision);
  next_ = 1 - next_;
  if (is_root) copy(*stream_, panel, own);
  if (ring_ && send_round_ring(own, root)) return own;
  if (!peers_.empty()) {
    // Nobody comes to the next meeting before its copy is made, so the root needs no other receipt.
    stream_->wait();
    team_->meet();
    View roots = own;
    roots.memory = peers_[root].get();
    if (!is_root) copy(*stream_, roots, own);
  } else {
    if (is_root) stream_->download(own, staging_.get());
    team_->broadcast({static_cast<std::byte*>(staging_.get()), own.bytes()}, root);
    if (!is_root) stream_->upload(staging_.get(), own);
  }
  stream_->wait();
  return own;
}

// Memory may not be freed while another process has it open.
void PanelBroadcaster::release() {
  peers_.clear();
  team_->meet();
  panels_ = staging_ = nullptr;
  bytes_ = 0;
}

bool PanelBroadcaster::all_can(const std::function<void()>& allocate) const {
  try {
    allocate();
  } catch (const std::bad_alloc&) {
    return team_->all(false);
  }
  return team_->all(true);
}

bool PanelBroadcaster::reserve_staging() {
  return all_can([&] { staging_ = stream_->allocate_pinned(bytes_); });
}

bool PanelBroadcaster::send_round_ring(const View& own, int root) {
  team_->meet();  // NCCL would wait with a kernel that spins beside the product
  const std::optional<std::string> fault = ring_(own, root);
  if (team_->all(!fault)) return true;
  if (fault) fmt::print(stderr, "warning: NCCL failed ({}), so matrices travel by MPI\n", *fault);
  ring_ = nullptr;
  shortest_ = Transport::peer;
  if (!reserve_staging()) throw std::runtime_error("NCCL failed, and there is no memory for MPI");
  return false;
}

void PanelBroadcaster::join_ring() {
  // NCCL takes this variable, where it is set, for the host's name.
  const std::string gpu = stream_->ring_identity();
  const std::string identity = gpu.empty() ? "" : gpu + environment("NCCL_HOSTID").value_or("");
  if (are_distinct(team_->gather(identity))) {
    const std::string ticket = team_->gather(team_->rank() == 0 ? stream_->ring_ticket() : "")[0];
    if (!ticket.empty()) ring_ = stream_->join_ring(ticket, team_->rank(), team_->size());
  }
  if (team_->all(ring_ != nullptr)) return;
  ring_ = nullptr;
  shortest_ = Transport::peer;
}

void PanelBroadcaster::open_peers(const std::string& ticket) {
  const std::vector<std::string> hosts = team_->gather(host_name());
  if (!team_->all(!ticket.empty() && hosts.front() == host_name())) return;
  for (const std::string& other : team_->gather(ticket)) {
    const bool is_own = std::ssize(peers_) == team_->rank();
    peers_.push_back(is_own ? panels_ : stream_->open_shared(other, 2 * bytes_));
  }
  if (!team_->all(std::ranges::count(peers_, nullptr) == 0)) peers_.clear();
}

}  // namespace viaduct
