// A model as the methods of reliability see it: from independent standard normals to how near it
// comes to failing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "reliability/random.hpp"
#include "reliability/vectors.hpp"

namespace viaduct {

/// One bridge to simulate.
struct Trial {
  Normals normals;
  /// Picks what is random beside the inputs, such as the track's profile. It has no neighbours: any
  /// other number gives a fresh draw.
  std::int64_t noise = 0;

  void serialize(auto& archive) { archive(normals, noise); }
};

/// How near a trial comes to failing at some rising speeds. An impossible trial has no utilisation
/// at any of them.
struct Response {
  float utilisation = 0;  ///< the highest, where above 1 fails
  int first_failing = 0;  ///< the first speed that fails, or their number if none does
  float margin = 0;       ///< the highest utilisation at the speeds before that

  [[nodiscard]] double log_utilisation() const { return std::log(std::max(utilisation, 1e-9F)); }
  /// Orders trials: how many of the speeds lie at or above the first failure, plus how near the
  /// speed below comes to failing too.
  [[nodiscard]] double severity(int speeds) const {
    return speeds - first_failing + double{margin};
  }

  void serialize(auto& archive) { archive(utilisation, first_failing, margin); }
};

/// The responses of a model to trials.
struct LimitState {
  std::size_t dimensions = 0;
  int speeds = 1;
  bool is_noisy = false;
  /// The more trials it is given at once, the faster it takes each.
  std::function<std::vector<Response>(std::span<const Trial>)> respond;
  /// The probability of an impossible trial. A search takes it for neither safe nor failing, so it
  /// adds to the top of the interval alone.
  double impossible = 0;
};

inline std::int64_t drawn_noise(std::uint64_t seed, std::int64_t number) {
  return random_bits(seed, number, 0, 1)[0] >> 1U;
}

inline Trial drawn_trial(std::size_t dimensions, std::uint64_t seed, std::int64_t number) {
  Trial trial{Normals(dimensions), drawn_noise(seed, number)};
  for (std::uint32_t i = 0; i < dimensions; ++i)
    trial.normals[i] = normal_quantile(uniform_draw(seed, number, i));
  return trial;
}

inline Normals sobol_normals(std::size_t dimensions, std::uint64_t seed, std::int64_t number) {
  Normals normals(dimensions);
  for (std::size_t i = 0; i < dimensions; ++i)
    normals[i] = normal_quantile(sobol_draw(seed, number, i));
  return normals;
}

/// How many trials are held at once by a method that need not keep them.
inline std::int64_t batch_of(const LimitState& state) {
  return std::min<std::int64_t>(32'768, 4'000'000 / std::max<std::size_t>(state.dimensions, 1));
}

}  // namespace viaduct
