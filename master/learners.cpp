// Where a network is trained.
#include "master/learners.hpp"

#include "base/stop.hpp"
#include "compute/discovery.hpp"
#include "compute/host.hpp"
#include "network/device_learner.hpp"
#include "protocol/server_learner.hpp"

namespace viaduct {

PlacedLearner open_learner(const Lesson& lesson, const CaseRun& run, Hands hands) {
  const Crew& crew = run.crew;
  if (!crew.servers().empty()) {
    Enrol enrol{crew.servers(), crew.devices(), lesson};
    if (hands == Hands::one) enrol.ranks.resize(1);
    return {learner_on_servers(crew.link(), enrol), crew.devices().front()};
  }
  const DeviceInfo found = find_devices(run.options.device, Precision::float32).front();
  set_blas_threads(hands == Hands::one ? 1 : crew.roster().front().given);
  std::unique_ptr<TensorDevice> device = open_tensor_device(found);
  set_blas_threads(1);
  catch_stop_signals();
  return {learner_on(std::move(device), lesson), found};
}

}  // namespace viaduct
