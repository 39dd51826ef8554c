// Where a run's files go: into a folder, or into memory.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace viaduct {

/// The files of one run, by their names.
class ResultFiles {
 public:
  virtual ~ResultFiles() = default;

  virtual void write(std::string_view name, std::string_view text) = 0;
  /// To a table that grows as the run goes on.
  virtual void append(const std::string& name, std::string_view rows) = 0;
};

/// Those of a run that writes nothing to the disk.
struct HeldFiles final : ResultFiles, std::map<std::string, std::string> {
  void write(std::string_view name, std::string_view text) override {
    (*this)[std::string(name)] = text;
  }
  void append(const std::string& name, std::string_view rows) override {
    if (std::string& table = (*this)[name]; table.size() < max_appended) table += rows;
  }

  std::size_t max_appended = std::string::npos;  ///< a table that has so many bytes stops growing
};

}  // namespace viaduct
