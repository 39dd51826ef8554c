// A server's part in the matrices that all of them hold together.
#include "gpuserver/team_work.hpp"

#include "protocol/algebra_messages.hpp"
#include "protocol/mpi_team.hpp"

namespace viaduct {

Job TeamWork::accept(const Arrival& arrival) {
  const Job job = job_for(arrival);
  return job ? vital(job) : Job();
}

Job TeamWork::adjourn() {
  return [this] {
    engine_.reset();
    if (grid_) grid_->release_panels();
    grid_.reset();
    return Reply();
  };
}

Job TeamWork::job_for(const Arrival& arrival) {
  const int client = arrival.from;
  switch (arrival.tag) {
    case CreateProcessGrid::tag:
      return [this, client, order = link_.read<CreateProcessGrid>(arrival)] {
        engine_.emplace(
            grid_.emplace(*device_, team_of(link_, order.ranks), order.tile, order.shortest));
        return performed(client, {});
      };
    case Perform::tag:
      return [this, client, order = link_.read<Perform>(arrival)] {
        return performed(client, Outcome::of([&] { return engine_->perform(order.command); }));
      };
    case StoreBlock::tag: {
      const auto order = link_.read<StoreBlock>(arrival);
      const TransferBuffer<std::byte> entries(link_.wait(client).bytes);
      link_.receive_array(client, Tag::a, entries.span());
      return [=, this] {
        put(*grid_->stream, entries.span().data(), engine_->at(order.matrix).own(order.block),
            order.by_rows);
        return performed(client, {});
      };
    }
    case FetchBlock::tag:
      return [this, client, order = link_.read<FetchBlock>(arrival)]() -> Reply {
        const View own = engine_->at(order.matrix).own(order.block);
        const TransferBuffer<std::byte> entries(own.bytes());
        get(*grid_->stream, own, entries.span().data(), order.by_rows);
        return [=, this] { link_.send_array(client, Tag::result, entries.span()); };
      };
    default:
      return {};
  }
}

Reply TeamWork::performed(int client, const Outcome& outcome) const {
  return [=, this] { link_.send(client, Performed{outcome}); };
}

}  // namespace viaduct
