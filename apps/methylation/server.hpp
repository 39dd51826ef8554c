// A server's searches of chromosomes.
#pragma once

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

RequestHandler request_handler(const Link& link, Device& device, bool is_gpu);

}  // namespace viaduct::methylation
