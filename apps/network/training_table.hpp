// The table [training] of a network.
#pragma once

#include "formats/casefile/case_table.hpp"
#include "neural/training_problem.hpp"

namespace viaduct::network {

CaseTable training_table(const CaseTable& root);

/// `given` is the key `loss`, from the table or from a saved model. Makes sure that it suits the
/// last layer. With neither that nor a `usual` one, the last layer decides.
void read_loss(const std::optional<CaseValue>& given, std::optional<Loss> usual,
               TrainingProblem& problem);

/// Reads the seed, and moves a share of the training examples to validation.
void read_shares(const CaseTable& table, double usual_validation, TrainingProblem& problem);

/// All other keys, once the examples have been shared. `epochs` is required if the problem has
/// none.
void read_training(const CaseTable& table, TrainingProblem& problem);

}  // namespace viaduct::network
