// A network on this process's device.
#pragma once

#include <memory>

#include "algebra/team.hpp"
#include "neural/learner.hpp"

namespace viaduct {

/// Each member of the team has all examples and the whole model, takes its share of each batch,
/// and gives the same answers. If any has too little memory, all throw an InputError.
std::unique_ptr<Learner> learner_on(std::unique_ptr<TensorDevice> device, TrainingProblem problem,
                                    std::unique_ptr<Team> team = team_of_one());

}  // namespace viaduct
