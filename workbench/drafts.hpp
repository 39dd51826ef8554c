// The work that is not saved yet, which outlasts the tab and the program.
#pragma once

#include "formats/report/summary_parts.hpp"
#include "workbench/work_folder.hpp"

namespace viaduct::workbench {

/// A draft is what the page knows of one case: its `path`, its `text`, the text that is `saved`,
/// and its `pins`. Each has a file. The folder must outlive this.
class Drafts {
 public:
  explicit Drafts(const WorkFolder& folder) : folder_(&folder) {}

  /// The latest first.
  [[nodiscard]] Json all() const;
  /// Gives the draft's next `id` and `revision`. If another tab has changed it since that
  /// revision, it gets an id of its own, so that both are kept.
  Json keep(Json draft);
  void discard(const Json& draft);

 private:
  [[nodiscard]] std::filesystem::path file_of(const Json& draft) const;
  [[nodiscard]] bool is_latest(const Json& draft) const;

  const WorkFolder* folder_;
  mutable std::mutex turn_;
};

/// So many hexadecimal digits, which nobody can guess.
std::string random_digits(int count);

}  // namespace viaduct::workbench
