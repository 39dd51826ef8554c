// A train's modal forces in long steps, which end wherever an axle meets a kink in the shapes.
#pragma once

#include <vector>

#include "bridge/model/curves.hpp"
#include "bridge/model/train.hpp"
#include "compute/modal_envelope.hpp"

namespace viaduct::bridge {

/// The longest step of a forcing is the shapes' shortest half wave over this.
constexpr double steps_per_half_wave = 4;

/// The mode shapes on one route, prepared for steps of up to some length.
class ForcingBuilder {
 public:
  /// The shapes go by the distance from the entry.
  ForcingBuilder(Curves shapes, double longest_step);

  /// `forces` gets a row, of the shapes' stride, for the end of each step.
  Forcing build(const Train& train, std::vector<float>& forces) const;

 private:
  /// A break of the shapes that no step may pass, and each mode's jumps there.
  struct Kink {
    double distance;
    std::vector<float> of_value, of_slope;
  };
  /// An axle passes a kink.
  struct Event {
    double travelled;
    float load;
    const Kink* kink;
  };

  [[nodiscard]] std::vector<Event> events_of(const Train& train) const;
  [[nodiscard]] std::vector<double> step_ends(std::span<const Event> events) const;

  Curves shapes_;
  double longest_step_;
  std::vector<Kink> kinks_;
};

}  // namespace viaduct::bridge
