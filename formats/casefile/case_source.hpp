// Where a case came from.
#pragma once

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/file_stamp.hpp"
#include "formats/table_file.hpp"

namespace viaduct {

class TableReader;

/// A path as a case writes it, perhaps on Windows: with backslashes, and in any letter case.
std::filesystem::path path_from(const std::filesystem::path& folder, std::string written);

template <class T>
void add_new(const std::vector<T>& values, std::vector<T>& known) {
  for (const T& value : values) {
    if (std::ranges::count(known, value) == 0) known.push_back(value);
  }
}

/// The rules that find the files that a case names. Without them, paths start at the case file.
struct Finder {
  std::function<std::filesystem::path(const std::string& name)> file;
  /// The library to load in place of the case's own, or none if the routine may not run.
  std::function<std::optional<std::filesystem::path>(const std::filesystem::path& library,
                                                     const std::string& routine)>
      solver;
};

/// The origin of a case of any kind: its text, the changes to it, and the files that it reads.
struct CaseSource {
  CaseSource() = default;
  CaseSource(const std::filesystem::path& file, std::span<const std::string> its_changes,
             Finder its_finder = {})
      : name(file.stem()),
        files{file},
        changes(its_changes.begin(), its_changes.end()),
        finder(std::move(its_finder)) {}

  std::string name;
  std::vector<std::filesystem::path> files;  ///< the case file, then every file that it reads
  std::string text;                          ///< the case file's
  std::vector<std::string> changes;          ///< as `parse_document` takes them
  std::vector<std::string> warnings;
  Finder finder;
  std::map<std::string, HeldTable> held_tables{};  ///< by the names that its text gives as files
  bool resumes_format_1 = false;  ///< so it is read with the settings of such a checkpoint

  std::vector<std::string> readings{};  ///< how each table's columns were taken
  std::map<std::filesystem::path, FileStamp>
      stamps{};  ///< of the files, from before they were read

  /// What `read_once` has read. A case that is made of many, as a line is, passes it on.
  std::map<std::string, std::shared_ptr<const void>> already_read;

  /// The key must tell this value from any other, of any type.
  template <class Read, class Value = std::invoke_result_t<Read>>
  std::shared_ptr<const Value> read_once(const std::string& key, const Read& read) {
    std::shared_ptr<const void>& known = already_read[key];
    if (!known) known = std::make_shared<const Value>(read());
    return std::static_pointer_cast<const Value>(known);
  }

  /// Every path that a case's text gives must pass through here.
  [[nodiscard]] std::filesystem::path locate(const std::string& written) const;
  /// Before the file is read.
  const std::filesystem::path& add_file(const std::filesystem::path& file);
  /// Once the table has been read.
  void note(const TableReader& table);
  /// Takes over the files, warnings and readings of a case that is a part of this one.
  void add_notes_of(CaseSource& part);
  /// Call it once all files are read, so that none is used in two versions. Throws an InputError.
  void require_unchanged() const;
};

}  // namespace viaduct
