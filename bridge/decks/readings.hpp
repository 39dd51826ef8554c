// What every kind of deck needs once its shapes along the tracks are known.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bridge/decks/load_model.hpp"
#include "bridge/decks/mode_choice.hpp"
#include "bridge/model/attachment.hpp"
#include "bridge/model/modal_model.hpp"
#include "bridge/model/structure.hpp"

namespace viaduct::bridge {

/// Which effects a model can give.
enum class ChannelChoice { nothing, for_required_checks, all };

/// What is asked of a modal model.
struct Readout {
  std::vector<double> points;   ///< empty: enough to find the deck's peak
  std::vector<double> offsets;  ///< of the lines that they lie on; empty: all under the sleepers
  ChannelChoice effects = ChannelChoice::nothing;
  bool full = false;  ///< whether it keeps its full model
  std::vector<BearingOrDamper> attachments{};
  double sw2_factor = 0;        ///< as in `LoadModels`
  std::vector<int> left_out{};  ///< of the modes that are solved
};

/// That of a sine with the same ratio of slope to size, in the mean square.
double measured_half_wave(const Curves& shapes, std::size_t mode);

/// Given frequencies and tracks, fills in the fundamental, the resolution, the mobility and which
/// ends move. A half wave that is not given is measured.
void add_resolution(const Structure& structure, std::optional<double> half_wave, ModalModel& model);

/// Adds an effect, given its influence lines on each track. The model has its points by now.
void add_effect(const Structure& structure, OutputChannels channels,
                std::vector<InfluenceLines> influences, const Readout& readout, ModalModel& model);

/// The influence lines that the kept modes alone give, on one track.
Curves modal_influence(const ModalModel& model, const OutputChannels& channels, const Track& track);

/// Places along the deck that are close enough to find the peak of any sum of a model's modes.
std::vector<double> peak_stations(const Structure& structure, const ModalModel& model);

/// Places along the deck, with at most about so many in all, and midspans among them.
std::vector<double> stations(const Structure& structure, int per_span, int in_all);

constexpr std::size_t max_outlined_modes = 6;

}  // namespace viaduct::bridge
