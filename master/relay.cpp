// The launcher's reading of a job's output.
#include "master/relay.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <sstream>

#include "master/console.hpp"

namespace viaduct {

void Relay::take(std::string_view line) {
  // Once the job's end is known, mpiexec has only the killing of the rest to report.
  if (ending_.announced()) return;
  if (line.starts_with('\0')) line.remove_prefix(1);  // with which Open MPI 5 ends its own texts
  if (line.size() < 2 || line[0] != line_mark) {
    dying_ = dying_ || line.starts_with("=====");  // Hydra's banner, which blames the program
    if (dying_ || line.empty()) return;
    bar_.clear();
    fmt::print(stderr, "{}\n", line);
    return;
  }
  std::istringstream text{std::string(line.substr(2))};
  const auto kind = static_cast<LineKind>(line[1]);
  if (kind != LineKind::progress) bar_.clear();
  switch (kind) {
    case LineKind::progress: {
      Progress progress;
      if (!(text >> progress.done >> progress.total >> progress.seconds >> progress.resumed)) break;
      std::getline(text >> std::ws, progress.note);
      bar_.draw(progress);
      break;
    }
    case LineKind::result:
      fmt::print("{}\n", text.view());
      std::fflush(stdout);
      break;
    case LineKind::error:
      print_error(text.view());
      break;
    case LineKind::exit:
      text >> ending_.status.emplace();
      break;
    case LineKind::lost:
      ending_.loss = text.view();
      break;
    case LineKind::served:
      ending_.served = true;
      break;
    case LineKind::renew:
      ending_.renew = true;
      break;
  }
}

Ending Relay::finish() {
  bar_.clear();
  return ending_;
}

}  // namespace viaduct
