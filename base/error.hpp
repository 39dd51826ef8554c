// The ways in which a command ends early, and their exit statuses.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace viaduct {

constexpr int failed_status = 1, bad_input_status = 2, no_pass_status = 3, stopped_status = 75;

/// The exception by which a signal ends a run, which can then be resumed.
class Stopped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bad input or usage, which is the user's to mend.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}

  /// Of a message that reads "place: cause; remedy".
  [[nodiscard]] std::string_view cause() const {
    const std::string_view text =
        std::string_view(what()).substr(0, std::string_view(what()).rfind("; "));
    const std::size_t colon = text.rfind(": ");
    return colon == std::string_view::npos ? text : text.substr(colon + 2);
  }
};

/// The same error, made to name the row of a table that it came from.
inline InputError in_row(const InputError& error, const std::string& place) {
  if (std::string_view(error.what()).starts_with(place + ":")) return error;
  return InputError("{} (for the row at {})", error.what(), place);
}

constexpr const char* out_of_memory_text =
    "out of memory; raise this job's limit, or use fewer --workers or a smaller case";

inline const char* message_of(const std::exception& error) {
  const auto* refusal = dynamic_cast<const std::system_error*>(&error);
  if (refusal != nullptr && refusal->code() == std::errc::resource_unavailable_try_again) {
    return "no thread could be started; raise this job's limit of memory or of processes, or use "
           "fewer --workers";
  }
  return std::string_view(error.what()) == std::bad_alloc().what() ? out_of_memory_text
                                                                   : error.what();
}

inline int exit_status(const std::exception& error) {
  if (dynamic_cast<const Stopped*>(&error) != nullptr) return stopped_status;
  return dynamic_cast<const InputError*>(&error) != nullptr ? bad_input_status : failed_status;
}

}  // namespace viaduct
