// Which of a deck's modes the code wants.
#include "bridge/decks/mode_choice.hpp"

#include <algorithm>
#include <cmath>

#include "base/numerics.hpp"
#include "bridge/model/code_rules.hpp"

namespace viaduct::bridge {
namespace {

/// Modes that are closer than this may change places on another mesh.
constexpr double same_frequency = 1.005;

/// With a tenth of the fundamental's size on the track, a mode takes a hundredth of its share.
bool moves_a_track(const ModeList& modes, std::size_t mode) {
  return modes.amplitudes[mode] >= 0.1 * modes.amplitudes[modes.fundamental];
}

/// The margin keeps a mode that lies exactly at the cut-off, whatever the mesh adds to it.
double cutoff_for(double first_frequency, double scale) {
  return 1.0001 * code_cutoff_hz(scale * first_frequency / two_pi) * two_pi / scale;
}

/// A girder's mode of that number, from 1, or the list's end. Equal girders may share their modes
/// in any mix, but their shares of those still add up to one for each.
std::size_t mode_of_girder(const ModeList& modes, std::size_t girder, int number) {
  std::size_t mode = 0;
  for (double counted = 0; mode < modes.frequencies.size(); ++mode) {
    if (moves_a_track(modes, mode)) counted += modes.shares[girder][mode];
    if (counted > number - 0.5) break;
  }
  return mode;
}

/// Adds the modes that each girder needs above those of the whole deck.
std::optional<ModeChoice> with_girders(const ModeList& modes, double scale, int lowest) {
  constexpr double min_share = 1e-3;
  const std::vector<double>& frequencies = modes.frequencies;
  std::vector<double> wanted(frequencies.begin(), frequencies.begin() + lowest);
  for (std::size_t girder = 0; girder < modes.shares.size(); ++girder) {
    const std::size_t third = mode_of_girder(modes, girder, code_least_modes);
    if (third == frequencies.size()) return std::nullopt;
    const double highest =
        same_frequency * std::max(frequencies[third],
                                  cutoff_for(frequencies[mode_of_girder(modes, girder, 1)], scale));
    if (frequencies.back() <= same_frequency * highest) return std::nullopt;
    for (std::size_t m = lowest; frequencies[m] <= highest; ++m) {
      if (modes.shares[girder][m] > min_share) wanted.push_back(frequencies[m]);
    }
  }
  std::ranges::sort(wanted);
  ModeChoice choice;
  for (const double own : frequencies) {
    if (own / same_frequency > wanted.back()) break;
    if (*std::ranges::lower_bound(wanted, own / same_frequency) > same_frequency * own)
      choice.left_out.push_back(choice.lowest);
    ++choice.lowest;
  }
  return choice;
}

}  // namespace

std::size_t fundamental_mode(std::span<const double> frequencies,
                             std::span<const double> amplitudes) {
  std::vector<double> flexibilities(frequencies.size());
  std::ranges::transform(
      amplitudes, frequencies, flexibilities.begin(),
      [](double size, double frequency) { return std::pow(size / frequency, 2); });
  const double enough = std::ranges::max(flexibilities) / 3;
  return std::ranges::find_if(flexibilities, [=](double share) { return share >= enough; }) -
         flexibilities.begin();
}

std::size_t fundamental_of_girder(const ModeList& modes, std::size_t girder) {
  return std::min(mode_of_girder(modes, girder, 1), modes.frequencies.size() - 1);
}

std::optional<ModeChoice> modes_by_code(const ModeList& modes, double scale) {
  const std::vector<double>& frequencies = modes.frequencies;
  const double cutoff = cutoff_for(frequencies[modes.fundamental], scale);
  const auto below =
      static_cast<int>(std::ranges::upper_bound(frequencies, cutoff) - frequencies.begin());
  std::size_t count = modes.fundamental;
  int moving = 0;
  for (; moving < code_least_modes && count < frequencies.size(); ++count)
    moving += moves_a_track(modes, count) ? 1 : 0;
  const bool passes_cutoff = std::max(frequencies.back(), modes.next_frequency) > cutoff;
  if (!passes_cutoff || (moving < code_least_modes && !modes.is_whole())) return std::nullopt;
  if (!modes.shares.empty()) return with_girders(modes, scale, below);
  return ModeChoice{std::max(below, static_cast<int>(count))};
}

}  // namespace viaduct::bridge
