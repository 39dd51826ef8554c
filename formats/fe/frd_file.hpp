// The blocks of CalculiX's result file, as the manual of cgx gives them under "Result Format".
#pragma once

#include <array>
#include <set>
#include <vector>

#include "formats/fe/line_reader.hpp"
#include "formats/fe/mesh.hpp"

namespace viaduct::fe {

/// What precedes the values of one result at the nodes.
struct FrdHeading {
  enum class Analysis { statics, modes, other };

  std::string name;  ///< such as DISP
  Analysis analysis = Analysis::other;
  int step = 0, mode = 0;
  double frequency_hz = 0;
  std::optional<double> modal_mass;
};

/// One element, with its nodes in the mesh's order.
struct FrdElement {
  Id id = 0;
  Shape shape{};
  bool is_spring = false;  ///< or a dashpot or a gap
  std::vector<Id> nodes;
};

/// A reader of one .frd file, in text or binary, block by block and record by record.
class FrdFile {
 public:
  enum class Block { nodes, elements, results, end };

  explicit FrdFile(const std::filesystem::path& path);

  /// It skips what is left of the present block.
  Block next_block();
  [[nodiscard]] const FrdHeading& heading() const { return heading_; }

  /// Moves to the next node of a block of nodes or results, if there is one.
  bool next_node();
  [[nodiscard]] Id node() const;
  /// One of the node's first six.
  [[nodiscard]] double value(std::size_t index) const;
  [[nodiscard]] Vector3 vector() const { return {value(0), value(1), value(2)}; }

  /// The same for a block of elements.
  bool next_element(FrdElement& element);

  [[nodiscard]] const LineReader& lines() const { return lines_; }

 private:
  enum class Format { short_text, long_text, floats, doubles };

  [[nodiscard]] bool is_text() const { return format_ <= Format::long_text; }
  [[nodiscard]] std::size_t id_width() const { return format_ == Format::short_text ? 5 : 10; }
  [[nodiscard]] int count_in(std::size_t start, std::size_t width) const;
  void read_remark();
  Block start(Block block);
  void read_heading();
  bool next_record();

  LineReader lines_;
  Block block_ = Block::end;
  Format format_{};
  FrdHeading heading_;
  std::optional<int> step_, mode_;
  std::optional<double> modal_mass_;
  std::set<std::int64_t> spring_materials_;
  std::int64_t records_left_ = 0;
  std::size_t values_ = 0;  ///< of each node
  std::span<const std::byte> record_;
};

}  // namespace viaduct::fe
