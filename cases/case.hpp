// Reading a case file, whatever it holds.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "algebra/command.hpp"
#include "cases/bridge_case.hpp"
#include "cases/data_file.hpp"

namespace viaduct {

struct LineBridge {
  std::string name;
  std::string place;  ///< of its row
  Study study;
};

/// A table with a bridge in each row. The case's own keys hold where a row is silent.
struct LineCase : CaseSource {
  std::vector<LineBridge> bridges;
};

struct MatrixCase : CaseSource {
  std::string_view operation;
  Command command;
  std::vector<Source> operands;
  Shape shape;           ///< of the result; empty if that is a number
  bool is_flat = false;  ///< the result has one dimension
  std::optional<bool> stream;
};

struct NetworkCase : CaseSource {
  Lesson lesson;
  std::string layers_text;                ///< the key `layers`, as TOML
  std::vector<DataFile> inputs, targets;  ///< those of `train_x` or `train_y`, and then the test's
  std::vector<float> model;               ///< to start from; empty if it is to be drawn
  bool has_test_targets = false, has_accuracy = false;
  std::vector<int> test_classes;  ///< if each example has one
};

using Case = std::variant<BridgeCase, LineCase, MatrixCase, NetworkCase>;

/// Solves nothing. A table in place of a case file is a line. Any fault is an InputError.
Case read_case(const std::filesystem::path& file, std::span<const std::string> changes,
               Finder finder = {});

const CaseSource& source_of(const Case& any);

}  // namespace viaduct
