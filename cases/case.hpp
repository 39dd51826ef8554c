// Reading a case file, whatever it holds.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "algebra/command.hpp"
#include "algebra/haar.hpp"
#include "cases/bridge_case.hpp"
#include "cases/data_file.hpp"
#include "formats/methylation_file.hpp"
#include "genome/search.hpp"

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

/// The names of the columns of a network's inputs and targets, where tables have given them.
struct ExampleColumns {
  std::vector<std::string> inputs, targets;
};

struct NetworkCase : CaseSource {
  ExampleColumns columns;
  Lesson lesson;
  std::string layers_text;                ///< the key `layers`, as TOML
  std::vector<DataFile> inputs, targets;  ///< those of `train_x` or `train_y`, and then the test's
  std::vector<float> model;               ///< to start from; empty if it is to be drawn
  bool has_test_targets = false, has_accuracy = false;
  std::vector<int> test_classes;  ///< if each example has one
};

struct WaveletCase : CaseSource {
  Haar haar;
  std::vector<Source> inputs;
  std::optional<std::string> column;
  bool is_flat = false;  ///< the results have one dimension
};

struct DmrSample {
  std::string name;
  std::filesystem::path path;
  RowChoice choice;
  std::vector<MethylationFile> files;
};

struct DmrComparison {
  std::string name;                  ///< empty in a case with no [[comparisons]]
  std::vector<std::size_t> samples;  ///< the cases first
  std::size_t cases = 0;

  /// For a sentence about it.
  [[nodiscard]] std::string prefix() const { return name.empty() ? "" : name + ": "; }
};

/// Whether jobs go to whoever is free, or are dealt out in turn beforehand.
enum class JobSchedule { queue, dealt };
constexpr std::array<std::string_view, 2> job_schedule_names{"queue", "static"};

struct DmrCase : CaseSource {
  DmrRules rules;
  std::vector<DmrSample> samples;
  std::vector<DmrComparison> comparisons;
  std::vector<std::string> regions;  ///< as written
  std::optional<std::filesystem::path> genes;
  JobSchedule schedule{};
};

using Case = std::variant<BridgeCase, LineCase, MatrixCase, NetworkCase, WaveletCase, DmrCase>;

/// Solves nothing. A table in place of a case file is a line. Any fault is an InputError.
Case read_case(const std::filesystem::path& file, std::span<const std::string> changes,
               Finder finder = {});

/// A bridge or a line that has been read, again with the settings that viaduct 0.1 gave it. A
/// bridge's mean is solved.
Case with_format_1_settings(const CaseSource& source);

const CaseSource& source_of(const Case& any);

}  // namespace viaduct
