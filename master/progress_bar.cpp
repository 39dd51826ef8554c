// Progress in words, and as a bar on a terminal.
#include "master/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "formats/report/wording.hpp"

namespace viaduct {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string describe(const Progress& progress) {
  const std::int64_t percent = 100 * progress.done / progress.total;
  if (progress.done == progress.resumed)
    return fmt::format("{:3} %, {} so far", percent, duration(progress.seconds));
  const double rate = static_cast<double>(progress.done - progress.resumed) / progress.seconds;
  return fmt::format("{:3} %, {}, {} left", percent,
                     progress.note.empty() ? rounded(rate) + " crossings/s" : progress.note,
                     duration(static_cast<double>(progress.total - progress.done) / rate));
}

void ProgressBar::draw(const Progress& progress) {
  constexpr int room_for_words = 54;
  const int columns = terminal_columns();
  const int width = std::clamp(columns - room_for_words, 0, 40);
  const auto filled = static_cast<int>(width * progress.done / progress.total);
  fmt::print(stderr, "{}{:█<{}}{:░<{}} {:.{}}", erase_line, "", filled, "", width - filled,
             describe(progress), std::max(0, columns - width - 2));
  drawn_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(drawn_, false)) fmt::print(stderr, "{}", erase_line);
}

}  // namespace viaduct
