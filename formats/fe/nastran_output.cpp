// Maps the rows of Nastran's results to modes and load cases.
#include "formats/fe/nastran_output.hpp"

#include <algorithm>
#include <numbers>
#include <utility>

#include "base/names.hpp"
#include "formats/fe/nastran_geometry.hpp"

namespace viaduct::fe::nastran {

/// Where the components lie among an element's items, as the "item codes" of Nastran's Quick
/// Reference Guide say. An item's place is its code less 2.
struct RowLayout {
  Quantity quantity;
  std::vector<std::int64_t> element_types;
  std::vector<std::size_t> sizes;       ///< of a row, by the count of its element's corners
  std::size_t first;                    ///< the place of the first name
  std::vector<std::string_view> names;  ///< of the items from there on; empty for one not read
  /// For a row of stations along a beam: the items of each. The one before `first` is x/L.
  std::size_t station_size = 0;
};

namespace {

constexpr std::int64_t plain_bar = 34;

const RowLayout* layout_of(const Heading& heading) {
  using Names = std::vector<std::string_view>;
  constexpr Quantity force = Quantity::element_force, stress = Quantity::element_stress;
  // Plane 1 of a bar is its x-y plane.
  static const Names station{"Mz", "My", "Vy", "Vz", "N", "T"};
  static const Names shell_forces{"nxx", "nyy", "nxy", "mxx", "myy", "mxy", "qx", "qy"};
  // clang-format off
  static const Names shell_stresses{"", "sxx_bottom", "syy_bottom", "sxy_bottom", "", "", "", "",
                                    "", "sxx_top", "syy_top", "sxy_top"};
  static const Names solid_stresses{"sxx", "sxy", "", "", "", "", "", "",
                                    "syy", "syz", "", "", "", "", "szz", "szx"};
  static const std::vector<RowLayout> layouts{
      {force,  {1, 3, 10},            {2},               0, {"N", "T"}},
      {force,  {plain_bar},           {8},               0, {"Mz", "My", "Mz_end", "My_end",
                                                             "Vy", "Vz", "N", "T"}},
      {force,  {100},                 {7},               1, station, 7},
      {force,  {2},                   {99},              2, station, 9},
      {force,  {33, 74, 227, 228},    {8},               0, shell_forces},
      {force,  {64, 70, 75, 82, 144}, {37, 46},          2, shell_forces},
      {stress, {1, 3, 10},            {4},               0, {"sxx"}},
      {stress, {33, 74, 227, 228},    {16},              0, shell_stresses},
      {stress, {64, 70, 75, 82, 144}, {69, 86},          2, shell_stresses},
      {stress, {39, 67, 68},          {24, 108, 150, 192}, 4, solid_stresses}};
  // clang-format on
  const auto layout = std::ranges::find_if(layouts, [&](const RowLayout& own) {
    return own.quantity == heading.quantity &&
           std::ranges::count(own.element_types, heading.element_type) > 0;
  });
  return layout == layouts.end() ? nullptr : &*layout;
}

/// The name of a beam's component at its end.
std::string_view at_end(std::string_view name) {
  const std::string wanted = std::string(name) + "_end";
  return std::ranges::find(components, std::string_view(wanted), &Component::name)->name;
}

double frequency_of(double eigenvalue) {
  return std::sqrt(std::max(eigenvalue, 0.0)) / (2 * std::numbers::pi);
}

Vector3 vector_at(const float* first) { return {first[0], first[1], first[2]}; }

}  // namespace

bool has_eigenvalue(const Mode& mode, double eigenvalue) {
  return std::abs(frequency_of(eigenvalue) - mode.frequency_hz) <= 1e-5 * mode.frequency_hz;
}

OutputBlock::OutputBlock(const Heading& heading, const Mesh& mesh, Results& results)
    : heading_(heading), mesh_(mesh), results_(results), layout_(layout_of(heading)) {
  if (heading.number < 0 || heading.number > largest_id ||
      !std::isfinite(heading.eigenvalue.value_or(0)))
    throw InputError("a heading of its results is damaged; write the file again");
  if (!is_nodal(heading.quantity) && !is_wanted()) return;
  const auto number = static_cast<int>(heading.number);
  if (heading.eigenvalue) {
    const bool is_new = !results.modes.contains(number);
    Mode& mode = results.mode(number);
    if (is_new) mode.frequency_hz = frequency_of(*heading.eigenvalue);
    // MYSTRAN gives 0 above its elements' results.
    if (is_nodal(heading.quantity) && !has_eigenvalue(mode, *heading.eigenvalue)) {
      throw InputError("mode {} comes at {:.6g} Hz and at {:.6g} Hz; save one modal subcase alone",
                       number, mode.frequency_hz, frequency_of(*heading.eigenvalue));
    }
    solution_ = &mode;
  } else {
    LoadCase& load_case = results.load_case(number);
    // Preprocessors put a subcase's name in its SUBTITLE or LABEL, and the job's in the TITLE.
    for (const std::size_t i : {1, 2, 0}) {
      if (load_case.title.empty()) load_case.title = printable(heading.titles[i]);
    }
    if (heading.quantity == Quantity::load) forces_ = &load_case.loads;
    solution_ = &load_case;
  }
  if (heading.quantity == Quantity::reaction) forces_ = &solution_->reactions;
  if (forces_ == nullptr) return;
  for (const NodalForce& force : *forces_) earlier_forces_.emplace(force.node, force);
}

bool OutputBlock::is_wanted() const {
  return heading_.quantity == Quantity::displacement || forces_ != nullptr ||
         (layout_ != nullptr && !results_.wanted.empty());
}

bool OutputBlock::wants(Id id) const {
  return is_wanted() &&
         (is_nodal(heading_.quantity) ? mesh_.find(id).has_value()
                                      : results_.wanted.contains({Site::Kind::element, id}));
}

void OutputBlock::add(Id id, std::span<const double> items) {
  if (!is_nodal(heading_.quantity)) {
    add_element(id, items);
    return;
  }
  if (items.size() != 6) {
    throw InputError("node {} has {} values, and not 6; the file is damaged or cut short", id,
                     items.size());
  }
  const Node node = mesh_.find(id).value_or(0);
  const auto in_own_axes = [&](const Vector3& value) -> Vector3 {
    if (!heading_.is_in_basic_axes || !mesh_.node_axes.contains(node)) return value;
    const auto& [first, second, third] = mesh_.node_axes.at(node);
    return {dot(value, first), dot(value, second), dot(value, third)};
  };
  const Vector3 linear = in_own_axes({items[0], items[1], items[2]});
  const Vector3 angular = in_own_axes({items[3], items[4], items[5]});
  if (forces_ != nullptr) {
    add_force(node, linear, angular);
  } else {
    add_displacement(node, linear, angular);
  }
}

void OutputBlock::add_displacement(Node node, const Vector3& translation, const Vector3& rotation) {
  std::vector<float>& field = solution_->translations;
  if (const std::size_t x = std::size_t{3} * node; !field.empty() && !std::isnan(field[x]))
    check_same(vector_at(&field[x]), in_global_axes(mesh_, node, translation));
  results_.set(field, mesh_, node, translation);
  results_.set(solution_->rotations, mesh_, node, rotation);
}

void OutputBlock::add_force(Node node, const Vector3& force, const Vector3& moment) {
  // SPCFORCES = ALL and OLOAD = ALL may list every node.
  if (force == Vector3{} && moment == Vector3{}) return;
  const NodalForce own = nodal_force(mesh_, node, force, moment);
  if (const auto earlier = earlier_forces_.find(node); earlier != earlier_forces_.end()) {
    check_same(vector_at(earlier->second.force.data()), vector_at(own.force.data()));
  } else {
    forces_->push_back(own);
  }
}

void OutputBlock::add_element(Id id, std::span<const double> items) {
  if (std::ranges::count(layout_->sizes, items.size()) == 0) {
    throw InputError(
        "element {} has {} values, which no known version writes for type {}; check that the file "
        "is whole, or name another element",
        id, items.size(), heading_.element_type);
  }
  const std::size_t step = layout_->station_size;
  // MYSTRAN follows the row of an element's centre with one for each corner.
  if (std::exchange(last_element_, id) == id && step == 0) return;
  auto& values = solution_->values[{Site::Kind::element, id}];
  const auto store = [&](std::size_t first, bool is_at_end) {
    for (std::size_t i = first; const std::string_view name : layout_->names) {
      const double value = items[i++];
      if (name.empty()) continue;
      if (!(std::abs(value) < 1e30))
        throw InputError("{} of element {} is no finite number; write the file again", name, id);
      const auto stored =
          values.emplace(is_at_end ? at_end(name) : name, static_cast<float>(value));
      check_same({stored.first->second}, {value});
    }
  };
  if (step == 0 || items[layout_->first - 1] == 0) store(layout_->first, false);
  for (std::size_t first = layout_->first; step > 0 && first < items.size(); first += step) {
    if (std::abs(items[first - 1] - 1) < 1e-6) store(first, true);
  }
  if (heading_.element_type != plain_bar) return;
  // A plain bar has one value of each for its whole length.
  for (const std::string_view name : {"N", "Vy", "Vz", "T"}) values[at_end(name)] = values[name];
}

/// A result may come twice, as in an OUTPUT2 and a punch file, but two runs must not share a
/// number.
void OutputBlock::check_same(const Vector3& known, const Vector3& again) const {
  if (norm(known - again) <= 1e-4 * norm(known) + 1e-30) return;
  throw InputError("{0} {1} comes twice, with other values; give each {0} its own number",
                   heading_.eigenvalue ? "mode" : "subcase", heading_.number);
}

void refuse_other_results() {
  throw InputError(
      "its results are neither real modes nor linear statics in SORT1; give those of SOL 103 or "
      "SOL 101");
}

}  // namespace viaduct::fe::nastran
