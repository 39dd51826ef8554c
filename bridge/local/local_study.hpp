// A whole case on this process's threads, with no MPI and no checkpoints.
#pragma once

#include "bridge/input/any_case.hpp"
#include "bridge/output/history_table.hpp"
#include "bridge/output/outcome.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

/// While any lives, BLAS has one thread, as in a worker, so that results have the program's bits.
/// The process then gets its own number back.
class SerialBlas {
 public:
  SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
  ~SerialBlas();
};

/// Makes a case that names a solver library an InputError, before the library is loaded. Only
/// a worker can be guarded against a routine that crashes.
void refuse_solvers(CaseSource& source);

/// How one bridge is studied.
struct LocalOptions {
  int threads = 1;
  Thoroughness thoroughness = Thoroughness::whole;
  std::size_t max_table_bytes = SIZE_MAX;  ///< a table that has so many stops growing
};

/// One bridge that has been studied. Its files are made when they are asked for.
class StudiedBridge {
 public:
  /// The case has been solved. Only a whole study has files.
  StudiedBridge(BridgeCase input, const LocalOptions& options);
  StudiedBridge(const StudiedBridge&) = delete;
  StudiedBridge& operator=(const StudiedBridge&) = delete;

  [[nodiscard]] const BridgeCase& input() const { return input_; }
  [[nodiscard]] const BridgeOutcome& outcome() const { return outcome_; }
  /// The tables, the summary and the verdict's text.
  [[nodiscard]] HeldFiles files(HistoryForm form = HistoryForm::text) const;
  [[nodiscard]] std::string report() const;
  /// It is made in a scratch folder under this one.
  [[nodiscard]] std::string workbook(const std::filesystem::path& scratch) const;

 private:
  BridgeCase input_;
  HeldFiles rows_;  // of the tables that grow
  BridgeOutcome outcome_;
};

/// Its verdict alone, on the calling thread.
Appraisal verdict_of(BridgeCase input);

/// The name under which a run's files hold the lines that the program prints.
constexpr const char* verdict_file = "verdict.txt";

/// These give all their files. A line's wait in a scratch folder under that one.
HeldFiles study_line(const LineCase& input, int threads, const std::filesystem::path& scratch);
HeldFiles study_records(const RecordsCase& input, bool with_report);

}  // namespace viaduct::bridge
