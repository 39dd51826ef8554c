// Where a network is trained.
#include "master/learners.hpp"

#include "base/stop.hpp"
#include "compute/discovery.hpp"
#include "compute/host.hpp"
#include "neural/device_learner.hpp"
#include "protocol/server_learner.hpp"

namespace viaduct {

PlacedLearner open_learner(const TrainingProblem& problem, const CaseRun& run,
                           DeviceCount device_count) {
  const RankPool& pool = run.pool;
  if (!pool.servers().empty()) {
    LoadNetwork load_network{pool.servers(), pool.devices(), problem};
    if (device_count == DeviceCount::one) load_network.ranks.resize(1);
    return {learner_on_servers(pool.link(), load_network), pool.devices().front()};
  }
  const DeviceInfo found = find_devices(run.options.device, Precision::float32).front();
  set_blas_threads(device_count == DeviceCount::one ? 1 : pool.rank_table().front().given);
  std::unique_ptr<TensorDevice> device = open_tensor_device(found);
  set_blas_threads(1);
  catch_stop_signals();
  return {learner_on(std::move(device), problem), found};
}

}  // namespace viaduct
