// Reactions and loads, told apart: a support is a joint that has force but does not move.
#include "formats/fe/frd_forces.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "formats/fe/frd_joints.hpp"

namespace viaduct::fe {
namespace {

using Triple = std::array<double, 3>;

/// Text has six digits, and the forces at a knot cancel from far above the loads.
constexpr double negligible_share = 1e-4;

double largest_in(const Triple& value) {
  return std::max({std::abs(value[0]), std::abs(value[1]), std::abs(value[2])});
}

std::vector<Triple> joint_forces(const Joints& joints, const ElasticForces& forces) {
  std::vector<Triple> sums(joints.all.size());
  for (const auto& [node, force] : forces.entries)
    for (std::size_t axis = 0; axis < 3; ++axis) sums[joints.of_node[node]][axis] += force[axis];
  return sums;
}

std::vector<Triple> joint_motions(const Joints& joints, const Solution& solution) {
  std::vector<Triple> means(joints.all.size());
  for (std::size_t i = 0; i < solution.translations.size(); ++i) {
    const std::uint32_t joint = joints.of_node[i / 3];
    means[joint][i % 3] += solution.translations[i] / static_cast<double>(joints.all[joint].nodes);
  }
  return means;
}

void add_squares(std::vector<Triple>& sums, const std::vector<Triple>& values) {
  double largest = 1e-100;
  for (const Triple& value : values) largest = std::max(largest, largest_in(value));
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      sums[i][axis] += values[i][axis] * values[i][axis] / (largest * largest);
  }
}

/// Each joint's force and motion along each axis, as shares of a solution's largest, squared and
/// summed over solutions. A motion that the file lacks is NaN.
class Activity {
 public:
  explicit Activity(const Joints& joints)
      : joints_(&joints), force_(joints.all.size()), motion_(joints.all.size()) {}

  void add(const ElasticForces& forces) {
    if (forces.solution->translations.empty()) return;
    add_squares(force_, joint_forces(*joints_, forces));
    add_squares(motion_, joint_motions(*joints_, *forces.solution));
  }
  [[nodiscard]] double force(std::size_t joint, std::size_t axis) const {
    return std::sqrt(force_[joint][axis]);
  }
  [[nodiscard]] double motion(std::size_t joint, std::size_t axis) const {
    return std::sqrt(motion_[joint][axis]);
  }

 private:
  const Joints* joints_;
  std::vector<Triple> force_, motion_;
};

/// Along x, y and z.
using Held = std::bitset<3>;

/// A free joint's force is its inertia or its load, and its force / motion is of the order of 1.
std::vector<Held> held_joints(const Joints& joints, std::span<const ElasticForces> all) {
  Activity activity(joints);
  for (const ElasticForces& forces : all) activity.add(forces);
  std::vector<Held> held(joints.all.size());
  for (std::size_t joint = 0; joint < held.size(); ++joint) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      held[joint][axis] = activity.force(joint, axis) >
                          std::max(1000 * activity.motion(joint, axis), negligible_share);
    }
  }
  return held;
}

std::ptrdiff_t count_held(std::span<const Held> held, std::size_t axis) {
  return std::ranges::count_if(held, [=](Held own) { return own.test(axis); });
}

/// Every bearing holds that, and only some hold another.
std::size_t vertical_axis(std::span<const Held> held) {
  return std::ranges::max({2UL, 1UL, 0UL}, {},
                          [=](std::size_t axis) { return count_held(held, axis); });
}

/// The force of the joints that move too little for it to be inertia, over the largest reaction.
double hidden_share(const Activity& activity, std::span<const Held> held,
                    const std::vector<bool>& is_on_spring, std::size_t axis) {
  double reaction = 0.1;
  double forces = 0;
  double motions = 1e-100;
  std::vector<std::array<double, 2>> slow;
  for (std::size_t joint = 0; joint < held.size(); ++joint) {
    const double force = activity.force(joint, axis);
    const double motion = activity.motion(joint, axis);
    if (held[joint][axis]) reaction = std::max(reaction, force);
    if (held[joint][axis] || is_on_spring[joint] || std::isnan(motion)) continue;
    forces += force;
    motions += motion;
    if (motion < 0.5) slow.push_back({force, motion});
  }
  const double most_inertia = std::min(2.0, 30 * forces / motions);
  double hidden = 0;
  for (const auto& [force, motion] : slow) hidden += force > most_inertia * motion ? force : 0;
  return hidden / reaction;
}

/// Whether a joint that moves carries the structure, as on a rigid plate or on a SPRING1. The
/// lowest modes show this best, since their inertia is smallest beside their reactions.
bool is_any_support_hidden(const Joints& joints, std::span<const Held> held,
                           const std::vector<bool>& is_on_spring,
                           std::span<const ElasticForces> all) {
  Activity activity(joints);
  const bool has_modes = std::ranges::any_of(all, &ElasticForces::is_mode);
  for (int modes = 0; const ElasticForces& forces : all)
    if (!has_modes || (forces.is_mode && ++modes <= 3)) activity.add(forces);
  // Links between a slab and its girders have large forces too, but those are horizontal.
  return std::ranges::any_of(std::array{0UL, 1UL, 2UL}, [&](std::size_t axis) {
    return (axis == vertical_axis(held) || count_held(held, axis) == 0) &&
           hidden_share(activity, held, is_on_spring, axis) > 0.25;
  });
}

/// One for each held joint, with the moment of its nodes' forces.
std::vector<NodalForce> reactions_in(const ElasticForces& forces, const Mesh& mesh,
                                     const Joints& joints, std::span<const Held> held) {
  std::map<std::uint32_t, std::array<Vector3, 2>> sums;
  for (const auto& [node, given] : forces.entries) {
    const std::uint32_t joint = joints.of_node[node];
    if (held[joint].none()) continue;
    auto& [force, moment] = sums[joint];
    const auto along = [&](std::size_t axis) { return held[joint][axis] ? given[axis] : 0; };
    force += {along(0), along(1), along(2)};
    moment += cross(mesh.points()[node] - mesh.points()[joints.all[joint].middle],
                    {given[0], given[1], given[2]});
  }
  std::vector<NodalForce> reactions;
  reactions.reserve(sums.size());
  for (const auto& [joint, sum] : sums)
    reactions.push_back(nodal_force(mesh, joints.all[joint].middle, sum[0], sum[1]));
  return reactions;
}

std::vector<NodalForce> loads_in(const ElasticForces& forces, const Joints& joints,
                                 std::span<const Held> held) {
  const std::vector<Triple> sums = joint_forces(joints, forces);
  double largest = 0;
  for (const Triple& sum : sums) largest = std::max(largest, largest_in(sum));
  std::vector<NodalForce> loads;
  for (auto [node, force] : forces.entries) {
    const std::uint32_t index = joints.of_node[node];
    const Joint& joint = joints.all[index];
    Triple sum = sums[index];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (held[index][axis]) sum[axis] = 0;
      if (joint.is_knot || held[index].any())
        force[axis] = static_cast<float>(sum[axis] / joint.nodes);
    }
    // The weight on a node of a fine mesh is tiny beside a reaction, but it is a load.
    if (largest_in(sum) > (joint.is_knot ? negligible_share : 1e-7) * largest)
      loads.push_back({node, force});
  }
  return loads;
}

/// The joints that stand for a node: its own, and that of its expansion if both are in the file.
std::array<std::size_t, 2> joints_at(Node node, const Mesh& mesh, const Joints& joints) {
  const std::size_t own = joints.of_node[node];
  return {own, joints.expansion_at(mesh.points()[node]).value_or(own)};
}

}  // namespace

void separate_forces(const Mesh& mesh, std::span<const Spring> springs,
                     std::span<const ElasticForces> all) {
  if (all.empty()) return;
  const Joints joints = joints_of(mesh);
  std::vector<Held> held = held_joints(joints, all);
  // K·u may show a spring's force where it meets the structure. That is no reaction and no load.
  std::vector<Held> unloaded = held;
  std::vector<bool> is_on_spring(held.size());
  for (const auto& [end, other, is_grounded] : springs) {
    const Held sprung = is_grounded ? held[joints.of_node[other]] : Held().set();
    for (const std::size_t joint : joints_at(end, mesh, joints)) {
      held[joint] &= ~sprung;
      is_on_spring[joint] = true;
      if (is_grounded && sprung.any()) unloaded[joint].set();
    }
    if (is_grounded) continue;
    for (const std::size_t joint : joints_at(other, mesh, joints)) {
      held[joint].reset();
      is_on_spring[joint] = true;
    }
  }
  if (std::ranges::none_of(held, [](Held own) { return own.any(); }) ||
      is_any_support_hidden(joints, held, is_on_spring, all))
    return;
  // A guided bearing may hold a horizontal direction that is no axis.
  const std::size_t up = vertical_axis(held);
  for (std::size_t joint = 0; joint < held.size(); ++joint)
    if (held[joint][up]) unloaded[joint] = held[joint].set();

  for (const ElasticForces& forces : all) {
    forces.solution->reactions = reactions_in(forces, mesh, joints, held);
    if (forces.loads != nullptr) *forces.loads = loads_in(forces, joints, unloaded);
  }
}

}  // namespace viaduct::fe
