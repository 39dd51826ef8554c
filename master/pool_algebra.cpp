// Dense algebra on the servers of the rank pool.
#include "master/pool_algebra.hpp"

#include "algebra/remote.hpp"
#include "base/environment.hpp"
#include "base/names.hpp"

namespace viaduct {

// A tile is as wide as a product needs to run at full rate. Wider ones would share less evenly.
ServerAlgebra on_servers(const RankPool& pool) {
  const auto shortest = named<Transport>(environment("VIADUCT_TRANSPORT").value_or("nccl"),
                                         transport_names, "VIADUCT_TRANSPORT");
  return {pool.link(), {pool.servers(), pool.has_gpus() ? 1024 : 256, shortest}};
}

void serve_client(const Options& options, RankPool& pool) {
  pool.open_case();
  ServerAlgebra servers = on_servers(pool);
  answer_remote(connect_to(options.client), servers);
  RunFacts unread;
  pool.close_case(unread);
}

}  // namespace viaduct
