// Where a case came from.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace viaduct {

/// How a case comes by the files that it names. Without one, their paths start at the case file.
struct Finder {
  std::function<std::filesystem::path(const std::string& name)> file;
  /// The library to load in place of the case's own, or none if the routine may not run.
  std::function<std::optional<std::filesystem::path>(const std::filesystem::path& library,
                                                     const std::string& routine)>
      solver;
};

/// What every kind of case has.
struct CaseSource {
  std::string name;
  std::vector<std::filesystem::path> files;  ///< the case file, then every file that it reads
  std::string text;                          ///< the case file's
  std::vector<std::string> changes;          ///< the command line's "table.key=value"
  std::vector<std::string> warnings;
  Finder finder;
  bool resumes_format_1 = false;  ///< so it is read with the settings of such a checkpoint

  /// Every path that a case's text gives must pass through here.
  [[nodiscard]] std::filesystem::path locate(const std::string& written) const {
    if (finder.file) return finder.file(written);
    return files.empty() ? std::filesystem::path(written) : files.front().parent_path() / written;
  }
};

}  // namespace viaduct
