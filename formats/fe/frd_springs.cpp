// The reactions of springs to the ground.
#include "formats/fe/frd_springs.hpp"

#include <algorithm>

namespace viaduct::fe {
namespace {

/// A spring's fixed node in one solution.
struct SpringState {
  bool is_mode;
  std::array<float, 3>* force;
  Vector3 shift;  ///< from the other node
};

Vector3 vector_of(std::span<const float> own) { return {own[0], own[1], own[2]}; }

Vector3 translation_of(const ElasticForces& forces, Node node) {
  const std::span<const float> all = forces.solution->translations;
  return all.empty() ? Vector3{NAN, NAN, NAN} : vector_of(all.subspan(std::size_t{3} * node, 3));
}

/// The k of force = k · stretch(shift) in the static steps, along the axes of a mask, if it fits.
std::optional<double> fitted_stiffness(std::span<const SpringState> states, Vector3 mask,
                                       const auto& stretch) {
  const auto masked = [&](Vector3 a) { return Vector3{mask.x * a.x, mask.y * a.y, mask.z * a.z}; };
  double products = 0;
  double stretches = 0;
  double forces = 0;
  for (const SpringState& state : states) {
    if (state.is_mode) continue;
    const Vector3 force = masked(vector_of(*state.force));
    const Vector3 own = masked(stretch(state.shift));
    products += dot(force, own);
    stretches += dot(own, own);
    forces += dot(force, force);
  }
  if (forces == 0) return 0;
  const bool fits = products * products > (1 - 1e-6) * stretches * forces;
  return fits ? std::optional(products / stretches) : std::nullopt;
}

/// The spring acts along its own axis, as SPRINGA, or along x, y and z, as SPRING2.
bool restore_forces(std::span<const SpringState> states, Vector3 axis) {
  if (std::ranges::all_of(states, &SpringState::is_mode)) return false;
  const auto axial = fitted_stiffness(states, {1, 1, 1}, [&](Vector3 shift) {
    return (norm(axis + shift) - norm(axis)) * unit(axis + shift);
  });
  const bool is_axial = axial && norm(axis) > 0;
  const auto along = [&](Vector3 mask) {
    return fitted_stiffness(states, mask, std::identity()).value_or(NAN);
  };
  const Vector3 k{along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
  return std::ranges::all_of(states, [&](const SpringState& state) {
    const Vector3 u = state.shift;
    const Vector3 force = is_axial ? *axial * dot(u, unit(axis)) * unit(axis)
                                   : Vector3{k.x * u.x, k.y * u.y, k.z * u.z};
    if (!(norm(force) < 1e30)) return false;
    *state.force = {static_cast<float>(force.x), static_cast<float>(force.y),
                    static_cast<float>(force.z)};
    return true;
  });
}

}  // namespace

bool restore_spring_forces(const Mesh& mesh, std::span<Spring> springs,
                           std::span<ElasticForces> all) {
  if (springs.empty()) return true;
  const auto is_fixed = [&](Node node) {
    return std::ranges::none_of(
        all, [&](const ElasticForces& forces) { return norm(translation_of(forces, node)) > 0; });
  };
  std::unordered_map<Node, Node> far_ends;  // by the fixed node
  for (auto& [end, other, is_grounded] : springs) {
    if (is_fixed(end)) std::swap(end, other);
    is_grounded = is_fixed(other);
    if (is_grounded && far_ends.try_emplace(other, end).first->second != end) return false;
  }
  for (const Element& element : mesh.elements()) {
    if (std::ranges::any_of(mesh.nodes_of(element), [&](Node n) { return far_ends.contains(n); }))
      return false;
  }

  std::unordered_map<Node, std::vector<SpringState>> states;
  for (ElasticForces& forces : all) {
    for (auto& [node, force] : forces.entries) {
      if (const auto end = far_ends.find(node); end != far_ends.end())
        states[node].push_back({forces.is_mode, &force, -1 * translation_of(forces, end->second)});
    }
  }
  return std::ranges::all_of(far_ends, [&](const auto& own) {
    const auto [ground, end] = own;
    return restore_forces(states[ground], mesh.points()[ground] - mesh.points()[end]);
  });
}

}  // namespace viaduct::fe
