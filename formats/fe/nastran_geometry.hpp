// Nastran's grid points, coordinate systems and elements, from bulk data or from an OUTPUT2 file.
#pragma once

#include <filesystem>
#include <map>
#include <string_view>

#include "base/error.hpp"
#include "formats/fe/mesh.hpp"

namespace viaduct::fe::nastran {

/// Nastran's own limit on the number of a node or an element.
constexpr Id largest_id = 99'999'999;

/// One kind of element, as both formats have it.
struct ElementType {
  std::string_view name;
  Shape linear, quadratic;
  std::size_t first_node;  ///< its place among the fields, where the element's number is the 0th
  int code;                ///< the first word of its record in GEOM2
  std::size_t fewest_words, most_words;  ///< of one element there, by Nastran's version
  int later_code = code;                 ///< in later versions of NX
};

constexpr auto element_types = [] {
  using enum Shape;
  // clang-format off
  return std::to_array<ElementType>({
      {"CROD",   rod,    rod,     2, 3001,  4,  4},
      {"CONROD", rod,    rod,     1, 1601,  8,  8},
      {"CTUBE",  rod,    rod,     2, 3701,  4,  4},
      {"CBAR",   beam2,  beam2,   2, 2408, 16, 16},
      {"CBEAM",  beam2,  beam2,   2, 5408, 18, 18},
      {"CTRIA3", tri3,   tri3,    2, 5959, 13, 14, 15301},
      {"CTRIAR", tri3,   tri3,    2, 9200, 13, 14},
      {"CTRIA6", tri3,   tri6,    2, 4801, 13, 15, 15801},
      {"CQUAD4", quad4,  quad4,   2, 2958, 13, 15, 15401},
      {"CQUADR", quad4,  quad4,   2, 8009, 14, 15},
      {"CQUAD8", quad4,  quad8,   2, 4701, 16, 18, 15901},
      {"CTETRA", tet4,   tet10,   2, 5508, 12, 12},
      {"CPENTA", wedge6, wedge15, 2, 4108, 17, 17},
      {"CHEXA",  hex8,   hex20,   2, 7308, 22, 22}});
  // clang-format on
}();

/// An element with no Shape. To leave it out would leave a hole in the deck.
struct RefusedType {
  std::string_view name;
  int code, serial;  ///< the first and third words of its record in GEOM2
  std::string_view substitute;

  [[noreturn]] void refuse() const {
    throw InputError("{} elements are not read; use {} in their place", name, substitute);
  }
};

constexpr auto refused_types = std::to_array<RefusedType>({{"CPYRAM", 17200, 1000, "CTETRA"},
                                                           {"CBEAM3", 15418, 610, "CBEAM"},
                                                           {"CBEND", 4601, 298, "CBEAM"}});

enum class Coordinates { rectangular, cylindrical, spherical };

/// A CORD1 or CORD2 entry: an origin, a point on the z axis, and a point in the x-z plane.
struct SystemEntry {
  Coordinates coordinates{};
  Id reference = 0;  ///< the system of `points`
  std::array<Vector3, 3> points{};
  std::optional<std::array<Id, 3>> grids{};  ///< which a CORD1 has in place of the points
};

/// A GRID entry. Each system is absent where it is left to GRDSET.
struct Grid {
  Id id = 0;
  Vector3 position;
  std::optional<Id> position_system, result_system;  ///< CP and CD
  long line = 0;
};

/// An element's entry, with its nodes in Nastran's order. A middle node that is left out is 0.
struct ElementEntry {
  Id id = 0;
  const ElementType* type = nullptr;
  std::array<std::int32_t, 20> nodes{};
  long line = 0;
};

/// The entries of one file, which may come in any order.
struct Geometry {
  std::vector<Grid> grids;
  std::map<Id, SystemEntry> systems;
  std::vector<ElementEntry> elements;
  Id position_system = 0, result_system = 0;  ///< of GRDSET
};

/// Adds the nodes in the basic system, and the elements that the mesh does not have yet.
void add_geometry(const Geometry& geometry, const std::filesystem::path& file, Mesh& mesh);

/// The same error with its place, which is the file and any line but 0, unless it has one.
InputError placed(const InputError& error, const std::filesystem::path& file, long line = 0);

/// For a model whose parts have axes and numbers of their own.
[[noreturn]] void refuse_superelements();

}  // namespace viaduct::fe::nastran
