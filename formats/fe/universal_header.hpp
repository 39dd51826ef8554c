// What the header of a dataset 55 or 2414 says about the values that follow it.
#pragma once

#include <string>
#include <vector>

#include "formats/fe/universal_file.hpp"

namespace viaduct::fe {

/// A field at the nodes, in one mode or one static load case.
struct UniversalHeader {
  enum class Field {
    displacement,
    reaction,
    load,
    internal_force,  ///< K·u, the sum of a load and a reaction
    stress           ///< or section force
  };

  Field field{};
  /// The name of each of a node's values: one of `universal_freedoms` or of `components`. It is
  /// empty for a value that is not read.
  std::vector<std::string_view> names;
  bool is_complex = false;
  bool is_of_code_aster = false;

  bool is_mode = false;
  int number = 0;     ///< of the mode or the load case; 0 if it has none
  std::string title;  ///< of a load case
  double frequency_hz = 0;
  std::optional<double> modal_mass;
};

constexpr std::array<std::string_view, 6> universal_freedoms{"x", "y", "z", "rx", "ry", "rz"};

/// Absent for any other result, such as a temperature or a step in time.
std::optional<UniversalHeader> read_universal_header(int dataset, UniversalFile& file);

/// An InputError with no place.
[[noreturn]] void refuse_complex_modes();

}  // namespace viaduct::fe
