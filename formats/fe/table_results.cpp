// The modes and static load cases in a model's tables.
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <numbers>

#include "formats/fe/readers.hpp"
#include "formats/fe/repeats.hpp"
#include "formats/fe/table_solutions.hpp"
#include "formats/fe/table_values.hpp"

namespace viaduct::fe {
namespace {
namespace table_results {

/// The three columns of a vector.
class VectorColumns {
 public:
  /// In `key`, {} is the axis. A table has all three columns or none, or else one if it
  /// `may_be_single`. The other components are then zero.
  VectorColumns(ModelTable& table, std::string_view key, bool may_be_single = false)
      : table_(&table) {
    std::vector<std::string> keys;
    for (const char axis : {'x', 'y', 'z'}) keys.push_back(fmt::format(fmt::runtime(key), axis));
    const auto count =
        std::ranges::count_if(keys, [&](const auto& own) { return table.column(own).has_value(); });
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (count <= (may_be_single ? 1 : 0) && !table.column(keys[axis])) continue;
      columns_.push_back(table.required_column(keys[axis], "a vector has all three components"));
      axes_.push_back(axis);
    }
  }

  [[nodiscard]] const std::vector<std::size_t>& columns() const { return columns_; }
  [[nodiscard]] bool is_filled() const {
    return std::ranges::any_of(columns_, [&](std::size_t i) { return !table_->text(i).empty(); });
  }

  /// In the model's units.
  Vector3 read(const ModelTables& tables) {
    for (std::size_t i = factors_.size(); i < columns_.size(); ++i)
      factors_.push_back(tables.factor(*table_, columns_[i]));
    return read_times(factors_);
  }

  Vector3 read_plain() { return read_times(std::array{1.0, 1.0, 1.0}); }

 private:
  Vector3 read_times(std::span<const double> factors) {
    std::array<double, 3> parts{};
    for (std::size_t i = 0; i < columns_.size(); ++i)
      parts.at(axes_[i]) = factors[i] * table_->plain_number(columns_[i]);
    return {parts[0], parts[1], parts[2]};
  }

  ModelTable* table_;
  std::vector<std::size_t> columns_, axes_;
  std::vector<double> factors_;
};

/// What the tables say of one mode, besides its shape.
struct ModeNotes {
  bool has_frequency = false;
  bool has_plain_mass = false;  ///< a mass, which belongs to the shape's numbers as they stand
  std::optional<double> shape_factor;
  std::string place;  ///< of its shape
};

/// A reader of all tables of results.
class Reader {
 public:
  Reader(const ModelTables& tables, const Mesh& mesh, Results& results)
      : tables_(&tables), mesh_(&mesh), results_(&results) {}

  void read_modes(ModelTable& table) {
    const auto frequency = table.any_column({"frequency_hz", "frequency_rad_per_sec", "period_s"});
    const auto mass = table.column("modal_mass_kg");
    SolutionColumns columns(table, *results_);
    table.for_each_row([&] {
      if (!columns.read() || columns.mode() == nullptr) return;
      if (!table.text_in(frequency).empty()) read_frequency(table, *frequency, *columns.mode());
      if (!table.text_in(mass).empty()) read_modal_mass(table, *mass, *columns.mode());
    });
  }

  void read_displacements(ModelTable& table) {
    VectorColumns translation(table, "u{}_m", true);
    VectorColumns rotation(table, "r{}_rad");
    if (translation.columns().empty())
      throw InputError("{}: ux, uy and uz are missing; keep one table to a file", table.place());
    const bool is_plain =
        tables_->allows_plain_shapes() &&
        std::ranges::none_of(translation.columns(), [&](auto i) { return !!table.unit_of(i); });
    const Mode* noted = nullptr;
    for_each_node(table, [&](const SolutionColumns& own, Node node) {
      const bool is_plain_shape = is_plain && own.mode() != nullptr;
      set_once(*results_, own.solution().translations, *mesh_, node,
               is_plain_shape ? translation.read_plain() : translation.read(*tables_));
      if (rotation.is_filled())
        set_once(*results_, own.solution().rotations, *mesh_, node, rotation.read(*tables_));
      if (own.mode() == nullptr || std::exchange(noted, own.mode()) == own.mode()) return;
      ModeNotes& notes = notes_[own.mode()];
      notes.place = table.place();
      shapes_page_ = table.layout().page.name;
      for (const std::size_t column : translation.columns()) {
        const double factor = is_plain ? 1 : tables_->factor(table, column);
        if (notes.shape_factor.value_or(factor) != factor)
          throw InputError("this mode's shape has two units; give all of it in one");
        notes.shape_factor = factor;
      }
    });
  }

  void read_forces(ModelTable& table) {
    std::vector<ForceColumns> kinds;
    for (const std::string prefix : {"", "reaction_", "load_"}) {
      VectorColumns force(table, prefix + "f{}_N");
      if (force.columns().empty()) continue;
      VectorColumns moment(table, prefix + "m{}_Nm");
      kinds.push_back({prefix.empty() ? holds_loads(table) : prefix == "load_", force, moment});
    }
    std::map<std::vector<NodalForce>*, std::vector<NodalForce>> more;
    for_each_node(table, [&](const SolutionColumns& own, Node node) {
      for (auto& [are_loads, force, moment] : kinds) {
        if ((are_loads && own.mode() != nullptr) || !(force.is_filled() || moment.is_filled()))
          continue;
        more[are_loads ? &own.load_case()->loads : &own.solution().reactions].push_back(
            nodal_force(*mesh_, node, force.read(*tables_),
                        moment.is_filled() ? moment.read(*tables_) : Vector3{}));
      }
    });
    table.with_place([&] {
      for (const auto& [all, forces] : more) add_once(*all, forces);
    });
  }

  /// A shape that is multiplied by k has k² times the modal mass.
  void finish() {
    for (auto& [number, mode] : results_->modes) {
      const auto found = notes_.find(&mode);
      if (found == notes_.end()) continue;
      const ModeNotes& notes = found->second;
      const double factor = notes.shape_factor.value_or(1);
      if (!notes.has_frequency && notes.shape_factor) {
        throw InputError("{}: mode {} has no frequency; add it to a table of mode and frequency_hz",
                         notes.place, number);
      }
      if (!mode.modal_mass && factor != 1) {
        throw InputError(
            "{}: mode {} is not in the nodes' unit of length, so its scaling is in doubt; add its "
            "modal mass, or give it in that unit",
            notes.place, number);
      }
      if (mode.modal_mass && notes.has_plain_mass) *mode.modal_mass *= factor * factor;
    }
    check_shapes_are_whole();
  }

 private:
  /// The columns of one kind of force in a table.
  struct ForceColumns {
    bool are_loads;
    VectorColumns force, moment;
  };

  /// A table that is cut off between two rows shows it only by what it lacks.
  void check_shapes_are_whole() const {
    if (shapes_page_.empty()) return;
    const auto has = [](const Mode& mode, std::size_t node) {
      return !mode.translations.empty() && !std::isnan(mode.translations[3 * node]);
    };
    std::vector<bool> is_saved(mesh_->size());
    for (const auto& [number, mode] : results_->modes) {
      for (std::size_t node = 0; node < is_saved.size(); ++node)
        if (has(mode, node)) is_saved[node] = true;
    }
    for (const auto& [number, mode] : results_->modes) {
      for (std::size_t node = 0; node < is_saved.size(); ++node) {
        if (!is_saved[node] || has(mode, node)) continue;
        const auto notes = notes_.find(&mode);
        const bool has_rows = notes != notes_.end() && notes->second.shape_factor;
        throw InputError(
            "{}: mode {} has no row for node {}, which another mode has; add it, or export the "
            "table again if it is cut short",
            has_rows ? notes->second.place : shapes_page_, number, mesh_->ids()[node]);
      }
    }
  }

  /// Reactions and loads may have the same headings. SAP2000's results are always reactions.
  static bool holds_loads(const ModelTable& table) {
    if (table.column("mode") || table.column("case type") ||
        boost::contains(table.label, "reaction"))
      return false;
    if (boost::contains(table.label, "loads")) return true;
    throw InputError(
        "{}: these forces could be reactions or loads; put \"reactions\" or \"loads\" in the name "
        "of the file or the sheet",
        table.place());
  }

  template <class Take>
  void for_each_node(ModelTable& table, const Take& take) {
    const std::size_t column = table.required_column("node", "each row is that of one node");
    SolutionColumns columns(table, *results_);
    std::optional<Id> id;
    table.for_each_row([&] {
      if (!id || !table.text(column).empty()) id = table.node_number(column);
      if (!columns.read()) return;
      if (const auto node = mesh_->find(*id)) take(columns, *node);
    });
  }

  // A period is rounded more coarsely than a frequency.
  void read_frequency(ModelTable& table, std::size_t column, Mode& mode) {
    const std::string& key = table.key_at(column).key;
    const bool is_period = key == "period_s";
    const double value = table.plain_number(column) * tables_->factor(table, column);
    const double cycle = key == "frequency_rad_per_sec" ? 2 * std::numbers::pi : 1;
    const double hertz = is_period ? 1 / value : value / cycle;
    if (!std::isfinite(hertz)) throw InputError("this mode has no finite frequency; correct it");
    ModeNotes& notes = notes_[&mode];
    if (notes.has_frequency && std::abs(std::max(hertz, 0.0) - mode.frequency_hz) > 0.01 * hertz)
      throw InputError("this mode has two frequencies; export only one modal analysis");
    if (!notes.has_frequency || !is_period) mode.frequency_hz = std::max(hertz, 0.0);
    notes.has_frequency = true;
  }

  void read_modal_mass(ModelTable& table, std::size_t column, Mode& mode) {
    const double mass = table.plain_number(column) * tables_->factor(table, column);
    if (mass <= 0 || !std::isfinite(mass))
      throw InputError("the modal mass is not positive; give φᵀMφ, or leave it empty");
    if (std::abs(mode.modal_mass.value_or(mass) / mass - 1) > 1e-4)
      throw InputError("this mode has two modal masses; export only one modal analysis");
    mode.modal_mass = mass;
    notes_[&mode].has_plain_mass = table.unit_of(column).value_or(Unit()).powers[1] == 0;
  }

  const ModelTables* tables_;
  const Mesh* mesh_;
  Results* results_;
  std::map<const Mode*, ModeNotes> notes_;
  std::string shapes_page_;  // the last that has a mode's shape
};

}  // namespace table_results
}  // namespace

void read_table_results(std::span<const std::filesystem::path> files, const Mesh& mesh,
                        Results& results) {
  ModelTables tables(files, mesh.units);
  table_results::Reader reader(tables, mesh, results);
  for (ModelTable& table : tables.all) {
    if (table.kind == TableKind::modes) reader.read_modes(table);
    if (table.kind == TableKind::displacements) reader.read_displacements(table);
    if (table.kind == TableKind::forces) reader.read_forces(table);
    if (table.kind == TableKind::values) read_table_values(table, tables, results);
  }
  reader.finish();
}

}  // namespace viaduct::fe
