// Trains, tracks and attachments as fortran_bridge/direct.h has them.
#include "bridge/solvers/direct_inputs.hpp"

#include "bridge/solvers/force_table.hpp"

namespace viaduct::bridge {

// A bilinear bearing is a spring of its second stiffness beside a slider with the rest of its
// first. The deck's matrix has the first stiffness, or once it has yielded the second.
viaduct_law law_of(const BearingOrDamper& attachment, const BridgeSample& bridge) {
  using enum Property;
  const Properties& properties = *bridge.properties;
  const auto given = [&](Property property) { return properties[{property, attachment.part}]; };
  viaduct_law law{};
  switch (attachment.kind) {
    case BearingOrDamper::Kind::bilinear: {
      const double lost = 1 - *given(stiffness_ratio);
      const double first = *properties[{support_stiffness, attachment.support}];
      const double in_matrix =
          bridge.yielded
              ? first
              : bridge.stiffness() * bridge.structure->supports[attachment.support - 1].vertical;
      law.stiffness = lost * first;
      law.built_in = law.stiffness - (first - in_matrix);
      law.slip_force = lost * *given(yield_force);
      break;
    }
    case BearingOrDamper::Kind::friction:
      law.stiffness = *given(sticking_stiffness);
      law.slip_force = *given(friction_force);
      break;
    case BearingOrDamper::Kind::viscous:
      law.kind = viaduct_law_kind::viscous;
      law.stiffness = given(viscous_stiffness).value_or(0);
      law.damping = *given(viscous_damping);
      law.exponent = *given(viscous_exponent);
      break;
    case BearingOrDamper::Kind::tuned_mass: {
      const double frequency = two_pi * *given(tuned_frequency);
      law.kind = viaduct_law_kind::tuned_mass;
      law.mass = *given(tuned_mass);
      law.stiffness = law.mass * frequency * frequency;
      law.damping = 2 * law.mass * frequency * *given(tuned_damping) / 100;
      break;
    }
  }
  return law;
}

DirectTrain::DirectTrain(const Train& train, double load_factor,
                         const std::optional<InteractionSetup>& riding)
    : positions_(train.positions) {
  if (!riding) {
    for (const double load : train.loads) loads_.push_back(load_factor * load);
    return;
  }
  int wheel = 0;  // they follow the masses
  for (const Vehicle& vehicle : train.vehicles)
    wheel += 1 + (vehicle.coaches > 0 ? 4 * vehicle.coaches + 1 : 0);
  for (const Suspension& own : riding->suspensions) {
    add_vehicle(own, wheel);
    for (int axle = 0; axle < own.vehicle.axles(); ++axle, ++wheel) {
      loads_.push_back(own.load_of(axle));
      wheel_masses_.push_back(own.wheelset_mass);
    }
  }
}

int DirectTrain::add_mass(double mass, std::optional<double> inertia) {
  const auto bounce = static_cast<int>(masses_.size());
  masses_.push_back(mass);
  if (inertia) masses_.push_back(*inertia);
  return bounce;
}

void DirectTrain::end_spring(Spring spring) {
  springs_.end_sum();
  stiffnesses_.push_back(spring.stiffness);
  dampings_.push_back(spring.damping);
}

void DirectTrain::add_vehicle(const Suspension& own, int first_wheel) {
  const Vehicle& vehicle = own.vehicle;
  if (vehicle.coaches == 0) {
    const int body = add_mass(own.body_mass);
    springs_.add(body, 1);
    springs_.add(first_wheel, -1);
    end_spring(own.primary);
    seats_.add(body, 1);
    seats_.end_sum();
    return;
  }
  std::vector<int> bogies;
  for (int wheel = first_wheel; std::ssize(bogies) <= vehicle.coaches;) {
    const int bogie = bogies.emplace_back(add_mass(own.bogie_mass, own.bogie_inertia));
    for (const double side : {0.5, -0.5}) {
      springs_.add(bogie, 1);
      springs_.add(bogie + 1, side * vehicle.wheelbase);
      springs_.add(wheel++, -1);
      end_spring(own.primary);
    }
  }
  for (int coach = 0; coach < vehicle.coaches; ++coach) {
    const int body = add_mass(own.body_mass, own.body_inertia);
    for (int end = 0; end < 2; ++end) {
      for (Sums* sums : {&springs_, &seats_}) {
        sums->add(body, 1);
        sums->add(body + 1, (0.5 - end) * vehicle.bogie_centres);
      }
      seats_.end_sum();
      springs_.add(bogies[coach + end], -1);
      end_spring(own.secondary);
    }
  }
}

viaduct_train DirectTrain::view() const {
  using bridge::view;
  return {view(positions_), view(loads_),       view(wheel_masses_), view(masses_),
          view(springs_),   view(stiffnesses_), view(dampings_),     view(seats_)};
}

DirectAxles::DirectAxles(const Study& study, const BridgeSample& bridge, const Train& train,
                         Route route)
    : positions_(train.positions), loads_(train.loads) {
  for (double& load : loads_) load *= bridge.load_factor;
  if (train.rides() && study.way.layer) return;
  corners_ = corner_distances({bridge.model->tracks[route.track], route.backwards}, train);
}

viaduct_axles DirectAxles::view() const {
  return {bridge::view(positions_), bridge::view(loads_), bridge::view(corners_)};
}

DirectWay::DirectWay(const Study& study, const ModalModel& model, Route route,
                     const Profile& profile, const std::optional<InteractionSetup>& riding)
    : slopes_(profile.slopes.begin(), profile.slopes.end()) {
  using bridge::view;
  const std::vector<Line>& lines = model.full->tracks[route.track];
  for (const auto& [weights, unknowns] : lines) {
    std::vector<double>& terms = cubics_.emplace_back();
    for (std::size_t i = 0; i < unknowns.size(); ++i) {
      const Curves::Cubic cubic = weights.cubic(i / weights.count(), i % weights.count());
      terms.insert(terms.end(), cubic.begin(), cubic.end());
    }
    rails_.push_back({view(weights.breaks()), view(unknowns), view(terms)});
  }
  for (const auto [shift, share] : riding ? load_shares(study) : std::vector<LoadShare>(1)) {
    shifts_.push_back(shift);
    shares_.push_back(share / static_cast<double>(lines.size()));
  }
  const Curves& shapes = model.tracks[route.track].shapes;
  const bool layered = riding && riding->layer;
  way_ = {.rail_count = static_cast<int>(rails_.size()),
          .rails = rails_.data(),
          .shifts = view(shifts_),
          .shares = view(shares_),
          .entry = route.backwards ? shapes.end() : shapes.start(),
          .direction = route.backwards ? -1.0 : 1.0,
          .layer_mass = layered ? riding->layer->mass : 0,
          .bed_stiffness = layered ? riding->layer->bed.stiffness : 0,
          .bed_damping = layered ? riding->layer->bed.damping : 0,
          .slopes = view(slopes_),
          .origin = profile.origin,
          .spacing = profile.spacing};
}

}  // namespace viaduct::bridge
