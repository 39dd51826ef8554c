// The measured records that a case names.
#include "bridge/input/record_files.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "bridge/input/traffic.hpp"
#include "bridge/records/cleaning.hpp"
#include "bridge/records/passages.hpp"
#include "bridge/records/peaks.hpp"
#include "bridge/records/train_speed.hpp"
#include "compute/cores.hpp"
#include "formats/input_file.hpp"
#include "formats/records/accelerations.hpp"
#include "formats/records/channel_names.hpp"
#include "formats/records/time_base.hpp"

namespace viaduct::bridge {
namespace {

constexpr std::size_t max_record_files = 10'000;
/// Each holds a copy of a channel.
constexpr int max_record_threads = 4;
/// No deck vibrates so, below the code's cut-off.
constexpr double implausible_peak = 50;

/// All that a case says of one file.
struct RecordSettings {
  logger::RecordFile file;
  logger::ChannelChoice channels;
  std::optional<double> rate_hz, speed_kmh;
  double low_pass_hz = code_low_pass_hz;
  PassageRules rules;
  std::optional<Train> train;
};

std::vector<std::string> names_in(const CaseValue& list) {
  std::vector<std::string> names;
  for (const CaseValue& item : list.items(logger::max_channels)) names.push_back(item.as_typed());
  return names;
}

Train measured_train(const CaseValue& value, CaseSource& source) {
  BridgeCase reader;
  std::swap<CaseSource>(reader, source);
  Train train = read_one_train(value, reader);
  std::swap<CaseSource>(reader, source);
  return train;
}

RecordSettings read_record_settings(const CaseValue& item, const CaseTable& shared,
                                    CaseSource& source) {
  std::vector<std::string_view> keys = record_keys();
  keys.emplace_back("variable");
  RecordSettings settings{{item.table_file(source, keys)}, {}, {}, {}, code_low_pass_hz, {}, {}};
  keys.insert(keys.end(), {"file", "sheet", "columns"});
  const auto own = [&](std::string_view key) {
    return item.is_table() ? item.table(keys).find(key) : std::nullopt;
  };
  const auto find = [&](std::string_view key) { return own(key) ? own(key) : shared.find(key); };

  if (const auto variable = own("variable")) settings.file.variables = names_in(*variable);
  if (const auto use = find("use")) settings.channels.use = names_in(*use);
  if (const auto unit = find("unit")) {
    settings.channels.unit = unit->text();
    if (!logger::acceleration_unit(unit->text()))
      unit->reject(
          R"(is {}, which is no unit of acceleration; write "m/s2", "g", "mg", "mm/s2" or "gal")",
          quote(unit->text()));
  }
  if (const auto rate = find("rate_hz"))
    settings.rate_hz = rate->number_within(0, logger::highest_rate_hz);
  if (const auto cutoff = find("low_pass_hz"))
    settings.low_pass_hz = cutoff->number_within(0.1, logger::highest_rate_hz);
  if (const auto peak = find("least_peak_ms2"))
    settings.rules.least_peak = peak->number_within(0, implausible_peak);
  if (const auto triggered = find("triggered")) settings.rules.is_triggered = triggered->boolean();
  if (const auto speed = find("speed_kmh"))
    settings.speed_kmh = speed->number_within(0, highest_speed_kmh);
  if (const auto train = find("train")) settings.train = measured_train(*train, source);
  return settings;
}

/// For `viaduct check`, which shows how each file was read.
std::string reading_of(const logger::LoggedFile& file) {
  constexpr std::size_t most_shown = 24;
  std::vector<std::string> parts;
  if (!file.stamps.heading.empty()) {
    parts.push_back(fmt::format(
        "{} {}", quote(file.stamps.heading),
        file.stamps.kind == logger::Stamps::Kind::counter ? "counts the readings" : "is the time"));
  }
  for (const logger::Channel& channel :
       std::span(file.channels).first(std::min(file.channels.size(), most_shown)))
    parts.push_back(fmt::format("{} is in {}", quote(channel.name), channel.unit));
  if (file.channels.size() > most_shown)
    parts.push_back(fmt::format("and {} more", file.channels.size() - most_shown));
  return fmt::format("{}: {}", file.name, fmt::join(parts, "; "));
}

Record examined(logger::EvenChannels even, std::string name, const RecordSettings& settings,
                int threads) {
  Record record{std::move(name), even.rate_hz, {}, {}, {}};
  record.sensors.reserve(even.channels.size());
  for (logger::Channel& channel : even.channels)
    record.sensors.push_back({channel.name, std::move(channel.values), {}, channel.heading});
  record.start = even.start;
  record.train = settings.train;
  if (even.pause_s > 0) {
    record.faults.push_back(
        {"gap", "", 0, 0,
         fmt::format("its file has a gap of {:.0f} s before it, so it is a record of its own",
                     even.pause_s)});
  }
  if (even.is_resampled) {
    record.faults.push_back(
        {"uneven", "", 0, record.time_s(record.size()),
         fmt::format("the times are uneven, so the readings were interpolated at {:.5g} Hz",
                     record.rate_hz)});
  }
  clean(record, threads);
  for (const ReadingRange& stretch : find_passages(record, settings.rules, threads)) {
    record.passages.push_back({stretch,
                               {},
                               settings.train ? settings.train->name : "",
                               settings.speed_kmh,
                               settings.speed_kmh.has_value()});
  }
  measure_peaks(record, settings.low_pass_hz, threads);
  remove_deaf_sensors(record);
  if (settings.train && !settings.speed_kmh) find_speeds(record, *settings.train, threads);
  return record;
}

void check_plausible(const Record& record, CaseSource& source) {
  double peak = 0;
  for (const MeasuredPassage& passage : record.passages)
    peak = std::max(peak, std::ranges::max(passage.peaks));
  if (peak > implausible_peak) {
    source.warnings.push_back(fmt::format(
        "{}: a peak of {:.3g} m/s² is too high for a bridge; check the unit", record.name, peak));
  }
  if (record.rate_hz < 2.5 * record.low_pass_hz && !record.passages.empty()) {
    source.warnings.push_back(
        fmt::format("{}: {:.5g} readings a second cannot show all vibration up to {:.3g} Hz, so "
                    "its peaks may be too low",
                    record.name, record.rate_hz, record.low_pass_hz));
  }
}

/// The file's, with a number if an earlier record has that name.
std::string record_name(const TableFile& file, std::span<const Record> earlier) {
  const std::string name =
      unpacked_name(file.path).stem().string() + (file.sheet ? " " + *file.sheet : "");
  std::string distinct = name;
  auto count = 2 + std::ranges::count_if(earlier, [numbered = name + " ("](const Record& record) {
                 return record.name.starts_with(numbered);
               });
  for (; std::ranges::count(earlier, distinct, &Record::name) > 0; ++count)
    distinct = fmt::format("{} ({})", name, count);
  return distinct;
}

void add_records(const RecordSettings& settings, CaseSource& source, std::vector<Record>& records) {
  const int threads = std::min(available_cores(), max_record_threads);
  logger::LoggedFile file = logger::read_logged_file(settings.file, threads);
  add_new(logger::keep_accelerations(file, settings.channels), source.warnings);
  add_new({reading_of(file)}, source.readings);
  const std::string place = file.place;

  const std::size_t before = records.size();

  for (logger::EvenChannels& even : logger::at_even_rate(std::move(file), settings.rate_hz)) {
    Record record =
        examined(std::move(even), record_name(settings.file, records), settings, threads);
    if (record.sensors.empty()) {
      source.warnings.push_back(
          fmt::format("{}: the readings from {} on show no vibration, and were left out", place,
                      record.start.empty() ? "0 s" : record.start));
      continue;
    }
    check_plausible(record, source);
    records.push_back(std::move(record));
  }
  if (records.size() == before)
    throw InputError("{}: no channel shows any vibration; check that this is the right file",
                     place);
}

}  // namespace

std::vector<std::string_view> record_keys() {
  return {"rate_hz",     "unit",           "use",      "train", "speed_kmh",
          "low_pass_hz", "least_peak_ms2", "triggered"};
}

RecordLoader plan_records(const CaseValue& files, const CaseTable& shared, CaseSource& source) {
  std::vector<RecordSettings> all;
  for (const CaseValue& item : files.items(max_record_files))
    all.push_back(read_record_settings(item, shared, source));
  return [all = std::move(all)](CaseSource& notes) {
    std::vector<Record> records;
    for (const RecordSettings& settings : all) add_records(settings, notes, records);
    return records;
  };
}

}  // namespace viaduct::bridge
