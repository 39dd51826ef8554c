// A server's part in a network that all of them run together.
#include "gpuserver/network_work.hpp"

#include "base/error.hpp"
#include "compute/discovery.hpp"
#include "neural/device_learner.hpp"
#include "protocol/mpi_team.hpp"

namespace viaduct {

Job NetworkWork::accept(const Arrival& arrival) {
  const auto job_for = [this, client = arrival.from](auto request) {
    return vital([this, client, request = std::move(request)]() -> Reply {
      return [this, client, reply = answer(request)] { link_.send(client, reply); };
    });
  };
  if (arrival.tag == LoadNetwork::tag) return job_for(link_.read<LoadNetwork>(arrival));
  if (arrival.tag == TrainingRequest::tag) return job_for(link_.read<TrainingRequest>(arrival));
  return {};
}

Job NetworkWork::adjourn() {
  return [this] {
    learner_.reset();
    return Reply();
  };
}

TrainingReply NetworkWork::answer(const LoadNetwork& load_network) {
  std::unique_ptr<Team> team = team_of(link_, load_network.ranks);
  is_first_ = team->rank() == 0;
  TrainingReply reply;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const InputError& error) {
      reply.refusal = error.what();
    }
  };
  std::unique_ptr<TensorDevice> device;
  attempt([&] { device = open_tensor_device(load_network.devices[team->rank()]); });
  if (team->all(device != nullptr))
    attempt(
        [&] { learner_ = learner_on(std::move(device), load_network.problem, std::move(team)); });
  return reply;
}

TrainingReply NetworkWork::answer(const TrainingRequest& training_request) {
  TrainingReply reply;
  switch (training_request.call) {
    using enum TrainingRequest::Call;
    case store_examples:
      learner_->store_examples(training_request.first_byte,
                               std::as_bytes(std::span(training_request.examples)));
      break;
    case restore:
      learner_->restore(training_request.state);
      break;
    case model:
    case state:
      if (is_first_) reply.state = learner_->state(training_request.call == state);
      break;
    case run:
      reply.done = learner_->run(training_request.batch_range);
      break;
    case time_step:
      reply.times = learner_->time_step();
      break;
  }
  return is_first_ ? reply : TrainingReply();
}

}  // namespace viaduct
