// What a model's files say twice.
#include "formats/fe/repeats.hpp"

#include <boost/container_hash/hash.hpp>
#include <limits>

#include "base/error.hpp"

namespace viaduct::fe {
namespace {

constexpr std::string_view remedy_for_repeats =
    "save one modal analysis, and give each load case its own number or name";

}  // namespace

UniqueElements::UniqueElements(Mesh& mesh) : mesh_(&mesh) {
  for (const Element& element : mesh.elements()) {
    std::size_t hash = 0;
    for (const Node node : mesh.nodes_of(element)) boost::hash_combine(hash, mesh.ids()[node]);
    known_.emplace(element.id, hash);
  }
}

void UniqueElements::add(Id id, Shape shape, std::span<const Id> nodes) {
  std::size_t hash = 0;
  for (const Id node : nodes) boost::hash_combine(hash, node);
  if (known_.emplace(id, hash).second) mesh_->add_element(id, shape, nodes);
}

void set_once(Results& results, std::vector<float>& field, const Mesh& mesh, Node node,
              const Vector3& value) {
  const auto held = [&, at = std::size_t{3} * node] {
    return Vector3{field[at], field[at + 1], field[at + 2]};
  };
  const std::optional before =
      field.empty() || std::isnan(held().x) ? std::nullopt : std::optional(held());
  results.set(field, mesh, node, value);
  if (before && *before != held()) {
    throw InputError("node {} has two displacements in one mode or load case; {}", mesh.ids()[node],
                     remedy_for_repeats);
  }
}

void set_once(Solution& solution, Site site, std::string_view component, double value) {
  if (!(std::abs(value) < std::numeric_limits<float>::max()))
    throw InputError("{} is too large a number; solve the model again", component);
  const auto rounded = static_cast<float>(value);
  if (solution.values[site].try_emplace(component, rounded).first->second == rounded) return;
  throw InputError("{} {} has two values of {} in one mode or load case; save only one",
                   site.kind == Site::Kind::node ? "node" : "element", site.id, component);
}

void add_once(std::vector<NodalForce>& forces, std::span<const NodalForce> more) {
  for (const auto part : {&NodalForce::force, &NodalForce::moment}) {
    const auto has_part = [&](const NodalForce& own) {
      return own.*part != std::array<float, 3>{};
    };
    std::set<Node> taken;
    for (const NodalForce& own : forces) {
      if (has_part(own)) taken.insert(own.node);
    }
    for (const NodalForce& own : more) {
      if (has_part(own) && !taken.insert(own.node).second)
        throw InputError("a node above has two forces in one mode or load case; {}",
                         remedy_for_repeats);
    }
  }
  forces.insert(forces.end(), more.begin(), more.end());
}

LoadCase& load_case_named(Results& results, std::string_view title) {
  for (auto& [number, load_case] : results.load_cases) {
    if (load_case.title == title) return load_case;
  }
  int number = 1;
  while (results.load_cases.contains(number)) ++number;
  LoadCase& load_case = results.load_case(number);
  load_case.title = title;
  return load_case;
}

}  // namespace viaduct::fe
