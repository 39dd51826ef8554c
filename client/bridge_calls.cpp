// What libviaduct_bridge.so exports, for Python. bridge/local/request.hpp says what it may ask.
#include <cstdint>

#include "bridge/local/request.hpp"

/// Calls `take` for each file of the reply, and returns the reply's status.
extern "C" [[gnu::visibility("default")]] int viaduct_ask(
    const char* request, viaduct::Watch* watch,
    void (*take)(const char* name, const char* bytes, std::int64_t size)) noexcept {
  const auto [status, files] = viaduct::bridge::reply_to(request, *watch);
  for (const auto& [name, text] : files) take(name.c_str(), text.data(), std::ssize(text));
  return static_cast<int>(status);
}
