// The tables that describe a finite-element model.
#include "formats/fe/table_kinds.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/names.hpp"
#include "formats/fe/results.hpp"

namespace viaduct::fe {
namespace {
namespace table_kinds {

using Names = std::vector<std::string>;
using Columns = std::vector<Column>;

Column label(std::string key, Names names = {}) {
  return {std::move(key), std::move(names), Column::Holds::text};
}

Column number(std::string key, Names names = {}) {
  Column column{std::move(key), std::move(names), Column::Holds::number};
  column.names.push_back(column.stem());
  return column;
}

Columns operator+(Columns one, const Columns& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

Column node_column() {
  return number("node", {"Joint", "Node No", "Node ID", "Node number", "Knoten", "Knoten Nr"});
}

// SAP2000 has both the objects that were drawn and the elements into which it cuts them.
Columns element_columns() {
  return {label("element", {"Elem", "Element No", "Element ID", "Frame", "Area", "Solid", "Member",
                            "Member No"}),
          label("cut element", {"FrameElem", "AreaElem", "SolidElem"})};
}

Columns solution_columns() {
  return {label("mode", {"Mode No", "Mode number", "Mode shape", "Mode shape No"}),
          label("case", {"Load case", "OutputCase", "Load", "LC"}), label("case type"),
          label("step type"), label("step number", {"StepNum"})};
}

Columns node_table() {
  return {node_column(),
          label("row", {"JointElem", "No", "Nr"}),
          number("x_m", {"Coordinate X"}),
          number("y_m", {"Coordinate Y"}),
          number("z_m", {"Coordinate Z"}),
          number("global_x_m"),
          number("global_y_m"),
          number("global_z_m")};
}

Columns element_table() {
  Columns columns =
      element_columns() + Columns{label("type", {"Element type"}), label("NumJoints")};
  for (std::size_t i = 1; i <= max_element_nodes; ++i) {
    Column& column = columns.emplace_back(label(fmt::format("node_{}", i)));
    for (const char* word : {"Joint", "ElemJt", "Node No"}) {
      column.names.push_back(fmt::format("{} {}", word, i));
      if (i <= 2) column.names.push_back(fmt::format("{} {}", word, i == 1 ? 'I' : 'J'));
    }
    if (i <= 2) column.names.emplace_back(i == 1 ? "Node I" : "Node J");
  }
  return columns;
}

// An effective or participating mass is not a modal mass, so no such heading is among these.
Columns mode_table() {
  return solution_columns() +
         Columns{
             number("frequency_hz",
                    {"Natural frequency", "Natural frequency f", "Freq", "f", "Eigenfrequency"}),
             number("frequency_rad_per_sec", {"Circular frequency", "CircFreq", "omega", "ω",
                                              "Angular frequency", "Angular frequency ω"}),
             number("period_s", {"Natural period", "Natural period T", "T"}),
             number("modal_mass_kg", {"Generalised mass", "Generalized mass", "Modal mass Mi"})};
}

/// A column for each axis. In a name, {0} is the axis's letter and {1} its number.
Columns triple(std::string_view key, std::initializer_list<std::string_view> names = {}) {
  Columns columns;
  for (int axis = 1; const char letter : {'x', 'y', 'z'}) {
    const auto spelt = [&](std::string_view name) {
      return fmt::format(fmt::runtime(name), letter, axis);
    };
    Names own;
    std::ranges::transform(names, std::back_inserter(own), spelt);
    columns.push_back(number(spelt(key), own));
    ++axis;
  }
  return columns;
}

Columns displacement_table() {
  return Columns{node_column()} + solution_columns() + triple("u{0}_m", {"U{1}", "D{0}"}) +
         triple("r{0}_rad", {"R{1}", "UR{1}", "phi {0}", "φ{0}"});
}

// RFEM's PX, PY and PZ are left out: they act on the support, and not on the structure.
Columns force_table() {
  return Columns{node_column()} + solution_columns() + triple("f{0}_N", {"F{1}"}) +
         triple("m{0}_Nm", {"M{1}"}) + triple("reaction_f{0}_N", {"Reaction {0}", "RF{1}"}) +
         triple("reaction_m{0}_Nm", {"RM{1}"}) + triple("load_f{0}_N", {"Load {0}"}) +
         triple("load_m{0}_Nm");
}

Columns value_table() {
  // clang-format off
  static const std::map<std::string_view, Names> usual{
      {"sxx", {"S11"}}, {"syy", {"S22"}}, {"szz", {"S33"}},
      {"sxy", {"S12"}}, {"syz", {"S23"}}, {"szx", {"S13", "sxz"}},
      {"sxx_top", {"S11Top"}}, {"syy_top", {"S22Top"}}, {"sxy_top", {"S12Top"}},
      {"sxx_bottom", {"S11Bot"}}, {"syy_bottom", {"S22Bot"}}, {"sxy_bottom", {"S12Bot"}},
      {"N", {"P", "Axial"}}, {"Vy", {"V2", "Shear-y"}}, {"Vz", {"V3", "Shear-z"}},
      {"T", {"Torsion", "MT"}}, {"My", {"M2", "Moment-y"}}, {"Mz", {"M3", "Moment-z"}},
      {"nxx", {"F11"}}, {"nyy", {"F22"}}, {"nxy", {"F12"}}, {"qx", {"V13"}}, {"qy", {"V23"}},
      {"mxx", {"M11"}}, {"myy", {"M22"}}, {"mxy", {"M12"}}};
  // clang-format on
  constexpr std::array units{"Pa", "N", "Nm", "N_per_m", "Nm_per_m"};  // by Dimension
  Columns columns = Columns{node_column(), number("station"), label("part")} + element_columns() +
                    solution_columns();
  for (const auto& [name, dimension] : components) {
    columns.push_back(
        number(fmt::format("{}_{}", name, units.at(static_cast<std::size_t>(dimension))),
               usual.contains(name) ? usual.at(name) : Names{}));
  }
  return columns;
}

const std::vector<HeadingIndex>& indices() {
  static const std::vector<HeadingIndex> by_kind{
      HeadingIndex(node_table()),  HeadingIndex(element_table()),
      HeadingIndex(mode_table()),  HeadingIndex(displacement_table()),
      HeadingIndex(force_table()), HeadingIndex(value_table())};
  return by_kind;
}

std::vector<TableKind> kinds_of(const std::vector<std::string>& headings) {
  std::set<std::string> keys;
  for (const HeadingIndex& index : indices()) {
    for (const std::string& heading : headings) {
      if (const auto found = index.find(heading)) keys.insert(index.columns()[found->column].key);
    }
  }
  const auto has = [&](const auto&... any) { return (keys.contains(any) || ...); };
  const bool has_solution = has("mode", "case");
  const bool has_element = has("element", "cut element");
  const bool has_forces = has("fz_N", "reaction_fz_N", "load_fz_N", "fx_N");
  const bool has_values =
      std::ranges::any_of(std::span(columns_of(TableKind::values)).last(components.size()),
                          [&](const Column& column) { return has(column.key); });

  using enum TableKind;
  std::vector<TableKind> kinds;
  const auto add = [&](TableKind kind, bool fits) {
    if (fits) kinds.push_back(kind);
  };
  add(nodes, has("node", "row") && has("x_m", "global_x_m") && has("y_m", "global_y_m"));
  add(elements, has_element && has("node_1") && !has_solution);
  // T is a period, unless it is given at nodes or elements.
  add(modes, has("mode", "step number") && !has_element && !(has("node") && has("T_Nm")) &&
                 has("frequency_hz", "frequency_rad_per_sec", "period_s", "modal_mass_kg"));
  add(displacements, has_solution && has("node") && has("ux_m", "uy_m", "uz_m"));
  add(forces, has_solution && has("node") && has_forces && !has_element);
  add(values, has_solution && (has("node") || has_element) && has_values && !has_forces);
  return kinds;
}

/// As in "Node, Mode 1, Mode 2". Such a table does not say along which axis its numbers are.
bool has_column_per_mode(const std::vector<std::string>& headings) {
  const auto names = [&](const std::string& word) {
    return std::ranges::any_of(
        headings, [&](const std::string& heading) { return folded(heading).starts_with(word); });
  };
  return (names("node") || names("joint")) && names("mode1");
}

/// `wide` gets the place of headings that have a column for each mode.
std::vector<FoundTable> tables_on(const TablePage& page, const std::filesystem::path& file,
                                  std::string& wide) {
  constexpr int max_rows_above_header = 100;
  for (const char separator : page.separators()) {
    std::string label = page.sheet.value_or(file.filename().string());
    const RowStream next = page.rows(separator);
    std::optional<Row> row;
    for (int count = 0; count <= max_rows_above_header && (row = next()); ++count) {
      if (std::ranges::count(row->cells, "AngleA") > 0 && row->cells[0] == "Joint") {
        throw InputError(
            "{}:{}: these joints have results in axes of their own; turn those results into the "
            "global axes, and remove this table",
            page.name, row->line);
      }
      std::vector<FoundTable> tables;
      for (const TableKind kind : kinds_of(row->cells))
        tables.push_back({kind, {file, page.sheet}, folded(label)});
      if (!tables.empty()) return tables;
      if (has_column_per_mode(row->cells)) wide = fmt::format("{}:{}", page.name, row->line);
      label += row->cells.front();
    }
  }
  return {};
}

[[noreturn]] void refuse_column_per_mode(const std::string& place) {
  throw InputError(
      "{}: this table has a column for each mode; give it a row for each mode and node, under the "
      "headings mode,node,ux,uy,uz, or mode,node,uz if z is up",
      place);
}

}  // namespace table_kinds
}  // namespace

std::vector<FoundTable> find_tables(std::span<const std::filesystem::path> files) {
  std::vector<FoundTable> tables;
  std::string wide;
  for (const std::filesystem::path& file : files) {
    std::error_code unknown;
    if (const auto bytes = std::filesystem::file_size(file, unknown);
        !unknown && std::cmp_greater(bytes >> 20U, model_table_limits.mebibytes - 1)) {
      throw InputError(
          "{}: a table holds under {} MiB; export only the deck's nodes, or fewer modes",
          file.string(), model_table_limits.mebibytes);
    }
    const std::size_t before = tables.size();
    for (const TablePage& page : pages_of({file}, model_table_limits))
      std::ranges::move(table_kinds::tables_on(page, file, wide), std::back_inserter(tables));
    if (tables.size() > before) continue;
    if (wide.starts_with(file.string())) table_kinds::refuse_column_per_mode(wide);
    throw InputError(
        "{}:1: no row has the headings of a model's table; write them as in node,x,y,z or "
        "element,node_1,node_2 or mode,frequency_hz,modal_mass or mode,node,ux,uy,uz",
        file.string());
  }
  // Beside the shapes, such a sheet may only serve a chart.
  if (!wide.empty() && std::ranges::count(tables, TableKind::displacements, &FoundTable::kind) == 0)
    table_kinds::refuse_column_per_mode(wide);
  std::ranges::stable_sort(tables, {}, &FoundTable::kind);
  return tables;
}

const std::vector<Column>& columns_of(TableKind kind) {
  return table_kinds::indices()[static_cast<std::size_t>(kind)].columns();
}

}  // namespace viaduct::fe
