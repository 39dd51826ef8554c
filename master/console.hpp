// How a rank reaches the user: directly, or through the launcher that holds the terminal.
#pragma once

#include <string>
#include <string_view>

#include "base/stopwatch.hpp"
#include "master/progress_bar.hpp"

namespace viaduct {

/// The launcher sets this variable, to "terminal" or "log". Ranks then write marked lines to their
/// standard error: the mark, a letter for the kind, and the text.
constexpr const char* supervisor_variable = "VIADUCT_SUPERVISOR";
constexpr char line_mark = '\x1e';

/// What a marked line tells the launcher, by the letter after the mark.
enum class LineKind : char {
  progress = 'P',
  result = 'R',
  error = 'E',
  exit = 'X',
  lost = 'L',    ///< the job cannot go on, for this reason, but a new one could
  served = 'S',  ///< the service has ended a job, so earlier restarts no longer count
  renew = 'N',   ///< the service wants new ranks
};

/// Log lines go to standard error and name their rank. Without `verbose`, only warnings do.
void start_logging(const std::string& rank_name, bool verbose);

void print_error(std::string_view message);

/// Throws if any of it could not be written.
void finish_standard_output();

/// A rank's output of progress, results and errors, directly or through the launcher.
class Console {
 public:
  Console();

  [[nodiscard]] bool supervised() const { return supervised_; }
  [[nodiscard]] bool on_terminal() const { return on_terminal_; }

  /// Call it as often as you like.
  void progress(const Progress& progress);
  void result(std::string_view text) const;
  void error(std::string_view message) const;
  /// To the launcher, if there is one.
  void tell(LineKind kind, std::string_view text = "-") const;

 private:
  bool supervised_ = false, on_terminal_ = false;
  Stopwatch since_progress_;
};

}  // namespace viaduct
