// Which of a file's channels are accelerations, and in what unit.
#include "formats/records/accelerations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/names.hpp"
#include "formats/records/channel_names.hpp"

namespace viaduct::logger {
namespace {

void name_channels(LoggedFile& file) {
  for (int number = 1; Channel & channel : file.channels) {
    if (channel.name.empty()) channel.heading = channel.name = fmt::format("channel {}", number);
    channel.name = printable(channel.name);
    ++number;
  }
}

std::string headings_of(std::span<const Channel> channels) {
  std::vector<std::string> headings;
  for (const Channel& channel : channels.first(std::min<std::size_t>(channels.size(), 20))) {
    headings.push_back(quote(channel.heading));
    if (channel.heading.find(channel.unit) == std::string::npos)
      headings.back() += " in " + printable(channel.unit);
  }
  return fmt::format("{}{}", fmt::join(headings, ", "), channels.size() > 20 ? ", ..." : "");
}

bool has_acceleration_unit(const Channel& channel) {
  return acceleration_unit(channel.unit).has_value();
}

void keep_named(LoggedFile& file, std::span<const std::string> names) {
  const auto is_named = [](const Channel& channel, const std::string& name) {
    return folded(name) == folded(channel.name) || folded(name) == folded(channel.heading);
  };
  for (const std::string& name : names) {
    const auto found =
        std::ranges::find_if(file.channels, [&](auto& own) { return is_named(own, name); });
    if (found == file.channels.end()) {
      throw InputError("{}: it has no channel {}; in use, choose from {}", file.place, quote(name),
                       headings_of(file.channels));
    }
    if (!found->unit.empty() && !has_acceleration_unit(*found)) {
      throw InputError("{}: {} is in {}, which is no unit of acceleration; convert it to m/s² or g",
                       file.place, quote(found->name), quote(found->unit));
    }
  }
  std::erase_if(file.channels, [&](const Channel& channel) {
    return std::ranges::none_of(names, [&](auto& name) { return is_named(channel, name); });
  });
}

/// Beside channels with a unit of acceleration, one with no unit must say what it is.
void keep_evident(LoggedFile& file, std::vector<std::string>& warnings) {
  const bool any_has_unit = std::ranges::any_of(file.channels, has_acceleration_unit);
  const auto others = std::ranges::stable_partition(file.channels, [&](const Channel& channel) {
    if (!channel.unit.empty()) return has_acceleration_unit(channel);
    return any_has_unit ? names_acceleration(channel) : !names_other_quantity(channel);
  });
  const std::size_t kept = others.begin() - file.channels.begin();
  for (const std::string& name : file.passed_over) file.channels.push_back({name, name});
  const std::string left_out = headings_of(std::span(file.channels).subspan(kept));
  if (kept == 0) {
    throw InputError(
        "{}: it has no channel of accelerations{}{}; give each sensor a heading such as \"midspan "
        "[m/s2]\"",
        file.place, left_out.empty() ? "" : ", but only ", left_out);
  }
  file.channels.resize(kept);
  if (left_out.empty()) return;
  warnings.push_back(fmt::format(
      "{}: these are not known to be accelerations, and were ignored: {}", file.name, left_out));
}

void refuse_twins(const LoggedFile& file) {
  std::set<std::string> names;
  for (const Channel& channel : file.channels) {
    if (names.insert(channel.name).second) continue;
    throw InputError("{}: two channels are named {}; rename one, or give columns in the case",
                     file.place, quote(channel.name));
  }
}

/// The size of the value about which it vibrates, if that stands well clear of the vibration.
double standing_offset(const Channel& channel) {
  std::vector<float> some;
  const std::size_t stride = channel.values.size() / 4096 | 1U;
  for (std::size_t i = 0; i < channel.values.size(); i += stride) {
    if (!std::isnan(channel.values[i])) some.push_back(channel.values[i]);
  }
  if (some.empty()) return 0;
  std::ranges::sort(some);
  const double median = std::abs(some[some.size() / 2]);
  const double spread = some[3 * some.size() / 4] - some[some.size() / 4];
  return some.front() < some.back() && median > spread ? median : 0;
}

/// The unit in which a channel's offset is gravity, as it is for an upright sensor that reads down
/// to 0 Hz. 1000 mg and 981 gal are too near to tell apart.
std::string_view unit_by_gravity(const Channel& channel) {
  const double offset = standing_offset(channel);
  for (const std::string_view unit : {"m/s²", "g", "mg", "mm/s²"}) {
    if (std::abs(offset * *acceleration_unit(unit) / standard_gravity - 1) < 0.06) return unit;
  }
  return {};
}

/// For the channels that state none.
std::string unstated_unit(const LoggedFile& file, std::vector<std::string>& warnings) {
  std::multiset<std::string_view> shown;
  std::vector<Channel> bare;
  for (const Channel& channel : file.channels) {
    if (!channel.unit.empty()) continue;
    bare.push_back({channel.heading, channel.name});
    if (const auto unit = unit_by_gravity(channel); !unit.empty()) shown.insert(unit);
  }
  if (bare.empty() || shown.contains("m/s²")) return "m/s²";
  if (shown.empty()) {
    warnings.push_back(fmt::format(
        "{}: no unit is stated for {}, so m/s² is assumed; to confirm it, add unit = \"m/s2\"",
        file.name, headings_of(bare)));
    return "m/s²";
  }
  // Of a sensor with three axes, one is upright.
  if (3 * shown.count("g") < bare.size()) {
    throw InputError(
        "{}: no unit is stated, and a channel's offset looks like gravity in {}; add the unit, as "
        "in unit = \"{}\"",
        file.place, shown.contains("mg") ? "mg or gal" : *shown.begin(), *shown.begin());
  }
  warnings.push_back(fmt::format(
      "{}: no unit is stated for {}, and an offset near 1 shows g; to confirm it, add unit = \"g\"",
      file.name, headings_of(bare)));
  return "g";
}

/// An offset may be near 1 by chance, so the case's own word on the unit is believed.
void check_gravity(const LoggedFile& file, bool is_confirmed, std::vector<std::string>& warnings) {
  std::string doubt;
  for (const Channel& channel : file.channels) {
    const std::string_view shown = unit_by_gravity(channel);
    if (shown.empty()) continue;
    if (std::abs(*acceleration_unit(shown) / *acceleration_unit(channel.unit) - 1) < 0.1) return;
    // A small unit makes an ordinary offset look like gravity in a larger one.
    if (*acceleration_unit(channel.unit) < 0.1) continue;
    doubt =
        fmt::format("{}: {} is said to be in {}, but its offset of {:.3g} is gravity in {}",
                    file.place, quote(channel.name), channel.unit, standing_offset(channel), shown);
  }
  if (doubt.empty()) return;
  if (!is_confirmed)
    throw InputError("{}; correct the heading, or confirm its unit with unit in the case", doubt);
  warnings.push_back(doubt + "; check the unit");
}

}  // namespace

std::vector<std::string> keep_accelerations(LoggedFile& file, const ChannelChoice& choice) {
  std::vector<std::string> warnings;
  name_channels(file);
  if (choice.use.empty()) {
    keep_evident(file, warnings);
  } else {
    keep_named(file, choice.use);
  }
  refuse_twins(file);
  std::string unit = file.unit.empty() ? choice.unit : file.unit;
  if (unit.empty()) unit = unstated_unit(file, warnings);
  for (Channel& channel : file.channels) {
    if (channel.unit.empty()) channel.unit = unit;
    if (choice.unit.empty() || acceleration_unit(channel.unit) == acceleration_unit(choice.unit))
      continue;
    throw InputError("{}: {} is in {}, but the case says {}; correct one of them, or remove unit",
                     file.place, quote(channel.name), channel.unit, choice.unit);
  }
  check_gravity(file, !choice.unit.empty(), warnings);
  for (Channel& channel : file.channels) {
    const double factor = *acceleration_unit(channel.unit);
    if (factor == 1) continue;
    for (float& value : channel.values) value = static_cast<float>(factor * value);
  }
  return warnings;
}

}  // namespace viaduct::logger
