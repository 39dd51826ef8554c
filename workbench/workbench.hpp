// What the page may ask of the program, whatever carries its questions.
#pragma once

#include "workbench/drafts.hpp"
#include "workbench/study_job.hpp"

namespace viaduct::workbench {

/// One folder's cases, drafts and jobs. Any thread may call it. Bad input is an InputError.
class Workbench {
 public:
  /// The process works in that folder. `opened` is the case to start with, if there is one.
  explicit Workbench(const std::optional<std::filesystem::path>& opened);

  Json answer(const std::string& verb, const Json& question);
  /// Of the study with that name, unless it is out of date.
  std::string file(const std::string& job, const std::string& name);
  WorkFolder& folder() { return folder_; }

 private:
  Json start();
  Json open(const Json& question);
  Json save(const Json& question);
  Json look(const Json& question);
  Json study(const Json& question);
  Json verdicts(const Json& question);
  std::shared_ptr<StudyJob> study_named(const std::string& job);

  WorkFolder folder_{"."};
  Json opened_;
  Drafts drafts_{folder_};
  bridge::SerialBlas serial_;
  Lanes lanes_;
};

}  // namespace viaduct::workbench
