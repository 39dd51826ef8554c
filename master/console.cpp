// How a rank reaches the user.
#include "master/console.hpp"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdio>
#include <cstring>
#include <sstream>

#include "base/environment.hpp"
#include "base/names.hpp"

namespace viaduct {

namespace {

/// A log formatter that makes a message printable. A log line may hold a submitter's text, which
/// must not pass for a marked line.
class PrintableMessage : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& line) override {
    line.append(printable({message.payload.data(), message.payload.size()}));
  }
  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<PrintableMessage>();
  }
};

}  // namespace

void start_logging(const std::string& rank_name, bool verbose) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt(rank_name));
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  formatter->add_flag<PrintableMessage>('v').set_pattern("%H:%M:%S.%e [%n] %v");
  spdlog::set_formatter(std::move(formatter));
  spdlog::set_level(verbose ? spdlog::level::info : spdlog::level::warn);
}

void print_error(std::string_view message) { fmt::print(stderr, "viaduct: {}\n", message); }

void finish_standard_output() {
  const bool is_flushed = std::fflush(stdout) == 0;
  if (is_flushed && std::ferror(stdout) == 0) return;
  throw std::runtime_error(fmt::format("cannot write to standard output: {}",
                                       is_flushed ? "is its disk full?" : std::strerror(errno)));
}

Console::Console()
    : supervised_(environment(supervisor_variable)),
      on_terminal_(environment(supervisor_variable) == "terminal") {}

void Console::progress(const Progress& progress) {
  if (since_progress_.seconds() < (on_terminal_ ? 0.1 : 5)) return;
  since_progress_ = {};
  if (on_terminal_) {
    const auto& [done, total, seconds, resumed, note] = progress;
    tell(LineKind::progress, fmt::format("{} {} {} {} {}", done, total, seconds, resumed, note));
  } else {
    spdlog::info(describe(progress));
  }
}

void Console::result(std::string_view text) const {
  if (supervised_) return tell(LineKind::result, text);
  fmt::print("{}", text);
  std::fflush(stdout);
}

void Console::error(std::string_view message) const {
  supervised_ ? tell(LineKind::error, message) : print_error(message);
}

void Console::tell(LineKind kind, std::string_view text) const {
  std::istringstream lines{std::string(text)};
  for (std::string line; supervised_ && std::getline(lines, line);) {
    fmt::print(stderr, "{}{}{}\n", line_mark, static_cast<char>(kind), line);
  }
}

}  // namespace viaduct
