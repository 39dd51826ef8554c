// Trains a network, tests it, and writes its results.
#include "master/network_driver.hpp"

#include <spdlog/spdlog.h>

#include "base/stop.hpp"
#include "cases/saved_model.hpp"
#include "formats/npy.hpp"
#include "master/folder_record.hpp"
#include "master/learners.hpp"
#include "network/model.hpp"
#include "reports/network_report.hpp"

namespace viaduct {
namespace {

struct NetworkCheckpoint {
  Transcript transcript;
  std::vector<float> state;

  void serialize(auto& archive) { archive(transcript, state); }
};

class NetworkDriver {
 public:
  NetworkDriver(const NetworkCase& input, CaseRun& run)
      : input_(&input),
        lesson_(&input.lesson),
        run_(&run),
        learner_(take_learner()),
        course_(*lesson_, *learner_) {}

  std::string finish() {
    Transcript& transcript = outcome_.transcript;
    if (auto saved = run_->checkpoints.load<NetworkCheckpoint>()) {
      transcript = std::move(saved->transcript);
      learner_->restore(saved->state);
      outcome_.resumed_steps = transcript.bookmark.steps;
    } else {
      transcript.model = input_->model.empty()
                             ? ModelLayout(lesson_->layers).drawn(lesson_->regimen.seed)
                             : input_->model;
      learner_->restore(transcript.model);
    }
    run_->announce(*input_, work_text(*input_));
    store(input_->inputs, 0);
    store(input_->targets, lesson_->first_target_byte());
    input_->require_unchanged();
    const bool trains = lesson_->regimen.epochs > 0;
    if (trains) train();
    learner_->restore(transcript.model);
    if (lesson_->count(Split::test) > 0) predict();
    if (trains) outcome_.times = merged(learner_->time_step());
    write_results();
    if (transcript.ending != Conclusion::diverged) return verdict_text(*input_, outcome_);
    if (const auto notice = commit_results(*input_, run_->folder, Outlasts::host))
      spdlog::warn("moved {}", *notice);
    throw std::runtime_error(fmt::format("{}: {} It is in {}", input_->name,
                                         ending_text(*input_, outcome_),
                                         (run_->folder.path() / "model.safetensors").string()));
  }

 private:
  std::unique_ptr<Learner> take_learner() {
    PlacedLearner placed = open_learner(*lesson_, *run_, Hands::all);
    outcome_.device = placed.device;
    return std::move(placed.learner);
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
    const Transcript& transcript = outcome_.transcript;
    const std::int64_t examples = lesson_->count(Split::training);
    const Bookmark& at = transcript.bookmark;
    const double loss = at.position > 0             ? at.marks.loss / at.position
                        : transcript.epochs.empty() ? 0
                                                    : transcript.epochs.back().training.loss;
    return {std::ssize(transcript.epochs) * examples + at.position,
            lesson_->regimen.epochs * examples, training_.seconds(), resumed_,
            fmt::format("epoch {}, loss {:.3g}",
                        transcript.epochs.size() + (at.position > 0 ? 1 : 0), loss)};
  }

  void save() {
    const Stopwatch watch;
    const NetworkCheckpoint checkpoint{outcome_.transcript, learner_->state(true)};
    run_->checkpoints.save(checkpoint, {}, watch.seconds());
  }

  void heed_signal() {
    if (!stop_requested()) return;
    if (lesson_->regimen.epochs == 0)
      throw Stopped("stopped; a prediction starts again from its beginning");
    save();
    run_->stop(progress());
  }

  void train() {
    constexpr double log_seconds = 0.2;  // epochs may take microseconds
    Transcript& transcript = outcome_.transcript;
    resumed_ = progress().done;
    training_ = {};
    for (std::optional<Stopwatch> since_log; transcript.ending == Conclusion::none;) {
      heed_signal();
      if (run_->checkpoints.due()) save();
      const std::size_t before = transcript.epochs.size();
      course_.advance(transcript);
      run_->show(progress());
      if (transcript.epochs.size() == before) continue;
      if (since_log && since_log->seconds() < log_seconds && transcript.ending == Conclusion::none)
        continue;
      spdlog::info(epoch_text(*input_, transcript));
      since_log.emplace();
    }
  }

  void predict() {
    const Extent& extent = lesson_->layers.back().extent;
    const std::int64_t count = lesson_->count(Split::test);
    const std::int64_t size = size_of(extent);
    const Sink file = write_npy(
        run_->folder.staged("predictions.npy"), {count, size, Precision::float32},
        pixels_of(extent) == 1 ? Sides{count, size}
                               : Sides{count, extent.channels, extent.height, extent.width});
    std::int64_t first = 0;
    const Grade grade =
        course_.examine(Split::test, Stint::Aim::predict, [&](const StintDone& done) {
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

  void write_results() {
    const OutputFolder& folder = run_->folder;
    if (lesson_->count(Split::training) > 0)
      save_model(folder.staged("model.safetensors"), *input_, outcome_.transcript.model);
    if (lesson_->regimen.epochs > 0) {
      folder.write("history.csv", history_table(*input_, outcome_));
      folder.write("timings.csv", timings_table(outcome_));
    }
    if (outcome_.confusion.classes > 0)
      folder.write("confusion.csv", confusion_table(outcome_.confusion));
    outcome_.run = run_->close(watch_.seconds());
    folder.write("report.html", report_html(*input_, outcome_));
    folder.write("summary.json", summary_json(*input_, outcome_));
  }

  const NetworkCase* input_;
  const Lesson* lesson_;
  CaseRun* run_;
  Stopwatch watch_, training_;
  std::int64_t resumed_ = 0;  // examples
  NetworkOutcome outcome_;
  std::unique_ptr<Learner> learner_;
  Course course_;
};

}  // namespace

std::string drive(const NetworkCase& input, CaseRun& run) {
  return NetworkDriver(input, run).finish();
}

}  // namespace viaduct
