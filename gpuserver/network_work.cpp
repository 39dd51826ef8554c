// A server's part in a network that all of them run together.
#include "gpuserver/network_work.hpp"

#include "base/error.hpp"
#include "compute/discovery.hpp"
#include "network/device_learner.hpp"
#include "protocol/mpi_team.hpp"

namespace viaduct {

Job NetworkWork::accept(const Arrival& arrival) {
  const auto job_for = [this, client = arrival.from](auto request) {
    return vital([this, client, request = std::move(request)]() -> Reply {
      return [this, client, reply = answer(request)] { link_.send(client, reply); };
    });
  };
  if (arrival.tag == Enrol::tag) return job_for(link_.read<Enrol>(arrival));
  if (arrival.tag == Drill::tag) return job_for(link_.read<Drill>(arrival));
  return {};
}

Job NetworkWork::adjourn() {
  return [this] {
    learner_.reset();
    return Reply();
  };
}

Drilled NetworkWork::answer(const Enrol& enrol) {
  std::unique_ptr<Team> team = team_of(link_, enrol.ranks);
  is_first_ = team->rank() == 0;
  Drilled reply;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const InputError& error) {
      reply.refusal = error.what();
    }
  };
  std::unique_ptr<TensorDevice> device;
  attempt([&] { device = open_tensor_device(enrol.devices[team->rank()]); });
  if (team->all(device != nullptr))
    attempt([&] { learner_ = learner_on(std::move(device), enrol.lesson, std::move(team)); });
  return reply;
}

Drilled NetworkWork::answer(const Drill& drill) {
  Drilled reply;
  switch (drill.call) {
    using enum Drill::Call;
    case store_examples:
      learner_->store_examples(drill.first_byte, std::as_bytes(std::span(drill.examples)));
      break;
    case restore:
      learner_->restore(drill.state);
      break;
    case model:
    case state:
      if (is_first_) reply.state = learner_->state(drill.call == state);
      break;
    case run:
      reply.done = learner_->run(drill.stint);
      break;
    case time_step:
      reply.times = learner_->time_step();
      break;
  }
  return is_first_ ? reply : Drilled();
}

}  // namespace viaduct
