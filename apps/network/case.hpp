// A case file of kind "network", read and checked.
#pragma once

#include <toml++/toml.h>
#include <string>
#include <vector>

#include "apps/network/data_file.hpp"
#include "formats/casefile/case_source.hpp"
#include "neural/training_problem.hpp"

namespace viaduct::network {

/// The names of the columns of a network's inputs and targets, where tables have given them.
struct ExampleColumns {
  std::vector<std::string> inputs, targets;
};

/// A network, its examples, and how to train or apply it.
struct NetworkCase : CaseSource {
  ExampleColumns columns;
  TrainingProblem problem;
  std::string layers_text;                ///< the key `layers`, as TOML
  std::vector<DataFile> inputs, targets;  ///< those of `train_x` or `train_y`, and then the test's
  std::vector<float> model;               ///< to start from; empty if it is to be drawn
  bool has_test_targets = false, has_accuracy = false;
  std::vector<int> test_classes;  ///< if each example has one
};

/// Reads the targets whole, and of the inputs only their shapes.
NetworkCase read_network_document(const toml::table& document, CaseSource source);

}  // namespace viaduct::network
