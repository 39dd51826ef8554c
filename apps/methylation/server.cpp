// A server's searches of chromosomes.
#include "apps/methylation/server.hpp"

namespace viaduct::methylation {

RequestHandler request_handler(const Link& link, Device& /*device*/, bool /*is_gpu*/) {
  return [link](const Arrival& arrival) -> Job {
    if (arrival.tag != SearchChromosome::tag) return {};
    return [link, client = arrival.from, order = link.read<SearchChromosome>(arrival)]() -> Reply {
      return [link, client, reply = ChromosomeSearched{find_regions(order.search)}] {
        link.send(client, reply);
      };
    };
  };
}

}  // namespace viaduct::methylation
