// A network on this process's device: its tapes, and their replay.
#include "neural/device_learner.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "neural/draws.hpp"
#include "neural/gradient_exchange.hpp"
#include "neural/tape.hpp"

namespace viaduct {
namespace {

/// A learner that replays tapes on this process's device, alone or as one member of a team.
class DeviceLearner final : public Learner {
 public:
  DeviceLearner(std::unique_ptr<TensorDevice> device, TrainingProblem problem,
                std::unique_ptr<Team> team)
      : device_(std::move(device)),
        problem_(std::move(problem)),
        team_(std::move(team)),
        arena_(problem_, (problem_.largest_batch() - 1) / team_->size() + 1, device_->convolves()) {
    reserve();
    if (problem_.training_options.epochs == 0) return;
    std::vector<float> penalised(arena_.model.trained() / alignment);
    for (int i = 0; i < std::ssize(problem_.layers); ++i) {
      std::fill(penalised.begin() + arena_.model[i].weights / alignment,
                penalised.begin() + arena_.model[i].bias / alignment, 1);
    }
    write(arena_.penalised, std::span(penalised));
    if (team_->size() == 1) return;
    exchange_.emplace(team_->split(0));
    gradient_.resize(arena_.model.trained());
  }

  void store_examples(std::size_t first_byte, std::span<const std::byte> bytes) override {
    device_->write(TensorDevice::Store::examples, first_byte, bytes);
  }

  void restore(std::span<const float> state) override { write(0, state); }

  std::vector<float> state(bool with_moments) override {
    std::vector<float> values(with_moments ? arena_.state_size : arena_.model.size());
    if (!values.empty()) device_->read(0, values);
    return values;
  }

  BatchesDone run(const BatchRange& batch_range) override {
    set_clock(batch_range);
    const bool learns = batch_range.aim == BatchRange::Aim::learn;
    BatchesDone done{batch_range.from};
    auto& [position, steps, marks] = done.reached;
    for (int i = 0; i < batch_range.batches && position < problem_.end(batch_range.split); ++i) {
      const int batch = problem_.batch_at(position, batch_range.split);
      for (const auto& part : program(batch, learns)) part();
      if (batch_range.aim == BatchRange::Aim::predict) read_predictions(batch, done.predictions);
      position += batch;
      steps += learns ? 1 : 0;
    }
    team_->sum(std::span(done.predictions));
    // A position is always the same device's, and the others have zeros there.
    std::vector<float> each(std::size_t{2} * (position - batch_range.from.position));
    device_->read(arena_.marks + Place{2} * batch_range.from.position, each);
    team_->sum(std::span(each));
    for (std::size_t i = 0; i < each.size(); i += 2) {
      marks.loss += each[i];
      marks.hits += each[i + 1];
    }
    return done;
  }

  std::vector<StepTime> time_step() override {
    std::vector<StepTime> times;
    const Tape tape = tape_for(problem_.batch_at(0, Split::training), true);
    std::vector<std::function<void()>> parts;
    for (const Passage& passage : tape) {
      parts.push_back(prepare(passage));
      times.push_back({std::string(passage.layer), std::string(passage.operation), HUGE_VAL});
    }
    for (int round = 0; round < 4; ++round) {
      set_clock({});
      for (std::size_t i = 0; i < parts.size(); ++i) {
        const Stopwatch watch;
        parts[i]();
        std::array<float, 1> any{};
        device_->read(0, any);
        times[i].seconds = std::min(times[i].seconds, watch.seconds());
      }
    }
    return times;
  }

 private:
  using Program = std::vector<std::function<void()>>;

  void reserve() {
    const std::size_t examples =
        problem_.first_target_byte() + problem_.examples() * problem_.target_bytes();
    bool fits = true;
    try {
      device_->reserve(arena_.size, examples);
    } catch (const std::bad_alloc&) {
      fits = false;
    }
    if (team_->all(fits)) return;
    throw InputError(
        "the device has no room for {:.3g} GB of examples and {:.3g} GB of network; use a smaller "
        "batch, smaller layers or fewer examples",
        1e-9 * static_cast<double>(examples),
        1e-9 * sizeof(float) * static_cast<double>(arena_.size));
  }

  template <class T>
  void write(Place first, std::span<T> values) {
    if (!values.empty())
      device_->write(TensorDevice::Store::arena, first * sizeof(float), std::as_bytes(values));
  }

  void set_clock(const BatchRange& batch_range) {
    if (std::exchange(ordered_epoch_, batch_range.epoch) != batch_range.epoch) {
      const std::vector<int> order = problem_.order_in(batch_range.epoch);
      write(arena_.order, std::span(order));
    }
    const TrainingOptions& training_options = problem_.training_options;
    const StepClock clock{
        batch_range.from.steps, batch_range.from.position,
        static_cast<unsigned>(draws_for(Draw::dropout, training_options.seed, batch_range.epoch)()),
        static_cast<float>(training_options.rate_in(batch_range.epoch))};
    write(arena_.clock, std::span(&clock, 1));
  }

  [[nodiscard]] BatchShare share_of(int batch) const {
    const auto edge = [&](std::int64_t rank) {
      return static_cast<int>(batch * rank / team_->size());
    };
    const int first = edge(team_->rank());
    return {batch, first, edge(team_->rank() + 1) - first, team_->size() > 1};
  }

  [[nodiscard]] Tape tape_for(int batch, bool learns) const {
    return write_tape(problem_, arena_, share_of(batch), learns);
  }

  // All that lies between two poolings goes to the device as one piece.
  const Program& program(int batch, bool learns) {
    const auto [entry, is_new] = programs_.try_emplace({batch, learns});
    Program& parts = entry->second;
    if (!is_new) return parts;
    std::vector<Instruction> piece;
    for (const Passage& passage : tape_for(batch, learns)) {
      if (const auto* instructions = std::get_if<std::vector<Instruction>>(&passage.work)) {
        piece.insert(piece.end(), instructions->begin(), instructions->end());
        continue;
      }
      if (!piece.empty()) parts.push_back(device_->prepare(std::exchange(piece, {})));
      parts.push_back(prepare(passage));
    }
    parts.push_back(device_->prepare(piece));
    return parts;
  }

  std::function<void()> prepare(const Passage& passage) {
    const auto* pooling = std::get_if<Pooling>(&passage.work);
    if (pooling == nullptr)
      return device_->prepare(std::get<std::vector<Instruction>>(passage.work));
    const Place first = pooling->first;
    if (pooling->when == Pooling::When::now) {
      return [this, first, values = std::vector<float>(pooling->count)]() mutable {
        device_->read(first, values);
        team_->sum(std::span(values));
        write(first, std::span(values));
      };
    }
    const auto part = std::span(gradient_).subspan(first - arena_.gradient, pooling->count);
    if (pooling->when == Pooling::When::start) {
      return [=, this] {
        device_->read(first, part);
        exchange_->start(part);
      };
    }
    return [=, this] {
      exchange_->finish();
      write(first, part);
    };
  }

  /// Adds a batch, with zeros for the rows of other devices.
  void read_predictions(int batch, std::vector<float>& all) {
    const std::size_t size = size_of(problem_.layers.back().extent);
    const BatchShare share = share_of(batch);
    all.resize(all.size() + batch * size);
    const auto own =
        std::span(all).last(batch * size).subspan(share.first * size, share.rows * size);
    if (!own.empty()) device_->read(arena_.layers.back().value, own);
  }

  std::unique_ptr<TensorDevice> device_;
  TrainingProblem problem_;
  std::unique_ptr<Team> team_;
  Arena arena_;
  std::vector<float> gradient_;  // on its way to the others
  std::optional<GradientExchange> exchange_;
  std::map<std::pair<int, bool>, Program> programs_;
  int ordered_epoch_ = -1;
};

}  // namespace

std::unique_ptr<Learner> learner_on(std::unique_ptr<TensorDevice> device, TrainingProblem problem,
                                    std::unique_ptr<Team> team) {
  return std::make_unique<DeviceLearner>(std::move(device), std::move(problem), std::move(team));
}

}  // namespace viaduct
