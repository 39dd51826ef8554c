// A set of records: from its keys to its modes.
#include "bridge/input/record_set.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "bridge/records/peaks.hpp"
#include "compute/cores.hpp"

namespace viaduct::bridge {
namespace {

std::string why_no_modes(const MeasuredRecords& measured) {
  const Identification& found = measured.found;
  if (!found.decays.empty()) {
    const DecayWindow& first = found.decays.front();
    return fmt::format(
        "in {}{}, {}; record for longer after each train, with less noise, or under a train that "
        "shakes the bridge more",
        found.decays.size() > 1 ? "every passage, as in that of " : "the passage of ",
        quote(measured.records[first.record].name), first.refusal);
  }
  return found.ambient_s > 0
             ? fmt::format(
                   "no train passes, and nothing stands out from the noise in {:.0f} s of ambient "
                   "vibration; record for longer, or with more sensitive sensors",
                   found.ambient_s)
             : "no passage with its free decay was found, and they are too short for ambient "
               "vibration to tell; record until the vibration after a train has died, or for ten "
               "minutes or more";
}

/// EN 1990, A2.4.4.2.1, as far as the records show the modes.
double code_cutoff_hz(std::span<const IdentifiedMode> modes) {
  constexpr double so_that_it_passes = 1.25;
  return std::max(
      {code_low_pass_hz, 1.5 * modes.front().frequency_hz.value,
       so_that_it_passes *
           modes.first(std::min<std::size_t>(3, modes.size())).back().frequency_hz.value});
}

}  // namespace

std::vector<std::string_view> record_set_keys() {
  std::vector<std::string_view> keys = record_keys();
  keys.emplace_back("highest_frequency_hz");
  return keys;
}

RecordSet::RecordSet(const CaseValue& files, const CaseTable& table, CaseSource& source)
    : loader_(plan_records(files, table, source)), place_(files.place()) {
  if (const auto given = table.find("highest_frequency_hz"))
    highest_hz_ = given->number_within(0.5, 1000);
}

MeasuredRecords RecordSet::load() const {
  CaseSource notes;
  MeasuredRecords measured{
      loader_(notes), {}, std::move(notes.warnings), std::move(notes.readings)};
  measured.found = identify(measured.records, highest_hz_, available_cores());
  if (measured.found.modes.empty())
    throw InputError("{}: the records show no mode: {}", place_, why_no_modes(measured));
  const double cutoff_hz = code_cutoff_hz(measured.found.modes);
  for (Record& record : measured.records) {
    if (record.low_pass_hz == code_low_pass_hz && cutoff_hz > code_low_pass_hz)
      measure_peaks(record, cutoff_hz, available_cores());
  }
  return measured;
}

const MeasuredRecords& RecordSet::get() const {
  const std::scoped_lock lock(mutex_);
  if (!loaded_) loaded_ = load();
  return *loaded_;
}

}  // namespace viaduct::bridge
