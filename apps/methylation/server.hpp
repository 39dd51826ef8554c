// Searches of chromosomes on a device: a server's, or the master's own.
#pragma once

#include <mutex>

#include "apps/methylation/genome/search.hpp"
#include "gpuserver/server.hpp"

namespace viaduct::methylation {

/// A request for the regions of one comparison on one chromosome.
struct SearchChromosome {
  static constexpr Tag tag = Tag::search_chromosome;
  DmrSearch search;

  void serialize(auto& archive) { archive(search); }
};

/// A server's answer to `SearchChromosome`: the regions that it found.
struct ChromosomeSearched {
  static constexpr Tag tag = Tag::chromosome_searched;
  DmrFinds finds;

  void serialize(auto& archive) { archive(finds); }
};

/// Runs searches with their transforms on one device. Several threads may use it at once.
class DeviceSearcher {
 public:
  DeviceSearcher(Device& device, bool is_gpu)
      : device_(&device),
        batch_bytes_(is_gpu ? TransformDevice::gpu_batch_bytes
                            : TransformDevice::host_batch_bytes) {}

  DmrFinds find(const DmrSearch& search);

 private:
  Device* device_;
  std::size_t batch_bytes_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Stream>> idle_;
};

RequestHandler request_handler(const Link& link, Device& device, bool is_gpu);

}  // namespace viaduct::methylation
