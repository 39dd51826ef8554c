// Matching the names that users type against the ones we know.
#include "base/names.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace viaduct {
namespace {

constexpr std::size_t longest_shown = 80;

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

std::string folded(std::string_view name) {
  constexpr std::array<std::array<const char*, 2>, 7> signs{{{"²", "2"},
                                                             {"³", "3"},
                                                             {"·", ""},
                                                             {"\u00A0", ""},
                                                             {"\uFEFF", ""},
                                                             {"_per_", ""},
                                                             {" per ", ""}}};
  const auto is_wide = [](unsigned char c) { return c >= 0x80; };
  std::string result(name);
  for (char& letter : result)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (std::ranges::any_of(result, is_wide) || result.find("per") != std::string::npos) {
    for (const auto [sign, plain] : signs) boost::replace_all(result, sign, plain);
  }
  std::erase_if(
      result, [&](char c) { return !is_wide(c) && (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return result;
}

std::optional<std::size_t> find_name(std::string_view name,
                                     std::span<const std::string_view> known) {
  const auto found = std::ranges::find(known, folded(name), folded);
  if (found == known.end()) return std::nullopt;
  return found - known.begin();
}

std::optional<std::string_view> nearest_name(std::string_view name,
                                             std::span<const std::string_view> known) {
  const std::string typed = folded(name.substr(0, longest_shown));
  const auto distance = [&](std::string_view candidate) -> std::size_t {
    const std::string other = folded(candidate);
    const bool unit_left_off = !typed.empty() && other.starts_with(typed);
    return unit_left_off ? 1 : edit_distance(typed, other);
  };
  // Of equals, "mass_kg_per_m" is nearer to "mass" than "masses" is.
  const auto nearest = std::ranges::min_element(known, {}, [&](std::string_view candidate) {
    return std::pair(distance(candidate),
                     folded(candidate.substr(0, candidate.find('_'))) != typed);
  });
  if (nearest == known.end() || distance(*nearest) > 1 + typed.size() / 4) return std::nullopt;
  return *nearest;
}

std::string suggestion(std::string_view name, std::span<const std::string_view> known) {
  if (const auto near = nearest_name(name, known))
    return fmt::format("did you mean \"{}\"?", *near);
  return fmt::format("use one of: {}", fmt::join(known, ", "));
}

std::string printable(std::string_view text, std::string_view kept) {
  std::string shown(text);
  const auto is_control = [&](char c) {
    return std::iscntrl(static_cast<unsigned char>(c)) != 0 &&
           kept.find(c) == std::string_view::npos;
  };
  std::ranges::replace_if(shown, is_control, '?');
  return shown;
}

std::string quote(std::string_view text) {
  return fmt::format("\"{}{}\"", printable(text.substr(0, longest_shown)),
                     text.size() > longest_shown ? "..." : "");
}

}  // namespace viaduct
