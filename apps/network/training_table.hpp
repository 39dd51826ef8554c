// The table [training] of a network.
#pragma once

#include "formats/casefile/case_table.hpp"
#include "neural/training_problem.hpp"

namespace viaduct::network {

CaseTable training_table(const CaseTable& root);

/// `given` is the key `loss`, from the table or from a saved model. Makes sure that it suits the
/// last layer.
void read_loss(const std::optional<CaseValue>& given, TrainingProblem& problem);

/// All other keys, once the examples have been counted.
void read_training(const CaseTable& table, TrainingProblem& problem);

}  // namespace viaduct::network
