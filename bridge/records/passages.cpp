// Finding passages: the times when the vibration stands well above the record's background.
#include "bridge/records/passages.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/side_by_side.hpp"
#include "bridge/records/filters.hpp"
#include "bridge/records/peaks.hpp"
#include "bridge/records/train_arrivals.hpp"

namespace viaduct::bridge {
namespace {

/// The vibration is followed in blocks of a tenth of a second.
constexpr std::size_t blocks_per_second = 10;
/// Over the background's power. The ambient vibration of one mode has a Rayleigh amplitude, which
/// reaches the first about once in 10¹⁰ of its decay times.
constexpr double loud_level = 100, quiet_level = 2;
/// A shorter lull is within one train.
constexpr std::size_t shortest_lull = 2 * blocks_per_second;

/// One sensor's vibration in each block, below the code's cut-off.
struct Envelope {
  std::vector<double> power;  ///< the mean square over the second around the block
  std::vector<float> peak;
  double background = 0;  ///< of the power
};

/// Over a gap, the power stays what it was.
Envelope envelope_of(const Sensor& sensor, double rate_hz, std::size_t block) {
  std::vector<float> values = sensor.values;
  low_pass(values, rate_hz, code_low_pass_hz);
  const std::size_t count = (values.size() + block - 1) / block;
  Envelope envelope{std::vector<double>(count), std::vector<float>(count)};
  std::vector<double> own(count);
  std::vector<bool> is_known(count);
  for (std::size_t k = 0; k < count; ++k) {
    const ReadingRange part{k * block, std::min((k + 1) * block, values.size())};
    for (const float value : std::span(values).subspan(part.begin, part.size())) {
      own[k] += static_cast<double>(value) * value / static_cast<double>(part.size());
      envelope.peak[k] = std::max(envelope.peak[k], std::abs(value));
    }
    is_known[k] = !sensor.has_gap(part);
  }

  std::vector<double> known;
  for (std::size_t k = 0; k < count; ++k) {
    double sum = 0;
    int terms = 0;
    for (std::size_t i = k - std::min(k, blocks_per_second / 2);
         i < std::min(k + blocks_per_second / 2, count); ++i) {
      sum += is_known[i] ? own[i] : 0;
      terms += is_known[i] ? 1 : 0;
    }
    if (terms > 0) known.push_back(sum / terms);
    envelope.power[k] = known.empty() ? 0 : known.back();
  }
  if (known.empty()) return envelope;
  std::ranges::sort(known);
  // A coarse converter may hide the background, and a simulation may have none.
  const double rounding =
      std::pow(sensor.resolution, 2) / 12 * std::min(1.0, 2 * code_low_pass_hz / rate_hz);
  envelope.background = std::max({known[known.size() / 5], rounding, 1e-8 * known.back()});
  return envelope;
}

/// A bridge swings to and fro. A jump in a sensor's offset does not.
bool swings(std::span<const float> values) {
  constexpr int least_swings = 4;
  const auto [lowest, highest] = std::ranges::minmax(values);
  const float clear = std::max(highest, -lowest) / 8;
  int count = 0;
  float side = 0;
  for (const float value : values) {
    if (std::abs(value) > clear && value * std::exchange(side, value) < 0) ++count;
  }
  return count >= least_swings;
}

/// A search of all sensors' envelopes together. Its stretches count blocks.
class PassageSearch {
 public:
  PassageSearch(const Record& record, std::size_t block, int threads)
      : envelopes_(record.sensors.size()) {
    side_by_side(envelopes_.size(), threads, [&](std::size_t i, int /*thread*/) {
      envelopes_[i] = envelope_of(record.sensors[i], record.rate_hz, block);
    });
    level_.resize(envelopes_[0].power.size());
    for (const Envelope& envelope : envelopes_) {
      for (std::size_t k = 0; k < level_.size() && envelope.background > 0; ++k)
        level_[k] +=
            envelope.power[k] / envelope.background / static_cast<double>(envelopes_.size());
    }
  }

  /// From where each rises out of the background until it is back there.
  [[nodiscard]] std::vector<ReadingRange> loud_stretches() const {
    std::vector<ReadingRange> stretches;
    for (std::size_t k = 0; k < level_.size(); ++k) {
      if (level_[k] < loud_level) continue;
      ReadingRange stretch{k, k};
      while (stretch.begin > 0 && goes_on(stretch.begin, stretch.begin - 1)) --stretch.begin;
      while (stretch.end < level_.size() && level_[stretch.end] > quiet_level) ++stretch.end;
      if (stretches.empty() || stretch.begin >= stretches.back().end + shortest_lull)
        stretches.push_back(stretch);
      k = stretches.back().end = stretch.end;
    }
    return stretches;
  }

  /// With no background to compare it with, a passage shows by its strength or its free decay.
  [[nodiscard]] bool is_one_passage() const {
    const std::size_t seconds = level_.size() / blocks_per_second;
    const double peak = peak_in({0, level_.size()});
    return (seconds <= 30 && peak >= 0.2) || (seconds <= 120 && peak >= 0.05 && ends_in_decay());
  }

  [[nodiscard]] double peak_in(ReadingRange stretch) const {
    float peak = 0;
    for (const Envelope& envelope : envelopes_)
      peak = std::max(
          peak, std::ranges::max(std::span(envelope.peak).subspan(stretch.begin, stretch.size())));
    return peak;
  }

  /// The few sensors that stand highest above their own background, without the noisy ones.
  [[nodiscard]] std::vector<const Sensor*> clearest_in(ReadingRange stretch,
                                                       const Record& record) const {
    constexpr std::size_t enough = 3;
    std::multimap<double, const Sensor*, std::greater<>> by_clarity;
    for (std::size_t i = 0; i < envelopes_.size(); ++i) {
      const auto first = envelopes_[i].power.begin();
      const double energy = std::accumulate(first + stretch.begin, first + stretch.end, 0.0);
      by_clarity.emplace(energy / (envelopes_[i].background + 1e-300), &record.sensors[i]);
    }
    std::vector<const Sensor*> sensors;
    for (const auto& [clarity, sensor] : by_clarity) {
      if (sensors.size() < enough && 10 * clarity >= by_clarity.begin()->first)
        sensors.push_back(sensor);
    }
    return sensors;
  }

 private:
  /// Before a passage, ambient vibration may stay over the quiet level for long.
  [[nodiscard]] bool goes_on(std::size_t k, std::size_t earlier) const {
    return level_[earlier] > loud_level / 10 ||
           (level_[k] > 1 && level_[earlier] < 0.95 * level_[k]);
  }

  /// Its last quarter falls from each second to the next, to well below the highest level.
  [[nodiscard]] bool ends_in_decay() const {
    const std::size_t last = level_.size() - std::min(level_.size(), blocks_per_second / 2);
    for (std::size_t k = std::max(3 * level_.size() / 4, blocks_per_second); k < last; ++k) {
      if (level_[k] >= level_[k - blocks_per_second]) return false;
    }
    return level_[last] < std::ranges::max(level_) / 4;
  }

  std::vector<Envelope> envelopes_;
  std::vector<double> level_;  // the power over the background's, as a mean of the sensors
};

}  // namespace

std::vector<ReadingRange> find_passages(const Record& record, const PassageRules& rules,
                                        int threads) {
  if (record.sensors.empty()) return {};
  if (rules.is_triggered.value_or(false)) return {{0, record.size()}};
  const auto block =
      static_cast<std::size_t>(std::max(1L, std::lround(record.rate_hz / blocks_per_second)));
  const PassageSearch search(record, block, threads);
  std::vector<ReadingRange> loud = search.loud_stretches();
  if (loud.empty() && !rules.is_triggered && search.is_one_passage())
    loud.push_back({0, (record.size() + block - 1) / block});
  std::erase_if(loud,
                [&](ReadingRange stretch) { return search.peak_in(stretch) < rules.least_peak; });

  std::vector<ReadingRange> passages;
  for (const ReadingRange& own : loud) {
    // The decay goes on under the background, and a record may end before it has any.
    ReadingRange stretch{own.begin > blocks_per_second ? own.begin * block : 0,
                         std::min((own.end + own.size() / 2) * block, record.size())};

    const ReadingRange heard{stretch.begin, std::min(own.end * block, record.size())};
    const std::vector<const Sensor*> clearest = search.clearest_in(own, record);
    if (!swings(clearest[0]->during(heard))) continue;
    if (!passages.empty()) passages.back().end = std::min(passages.back().end, stretch.begin);
    for (const std::size_t arrival : later_arrivals(clearest, heard, record.rate_hz))
      passages.push_back({std::exchange(stretch.begin, arrival), arrival});
    passages.push_back(stretch);
  }
  return passages;
}

}  // namespace viaduct::bridge
