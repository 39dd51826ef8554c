// Ends a process in which a library asks for the same memory for ever, as OpenBLAS does once the
// address space is used up. It has no way to fail, so the program's own mmap stands in between.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "base/error.hpp"
#include "master/console.hpp"

namespace {

[[noreturn]] void end_for_lack_of_memory() {
  const viaduct::Console console;
  console.error(viaduct::out_of_memory_text);
  console.tell(viaduct::LineKind::exit, std::to_string(viaduct::failed_status));
  _exit(viaduct::failed_status);
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::no_sanitize("address", "undefined")]] void* mmap(void* address, size_t size,
                                                                   int protection, int flags,
                                                                   int file,
                                                                   off_t offset) noexcept {
  constexpr int max_refusals = 10'000;
  static const auto next = reinterpret_cast<decltype(&mmap)>(dlsym(RTLD_NEXT, "mmap"));
  thread_local int refusals = 0;
  void* memory = next(address, size, protection, flags, file, offset);
  refusals = memory == MAP_FAILED && errno == ENOMEM ? refusals + 1 : 0;
  if (refusals == max_refusals) end_for_lack_of_memory();
  return memory;
}
