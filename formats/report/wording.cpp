// Figures as a person would say them.
#include "formats/report/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace viaduct {

std::string grouped(std::int64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string rounded(double amount) {
  for (const char* scale : {"", " thousand", " million", " billion"}) {
    if (amount < 999.5) return fmt::format("{:.3g}{}", amount, scale);
    amount /= 1000;
  }
  return fmt::format("{:.3g} trillion", amount);
}

std::string duration(double seconds) {
  if (seconds < 59.95) return fmt::format("{:.1f} s", seconds);
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string figure(double value) {
  if (std::abs(value) < 1e-9) return "0";
  if (std::abs(value) >= 999.5)
    return fmt::format("{}{}", value < 0 ? "-" : "", grouped(std::llround(std::abs(value))));
  return fmt::format("{:.{}f}", value,
                     std::max(0, 2 - static_cast<int>(std::floor(std::log10(std::abs(value))))));
}

std::string capitalised(std::string_view text) {
  std::string result(text);
  result.front() = static_cast<char>(std::toupper(result.front()));
  return result;
}

std::string labelled(std::string_view label, std::string_view text) {
  return fmt::format("  {:<13} {}\n", label, text);
}

std::string warning_lines(std::span<const std::string> warnings) {
  std::string text;
  for (const std::string& warning : warnings) text += labelled("warning", warning);
  return text;
}

}  // namespace viaduct
