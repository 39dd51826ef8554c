// The modes and static load cases in a Universal File's datasets 55 and 2414.
#include <algorithm>

#include "formats/fe/readers.hpp"
#include "formats/fe/repeats.hpp"
#include "formats/fe/universal_header.hpp"

namespace viaduct::fe {
namespace {
namespace universal_results {

using Field = UniversalHeader::Field;

/// Where the three components of a vector stand among a node's values.
using Places = std::optional<std::array<std::size_t, 3>>;

Places places_of(const UniversalHeader& header, std::size_t first) {
  const auto names = std::span(universal_freedoms).subspan(first, 3);
  std::array<std::size_t, 3> places{};
  std::ranges::transform(names, places.begin(), [&](std::string_view name) {
    return std::ranges::find(header.names, name) - header.names.begin();
  });
  const auto missing = std::ranges::count(places, header.names.size());
  if (missing == 0) return places;
  if (missing == 3) return std::nullopt;
  throw InputError(
      "a vector lacks some of its components; start NOM_CMP with DX, DY, DZ, and give all or none "
      "of DRX, DRY, DRZ");
}

double length_of(const std::array<float, 3>& vector) {
  return norm({vector[0], vector[1], vector[2]});
}

/// A solver may write its rounding errors as reactions at every node.
void drop_rounding_errors(std::vector<NodalForce>& forces, double extent) {
  const auto size = [&](const NodalForce& own) {
    return length_of(own.force) + length_of(own.moment) / extent;
  };
  double largest = 0;
  for (const NodalForce& own : forces) largest = std::max(largest, size(own));
  std::erase_if(forces, [&](const NodalForce& own) { return size(own) <= 1e-9 * largest; });
}

double extent_of(const Mesh& mesh) {
  double extent = 0;
  for (const Vector3& point : mesh.points())
    extent = std::max(extent, norm(point - mesh.points().front()));
  return extent > 0 ? extent : 1;
}

/// A reader of one file's fields.
class Reader {
 public:
  Reader(const Mesh& mesh, Results& results)
      : mesh_(&mesh), results_(&results), extent_(extent_of(mesh)) {}

  void read(int dataset, UniversalFile& file) {
    if (dataset != 55 && dataset != 2414) return;
    const auto header = read_universal_header(dataset, file);
    if (!header) return;
    const bool is_load = header->field == Field::load || header->field == Field::internal_force;
    if (header->is_mode && is_load) return;
    if (header->field == Field::stress && results_->wanted.empty()) return;
    header_ = *header;
    is_surely_global_ = dataset == 2414 || header_.is_of_code_aster;
    if (is_load) {
      LoadCase& loaded = load_case();
      return read_forces(file,
                         header_.field == Field::load ? loaded.loads : internal_forces_[&loaded]);
    }
    Solution& solution = header_.is_mode ? static_cast<Solution&>(mode()) : load_case();
    switch (header_.field) {
      case Field::displacement:
        return read_displacements(file, solution);
      case Field::reaction:
        return read_forces(file, solution.reactions);
      default:
        return read_stresses(file, solution);
    }
  }

  void finish() {
    for (const auto& [load_case, forces] : internal_forces_) derive_loads(*load_case, forces);
    // The format has zeros for the freedoms that a model lacks.
    if (has_rotations_) return;
    for (Solution* solution : with_rotations_) solution->rotations = std::vector<float>();
  }

 private:
  Mode& mode() {
    int number = header_.number;
    if (number == 0) {
      const auto same = std::ranges::find(results_->modes, header_.frequency_hz,
                                          [](const auto& own) { return own.second.frequency_hz; });
      number = same == results_->modes.end() ? 1 : same->first;
      while (same == results_->modes.end() && results_->modes.contains(number)) ++number;
    }
    Mode& mode = results_->mode(number);
    if (mode.frequency_hz > 0 && std::abs(header_.frequency_hz / mode.frequency_hz - 1) > 1e-4)
      throw InputError("mode {} has two frequencies; save only one modal analysis", number);
    mode.frequency_hz = header_.frequency_hz;
    if (header_.field == Field::displacement && header_.modal_mass)
      mode.modal_mass = header_.modal_mass;
    return mode;
  }

  LoadCase& load_case() {
    if (header_.number == 0) return load_case_named(*results_, header_.title);
    LoadCase& load_case = results_->load_case(header_.number);
    if (load_case.title.empty()) load_case.title = header_.title;
    return load_case;
  }

  /// NX stores real modes as complex numbers with no imaginary part.
  template <class Take>
  void for_each_node(UniversalFile& file, const Take& take) {
    std::vector<double> real_parts(header_.names.size());
    while (file.next()) {
      const auto node = mesh_->find(file.integers(1)[0]);
      auto values = file.next_reals((header_.is_complex ? 2 : 1) * real_parts.size());
      for (std::size_t i = 0; header_.is_complex && i < real_parts.size(); ++i) {
        if (values[2 * i + 1] != 0) refuse_complex_modes();
        real_parts[i] = values[2 * i];
      }
      if (node) take(*node, header_.is_complex ? real_parts : values);
    }
  }

  /// The format says that values are global, but test systems write 55 in each node's own axes.
  [[nodiscard]] const std::array<Vector3, 3>* own_axes(Node node) const {
    const auto axes = mesh_->node_axes.find(node);
    if (axes == mesh_->node_axes.end()) return nullptr;
    if (is_surely_global_) return &axes->second;
    throw InputError(
        "node {} has axes of its own, and dataset 55 does not say whether it uses them; export "
        "the geometry and the shapes in the global axes, or as dataset 2414",
        mesh_->ids()[node]);
  }

  /// In the node's own axes, as `Results` takes it.
  [[nodiscard]] Vector3 vector_at(Node node, std::span<const double> values,
                                  const Places& places) const {
    if (!places) return {};
    const Vector3 global{values[(*places)[0]], values[(*places)[1]], values[(*places)[2]]};
    const auto* axes = own_axes(node);
    if (axes == nullptr) return global;
    return {dot((*axes)[0], global), dot((*axes)[1], global), dot((*axes)[2], global)};
  }

  /// Calls `take` with each node's linear and angular vector.
  template <class Take>
  void for_each_pair(UniversalFile& file, const Take& take) {
    const Places linear = places_of(header_, 0);
    const Places angular = places_of(header_, 3);
    for_each_node(file, [&](Node node, std::span<const double> values) {
      const Vector3 first = vector_at(node, values, linear);
      Vector3 second = vector_at(node, values, angular);
      // In place of a component that a node lacks, Code_Aster repeats the node's last one.
      if (header_.is_of_code_aster && second == Vector3{first.z, first.z, first.z}) second = {};
      take(node, linear ? &first : nullptr, angular ? &second : nullptr);
    });
  }

  void read_displacements(UniversalFile& file, Solution& solution) {
    if (solution.rotations.empty()) with_rotations_.insert(&solution);
    for_each_pair(file, [&](Node node, const Vector3* translation, const Vector3* rotation) {
      if (translation != nullptr)
        set_once(*results_, solution.translations, *mesh_, node, *translation);
      if (rotation == nullptr) return;
      set_once(*results_, solution.rotations, *mesh_, node, *rotation);
      has_rotations_ = has_rotations_ || *rotation != Vector3{};
    });
  }

  void read_forces(UniversalFile& file, std::vector<NodalForce>& all) {
    std::vector<NodalForce> forces;
    for_each_pair(file, [&](Node node, const Vector3* force, const Vector3* moment) {
      forces.push_back(nodal_force(*mesh_, node, force != nullptr ? *force : Vector3{},
                                   moment != nullptr ? *moment : Vector3{}));
    });
    drop_rounding_errors(forces, extent_);
    add_once(all, forces);
  }

  void read_stresses(UniversalFile& file, Solution& solution) {
    for_each_node(file, [&](Node node, std::span<const double> values) {
      const Site site{Site::Kind::node, mesh_->ids()[node]};
      if (!results_->wanted.contains(site)) return;
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::ranges::count(components, header_.names[i], &Component::name) > 0)
          set_once(solution, site, header_.names[i], values[i]);
      }
    });
  }

  /// f = K·u − r
  void derive_loads(LoadCase& load_case, const std::vector<NodalForce>& internal) const {
    if (load_case.reactions.empty() || !load_case.loads.empty()) return;
    std::map<Node, NodalForce> sums;
    const auto add = [&](const NodalForce& own, float sign) {
      NodalForce& sum = sums.try_emplace(own.node, NodalForce{own.node}).first->second;
      for (std::size_t i = 0; i < 3; ++i) {
        sum.force.at(i) += sign * own.force.at(i);
        sum.moment.at(i) += sign * own.moment.at(i);
      }
    };
    for (const NodalForce& own : internal) add(own, 1);
    for (const NodalForce& own : load_case.reactions) add(own, -1);
    for (const auto& [node, sum] : sums) load_case.loads.push_back(sum);
    drop_rounding_errors(load_case.loads, extent_);
  }

  const Mesh* mesh_;
  Results* results_;
  double extent_;
  UniversalHeader header_;
  bool is_surely_global_ = false, has_rotations_ = false;
  std::set<Solution*> with_rotations_;  // from this file alone
  std::map<LoadCase*, std::vector<NodalForce>> internal_forces_;
};

}  // namespace universal_results
}  // namespace

void read_universal_results(const std::filesystem::path& file, const Mesh& mesh, Results& results) {
  universal_results::Reader reader(mesh, results);
  UniversalFile::for_each_dataset(
      file, [&](int dataset, UniversalFile& records) { reader.read(dataset, records); });
  reader.finish();
}

}  // namespace viaduct::fe
