// The master's side of a network that servers run together.
#include "protocol/server_learner.hpp"

#include "base/error.hpp"

namespace viaduct {
namespace {

/// The master's proxy for a network, which sends each call to all the servers that hold it.
class ServerLearner final : public Learner {
 public:
  ServerLearner(Link link, const LoadNetwork& load_network)
      : link_(link), ranks_(load_network.ranks) {
    ask(load_network);
  }

  void store_examples(std::size_t first_byte, std::span<const std::byte> bytes) override {
    ask(TrainingRequest{.call = TrainingRequest::Call::store_examples,
                        .first_byte = first_byte,
                        .examples = {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
  }
  void restore(std::span<const float> state) override {
    ask(TrainingRequest{.call = TrainingRequest::Call::restore,
                        .state = {state.begin(), state.end()}});
  }
  std::vector<float> state(bool with_moments) override {
    return ask(TrainingRequest{with_moments ? TrainingRequest::Call::state
                                            : TrainingRequest::Call::model})
        .state;
  }
  BatchesDone run(const BatchRange& batch_range) override {
    return ask(TrainingRequest{TrainingRequest::Call::run, batch_range}).done;
  }
  std::vector<StepTime> time_step() override {
    return ask(TrainingRequest{TrainingRequest::Call::time_step}).times;
  }

 private:
  template <class Request>
  TrainingReply ask(const Request& request) {
    link_.send(ranks_, request);
    auto first = link_.receive<TrainingReply>(ranks_.front());
    for (const int rank : std::span(ranks_).subspan(1)) {
      const std::string refusal = link_.receive<TrainingReply>(rank).refusal;
      if (first.refusal.empty()) first.refusal = refusal;
    }
    if (!first.refusal.empty()) throw InputError("{}", first.refusal);
    return first;
  }

  Link link_;
  std::vector<int> ranks_;
};

}  // namespace

std::unique_ptr<Learner> learner_on_servers(Link link, const LoadNetwork& load_network) {
  return std::make_unique<ServerLearner>(link, load_network);
}

}  // namespace viaduct
