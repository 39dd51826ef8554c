// An open file of the system's, and one that lives in memory alone.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace viaduct {

/// The owner of a POSIX file descriptor, which it closes.
class Descriptor {
 public:
  /// Takes what `open` returns, even a failure.
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int number() const { return number_; }
  /// By which any process of this user on this host can open it.
  [[nodiscard]] std::string path() const {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(number_);
  }

 private:
  int number_;
};

/// It goes when the process does, however that ends.
inline Descriptor memory_file(std::string_view bytes) {
  Descriptor file(memfd_create("viaduct", MFD_CLOEXEC | MFD_ALLOW_SEALING));
  if (!file || pwrite(file.number(), bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  }
  return file;
}

inline Descriptor read_only_memory_file(std::string_view bytes) {
  Descriptor file = memory_file(bytes);
  fcntl(file.number(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_SHRINK | F_SEAL_GROW);
  return file;
}

}  // namespace viaduct
