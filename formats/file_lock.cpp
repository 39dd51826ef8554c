// A claim on a name, by a lock on an open file.
#include "formats/file_lock.hpp"

#include <fcntl.h>

#include <thread>

#include "base/stopwatch.hpp"

namespace viaduct {
namespace {

struct flock whole_file() {
  struct flock range {};
  range.l_type = F_WRLCK;
  return range;
}

}  // namespace

FileLock::FileLock(std::filesystem::path path, double patience_seconds) : path_(std::move(path)) {
  for (const Stopwatch waited; !(file_ = claim()) && waited.seconds() < patience_seconds;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

FileLock::~FileLock() {
  if (file_) unlink(path_.c_str());
}

Descriptor FileLock::claim() const {
  for (;;) {
    Descriptor file(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666));
    if (!file) throw std::system_error(errno, std::generic_category());
    struct flock range = whole_file();
    if (fcntl(file.number(), F_OFD_SETLK, &range) != 0) {
      return errno == EAGAIN || errno == EACCES ? Descriptor() : std::move(file);
    }
    // The last holder may have removed the file between our opening and our locking it.
    if (std::error_code gone; std::filesystem::equivalent(file.path(), path_, gone)) return file;
  }
}

bool FileLock::is_held(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct flock range = whole_file();
  return file && (fcntl(file.number(), F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK);
}

}  // namespace viaduct
