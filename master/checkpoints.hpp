// Saving a run as it goes, and taking it up again, for any kind of case.
#pragma once

#include <cereal/archives/portable_binary.hpp>

#include <future>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "formats/output_folder.hpp"

namespace viaduct {

constexpr int newest_format = 2;

/// How long to wait for an output folder. A run that is resumed may still be ending.
constexpr double lock_patience(bool resume) { return resume ? 5 : 0; }

/// The writer and reader of one run's checkpoints. A checkpoint holds a driver's state, and how far
/// each table had grown with it. A change to how any state is serialised needs a new format, and a
/// reader for the old. The folder must outlive it.
class Checkpoints {
 public:
  Checkpoints(OutputFolder& folder, std::string case_name, std::string fingerprint,
              double interval_seconds);

  /// If the folder has a checkpoint, cuts the tables back to it. One that is damaged or belongs to
  /// another case is an InputError, and is left as it is.
  template <class State>
  [[nodiscard]] std::optional<State> load() {
    if (!folder_->has_checkpoint()) return std::nullopt;
    std::istringstream bytes(load_bytes());
    State state;
    cereal::PortableBinaryInputArchive{bytes}(state);
    return state;
  }

  /// Of the folder's checkpoint, and of its run's first. With none, both are the newest format.
  [[nodiscard]] int format() const { return format_; }
  [[nodiscard]] int first_format() const { return first_format_; }

  [[nodiscard]] bool due() const;

  /// The disk is waited for on another thread. `gathering_seconds` were spent on getting the state.
  template <class State>
  void save(const State& state, std::vector<TableMark> marks, double gathering_seconds = 0) {
    const Stopwatch watch;
    std::ostringstream bytes;
    cereal::PortableBinaryOutputArchive{bytes}(state);
    save_bytes(std::move(bytes).str(), std::move(marks));
    cost_seconds_ = gathering_seconds + watch.seconds();
  }

  /// Returns once the last is on the disk, and throws if it could not be put there.
  void settle();
  [[nodiscard]] int count() const { return count_; }

  /// Once the case is done, removes a checkpoint of it that had been set aside.
  void remove_outdated() const;

 private:
  std::string load_bytes();
  void save_bytes(std::string state, std::vector<TableMark> marks);

  OutputFolder* folder_;
  std::string case_name_, fingerprint_;
  double interval_seconds_, cost_seconds_ = 0;
  int format_ = newest_format, first_format_ = newest_format, count_ = 0;
  Stopwatch since_last_;
  std::future<void> writing_;
};

}  // namespace viaduct
