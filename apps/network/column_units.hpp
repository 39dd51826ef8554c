// The unit that a model has a column in, and the way from another table's unit to it.
#pragma once

#include "apps/network/text_table.hpp"
#include "neural/table_coding.hpp"

namespace viaduct::network {

/// Of a column that trains a model: the unit that the table states, or else the one in its name, or
/// nothing. It is an InputError if the two are different multiples of one unit.
std::string unit_for_training(const TextTable& table, std::size_t column);

/// The factor on a column's numbers that gives them as the model has them. It is an InputError if
/// the table states a unit that cannot be converted.
double factor_to_model(const TextTable& table, std::size_t column, const ColumnCoding& coding);

}  // namespace viaduct::network
