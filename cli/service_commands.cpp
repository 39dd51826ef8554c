// The commands submit, status and cancel, which need only the service's folder.
#include <fmt/chrono.h>

#include <algorithm>
#include <thread>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/stopwatch.hpp"
#include "bridge/output/verdict_text.hpp"
#include "cli/commands.hpp"
#include "formats/file_lock.hpp"
#include "master/case.hpp"
#include "master/console.hpp"
#include "service/spool.hpp"

namespace viaduct {
namespace {

using State = JobRecord::State;

/// One that fails does not hold back the rest. Returns the highest exit status.
template <class Items>
int for_each_alone(const Items& items, const auto& action) {
  int status = 0;
  for (const auto& item : items) {
    try {
      action(item);
    } catch (const std::exception& error) {
      print_error(printable(error.what(), "\n"));
      status = std::max(status, exit_status(error));
    }
    std::fflush(stdout);
  }
  return status;
}

JobRecord known_job(const Spool& spool, const std::string& id) {
  if (auto record = spool.find(id)) return *record;
  throw InputError("there is no job {}; viaduct status lists them", quote(id));
}

JobRecord await_end(const Spool& spool, const std::string& id) {
  constexpr double stale_seconds = 60;  // for which a network file system may hide a new file
  Stopwatch unseen;
  for (const Stopwatch waited; unseen.seconds() < stale_seconds;) {
    const auto record = spool.find(id);
    if (record && record->has_ended()) return *record;
    if (record) unseen = {};
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::clamp(waited.seconds() / 50, 0.002, 0.5)));
  }
  return known_job(spool, id);
}

std::string outcome_text(const Spool& spool, const JobRecord& record) {
  const std::string message = printable(record.message, "\n");
  return record.state == State::done ? message + folder_text(spool.results(record.id))
                                     : message + "\n";
}

std::string state_text(const JobRecord& record) {
  const bool under_way =
      record.state == State::running || (!record.has_ended() && record.percent > 0);
  return fmt::format("{}{}", record.state_name(),
                     under_way ? fmt::format(", {} %", record.percent) : "");
}

void list_jobs(const Spool& spool) {
  const std::vector<JobRecord> records = spool.all();
  std::size_t width = 3;
  for (const JobRecord& record : records) width = std::max(width, record.id.size());
  constexpr const char* row = "{:<{}}  {:<14} {:<19}  {}\n";
  fmt::print(row, "job", width, "state", "submitted", "by");
  for (const JobRecord& record : records) {
    const auto time =
        fmt::format("{:%F %T}", fmt::localtime(static_cast<std::time_t>(record.submitted)));
    fmt::print(row, record.id, width, state_text(record), time, record.user);
  }
}

/// Reads the case to learn its inputs. Any fault in it is an InputError.
Submission gather(const std::filesystem::path& case_file, std::span<const std::string> changes) {
  Submission submission{case_file, {changes.begin(), changes.end()}, {}};
  const auto note = [&](const std::string& written) {
    const std::filesystem::path path = path_from(case_file.parent_path(), written);
    if (is_directory(path))
      throw InputError("{} is a folder, and a job holds only files; use viaduct run",
                       path.string());
    return submission.inputs[written] = path;
  };
  std::ignore = read_case({case_file, changes, {note, {}}});
  return submission;
}

// A service that renews its ranks is without its lock for a moment.
void warn_if_unserved(const Spool& spool, const Options& options) {
  constexpr double renewing_seconds = 1;
  for (const Stopwatch waited; waited.seconds() < renewing_seconds;) {
    if (FileLock::is_held(spool.lock_file())) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  print_error(fmt::format("no service is running on {} just now; jobs wait until one is",
                          options.spool.string()));
}

}  // namespace

int submit_command(const Options& options) {
  const Spool spool = Spool::visit(options.spool);
  std::vector<std::string> ids;
  const int status = for_each_alone(options.cases, [&](const std::filesystem::path& file) {
    fmt::print("{}\n", ids.emplace_back(spool.submit(gather(file, options.changes))));
  });
  if (!ids.empty()) warn_if_unserved(spool, options);
  if (!options.wait) return status;
  return std::max(
      status, for_each_alone(ids, [&](const std::string& id) {
        const JobRecord record = await_end(spool, id);
        if (record.state == State::done) return fmt::print("{}", outcome_text(spool, record));
        if (record.exit_status == bad_input_status) throw InputError("{}: {}", id, record.message);
        throw std::runtime_error(fmt::format(
            "{}: {}", id, record.state == State::failed ? record.message : "cancelled"));
      }));
}

int status_command(const Options& options) {
  const Spool spool = Spool::visit(options.spool);
  if (options.jobs.empty()) list_jobs(spool);
  const int status = for_each_alone(options.jobs, [&](const std::string& id) {
    const JobRecord record = known_job(spool, id);
    fmt::print("{}: {}\n{}", id, state_text(record),
               record.message.empty() ? "" : outcome_text(spool, record));
  });
  warn_if_unserved(spool, options);
  return status;
}

int cancel_command(const Options& options) {
  const Spool spool = Spool::visit(options.spool);
  return for_each_alone(options.jobs, [&](const std::string& id) {
    const bool withdrawn = spool.cancel(id);
    const JobRecord record = known_job(spool, id);
    fmt::print("{}: {}{}\n", id, record.state_name(),
               withdrawn && record.state == State::cancelled ? "" : " already");
  });
}

}  // namespace viaduct
