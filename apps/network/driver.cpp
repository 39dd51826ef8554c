// Trains a network, tests it, and writes its results.
#include "apps/network/driver.hpp"

#include <spdlog/spdlog.h>

#include "apps/network/report.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "formats/npy.hpp"
#include "formats/report/wording.hpp"
#include "master/case_run.hpp"
#include "master/folder_record.hpp"
#include "master/learners.hpp"
#include "neural/model.hpp"

namespace viaduct::network {
namespace {

/// What resuming a training needs: its progress, and the learner's state.
struct NetworkCheckpoint {
  TrainingState training_state;
  std::vector<float> state;

  void serialize(auto& archive) { archive(training_state, state); }
};

/// One run of a network case, from loading its examples to writing its results.
class NetworkDriver {
 public:
  NetworkDriver(const NetworkCase& input, CaseRun& run)
      : input_(&input),
        problem_(&input.problem),
        run_(&run),
        learner_(take_learner()),
        course_(*problem_, *learner_) {}

  std::string finish() {
    TrainingState& training_state = outcome_.training_state;
    if (auto saved = run_->checkpoints.load<NetworkCheckpoint>()) {
      training_state = std::move(saved->training_state);
      learner_->restore(saved->state);
      outcome_.resumed_steps = training_state.cursor.steps;
    } else {
      training_state.model = first_model();
      learner_->restore(training_state.model);
    }
    run_->announce(*input_, work_text(*input_));
    store(input_->inputs, 0);
    store(input_->targets, problem_->first_target_byte());
    input_->require_unchanged();
    const bool trains = problem_->training_options.epochs > 0;
    if (trains) {
      train();
      judge_training();
    }
    learner_->restore(training_state.model);
    if (problem_->count(Split::test) > 0) input_->table ? predict_table() : predict_arrays();
    if (trains) outcome_.times = merged(learner_->time_step());
    outcome_.warnings = warnings_of(*input_, outcome_);
    if (input_->saved.is_surrogate) run_->passes = false;
    write_results();
    if (training_state.ending != Conclusion::diverged) return verdict_text(*input_, outcome_);
    if (const auto notice = commit_results(*input_, "network", run_->folder, Durability::host))
      spdlog::warn("moved {}", *notice);
    throw std::runtime_error(fmt::format("{}: {} It is in {}", input_->name,
                                         ending_text(*input_, outcome_),
                                         (run_->folder.path() / "model.safetensors").string()));
  }

 private:
  std::unique_ptr<Learner> take_learner() {
    PlacedLearner placed = open_learner(*problem_, *run_, DeviceCount::all);
    outcome_.device = placed.device;
    return std::move(placed.learner);
  }

  [[nodiscard]] std::vector<float> first_model() const {
    return input_->model.empty()
               ? ModelLayout(problem_->layers).drawn(problem_->training_options.seed)
               : input_->model;
  }

  void store(std::span<const DataFile> files, std::size_t first_byte) const {
    for (const DataFile& file : files) {
      file.scan([&](std::span<const std::byte> bytes) {
        if (stop_requested()) throw Stopped("stopped; go on with --resume");
        learner_->store_examples(first_byte, bytes);
        first_byte += bytes.size();
      });
    }
  }

  [[nodiscard]] Progress progress() const {
    const TrainingState& training_state = outcome_.training_state;
    const std::int64_t examples = problem_->count(Split::training);
    const DataCursor& at = training_state.cursor;
    const double loss = at.position > 0 ? at.marks.loss / at.position
                        : training_state.epochs.empty()
                            ? 0
                            : training_state.epochs.back().training.loss;
    return {std::ssize(training_state.epochs) * examples + at.position,
            problem_->training_options.epochs * examples, training_.seconds(), resumed_,
            fmt::format("epoch {}, loss {:.3g}",
                        training_state.epochs.size() + (at.position > 0 ? 1 : 0), loss)};
  }

  void save() {
    const Stopwatch watch;
    const NetworkCheckpoint checkpoint{outcome_.training_state, learner_->state(true)};
    run_->checkpoints.save(checkpoint, {}, watch.seconds());
  }

  void heed_signal() {
    if (!stop_requested()) return;
    if (problem_->training_options.epochs == 0)
      throw Stopped("stopped; a prediction starts again from its beginning");
    save();
    run_->stop(progress());
  }

  void train() {
    constexpr double log_seconds = 0.2;  // epochs may take microseconds
    TrainingState& training_state = outcome_.training_state;
    resumed_ = progress().done;
    training_ = {};
    for (std::optional<Stopwatch> since_log; training_state.ending == Conclusion::none;) {
      heed_signal();
      if (run_->checkpoints.due()) save();
      const std::size_t before = training_state.epochs.size();
      course_.advance(training_state);
      run_->show(progress());
      if (training_state.epochs.size() == before) continue;
      if (since_log && since_log->seconds() < log_seconds &&
          training_state.ending == Conclusion::none)
        continue;
      spdlog::info(epoch_text(*input_, training_state));
      since_log.emplace();
    }
  }

  void judge_training() {
    TrainingState& training_state = outcome_.training_state;
    outcome_.became_nan = training_state.ending == Conclusion::diverged;
    outcome_.losses = check_loss(*problem_, *learner_, first_model(), training_state.model);
    if (outcome_.losses->has_diverged(training_state)) training_state.ending = Conclusion::diverged;
  }

  void predict_table() {
    std::vector<float> outputs;
    const Metrics grade =
        course_.examine(Split::test, BatchRange::Aim::predict, [&](const BatchesDone& done) {
          outputs.insert(outputs.end(), done.predictions.begin(), done.predictions.end());
          heed_signal();
        });
    if (input_->has_test_targets) outcome_.test = grade;
    outcome_.confusion.add(*input_, 0, outputs);
    outcome_.predictions = predictions_from(*input_, outputs);
    run_->folder.write("predictions.csv", predictions_table(*input_->table, outcome_.predictions));
  }

  void predict_arrays() {
    const Extent& extent = problem_->layers.back().extent;
    const std::int64_t count = problem_->count(Split::test);
    const std::int64_t size = size_of(extent);
    const Sink file = write_npy(
        run_->folder.staged("predictions.npy"), {count, size, Precision::float32},
        pixels_of(extent) == 1 ? Sides{count, size}
                               : Sides{count, extent.channels, extent.height, extent.width});
    std::int64_t first = 0;
    const Metrics grade =
        course_.examine(Split::test, BatchRange::Aim::predict, [&](const BatchesDone& done) {
          const std::int64_t rows = std::ssize(done.predictions) / size;
          std::vector<float> planar(done.predictions.size());
          to_channels_first(rows, extent.channels, pixels_of(extent), done.predictions.data(),
                            planar.data());
          file.write({first, 0, rows, size}, reinterpret_cast<const std::byte*>(planar.data()));
          outcome_.confusion.add(*input_, first, planar);
          first += rows;
          heed_signal();
        });
    if (input_->has_test_targets) outcome_.test = grade;
  }

  [[nodiscard]] ModelFile model_file() const {
    const TrainingState& training_state = outcome_.training_state;
    ModelFile model{
        .tensors = ModelLayout(problem_->layers).tensors_of(training_state.model),
        .network = fmt::format("loss = \"{}\"\n{}\n",
                               loss_names.at(problem_->training_options.loss), input_->layers_text),
        .input = text_of(problem_->layers.front().extent),
        .has_diverged = outcome_.losses && outcome_.losses->has_diverged(training_state)};
    const auto& [inputs, targets] = input_->columns;
    if (inputs.size() > 1) model.input_columns = inputs;
    if (targets.size() > 1) model.target_columns = targets;
    if (!input_->table) return model;
    model.table = input_->table->coding;
    for (const TargetScore& score : outcome_.predictions.scores)
      model.accuracy += (model.accuracy.empty() ? "On held-out rows: " : " ") +
                        score_text(*model.table, score) + ".";
    return model;
  }

  void write_results() {
    OutputFolder& folder = run_->folder;
    if (problem_->count(Split::training) > 0)
      folder.write("model.safetensors", bytes_of(model_file()));
    if (problem_->training_options.epochs > 0) {
      folder.write("history.csv", history_table(*input_, outcome_));
      folder.write("timings.csv", timings_table(outcome_));
    }
    if (outcome_.confusion.classes > 0)
      folder.write("confusion.csv", confusion_table(*input_, outcome_.confusion));
    outcome_.run = run_->close(watch_.seconds());
    folder.write("report.html", report_html(*input_, outcome_));
    folder.write("summary.json", summary_json(*input_, outcome_));
  }

  const NetworkCase* input_;
  const TrainingProblem* problem_;
  CaseRun* run_;
  Stopwatch watch_, training_;
  std::int64_t resumed_ = 0;  // examples
  NetworkOutcome outcome_;
  std::unique_ptr<Learner> learner_;
  TrainingLoop course_;
};

std::string drive(const NetworkCase& input, CaseRun& run) {
  return NetworkDriver(input, run).finish();
}

std::string description(const NetworkCase& input) {
  for (const DataFile& file : input.inputs) file.scan([](std::span<const std::byte> /*sound*/) {});
  std::string text = work_text(input) + "\n" + table_lines(input) +
                     labelled("input", text_of(input.problem.layers.front().extent));
  for (const NamedLayer& layer : named_layers(input.problem)) {
    text +=
        labelled(layer.name,
                 text_of(layer.extent) +
                     (layer.parameters > 0 ? ", " + counted(layer.parameters, "parameter") : ""));
  }
  return text;
}

/// A network case that has been read, ready to be described or run.
class LoadedNetworkCase final : public CaseOf<NetworkCase> {
 public:
  using CaseOf::CaseOf;

  [[nodiscard]] RankNeeds rank_needs(const Options& /*options*/) const override { return {}; }
  [[nodiscard]] bool writes(std::string_view file) const override {
    if (file.starts_with("predictions")) return input_.table.has_value() == file.ends_with(".csv");
    return file != "model.safetensors" || input_.problem.count(Split::training) > 0;
  }
  std::string describe() override { return description(input_); }
  std::string run(CaseRun& run) const override { return drive(input_, run); }
};

std::unique_ptr<Case> read(const toml::table& document, CaseSource source) {
  return std::make_unique<LoadedNetworkCase>("network",
                                             read_network_document(document, std::move(source)));
}

}  // namespace

CaseKind case_kind() {
  return {"network",
          {"model.safetensors", "predictions.npy", "predictions.csv", "history.csv",
           "confusion.csv", "timings.csv", "report.html"},
          read};
}

}  // namespace viaduct::network
