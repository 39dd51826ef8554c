// Upper bounds on the peaks of crossings.
#include "bridge/screening/modal_bounds.hpp"

#include <cblas.h>
#include <algorithm>
#include <cmath>

#include "bridge/screening/forcing.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t points_per_group = 2;
constexpr std::size_t rows_at_once = 32;  // of a product, which then stays in the cache
/// For what the envelope's quanta and the sweep's own steps can add.
constexpr float margin = 1.06F;
/// A sweep's peak moves by up to this share, as its steps fall beside the true peak or on it.
constexpr float jitter = 0.025F;

/// Calls `take` with some rows at a time of left · right, where `left` has rows so far apart.
void for_rows_of_product(std::span<const float> left, std::size_t stride, std::size_t inner,
                         const float* right, std::size_t columns, const auto& take) {
  std::vector<float> product(rows_at_once * columns);
  for (std::size_t first = 0; first < left.size() / stride; first += rows_at_once) {
    const std::size_t rows = std::min(rows_at_once, left.size() / stride - first);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, inner, 1,
                &left[first * stride], stride, right, columns, 0, product.data(), columns);
    take(std::span(product).first(rows * columns));
  }
}

}  // namespace

ModalBounds::ModalBounds(const Study& study, SharedModel model)
    : model_(std::move(model)),
      step_(model_->resolution.half_wave / steps_per_half_wave),
      sizes_(model_->modes()) {
  const std::size_t modes = model_->modes();
  const std::size_t points = model_->points.locations.size();
  group_sizes_.resize((points + points_per_group - 1) / points_per_group * modes);
  std::vector<float> flexibilities(modes * points);
  for (std::size_t i = 0; i < flexibilities.size(); ++i) {
    const auto shape = static_cast<float>(model_->points.modal[i]);
    const std::size_t mode = i % modes;
    float& size = group_sizes_[i / modes / points_per_group * modes + mode];
    size = std::max(size, std::abs(shape));
    sizes_[mode] = std::max(sizes_[mode], size);
    flexibilities[mode * points + i / modes] =
        static_cast<float>(shape / std::pow(model_->frequencies[mode], 2));
  }
  std::vector<float> forces;
  for (const auto [track, backwards] : study.routes(model_->symmetries)) {
    const ForcingBuilder builder(by_distance(model_->tracks[track].shapes, backwards), step_);
    for (const Train& train : study.trains) {
      Forcing forcing = builder.build(train, forces);
      add_forcing(std::move(forcing), forces, flexibilities);
    }
  }
}

// Within a step, a force leaves its chord by at most step^2 / 8 of its curvature. Just before a
// jump, it is off its row by that jump.
void ModalBounds::add_forcing(Forcing forcing, std::span<const float> forces,
                              std::span<const float> flexibilities) {
  const std::size_t modes = model_->modes();
  const std::size_t steps = forcing.ends.size();
  float at_rest = 0;
  for_rows_of_product(forces, in_fours(modes), modes, flexibilities.data(),
                      flexibilities.size() / modes, [&](std::span<const float> rows) {
                        at_rest = std::max(
                            at_rest, std::abs(rows[cblas_isamax(rows.size(), rows.data(), 1)]));
                      });
  for (std::size_t mode = 0; mode < modes; ++mode) {
    double curvature = 0;
    float jump = 0;
    for (std::size_t i = 1; i < steps; ++i) {
      const ForcingStep& step = forcing.steps[mode * steps + i];
      const double length = std::max(forcing.ends[i] - forcing.ends[i - 1], step_ / 2);
      curvature = std::max(curvature, std::abs(step.impulse) / length);
      jump = std::max(jump, std::abs(step.jump));
    }
    curvatures_.push_back(static_cast<float>(curvature));
    at_rest += static_cast<float>(sizes_[mode] * (jump + curvature * step_ * step_ / 8) /
                                  std::pow(model_->frequencies[mode], 2));
  }
  at_rest_.push_back(at_rest);
  forcings_.push_back(std::move(forcing));
}

// Z is a free vibration plus -F'' / mu, and the two may line up between the ends of two steps.
std::vector<SpeedLanes> ModalBounds::envelopes(const SpeedLanes& speeds,
                                               double damping_ratio) const {
  constexpr double max_damping = 0.9;
  const std::size_t modes = model_->modes();
  std::vector<SpeedLanes> all(modes * forcings_.size());
  for (std::size_t m = 0; m < modes; ++m) {
    ModeAtSpeeds mode{
        m, static_cast<float>(std::min(max_damping, damping_ratio + model_->extra_damping[m])), {}};
    SpeedLanes unseen{};
    SpeedLanes factors{};
    for (std::size_t i = 0; i < speed_lanes; ++i) {
      const float kappa = mode.wavenumbers[i] =
          static_cast<float>(model_->frequencies[m] / speeds[i]);
      unseen[i] = static_cast<float>(std::min(1.0, std::pow(kappa * step_, 2) / 8) / kappa);
      factors[i] = margin / (kappa * std::sqrt(1 - mode.damping_ratio * mode.damping_ratio));
    }
    const auto sizes = std::span(all).subspan(m * forcings_.size(), forcings_.size());
    host_envelopes(forcings_, step_, mode, sizes);
    for (std::size_t f = 0; f < sizes.size(); ++f) {
      for (std::size_t i = 0; i < speed_lanes; ++i)
        sizes[f][i] = factors[i] * (sizes[f][i] + unseen[i] * curvatures_[f * modes + m]);
    }
  }
  return all;
}

std::vector<SpeedLanes> ModalBounds::largest_sums(std::span<const float> weights,
                                                  const std::vector<SpeedLanes>& envelopes) const {
  std::vector<SpeedLanes> largest(forcings_.size());
  const std::size_t modes = model_->modes();
  for_rows_of_product(weights, modes, modes, envelopes.front().data(), largest.size() * speed_lanes,
                      [&](std::span<const float> rows) {
                        for (const float* sum = rows.data(); sum != rows.data() + rows.size();) {
                          for (SpeedLanes& most : largest) {
                            for (float& value : most) value = std::max(value, *sum++);
                          }
                        }
                      });
  return largest;
}

float flexibility(const ModalModel& model, std::size_t mode, double damping_ratio) {
  return static_cast<float>((1 + 2 * (damping_ratio + model.extra_damping[mode])) /
                            std::pow(model.frequencies[mode], 2));
}

// Between speeds that are a share d apart, a resonance of width w rises by (d / w)^2 / 8 of itself.
// Half as much again is allowed for a displacement, whose static part has a phase too.
std::vector<PeakBounds> ModalBounds::peaks(const SpeedLanes& speeds, double damping_ratio,
                                           const std::vector<SpeedLanes>& envelopes) const {
  std::vector<PeakBounds> bounds(forcings_.size());
  std::vector<SpeedLanes> swings = envelopes;
  for (std::size_t at = 0; at < swings.size(); ++at) {
    const std::size_t mode = at / forcings_.size();
    const std::size_t f = at % forcings_.size();
    const double width = resonance_width(damping_ratio, model_->frequencies[mode], speeds[0],
                                         forcings_[f].ends.back());
    const auto share = static_cast<float>(std::pow((speeds[1] / speeds[0] - 1) / width, 2) / 8);
    const float rise = 1.5F * share * sizes_[mode];
    bounds[f].acceleration_between = std::max(bounds[f].acceleration_between, share + jitter);
    const float factor = flexibility(*model_, mode, damping_ratio);
    for (std::size_t i = 0; i < speed_lanes; ++i)
      bounds[f].displacement_between[i] += rise * (swings[at][i] *= factor);
  }
  const std::vector<SpeedLanes> accelerations = largest_sums(group_sizes_, envelopes);
  const std::vector<SpeedLanes> displacements = largest_sums(group_sizes_, swings);
  for (std::size_t f = 0; f < bounds.size(); ++f) {
    bounds[f].acceleration = accelerations[f];
    for (std::size_t i = 0; i < speed_lanes; ++i)
      bounds[f].displacement[i] = at_rest_[f] + displacements[f][i];
  }
  return bounds;
}

std::vector<SpeedLanes> ModalBounds::inertias(Effect effect, double damping_ratio,
                                              const std::vector<SpeedLanes>& envelopes) const {
  const OutputChannels& channels = *model_->channels_of(effect);
  const std::size_t modes = model_->modes();
  std::vector<float> weights(channels.modal.size());
  for (std::size_t mode = 0; mode < modes; ++mode) {
    const float factor = flexibility(*model_, mode, damping_ratio);
    for (std::size_t i = mode; i < weights.size(); i += modes)
      weights[i] =
          factor * static_cast<float>(std::abs(channels.modal[i]) * channels.weight(i / modes));
  }
  return largest_sums(weights, envelopes);
}

}  // namespace viaduct::bridge
