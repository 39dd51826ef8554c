// Figures as a person would say them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace viaduct {

/// "66,000"
std::string grouped(std::int64_t count);
/// "1 train", "11 trains"
std::string counted(std::int64_t count, std::string_view noun);
/// "950", "12.3 thousand", "1.20 million"
std::string rounded(double amount);
/// "0.8 s", "3 min 05 s", "2 h 10 min"
std::string duration(double seconds);
/// "20.3", "0.00125", "12,300": three significant digits, or every digit before the point.
std::string figure(double value);
std::string capitalised(std::string_view text);
/// One indented line of a short report.
std::string labelled(std::string_view label, std::string_view text);
std::string warning_lines(std::span<const std::string> warnings);

}  // namespace viaduct
