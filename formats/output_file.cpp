// Writing files.
#include "formats/output_file.hpp"

#include <fcntl.h>

#include "base/descriptor.hpp"

namespace viaduct {
namespace fs = std::filesystem;
namespace {

[[noreturn]] void fail(const fs::path& path) {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
}

}  // namespace

OutputFile::OutputFile(fs::path path, const char* mode)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), mode), std::fclose) {
  if (!file_) fail(path_);
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail(path_);
}

void OutputFile::flush() {
  if (std::fflush(file_.get()) != 0) fail(path_);
}

void OutputFile::close() {
  if (std::fclose(file_.release()) != 0) fail(path_);
}

void write_file(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  try {
    file.write(text);
    file.close();
  } catch (const std::system_error&) {
    if (std::error_code ignored; fs::is_regular_file(path, ignored)) fs::remove(path, ignored);
    throw;
  }
}

void sync_to_disk(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // Some network file systems have no such promise for a folder, and say so with EINVAL.
  if (!file || (fsync(file.number()) != 0 && errno != EINVAL)) fail(path);
}

void replace_file(const fs::path& path, std::string_view text, Durability durability) {
  const fs::path draft = path.string() + ".new";
  write_file(draft, text);
  if (durability == Durability::host) sync_to_disk(draft);
  if (std::rename(draft.c_str(), path.c_str()) != 0) fail(path);
  if (durability == Durability::host) sync_to_disk(path.parent_path());
}

}  // namespace viaduct
