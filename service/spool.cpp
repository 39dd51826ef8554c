// The folder through which a service and its clients meet.
#include "service/spool.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <random>
#include <thread>

#include "base/error.hpp"
#include "base/stopwatch.hpp"

namespace viaduct {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t id_digits = 10, longest_name = 40;

bool is_plain(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// "span-3f9a1c07b2"
std::string new_id(std::string name) {
  std::ranges::replace_if(name, std::not_fn(is_plain), '_');
  std::random_device source;
  const auto number =
      std::uniform_int_distribution<std::uint64_t>()(source) >> (64 - 4 * id_digits);
  return fmt::format("{:.{}}-{:0{}x}", name, longest_name, number, id_digits);
}

bool is_id(std::string_view text) {
  const std::size_t dash = text.find('-');
  return dash > 0 && dash <= longest_name && text.size() == dash + 1 + id_digits &&
         std::ranges::all_of(text.substr(0, dash), is_plain) &&
         text.find_first_not_of("0123456789abcdef", dash + 1) == std::string_view::npos;
}

/// Of the thing itself, not of what a link leads to.
std::optional<struct stat> status_of(const fs::path& path, mode_t type) {
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 || (status.st_mode & S_IFMT) != type) return std::nullopt;
  return status;
}

bool is_our_folder(const fs::path& path) {
  const auto status = status_of(path, S_IFDIR);
  return status && status->st_uid == geteuid();
}

std::vector<std::string> ids_in(const fs::path& folder) {
  std::vector<std::string> ids;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    if (is_id(path.stem().native())) ids.push_back(path.stem());
  }
  return ids;
}

std::string name_of_user(uid_t user) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 1 << 14> room{};
  getpwuid_r(user, &entry, room.data(), room.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(user);
}

}  // namespace

Spool Spool::own(const fs::path& folder) {
  const Spool spool(folder);
  const auto claim = [](const fs::path& path) {
    if (is_our_folder(path)) return;
    throw InputError(
        "{} is not a folder of this user's, so others could tamper with its jobs; serve "
        "a folder of your own",
        path.lexically_normal().string());
  };
  try {
    create_directories(folder);
    claim(folder / ".");
    permissions(folder, fs::perms::sticky_bit, fs::perm_options::add);
    constexpr mode_t ours_to_write = 0755;
    if (mkdir(spool.jobs_.c_str(), ours_to_write) != 0 && errno != EEXIST)
      throw std::system_error(errno, std::generic_category());
    claim(spool.jobs_);
    removexattr(spool.jobs_.c_str(), "system.posix_acl_default");  // it would overrule the umask
    permissions(spool.jobs_, fs::perms{ours_to_write});
  } catch (const std::system_error& error) {
    throw InputError("cannot write to {}: {}; choose another folder", folder.string(),
                     error.code().message());
  }
  return spool;
}

Spool Spool::visit(const fs::path& folder) {
  constexpr double patience_seconds = 2;  // for a service that has only just been started
  Spool spool(folder);
  std::error_code cause;
  if (is_our_folder(folder / ".") && is_empty(folder, cause)) return own(folder);
  for (const Stopwatch waited; !is_directory(spool.jobs_, cause);
       std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (cause == std::errc::permission_denied)
      throw InputError("you may not enter {}; ask the service's owner", folder.string());
    if (waited.seconds() > patience_seconds)
      throw InputError("{0} is not a service's folder; check its name, or start: viaduct serve {0}",
                       folder.string());
  }
  return spool;
}

std::string Spool::submit(const Submission& submission) const {
  std::string id;
  do id = new_id(submission.case_file.stem());
  while (find(id));
  const fs::path draft = folder_ / ("." + id + ".draft");
  try {
    pack(submission, draft);
    permissions(draft, fs::perms{0644});  // the service is another user
    sync_to_disk(draft);
    rename(draft, job_file(id));
  } catch (const std::exception& error) {
    std::error_code ignored;
    remove(draft, ignored);
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    if (system == nullptr || system->code() != std::errc::permission_denied) throw;
    throw InputError("you may not write to {}, and so not submit; ask the service's owner",
                     folder_.string());
  }
  sync_to_disk(folder_);
  return id;
}

bool Spool::cancel(const std::string& id) const {
  if (!is_id(id)) return false;
  if (std::rename(job_file(id).c_str(), withdrawn_file(id).c_str()) == 0) return true;
  if (errno == ENOENT) return false;
  throw InputError("cannot cancel {}: {}; only its submitter and the service's owner may", id,
                   std::strerror(errno));
}

// A job moves from its file to the withdrawn one and to its last record. Looking in that order
// never misses it.
std::optional<JobRecord> Spool::find(const std::string& id) const {
  if (!is_id(id)) return std::nullopt;
  const auto queued = status_of(job_file(id), S_IFREG);
  const auto file = queued ? queued : status_of(withdrawn_file(id), S_IFREG);
  std::optional<JobRecord> record = read_record(record_file(id));
  if (!record && file) {
    record.emplace().id = id;
    record->user = name_of_user(file->st_uid);
    // Unlike its other times, this one cannot be set back to jump the queue.
    record->submitted = static_cast<double>(file->st_ctim.tv_sec) +
                        1e-9 * static_cast<double>(file->st_ctim.tv_nsec);
  }
  if (record && !record->has_ended() && !queued) {
    record->state = JobRecord::State::cancelled;
    record->exit_status = failed_status;
  }
  return record;
}

std::vector<JobRecord> Spool::all() const {
  std::vector<std::string> ids = ids_in(folder_);
  std::ranges::copy(ids_in(jobs_), std::back_inserter(ids));
  return records(std::move(ids));
}

std::vector<JobRecord> Spool::queue() const {
  std::vector<std::string> ids = ids_in(folder_);
  std::erase_if(ids, [&](const auto& id) {
    return !is_queued(id) && !status_of(withdrawn_file(id), S_IFREG);
  });
  return records(std::move(ids));
}

bool Spool::is_queued(const std::string& id) const {
  return status_of(job_file(id), S_IFREG).has_value();
}

Submission Spool::unpack(const std::string& id) const {
  // Its owner may have put a link or a pipe in its place since it was listed.
  const Descriptor file(open(job_file(id).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!file || !fs::is_regular_file(file.path()))
    throw InputError("the job is not a plain file that the service may read; use viaduct submit");
  return viaduct::unpack(file, inputs(id));
}

void Spool::note(const JobRecord& record) const {
  create_directory(jobs_ / record.id);
  write_record(record, record_file(record.id), Durability::process);
}

void Spool::retire(const JobRecord& record) const {
  const auto stored = read_record(record_file(record.id));
  if (!stored || !stored->has_ended()) {
    if (record.state == JobRecord::State::done) {
      for (const fs::path& file : fs::directory_iterator(results(record.id))) sync_to_disk(file);
    } else {
      for (const fs::path& folder : {inputs(record.id), results(record.id)}) remove_all(folder);
      create_directory(jobs_ / record.id);
    }
    write_record(record, record_file(record.id), Durability::host);
  }
  for (const fs::path& file : {job_file(record.id), withdrawn_file(record.id)}) {
    if (unlink(file.c_str()) != 0 && status_of(file, S_IFREG))
      throw std::system_error(errno, std::generic_category(), "cannot remove " + file.string());
  }
}

std::vector<JobRecord> Spool::records(std::vector<std::string> ids) const {
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  std::vector<JobRecord> found;
  for (const std::string& id : ids) {
    if (auto record = find(id)) found.push_back(std::move(*record));
  }
  std::ranges::stable_sort(found, {}, &JobRecord::submitted);
  return found;
}

}  // namespace viaduct
