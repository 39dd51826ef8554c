// Searches of chromosomes on a device: a server's, or the master's own.
#include "apps/methylation/server.hpp"

namespace viaduct::methylation {

DmrFinds DeviceSearcher::find(const DmrSearch& search) {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) idle_.push_back(device_->stream());
  std::unique_ptr<Stream> stream = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();
  DmrFinds finds = find_regions(search, {stream.get(), batch_bytes_});
  lock.lock();
  idle_.push_back(std::move(stream));
  return finds;
}

RequestHandler request_handler(const Link& link, Device& device, bool is_gpu) {
  return [link, searcher = std::make_shared<DeviceSearcher>(device, is_gpu)](
             const Arrival& arrival) -> Job {
    if (arrival.tag != SearchChromosome::tag) return {};
    return [link, searcher, client = arrival.from,
            order = link.read<SearchChromosome>(arrival)]() -> Reply {
      return [link, client, reply = ChromosomeSearched{searcher->find(order.search)}] {
        link.send(client, reply);
      };
    };
  };
}

}  // namespace viaduct::methylation
