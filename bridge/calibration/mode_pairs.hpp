// Which of a model's modes each measured mode is, and how far they differ.
#pragma once

#include "bridge/calibration/mode_probe.hpp"
#include "reliability/update.hpp"

namespace viaduct::bridge {

/// The standard deviation of the logarithm of a real deck's stiffness over that of its model.
/// Ballast, rails, parapets and older concrete add to it, and cracks take from it.
constexpr double stiffness_doubt = 0.2;

/// The measured modes with their partners. Its arguments must outlive it.
class ModePairs {
 public:
  ModePairs(const Measurements& measured, ModeProbe& probe);

  /// Of each measured mode.
  [[nodiscard]] const std::vector<std::optional<std::size_t>>& partners() const {
    return partners_;
  }
  /// The lowest measured mode that has a partner. The model is made to have its frequency.
  [[nodiscard]] std::size_t leading() const { return leading_; }
  /// Another mode of the model that the leading one may as well be, on a softer deck.
  [[nodiscard]] std::optional<std::size_t> rival() const { return rival_; }

  /// The other frequencies and the shapes, each with the model's error.
  [[nodiscard]] std::vector<Measurement> further_readings() const;
  /// What these modes give for them.
  [[nodiscard]] std::vector<double> predictions(std::span<const ProbedMode> modes) const;

 private:
  /// One way to pair the modes, and how unlikely it is.
  struct Choice {
    std::vector<std::optional<std::size_t>> partners;
    double scale = 1, cost = 0;
  };

  [[nodiscard]] Choice choice_from(std::size_t measured, std::size_t mode) const;
  [[nodiscard]] double shape_distance(std::size_t measured, std::size_t mode) const;
  /// Calls `on_frequency(measured mode, model mode)`, and `on_shape` with a sensor as well.
  void for_each_reading(const auto& on_frequency, const auto& on_shape) const;

  const Measurements* measured_;
  ModeProbe* probe_;
  std::vector<std::optional<std::size_t>> partners_;
  std::size_t leading_ = 0;
  std::optional<std::size_t> rival_;
};

}  // namespace viaduct::bridge
