// The master's side of a network that servers run together.
#include "protocol/server_learner.hpp"

#include "base/error.hpp"

namespace viaduct {
namespace {

class ServerLearner final : public Learner {
 public:
  ServerLearner(Link link, const Enrol& enrol) : link_(link), ranks_(enrol.ranks) { ask(enrol); }

  void store_examples(std::size_t first_byte, std::span<const std::byte> bytes) override {
    ask(Drill{.call = Drill::Call::store_examples,
              .first_byte = first_byte,
              .examples = {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
  }
  void restore(std::span<const float> state) override {
    ask(Drill{.call = Drill::Call::restore, .state = {state.begin(), state.end()}});
  }
  std::vector<float> state(bool with_moments) override {
    return ask(Drill{with_moments ? Drill::Call::state : Drill::Call::model}).state;
  }
  StintDone run(const Stint& stint) override { return ask(Drill{Drill::Call::run, stint}).done; }
  std::vector<StepTime> time_step() override { return ask(Drill{Drill::Call::time_step}).times; }

 private:
  template <class Request>
  Drilled ask(const Request& request) {
    link_.send(ranks_, request);
    auto first = link_.receive<Drilled>(ranks_.front());
    for (const int rank : std::span(ranks_).subspan(1)) {
      const std::string refusal = link_.receive<Drilled>(rank).refusal;
      if (first.refusal.empty()) first.refusal = refusal;
    }
    if (!first.refusal.empty()) throw InputError("{}", first.refusal);
    return first;
  }

  Link link_;
  std::vector<int> ranks_;
};

}  // namespace

std::unique_ptr<Learner> learner_on_servers(Link link, const Enrol& enrol) {
  return std::make_unique<ServerLearner>(link, enrol);
}

}  // namespace viaduct
