// The tables of fatigue, and that of a new train beside the present fleet.
#pragma once

#include <span>
#include <string>

#include "bridge/output/outcome.hpp"
#include "formats/result_files.hpp"

namespace viaduct::bridge {

// A line has these tables too. There each row starts with the cells that name its bridge.
constexpr std::string_view fatigue_header =
    "detail,train,speed_kmh,damage_per_passage,damage_per_year,per_day,track,from_year,to_year,"
    "damage,largest_range_MPa\n";
constexpr std::string_view life_header =
    "detail,x_m,past_damage,damage,remaining_life_years,design_damage,design_life_years,"
    "damage_within_tolerance,equivalent_lambda,lambda,lambda_1,lambda_2,lambda_3,lambda_4,phi,"
    "lm71_range_MPa,lambda_utilisation,scenario\n";
constexpr std::string_view fleet_header =
    "train,quantity,ratio,worse,value,present_value,present_train,x_m,scenario\n";

std::string fatigue_rows(std::span<const WorstDetail> details, std::string_view first_cells = {});
std::string life_rows(std::span<const WorstDetail> details, std::string_view first_cells = {});
std::string fleet_rows(std::span<const FleetRatio> ratios, std::string_view first_cells = {});

/// Those of them that a bridge has, and its damage by speed, by year and by sample.
void write_fatigue_tables(const BridgeOutcome& outcome, ResultFiles& folder);

}  // namespace viaduct::bridge
