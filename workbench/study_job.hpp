// The study of the case that a page shows.
#pragma once

#include "bridge/local/local_study.hpp"
#include "workbench/jobs.hpp"
#include "workbench/work_folder.hpp"

namespace viaduct::workbench {

/// It finds the `deck` of a bridge, and then its `result`. If that left out the load effects to be
/// quick, the `whole` result follows. A line or records have only a `result`.
/// The folder must outlive it.
class StudyJob final : public Job {
 public:
  StudyJob(std::string question, const WorkFolder& folder, std::string path, std::string text)
      : Job(std::move(question)),
        folder_(&folder),
        path_(std::move(path)),
        text_(std::move(text)) {}

  /// "report.html" or "results.xlsx" once it is done, or "model.html" of a 3-D model that was read.
  [[nodiscard]] std::string file(const std::string& name) const;
  /// Of the sample whose peak that is, in the scenario that the curves show.
  [[nodiscard]] Json crossing(const std::string& train, double speed_kmh) const;

 private:
  void work() override;
  void study(bridge::BridgeCase input);
  void keep(HeldFiles files);
  void keep(const char* finding, std::unique_ptr<const bridge::StudiedBridge> studied);

  const WorkFolder* folder_;
  std::string path_, text_;
  mutable std::mutex results_turn_;
  std::optional<bridge::BridgeCase> solved_;  // as far as that went, if it is a 3-D model
  std::unique_ptr<const bridge::StudiedBridge> bridge_;
  HeldFiles files_;
};

/// The verdicts of variants of a case, each by its number. The folder must outlive it.
class VerdictsJob final : public Job {
 public:
  /// Each variant is a list of edits to the text.
  VerdictsJob(std::string question, const WorkFolder& folder, std::string path, std::string text,
              Json variants);

 private:
  void work() override;
  Json verdict_of(const Json& edits);

  const WorkFolder* folder_;
  std::string path_, text_;
  Json variants_;
};

}  // namespace viaduct::workbench
