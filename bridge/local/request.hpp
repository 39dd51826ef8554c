// What Python and Octave ask of viaduct, and the files that answer it.
//
// A request is a JSON object. `ask` is "analyse", "modes", "history" or "write". `case` and
// `changes` are as script_case.hpp takes them. The others are `threads`, `sample`, `scenario`,
// a history's `train`, `speed_kmh`, `x_m` and `binary`, and the `folder` to write to.
#pragma once

#include <string_view>

#include "base/watch.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// How a request ended, and its files. Unless it is done, the only one is "error".
struct Reply {
  enum class Status { done, failed, bad_input, no_room, stopped };

  Status status = Status::done;
  HeldFiles files{};
};

Reply reply_to(std::string_view request, Watch& watch);

}  // namespace viaduct::bridge
