// How a job has fared: its job.json.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "formats/output_file.hpp"

namespace viaduct {

/// The status of a submitted job, as its job.json holds it.
struct JobRecord {
  enum class State { waiting, running, done, failed, cancelled };
  static constexpr std::array<std::string_view, 5> state_names{"waiting", "running", "done",
                                                               "failed", "cancelled"};

  std::string id, user;
  double submitted = 0;  ///< in seconds since 1970
  State state = State::waiting;
  int percent = 0;
  int attempts = 0;                    ///< since one last got further than those before it
  std::int64_t resumed_crossings = 0;  ///< from which that one began
  int exit_status = 0;
  std::string message;  ///< the verdict, or the error

  [[nodiscard]] bool has_ended() const { return state >= State::done; }
  [[nodiscard]] std::string_view state_name() const {
    return state_names.at(static_cast<int>(state));
  }
};

/// Of a file that is absent, none. One that cannot be understood reads as a failed job.
std::optional<JobRecord> read_record(const std::filesystem::path& file);
void write_record(const JobRecord& record, const std::filesystem::path& file,
                  Durability durability);

}  // namespace viaduct
