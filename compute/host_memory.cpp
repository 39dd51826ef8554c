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

// Linux promises more memory than it has, and kills whoever takes it at its word.
Memory HostStream::allocate(std::size_t bytes) {
  const bool large = bytes >= 2 * huge_page;
  void* address = nullptr;
  if ((large && bytes > free_bytes()) ||
      posix_memalign(&address, large ? huge_page : cache_line, bytes) != 0) {
    throw std::bad_alloc();
  }
  if (large) madvise(address, bytes, MADV_HUGEPAGE);
  return {address, std::free};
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
