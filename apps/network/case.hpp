// A case file of kind "network", read and checked.
#pragma once

#include <toml++/toml.h>
#include <memory>
#include <string>
#include <vector>

#include "apps/network/data_file.hpp"
#include "apps/network/text_table.hpp"
#include "formats/casefile/case_source.hpp"
#include "formats/models/model_file.hpp"
#include "neural/training_problem.hpp"

namespace viaduct::network {

/// The names of the columns of a network's inputs and targets, where tables have given them.
struct ExampleColumns {
  std::vector<std::string> inputs, targets;
};

/// What a case that gives one table keeps of it: its columns' coding, and the rows to predict.
struct TableExamples {
  TableCoding coding;
  std::shared_ptr<const TextTable> test_table;
  std::vector<std::size_t> test_rows;
  ValueRows test_values;     ///< the inputs and then the targets of each of those
  bool is_held_out = false;  ///< from this case's training; else a saved model is applied
  int commonest_class = 0;   ///< in training
};

/// A network, its examples, and how to train or apply it.
struct NetworkCase : CaseSource {
  ExampleColumns columns;
  std::optional<TableExamples> table;
  TrainingProblem problem;
  std::string layers_text;                ///< the key `layers`, as TOML
  std::vector<DataFile> inputs, targets;  ///< those of `train_x` or `train_y`, and then the test's
  ModelFile saved;                        ///< what the file of `model` says; it keeps no tensors
  std::vector<float> model;               ///< to start from; empty if it is to be drawn
  bool has_test_targets = false, has_accuracy = false;
  std::vector<int> test_classes;  ///< if examples have one; -1 for one that has none
};

/// Reads the targets whole, and of the inputs only their shapes. A single table is read whole.
NetworkCase read_network_document(const toml::table& document, CaseSource source);

}  // namespace viaduct::network
