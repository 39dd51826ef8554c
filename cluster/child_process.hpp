// A child process whose output we read, and whose descendants never outlive us.
#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.hpp"

namespace viaduct {

/// A running command whose output is read line by line, and whose descendants end with it.
class ChildProcess {
 public:
  /// The command is sought on PATH. One that cannot start says so, and has the status 127.
  /// With no input, its standard input stays open for `tell`.
  explicit ChildProcess(std::vector<std::string> command,
                        std::optional<std::string_view> input = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills it if it is still running, and waits for it and its descendants.
  ~ChildProcess();

  /// Waits a moment for lines on its standard output or error. False once both are closed, or it
  /// has ended and they are silent.
  bool relay_lines(const std::function<void(std::string_view)>& take);
  void tell(std::string_view text) const;
  void ask_to_stop() const;
  /// Waits for it to end.
  int status();

 private:
  bool reap(int options);

  std::set<pid_t> strangers_;  // children from before, which a shell may have left us
  pid_t pid_ = 0;
  std::optional<int> status_;
  Descriptor input_, output_;
  std::string unfinished_line_;
};

/// The exit status and the output of a command that has ended.
struct Finished {
  int status = 0;
  std::string output;  ///< with its errors, and no line end at the end
};

/// One that takes too long is killed.
Finished run_command(std::vector<std::string> command, std::string_view input = {},
                     double patience_seconds = 120);

}  // namespace viaduct
