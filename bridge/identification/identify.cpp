// Cuts records into free decays and ambient vibration, and pools what those show.
#include "bridge/identification/identify.hpp"

#include <algorithm>

#include "base/side_by_side.hpp"
#include "bridge/identification/free_decay.hpp"
#include "bridge/identification/pooling.hpp"
#include "bridge/identification/subspace.hpp"
#include "bridge/records/filters.hpp"

namespace viaduct::bridge {
namespace {

/// A record at the lowest rate that keeps the frequencies that are sought.
class ThinnedRecord {
 public:
  ThinnedRecord(const Record& record, double highest_hz, int threads)
      : record_(&record),
        factor_(
            std::max<std::size_t>(1, static_cast<std::size_t>(0.3 * record.rate_hz / highest_hz))),
        channels_(record.sensors.size()) {
    side_by_side(channels_.size(), threads, [&](std::size_t sensor, int /*thread*/) {
      channels_[sensor] = decimated(record.sensors[sensor].values, factor_);
    });
  }

  [[nodiscard]] std::size_t factor() const { return factor_; }
  [[nodiscard]] double step_s() const { return record_->time_s(factor_); }

  /// Those with no gap and no clipping in a range of the record's own readings.
  [[nodiscard]] std::vector<std::size_t> sensors_usable(ReadingRange range) const {
    std::vector<std::size_t> found;
    for (std::size_t sensor = 0; sensor < channels_.size(); ++sensor) {
      if (record_->sensors[sensor].is_usable(range)) found.push_back(sensor);
    }
    return found;
  }

  [[nodiscard]] arma::mat readings(ReadingRange range, std::span<const std::size_t> sensors) const {
    arma::mat values(range.size() / factor_, sensors.size());
    for (arma::uword column = 0; const std::size_t sensor : sensors)
      std::copy_n(&channels_[sensor][range.begin / factor_], values.n_rows,
                  values.colptr(column++));
    return values;
  }

 private:
  const Record* record_;
  std::size_t factor_;
  std::vector<std::vector<float>> channels_;
};

/// One record's part of the work. Its arguments must outlive it.
class RecordSurvey {
 public:
  RecordSurvey(const Record& record, std::size_t number, const Identification& found, int threads)
      : record_(&record),
        number_(number),
        found_(&found),
        thinned_(record, found.highest_hz, threads) {}

  // A sensor that is clipped under the train is still good afterwards. One with a fault in the tail
  // is left out, unless all have it: then the readings end there.
  std::vector<ModeObservation> decay_of(std::size_t passage, DecayWindow& window) const {
    ReadingRange range = with_background(passage);
    const std::size_t tail = std::midpoint(range.begin, record_->passages[passage].stretch.end);
    std::vector<std::size_t> sensors = thinned_.sensors_usable({tail, range.end});
    if (sensors.empty()) {
      range.end = first_gap(range);
      sensors =
          thinned_.sensors_usable({std::midpoint(tail, std::max(tail, range.end)), range.end});
    }
    for (const std::size_t sensor : sensors) {
      for (const ReadingRange fault : record_->sensors[sensor].unusable) {
        if (fault.begin < range.end) range.begin = std::clamp(fault.end, range.begin, range.end);
      }
    }
    FreeDecay decay{.refusal = "every sensor has a gap or is clipped"};
    if (!sensors.empty() && range.size() > thinned_.factor())
      decay = identify_decay(thinned_.readings(range, sensors), thinned_.step_s());
    const std::size_t start = range.begin + decay.first_row * thinned_.factor();
    window = {number_, passage, record_->time_s(start),
              record_->time_s(
                  std::min(range.end, std::max(start, record_->passages[passage].stretch.end))),
              decay.refusal};
    return placed(std::move(decay.modes), sensors, passage);
  }

  // The sensors are those that are usable in most of the quiet segments.
  std::vector<ModeObservation> ambient(double& seconds) const {
    std::vector<ReadingRange> segments = quiet_segments();
    std::vector<std::size_t> sensors;
    for (std::size_t sensor = 0; sensor < record_->sensors.size(); ++sensor) {
      const auto is_usable = [&](ReadingRange own) {
        return record_->sensors[sensor].is_usable(own);
      };
      if (2 * std::ranges::count_if(segments, is_usable) <= std::ssize(segments)) continue;
      sensors.push_back(sensor);
      std::erase_if(segments, std::not_fn(is_usable));
    }
    if (sensors.empty() || segments.size() < least_ambient_segments) return {};
    seconds = record_->time_s(segments.size() * segments.front().size());
    const auto segment = [&](std::size_t i) { return thinned_.readings(segments[i], sensors); };
    return placed(identify_ambient(segments.size(), segment, thinned_.step_s()), sensors, {});
  }

 private:
  /// The background after a passage tells how far the noise can move a fit.
  [[nodiscard]] ReadingRange with_background(std::size_t passage) const {
    const ReadingRange own = record_->passages[passage].stretch;
    const std::size_t next = passage + 1 < record_->passages.size()
                                 ? record_->passages[passage + 1].stretch.begin
                                 : record_->size();
    const std::size_t filter_edge = 12 * thinned_.factor();
    return {own.begin,
            std::max(own.begin + filter_edge, std::min(next, own.end + own.size())) - filter_edge};
  }

  /// Of the sensor that goes on for longest.
  [[nodiscard]] std::size_t first_gap(ReadingRange range) const {
    std::size_t latest = range.begin;
    for (const Sensor& sensor : record_->sensors) {
      const auto gap = std::ranges::find_if(sensor.unusable, [&](ReadingRange fault) {
        return fault.begin > range.begin && sensor.has_gap(fault);
      });
      latest = std::max(latest, gap == sensor.unusable.end() ? range.end : gap->begin);
    }
    return std::min(latest, range.end);
  }

  [[nodiscard]] std::vector<ReadingRange> quiet_segments() const {
    const std::size_t size = ambient_rows * thinned_.factor();
    std::vector<ReadingRange> segments;
    std::size_t at = 0;
    const auto add_until = [&](std::size_t end) {
      for (; at + size <= end; at += size) segments.push_back({at, at + size});
    };
    for (const MeasuredPassage& passage : record_->passages) {
      add_until(passage.stretch.begin);
      at = passage.stretch.end;
    }
    add_until(record_->size());
    return segments;
  }

  /// Gives each shape the sensors of all records, and drops what lies above the frequencies sought.
  [[nodiscard]] std::vector<ModeObservation> placed(std::vector<ModeObservation> modes,
                                                    std::span<const std::size_t> sensors,
                                                    std::optional<std::size_t> passage) const {
    std::erase_if(modes, [&](const ModeObservation& mode) {
      return mode.frequency_hz.value > found_->highest_hz;
    });
    const std::vector<std::string>& names = found_->sensors;
    for (ModeObservation& mode : modes) {
      std::vector<double> shape(names.size(), NAN);
      for (auto value = mode.shape.begin(); const std::size_t sensor : sensors)
        shape[std::ranges::find(names, record_->sensors[sensor].name) - names.begin()] = *value++;
      mode.shape = std::move(shape);
      mode.record = number_;
      mode.passage = passage;
    }
    return modes;
  }

  const Record* record_;
  std::size_t number_;
  const Identification* found_;
  ThinnedRecord thinned_;
};

}  // namespace

Identification identify(std::span<const Record> records, double highest_hz, int threads) {
  Identification found{.sensors = {}, .modes = {}, .decays = {}, .highest_hz = highest_hz};
  std::vector<std::pair<std::size_t, std::optional<std::size_t>>> jobs;
  for (std::size_t number = 0; const Record& record : records) {
    found.highest_hz = std::min(found.highest_hz, 0.4 * record.rate_hz);
    for (const Sensor& sensor : record.sensors) {
      if (std::ranges::count(found.sensors, sensor.name) == 0) found.sensors.push_back(sensor.name);
    }
    jobs.emplace_back(number, std::nullopt);
    for (std::size_t passage = 0; passage < record.passages.size(); ++passage)
      jobs.emplace_back(number, passage);
    ++number;
  }
  std::vector<RecordSurvey> surveys;
  surveys.reserve(records.size());
  for (const Record& record : records) surveys.emplace_back(record, surveys.size(), found, threads);

  std::vector<std::vector<ModeObservation>> sources(jobs.size());
  std::vector<DecayWindow> windows(jobs.size());
  std::vector<double> ambient_s(records.size());
  side_by_side(jobs.size(), threads, [&](std::size_t job, int /*thread*/) {
    const auto [record, passage] = jobs[job];
    sources[job] = passage ? surveys[record].decay_of(*passage, windows[job])
                           : surveys[record].ambient(ambient_s[record]);
  });
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (jobs[job].second) found.decays.push_back(windows[job]);
  }
  found.ambient_s = std::reduce(ambient_s.begin(), ambient_s.end());
  found.modes = pool_modes(std::move(sources));
  return found;
}

}  // namespace viaduct::bridge
