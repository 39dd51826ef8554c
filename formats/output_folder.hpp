// A folder of results that is replaced only when the new ones are whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/digest.hpp"
#include "formats/file_lock.hpp"
#include "formats/output_file.hpp"
#include "formats/result_files.hpp"

namespace viaduct {

/// The length and the checksum that a growing table had at a checkpoint.
struct TableMark {
  std::string name;
  std::uint64_t bytes = 0, digest = 0;

  void serialize(auto& archive) { archive(name, bytes, digest); }
};

/// A run's folder of results, which are replaced only when the new ones are whole.
/// New files wait in a hidden subfolder until `commit`. Without one they are removed, unless a
/// checkpoint lies among them.
class OutputFolder final : public ResultFiles {
 public:
  /// A folder that cannot be written, or that another run is still writing after that long, is an
  /// InputError. A commit that was cut short is completed.
  explicit OutputFolder(std::filesystem::path path, double patience_seconds = 0);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder() override;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path checkpoint() const { return staging_ / "checkpoint"; }
  [[nodiscard]] std::filesystem::path checkpoint_set_aside() const {
    return path_ / ".partial.old" / "checkpoint";
  }
  [[nodiscard]] bool has_checkpoint() const;

  /// Moves a checkpoint and its tables out of the way, if there is one, and says where to.
  std::optional<std::filesystem::path> set_checkpoint_aside();

  /// Where a new file waits.
  [[nodiscard]] std::filesystem::path staged(std::string_view name) const {
    return staging_ / name;
  }
  void write(std::string_view name, std::string_view text) override;
  void append(const std::string& name, std::string_view rows) override;

  /// Of every such table, whose rows are then with the system.
  std::vector<TableMark> marks();
  /// Cuts the tables back to these marks. If one does not fit its mark, changes nothing and
  /// returns its name.
  std::optional<std::string> rewind(std::span<const TableMark> marks);

  /// Once they are whole.
  void close_tables();
  /// Replaces the named files, and removes those not written again. The last name goes first and
  /// comes back last, so whenever it is present the others belong to it.
  void commit(std::span<const std::string_view> names, Durability durability);

 private:
  struct Table {
    OutputFile file;
    Digest digest;
  };

  void complete_commit() const;

  std::filesystem::path path_, staging_;
  bool created_ = false;
  std::optional<FileLock> lock_;
  std::map<std::string, Table> tables_;
};

}  // namespace viaduct
