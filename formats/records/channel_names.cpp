// What the heading of a logger's column says.
#include "formats/records/channel_names.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>

#include "base/names.hpp"
#include "formats/headings.hpp"

namespace viaduct::logger {
namespace {

/// A unit's size, and its spellings in lower case, each between blanks.
struct Spellings {
  std::string_view words;
  double size;
};

/// The list has each word between blanks.
bool is_among(std::string_view word, std::string_view list) {
  return !word.empty() && list.find(fmt::format(" {} ", word)) != std::string_view::npos;
}

/// In lower case, and without the signs that writers put in or leave out as they please.
std::string plain_unit(std::string_view unit) {
  std::string plain;
  for (const unsigned char letter : unit) {
    if (std::string_view(" ^*'_.").find(static_cast<char>(letter)) == std::string_view::npos)
      plain += static_cast<char>(std::tolower(letter));
  }
  constexpr std::array<std::array<const char*, 2>, 9> signs{{{"µ", "u"},
                                                             {"μ", "u"},
                                                             {"²", "2"},
                                                             {"⁻", "-"},
                                                             {"·", ""},
                                                             {"seconds", "s"},
                                                             {"sec", "s"},
                                                             {"per", "/"},
                                                             {"/s/s", "/s2"}}};
  for (const auto [sign, spelling] : signs) boost::replace_all(plain, sign, spelling);
  return plain;
}

std::optional<double> size_among(std::string_view unit, std::span<const Spellings> units) {
  const std::string plain = plain_unit(unit);
  for (const auto& [words, size] : units) {
    if (is_among(plain, words)) return size;
  }
  return std::nullopt;
}

/// Those that cannot be the end of a sensor's name, as V for "vertical" can.
bool is_other_unit(std::string_view unit) {
  return is_among(plain_unit(unit),
                  " mm um kn mpa °c degc °f ue uε um/m ustrain microstrain mv mv/v volt volts mm/s "
                  "m/s km/h kmh mrad deg % counts count lsb ");
}

/// Its runs of letters, in lower case.
std::vector<std::string> words_of(std::string_view name) {
  std::vector<std::string> words(1);
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) != 0) {
      words.back() += static_cast<char>(std::tolower(letter));
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  return words;
}

bool has_word_from(std::string_view name, std::initializer_list<std::string_view> stems) {
  return std::ranges::any_of(words_of(name), [&](const std::string& word) {
    return std::ranges::any_of(stems, [&](auto stem) { return word.starts_with(stem); });
  });
}

Channel channel_with_unit(const std::string& heading, std::string_view name,
                          std::string_view unit) {
  name = name.substr(0, name.find_last_not_of(" _,/") + 1);
  if (name.ends_with(" in")) name.remove_suffix(3);
  return {heading, name.empty() ? heading : std::string(name), std::string(unit)};
}

// Round brackets also hold places and directions, as in "Deck (north)".
Channel channel_headed(const std::string& heading) {
  const auto [name, inside] = split_brackets(heading);
  if (is_logged_unit(inside) || (heading.ends_with(']') && inside.size() > 1 &&
                                 std::isalpha(static_cast<unsigned char>(inside[0])) != 0))
    return channel_with_unit(heading, name, inside);
  for (std::size_t at = 0; (at = heading.find_first_of(" _,/", at + 1)) != std::string::npos;) {
    const std::string_view rest = std::string_view(heading).substr(at + 1);
    if (rest.starts_with("in ") || rest.starts_with(' ')) continue;
    Channel channel = channel_with_unit(heading, heading.substr(0, at), rest);
    if (acceleration_unit(rest) || is_other_unit(rest) || (time_unit(rest) && names_time(channel)))
      return channel;
  }
  return {heading, heading};
}

}  // namespace

std::optional<double> acceleration_unit(std::string_view unit) {
  constexpr auto units = std::to_array<Spellings>({{" m/s2 ms2 ms-2 mps2 mss ", 1},
                                                   {" cm/s2 cms2 cms-2 gal ", 1e-2},
                                                   {" mm/s2 mms2 mms-2 mmps2 ", 1e-3},
                                                   {" um/s2 ums2 ", 1e-6},
                                                   {" in/s2 ", 0.0254},
                                                   {" ft/s2 ", 0.3048},
                                                   {" g gs gn ", standard_gravity},
                                                   {" mg millig ", 1e-3 * standard_gravity},
                                                   {" ug ", 1e-6 * standard_gravity}});
  return size_among(unit, units);
}

std::optional<double> time_unit(std::string_view unit) {
  constexpr auto units = std::to_array<Spellings>({{" s ss sek ", 1},
                                                   {" ms millis ", 1e-3},
                                                   {" us micros ", 1e-6},
                                                   {" ns ", 1e-9},
                                                   {" min minutes ", 60},
                                                   {" h hours ", 3600},
                                                   {" d day days ", 86'400}});
  return size_among(unit, units);
}

bool is_logged_unit(std::string_view unit) {
  return acceleration_unit(unit) || time_unit(unit) || is_other_unit(unit) ||
         is_among(plain_unit(unit), " v c k m ma pa hpa bar hz rad ");
}

std::vector<Channel> channels_headed(std::span<const std::string> headings) {
  std::vector<Channel> channels;
  channels.reserve(headings.size());
  for (const std::string& heading : headings) {
    // After "sensor_f", the end of "sensor_g" is no unit.
    const bool is_lettered =
        !channels.empty() && folded(heading).ends_with('g') &&
        boost::iequals(channels.back().heading, heading.substr(0, heading.size() - 1) + 'f');
    channels.push_back(is_lettered ? Channel{heading, heading} : channel_headed(heading));
  }
  return channels;
}

Stamps elapsed_stamps(const Channel& column) {
  return {Stamps::Kind::elapsed, column.heading,
          time_unit(column.unit.empty() ? column.name : column.unit)};
}

bool names_time(const Channel& column) {
  if (!column.unit.empty() && !time_unit(column.unit) && is_logged_unit(column.unit)) return false;
  return is_among(folded(column.name),
                  " t ts s ms sec secs seconds millis micros tid czas xvalue ") ||
         has_word_from(column.name, {"time", "zeit", "uhrzeit", "temps", "tempo", "tiempo", "tijd",
                                     "date", "datum", "elapsed", "epoch", "unix", "utc"}) ||
         (time_unit(column.unit) && !names_acceleration(column));
}

bool names_counter(const Channel& column) {
  return column.name == "#" ||
         is_among(folded(column.name),
                  " n i no nr id idx index row count counter sample samples sampleno samplenr "
                  "samplenumber sampleindex sampleid samplecount samplecounter record scan seq "
                  "sequence unnamed0 ");
}

bool names_acceleration(const Channel& column) {
  return has_word_from(column.name, {"acc", "beschl", "acel"});
}

bool names_other_quantity(const Channel& column) {
  const auto is_short_name = [](const std::string& word) {
    return is_among(word, " sg dms rh bat vbat vcc eps lat lon gps rssi ");
  };
  return !names_acceleration(column) &&
         (std::ranges::any_of(words_of(column.name), is_short_name) ||
          has_word_from(column.name, {"temp",  "therm",   "strain", "dehn",  "stress", "batt",
                                      "vbatt", "volt",    "supply", "humid", "wind",   "press",
                                      "disp",  "deflect", "lvdt",   "tilt",  "incl",   "gyro",
                                      "magn",  "vel",     "speed",  "force", "load",   "status",
                                      "flag",  "trigger", "marker", "event", "comment"}));
}

bool names_rate(std::string_view name) {
  return is_among(folded(name),
                  " fs sr rate ratehz fshz samplerate sampleratehz samplingrate samplingratehz "
                  "samplingfrequency samplingfrequencyhz samplefrequency samplingfreq scanrate "
                  "datarate odr abtastrate abtastratehz abtastfrequenz messrate ");
}

}  // namespace viaduct::logger
