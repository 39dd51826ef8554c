// The folder through which a service and its clients meet.
//
//   <id>.job        a job that has not ended; it belongs to whoever submitted it
//   <id>.cancelled  the same file, once it has been withdrawn
//   jobs/<id>/      job.json, inputs/ and results/, which the service alone may write
//
// The folder is sticky, so the system lets only a file's owner and the service rename or remove it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "service/job_file.hpp"
#include "service/record.hpp"

namespace viaduct {

/// The queue of a service's jobs, as files in a folder that the service and its clients share.
class Spool {
 public:
  /// For the service. Makes the folder if need be. A folder that other users could tamper with
  /// is an InputError.
  static Spool own(const std::filesystem::path& folder);
  /// For a client. A folder that is no spool is an InputError, unless it is the user's and empty.
  static Spool visit(const std::filesystem::path& folder);

  [[nodiscard]] std::filesystem::path lock_file() const { return jobs_ / ".lock"; }
  [[nodiscard]] std::filesystem::path inputs(const std::string& id) const {
    return jobs_ / id / "inputs";
  }
  [[nodiscard]] std::filesystem::path results(const std::string& id) const {
    return jobs_ / id / "results";
  }

  /// Returns the job's id, once the job would outlast a loss of power.
  [[nodiscard]] std::string submit(const Submission& submission) const;
  /// False if the job is not in the queue.
  [[nodiscard]] bool cancel(const std::string& id) const;

  [[nodiscard]] std::optional<JobRecord> find(const std::string& id) const;
  /// These two are in the order of submission. The queue includes withdrawn jobs.
  [[nodiscard]] std::vector<JobRecord> all() const;
  [[nodiscard]] std::vector<JobRecord> queue() const;

  // For the service:
  [[nodiscard]] bool is_queued(const std::string& id) const;
  [[nodiscard]] Submission unpack(const std::string& id) const;
  void note(const JobRecord& record) const;
  /// Takes a job that has ended off the queue, after its record is safe. Unless it is done, only
  /// the record stays, since the rest may be what filled the disk.
  void retire(const JobRecord& record) const;

 private:
  explicit Spool(const std::filesystem::path& folder) : folder_(folder), jobs_(folder / "jobs") {}

  [[nodiscard]] std::filesystem::path job_file(const std::string& id) const {
    return folder_ / (id + ".job");
  }
  [[nodiscard]] std::filesystem::path withdrawn_file(const std::string& id) const {
    return folder_ / (id + ".cancelled");
  }
  [[nodiscard]] std::filesystem::path record_file(const std::string& id) const {
    return jobs_ / id / "job.json";
  }
  [[nodiscard]] std::vector<JobRecord> records(std::vector<std::string> ids) const;

  std::filesystem::path folder_, jobs_;
};

}  // namespace viaduct
