// One file of a network's examples, given as a device keeps them.
#pragma once

#include <optional>

#include "apps/network/example_file.hpp"
#include "neural/training_problem.hpp"

namespace viaduct::network {

/// Whether a file stores an image's channel axis before or after its rows and columns.
enum class Channels { first, last };

/// A file of examples, read in the layout that a device keeps.
/// Any fault is an InputError that names the file.
class DataFile {
 public:
  /// Where the order of the channels is not given, they are the side that is four or less.
  DataFile(const std::filesystem::path& path, ExampleFile file, std::optional<Channels> channels);

  /// For labels that were saved as one row.
  void turn();
  void keep_as_floats() { is_bytes = false; }

  /// Gives the examples in turn, some whole ones at a time, with the channels of a pixel together.
  void scan(const ExampleFile::Take& take) const;

  std::string name;
  std::int64_t count;
  Extent extent{};
  bool is_bytes;

 private:
  template <class Entry>
  void give(std::span<const Entry> entries, const ExampleFile::Take& take) const;

  ExampleFile file_;
  bool is_planar_ = false;
};

std::int64_t count_of(std::span<const DataFile> files);

}  // namespace viaduct::network
