// What the heading of a logger's column says: its name, its unit and its quantity.
#pragma once

#include <span>

#include "formats/records/logged_file.hpp"

namespace viaduct::logger {

constexpr double standard_gravity = 9.80665;

/// The size in m/s² of a unit such as "g", "mg", "mm/s²" or "gal".
std::optional<double> acceleration_unit(std::string_view unit);
/// The size in seconds of a unit such as "ms".
std::optional<double> time_unit(std::string_view unit);
/// Of any quantity that a logger may record.
bool is_logged_unit(std::string_view unit);

/// With no values yet. "Deck 1 [g]", "Deck 1 in g" and "Deck 1_g" are all "Deck 1", in g.
std::vector<Channel> channels_headed(std::span<const std::string> headings);

/// With no values yet, and with the unit that the column's heading states or is.
Stamps elapsed_stamps(const Channel& column);

bool names_time(const Channel& column);
bool names_counter(const Channel& column);
bool names_acceleration(const Channel& column);
/// Such as a temperature, a strain or a battery's voltage.
bool names_other_quantity(const Channel& column);
/// Such as "Sample rate" or "fs".
bool names_rate(std::string_view name);

}  // namespace viaduct::logger
