// Keeps mpiexec from listening beyond this host. Hydra and Open MPI bind their sockets to every
// address, and have no option for that, so the launcher preloads this library when all ranks are on
// one host.
#include <dlfcn.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdlib>
#include <cstring>

namespace {

/// It is the first in LD_PRELOAD. What mpiexec starts gets only those after it.
[[gnu::constructor]] void leave_the_environment() {
  const char* preloaded = std::getenv("LD_PRELOAD");
  const char* others = preloaded != nullptr ? std::strchr(preloaded, ':') : nullptr;
  others != nullptr ? setenv("LD_PRELOAD", others + 1, 1) : unsetenv("LD_PRELOAD");
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int bind(int socket, const sockaddr* address, socklen_t size) noexcept {
  const auto next = reinterpret_cast<decltype(&bind)>(dlsym(RTLD_NEXT, "bind"));
  if (address->sa_family == AF_INET6) {
    sockaddr_in6 own{};
    std::memcpy(&own, address, sizeof own);
    own.sin6_addr = in6addr_loopback;
    return next(socket, reinterpret_cast<const sockaddr*>(&own), sizeof own);
  }
  if (address->sa_family != AF_INET) return next(socket, address, size);
  sockaddr_in own{};
  std::memcpy(&own, address, sizeof own);
  own.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  return next(socket, reinterpret_cast<const sockaddr*>(&own), sizeof own);
}
