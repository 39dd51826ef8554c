// The launcher's reading of a job's output: shows it to the user, and notes how the job ends.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "master/progress_bar.hpp"

namespace viaduct {

/// What a job's ranks have told the launcher of how it ends.
struct Ending {
  std::optional<int> status;  ///< if the master has given one
  std::string loss;           ///< why the job cannot go on, if a rank has said so
  bool renew = false, served = false;

  [[nodiscard]] bool announced() const { return status || renew || !loss.empty(); }
};

/// A filter that shows a job's output lines to the user, and notes how the job ends.
class Relay {
 public:
  void take(std::string_view line);
  [[nodiscard]] const Ending& ending() const { return ending_; }
  /// Leaves the terminal's line empty.
  Ending finish();

 private:
  ProgressBar bar_;
  Ending ending_;
  bool dying_ = false;
};

}  // namespace viaduct
