// The launcher's ear: shows the user what a job writes, and notes how it ends.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "master/progress_bar.hpp"

namespace viaduct {

struct Ending {
  std::optional<int> status;  ///< if the master has given one
  std::string loss;           ///< why the job cannot go on, if a rank has said so
  bool renew = false, served = false;

  [[nodiscard]] bool announced() const { return status || renew || !loss.empty(); }
};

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
