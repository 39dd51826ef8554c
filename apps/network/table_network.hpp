// The network and the training that suit a table, where its case does not choose them.
#pragma once

#include "formats/casefile/case_table.hpp"
#include "neural/table_coding.hpp"
#include "neural/training_problem.hpp"

namespace viaduct::network {

/// The key `layers`, as TOML.
std::string usual_layers(const TableCoding& coding);

/// Makes sure that the last layer can give the targets, sets their encoding, and returns the loss
/// that suits them.
Loss fit_last_layer(const CaseValue& layers, const TableCoding& coding, TrainingProblem& problem);

/// The batch, the epochs and the patience, by the number of rows.
void set_usual_training(TrainingProblem& problem);

}  // namespace viaduct::network
