// Reads the mesh, the modes and the static subcases of Nastran's OUTPUT2 files.
#include "formats/fe/nastran_geometry.hpp"
#include "formats/fe/nastran_output.hpp"
#include "formats/fe/nastran_records.hpp"
#include "formats/fe/readers.hpp"

namespace viaduct::fe::nastran {
namespace {

/// More words than any record has.
constexpr std::size_t whole_record = std::size_t{1} << 40U;

/// Calls `use` with each row of the rest of a record.
template <class Use>
void for_each_row(Op2File& file, std::size_t width, Use use) {
  constexpr std::size_t rows_at_once = 1024;
  for (Words words; (words = file.take(rows_at_once * width)).size() > 0;) {
    if (words.size() % width != 0) refuse_damaged_op2();
    for (std::size_t i = 0; i < words.size(); i += width) use(words.part(i, width));
  }
}

[[noreturn]] void refuse_form(std::string_view entry) {
  throw InputError(
      "its {} entries are in no known form; write it with PARAM,OGEOM,NO and list the .bdf in "
      "`file` too",
      entry);
}

/// A record of GEOM1 starts with three words that tell its kind.
void read_geom1_record(Op2File& file, Geometry& geometry) {
  using enum Coordinates;
  static const std::map<std::int64_t, Coordinates> by_grids{
      {1801, rectangular}, {1701, cylindrical}, {1901, spherical}};
  static const std::map<std::int64_t, Coordinates> by_points{
      {2101, rectangular}, {2001, cylindrical}, {2201, spherical}};
  constexpr std::int64_t grid_code = 4501;
  const Words key = file.take(3);
  if (key.size() < 3) return;
  const std::int64_t code = key.integer(0);
  // Later versions put a row's size in the key, and may give each coordinate two words.
  const std::int64_t stated_size = key.integer(2) / 100'000;
  const std::size_t step = key.word_size == 4 && (stated_size == 11 || stated_size == 22) ? 2 : 1;
  const auto point = [&](const Words& row, std::size_t first) -> Vector3 {
    if (step == 1) return {row.real(first), row.real(first + 1), row.real(first + 2)};
    return {row.at<double>(first), row.at<double>(first + 2), row.at<double>(first + 4)};
  };
  if (code == grid_code) {
    for_each_row(file, 5 + 3 * step, [&](const Words& row) {
      if (row.integer(0) <= 0 || row.integer(1) < 0 || row.integer(1) > largest_id)
        refuse_form("GRID");
      geometry.grids.push_back(
          {row.integer(0), point(row, 2), row.integer(1), row.integer(2 + 3 * step)});
    });
  } else if (by_grids.contains(code)) {
    for_each_row(file, 6, [&](const Words& row) {
      geometry.systems[row.integer(0)] = {
          .coordinates = by_grids.at(code),
          .grids = std::array{row.integer(3), row.integer(4), row.integer(5)}};
    });
  } else if (by_points.contains(code)) {
    for_each_row(file, 4 + 9 * step, [&](const Words& row) {
      geometry.systems[row.integer(0)] = {
          by_points.at(code),
          row.integer(3),
          {point(row, 4), point(row, 4 + 3 * step), point(row, 4 + 6 * step)}};
    });
  }
}

/// Absent unless rows of this size have a number and nodes where they should.
std::optional<std::vector<ElementEntry>> elements_in(const Words& words, const ElementType& type,
                                                     std::size_t width) {
  if (words.size() % width != 0) return std::nullopt;
  const ShapeTraits traits = traits_of(type.quadratic);
  std::vector<ElementEntry> elements;
  for (std::size_t first = 0; first < words.size(); first += width) {
    ElementEntry& element = elements.emplace_back(ElementEntry{words.integer(first), &type});
    if (element.id <= 0 || element.id > largest_id) return std::nullopt;
    for (std::size_t i = 0; i < traits.nodes; ++i) {
      const Id node = words.integer(first + type.first_node + i);
      if (node < (i < traits.corners ? 1 : 0) || node > largest_id) return std::nullopt;
      element.nodes[i] = static_cast<std::int32_t>(node);
    }
  }
  return elements;
}

void read_geom2_record(Op2File& file, Geometry& geometry) {
  const Words key = file.take(3);
  if (key.size() < 3) return;
  for (const RefusedType& type : refused_types) {
    if (key.integer(0) == type.code && key.integer(2) == type.serial) type.refuse();
  }
  const auto* type = std::ranges::find_if(element_types, [&](const ElementType& own) {
    return key.integer(0) == own.code || key.integer(0) == own.later_code;
  });
  if (type == element_types.end()) return;
  // Nothing in the file says which version's rows it has.
  const Words words = file.take(whole_record);
  for (std::size_t width = type->fewest_words; width <= type->most_words; ++width) {
    if (const auto elements = elements_in(words, *type, width)) {
      geometry.elements.insert(geometry.elements.end(), elements->begin(), elements->end());
      return;
    }
  }
  refuse_form(type->name);
}

/// A table of results, by its name and by the code in its headings.
struct OutputTable {
  std::vector<std::string_view> names;
  std::vector<std::int64_t> codes;  ///< complex and SORT2 results have 1000 or more added
  Quantity quantity;
  bool is_in_basic_axes = false;
};

const OutputTable* output_table(std::string_view name) {
  static const std::vector<OutputTable> tables{
      {{"OUGV1", "OUG1", "OPHIG"}, {1, 7}, Quantity::displacement},
      {{"BOUGV1", "BOUG1", "BOPHIG", "OUGV1PAT"}, {1, 7}, Quantity::displacement, true},
      {{"OQG1", "OQGV1"}, {3}, Quantity::reaction},
      {{"OPG1", "OPGV1"}, {2}, Quantity::load},
      {{"OEF1", "OEF1X"}, {4}, Quantity::element_force},
      {{"OES1", "OES1X", "OES1X1"}, {5}, Quantity::element_stress}};
  const auto table = std::ranges::find_if(
      tables, [&](const OutputTable& own) { return std::ranges::count(own.names, name) > 0; });
  return table == tables.end() ? nullptr : &*table;
}

Geometry read_geometry(Op2File& file) {
  constexpr std::array tables{"GEOM1", "GEOM1S", "GEOM1N", "GEOM2", "GEOM2S", "GEOM2N"};
  Geometry geometry;
  std::set<std::string> seen;
  while (file.next_table()) {
    const std::string& name = file.table();
    if (output_table(name) != nullptr && !geometry.grids.empty() && !geometry.elements.empty())
      break;
    if (std::ranges::count(tables, name) == 0) continue;
    const bool has_nodes = name.starts_with("GEOM1");
    if (!seen.insert(name).second) refuse_superelements();
    while (file.next_record()) (has_nodes ? read_geom1_record : read_geom2_record)(file, geometry);
  }
  return geometry;
}

/// The places of the words in the record that heads each block of rows.
namespace ident {
constexpr std::size_t approach = 0, code = 1, element_type = 2, subcase = 3, mode = 4,
                      eigenvalue = 5, row_size = 9, stress_code = 10, thermal = 22, titles = 50,
                      title_size = 32, size = 146;
}

/// Absent unless it heads real modes or linear statics.
std::optional<Heading> heading_in(const Words& words, const OutputTable& table) {
  constexpr std::int64_t statics = 1, real_modes = 2, strain_bits = 0b1010;
  const std::int64_t approach = words.integer(ident::approach) / 10;
  const bool is_strain = table.quantity == Quantity::element_stress &&
                         (words.integer(ident::stress_code) & strain_bits) != 0;
  if ((approach != statics && approach != real_modes) || is_strain ||
      std::ranges::count(table.codes, words.integer(ident::code)) == 0 ||
      words.integer(ident::thermal) != 0)
    return std::nullopt;
  Heading heading{.quantity = table.quantity,
                  .number = words.integer(approach == statics ? ident::subcase : ident::mode),
                  .element_type = words.integer(ident::element_type),
                  .is_in_basic_axes = table.is_in_basic_axes};
  if (approach == real_modes) heading.eigenvalue = words.real(ident::eigenvalue);
  // Nastran adds words of its own in the second half of each.
  for (std::size_t i = 0; i < heading.titles.size(); ++i) {
    heading.titles[i] = words.part(ident::titles + i * ident::title_size, 16).text();
  }
  return heading;
}

void read_rows(Op2File& file, std::int64_t width, bool is_of_nodes, OutputBlock& block) {
  constexpr std::int64_t grid_point = 1, widest = 1000;
  if (width < 2 || width > widest) refuse_damaged_op2();
  std::vector<double> items;
  for_each_row(file, static_cast<std::size_t>(width), [&](const Words& row) {
    // The last digit tells where the output was sent.
    const Id id = row.integer(0) / 10;
    if (!block.wants(id) || (is_of_nodes && row.integer(1) != grid_point)) return;
    items.clear();
    for (std::size_t i = is_of_nodes ? 2 : 1; i < row.size(); ++i) items.push_back(row.real(i));
    block.add(id, items);
  });
}

/// Moves to a table's next heading.
std::optional<Words> next_ident(Op2File& file) {
  while (file.next_record()) {
    const Words words = file.take(ident::size + 1);
    if (words.size() == ident::size) return words;
    if (words.size() > 0) refuse_damaged_op2();
  }
  return std::nullopt;
}

/// Says whether it has any real modes or linear statics.
bool read_output(Op2File& file, const OutputTable& table, const Mesh& mesh, Results& results) {
  bool has_read = false;
  while (const auto words = next_ident(file)) {
    const std::optional<Heading> heading = heading_in(*words, table);
    const std::int64_t width = words->integer(ident::row_size);
    if (!file.next_record() || !heading) continue;
    has_read = true;
    OutputBlock block(*heading, mesh, results);
    if (block.is_wanted()) read_rows(file, width, is_nodal(table.quantity), block);
  }
  return has_read;
}

/// A row of LAMA, the summary of the real eigenvalues.
struct Root {
  std::int64_t mode;
  double eigenvalue, generalised_mass;
};

void read_roots(Op2File& file, std::vector<Root>& roots) {
  constexpr std::int64_t width = 7;
  while (const auto words = next_ident(file)) {
    const bool is_real = words->integer(ident::row_size) == width;
    if (!file.next_record() || !is_real) continue;
    for_each_row(file, width, [&](const Words& row) {
      roots.push_back({row.integer(0), row.real(2), row.real(5)});
    });
  }
}

void read_solutions(Op2File& file, const Mesh& mesh, Results& results) {
  std::vector<Root> roots;
  bool has_any = false, has_read = false;
  while (file.next_table()) {
    if (file.table() == "LAMA") {
      read_roots(file, roots);
    } else if (const OutputTable* table = output_table(file.table())) {
      has_any = true;
      has_read |= read_output(file, *table, mesh, results);
    }
  }
  if (has_any && !has_read) refuse_other_results();
  // The summary may have roots whose vectors were not found, or not saved.
  for (const auto& [number, eigenvalue, mass] : roots) {
    const auto mode = results.modes.find(static_cast<int>(number));
    if (mode != results.modes.end() && has_eigenvalue(mode->second, eigenvalue) && mass > 0 &&
        std::isfinite(mass))
      mode->second.modal_mass = mass;
  }
}

}  // namespace
}  // namespace viaduct::fe::nastran

void viaduct::fe::read_op2_mesh(const std::filesystem::path& file, Mesh& mesh) {
  try {
    nastran::Op2File records(file);
    const nastran::Geometry geometry = nastran::read_geometry(records);
    // Elements alone are of no use, and the deck that has their nodes has them too.
    if (!geometry.grids.empty()) add_geometry(geometry, file, mesh);
  } catch (const InputError& error) {
    throw nastran::placed(error, file);
  }
}

void viaduct::fe::read_op2_results(const std::filesystem::path& file, const Mesh& mesh,
                                   Results& results) {
  try {
    nastran::Op2File records(file);
    nastran::read_solutions(records, mesh, results);
  } catch (const InputError& error) {
    throw nastran::placed(error, file);
  }
}
