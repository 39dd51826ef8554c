// Examines crossings one at a time: every effect, where it peaks, and its history.
#pragma once

#include <optional>
#include <vector>

#include "railway/history.hpp"
#include "railway/study.hpp"
#include "simulation/deck.hpp"
#include "simulation/gauge_reader.hpp"
#include "simulation/motion.hpp"
#include "simulation/ride_builder.hpp"

namespace viaduct {

/// From a normalised structure's value of an effect to the bridge's, under the same loads.
double to_si(const Dynamics& bridge, Effect effect);

/// For one train, and the bridges that have one model. The study and the train must outlive it.
class Examiner {
 public:
  Examiner(const Study& study, SharedModel model, const Train& train);

  [[nodiscard]] const SharedModel& model() const { return model_; }

  /// One for each effect that the model has, in their order. Any profiles are widened.
  std::vector<Extreme> examine(const Dynamics& bridge, const Crossing& crossing,
                               Profiles* profiles = nullptr);
  /// The largest sag at a crawl.
  [[nodiscard]] double static_sag(const Dynamics& bridge) const;
  /// On the route with the largest acceleration: each effect near x, or else where it peaks.
  History history(const Dynamics& bridge, const Crossing& crossing, std::optional<double> x = {});

 private:
  /// One effect on one route.
  struct Channel {
    Effect effect;
    const Gauges* gauges;
    GaugeReader reader;
  };
  struct Way {
    Route route;
    Passage passage;
    std::vector<Channel> channels;
    std::optional<int> rung;  // of the forces
    ForceTable forces;
  };

  const ForceTable& forces(Way& way, int rung) const;
  /// Vehicles have a step of their own.
  void move(const Dynamics& bridge, const Crossing& crossing, Way& way, int rung);
  void ride(const Dynamics& bridge, const Crossing& crossing, Route route);
  [[nodiscard]] const ModalRows& rows_of(Effect effect) const;
  [[nodiscard]] double factor(const Dynamics& bridge, Effect effect) const;

  const Study* study_;
  SharedModel model_;
  const Train* train_;
  std::vector<Way> ways_;
  double static_sag_ = 0;
  Motion motion_;

  std::vector<Series> series_;  // of the last ride
};

}  // namespace viaduct
