// The table [training] of a network.
#pragma once

#include "cases/case_table.hpp"
#include "network/lesson.hpp"

namespace viaduct {

CaseTable training_table(const CaseTable& root);

/// `given` is the key `loss`, from the table or from a saved model. Makes sure that it suits the
/// last layer.
void read_loss(const std::optional<CaseValue>& given, Lesson& lesson);

/// All other keys, once the examples have been counted.
void read_training(const CaseTable& table, Lesson& lesson);

}  // namespace viaduct
