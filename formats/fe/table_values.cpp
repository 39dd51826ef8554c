// The stresses and section forces in one of a model's tables.
#include "formats/fe/table_values.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "formats/fe/repeats.hpp"
#include "formats/fe/table_solutions.hpp"

namespace viaduct::fe {
namespace {
namespace table_values {

/// The column of one component.
struct Source {
  std::size_t column;
  std::string_view name, name_at_end;  ///< only a beam's has the second
};

std::vector<Source> sources_in(const ModelTable& table) {
  const auto component = [](const std::string& name) {
    const auto* found = std::ranges::find(components, name, &Component::name);
    return found == components.end() ? std::string_view() : found->name;
  };
  std::vector<Source> sources;
  for (const Column& column : columns_of(TableKind::values)) {
    const std::string name = column.stem();
    if (const auto found = table.column(column.key); found && !component(name).empty())
      sources.push_back({*found, component(name), component(name + "_end")});
  }
  return sources;
}

/// A reader of one table's rows.
class Rows {
 public:
  Rows(ModelTable& table, const ModelTables& tables, Results& results)
      : table_(&table),
        tables_(&tables),
        results_(&results),
        solutions_(table, results),
        sources_(sources_in(table)),
        element_(table.any_column({"element", "cut element"})),
        node_(table.column("node")),
        station_(table.column("station")),
        part_(table.column("part")) {}

  void read_row() {
    read_site();
    if (!solutions_.read() || !site_ || !results_->wanted.contains(*site_)) return;
    if (part_ && table_->text(*part_).find_first_of("IJij") != 0) return;
    const std::optional<double> position = position_on_beam();
    for (const Source& source : sources_) {
      // A beam's stresses have a row for each point of its section, and cannot be told apart.
      if (table_->text(source.column).empty() || (position && source.name_at_end.empty())) continue;
      const double value =
          table_->plain_number(source.column) * tables_->factor(*table_, source.column);
      const Key key{&solutions_.solution(), *site_, &source};
      if (position) {
        along_beams_[key].emplace_back(*position, value);
      } else if (element_ && node_ && source.name_at_end.empty()) {
        if (!at_nodes_[key].try_emplace(std::string(table_->text(*node_)), value).second)
          throw InputError("this element has two values at one node; export only one of them");
      } else {
        set_once(solutions_.solution(), *site_, source.name, value);
      }
    }
  }

  void finish() const {
    for (const auto& [key, rows] : along_beams_) {
      const auto& [solution, site, source] = key;
      const auto [start, end] = std::ranges::minmax_element(rows, {}, &Station::first);
      // An end offset moves the first station into the beam.
      if (start->first == 0 || start->first < end->first)
        set_once(*solution, site, source->name, start->second);
      if (start->first < end->first || (part_ && end->first > 0))
        set_once(*solution, site, source->name_at_end, end->second);
    }
    for (const auto& [key, rows] : at_nodes_) {
      const auto& [solution, site, source] = key;
      double sum = 0;
      for (const auto& [node, value] : rows) sum += value;
      set_once(*solution, site, source->name, sum / static_cast<double>(rows.size()));
    }
  }

 private:
  using Key = std::tuple<Solution*, Site, const Source*>;
  using Station = std::pair<double, double>;  // its position and its value

  /// An empty cell repeats the one above. An element with a name cannot be asked for.
  void read_site() {
    if (const std::string_view cell = table_->text_in(element_); !cell.empty()) {
      const auto id = whole_number(cell);
      site_ = id ? std::optional(Site{Site::Kind::element, *id}) : std::nullopt;
    } else if (node_ && !table_->text(*node_).empty()) {
      if (element_)
        throw InputError("this row has no element; fill it in, or give nodes a table of their own");
      site_ = Site{Site::Kind::node, table_->node_number(*node_)};
    }
  }

  /// SAP2000 gives a station. MIDAS gives a part: "I[12]", "2/4" or "J[13]".
  std::optional<double> position_on_beam() {
    if (!element_) return std::nullopt;
    if (station_) return table_->plain_number(*station_);
    if (!part_) return std::nullopt;
    return boost::istarts_with(table_->text(*part_), "I") ? 0 : 1;
  }

  ModelTable* table_;
  const ModelTables* tables_;
  Results* results_;
  SolutionColumns solutions_;
  std::vector<Source> sources_;
  std::optional<std::size_t> element_, node_, station_, part_;
  std::optional<Site> site_;
  std::map<Key, std::vector<Station>> along_beams_;
  std::map<Key, std::map<std::string, double>> at_nodes_;
};

}  // namespace table_values
}  // namespace

void read_table_values(ModelTable& table, const ModelTables& tables, Results& results) {
  if (results.wanted.empty()) return;
  table_values::Rows rows(table, tables, results);
  table.for_each_row([&] { rows.read_row(); });
  table.with_place([&] { rows.finish(); });
}

}  // namespace viaduct::fe
