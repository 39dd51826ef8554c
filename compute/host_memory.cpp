// The host's memory as a device's.
#include <fcntl.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>

#include "base/descriptor.hpp"
#include "compute/host_stream.hpp"

namespace viaduct {
namespace {

constexpr std::size_t huge_page = 2 << 20, cache_line = 64;

/// The file stays open as long as it is mapped, since others open it by its number.
Memory map_file(Descriptor file, std::size_t bytes) {
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0);
  if (address == MAP_FAILED) return {};
  return {address, [bytes, kept = std::make_shared<Descriptor>(std::move(file))](void* mapped) {
            munmap(mapped, bytes);
          }};
}

}  // namespace

// Linux promises more memory than it has, and kills whoever takes it at its word. So a good part of
// what is free is taken at once, in steps, while other servers on this host may be doing the same.
Memory HostStream::allocate(std::size_t bytes) {
  constexpr std::size_t page = 4096, step = 64 * huge_page;
  const bool large = bytes >= 2 * huge_page;
  const std::size_t room = large ? free_bytes() : std::numeric_limits<std::size_t>::max();
  void* address = nullptr;
  if (bytes > room || posix_memalign(&address, large ? huge_page : cache_line, bytes) != 0)
    throw std::bad_alloc();
  Memory memory(address, std::free);
  if (large) madvise(address, bytes, MADV_HUGEPAGE);
  for (std::size_t at = 0; bytes > room / 32 && at < bytes; at += page) {
    if (at % step == 0 && free_bytes() < bytes - at + 4 * step) throw std::bad_alloc();
    static_cast<volatile char*>(address)[at] = 0;
  }
  return memory;
}

std::size_t HostStream::free_bytes() const {
  std::ifstream figures("/proc/meminfo");
  std::size_t kibibytes = 0;
  for (std::string word; figures >> word;) {
    if (word == "MemAvailable:" && figures >> kibibytes) return kibibytes << 10U;
  }
  return std::numeric_limits<std::size_t>::max();
}

void HostStream::upload(const void* from, const View& to) {
  std::memcpy(to.address(), from, to.bytes());
}

void HostStream::download(const View& from, void* to) {
  std::memcpy(to, from.address(), from.bytes());
}

SharedMemory HostStream::allocate_shared(std::size_t bytes) {
  Descriptor file = memory_file({});
  if (bytes > free_bytes() || ftruncate(file.number(), static_cast<off_t>(bytes)) != 0)
    throw std::bad_alloc();
  SharedMemory shared{{}, file.path()};
  shared.memory = map_file(std::move(file), bytes);
  if (!shared.memory) throw std::bad_alloc();
  return shared;
}

Memory HostStream::open_shared(const std::string& ticket, std::size_t bytes) {
  return map_file(Descriptor(::open(ticket.c_str(), O_RDWR | O_CLOEXEC)), bytes);
}

}  // namespace viaduct
