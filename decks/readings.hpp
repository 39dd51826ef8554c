// What every kind of deck needs once its shapes along the tracks are known.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "railway/attachment.hpp"
#include "railway/modal_model.hpp"
#include "railway/structure.hpp"

namespace viaduct {

/// Which effects a model can give.
enum class Gauged { nothing, sag_and_twist, all };

/// What is asked of a modal model.
struct Readout {
  std::vector<double> points;   ///< empty: enough to find the deck's peak
  std::vector<double> offsets;  ///< of the lines that they lie on; empty: the tracks
  Gauged effects = Gauged::nothing;
  bool full = false;  ///< whether it keeps its full model
  std::vector<Attachment> attachments{};
};

/// The lowest mode that does much to carry the trains, unlike a frame's sway or a deck's roll.
std::size_t fundamental_mode(std::span<const double> frequencies,
                             std::span<const double> amplitudes);

/// How many of these the code wants, if they reach far enough to tell. `scale` makes them circular.
std::optional<std::size_t> modes_by_code(std::span<const double> frequencies, double scale,
                                         std::size_t fundamental);

/// Given frequencies and tracks, fills in the fundamental, the resolution, the mobility and which
/// ends move. A half wave that is not given is measured.
void survey(const Structure& structure, std::optional<double> half_wave, ModalModel& model);

/// Adds the points that lie on one line along the deck.
void add_points(const Structure& structure, const Readout& readout, const Curves& line,
                double offset, ModalModel& model);

/// Adds an effect, given its influence lines on each track.
void add_effect(Gauges gauges, std::vector<Curves> influences, ModalModel& model);

/// The influence lines that the kept modes alone give, on one track.
Curves modal_influence(const ModalModel& model, const Gauges& gauges, const Track& track);

/// Places along the deck, with at most about so many in all, and midspans among them.
std::vector<double> stations(const Structure& structure, int per_span, int in_all);

constexpr std::size_t most_outlined_modes = 6;

}  // namespace viaduct
