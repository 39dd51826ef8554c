// The table [data] of a network.
#include "apps/network/data_table.hpp"

#include <cmath>

namespace viaduct::network {
namespace {

constexpr std::size_t max_data_files = 10'000;

/// All are kept in one way, so bytes stay bytes only if all are.
Encoding common_encoding(std::vector<DataFile>& files) {
  if (std::ranges::all_of(files, &DataFile::is_bytes)) return AS_BYTES;
  for (DataFile& file : files) file.keep_as_floats();
  return AS_FLOATS;
}

std::vector<DataFile> joined(std::vector<DataFile> files, const std::vector<DataFile>& more) {
  files.insert(files.end(), more.begin(), more.end());
  return files;
}

/// Weights start at a size that suits inputs near 1. Bytes are scaled to that, and so is what a
/// batch_norm comes first for.
void warn_of_large_inputs(const DataFile& file, const Layers& layers,
                          std::vector<std::string>& warnings) {
  constexpr float largest_usual = 100;
  struct Enough : std::exception {};
  if (file.is_bytes || (layers.size() > 1 && layers[1].type == LayerType::batch_norm)) return;
  float largest = 0;
  try {
    file.scan([&](std::span<const std::byte> bytes) {
      for (const float value :
           std::span(reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)))
        largest = std::max(largest, std::abs(value));
      throw Enough();
    });
  } catch (const Enough&) {
    if (largest <= largest_usual) return;
    warnings.push_back(fmt::format(
        R"({}: its inputs reach {:.3g}, and a network learns well only from inputs near 1; scale them, or start the layers with {{ type = "batch_norm" }})",
        file.name, largest));
  }
}

/// Checks each target, and learns whether they are classes.
class TargetCheck {
 public:
  TargetCheck(const TrainingProblem& problem, bool are_labels)
      : loss_(problem.training_options.loss),
        last_(&problem.layers.back()),
        are_labels_(are_labels) {}

  /// Adds each example's class to the list, if there is one.
  void scan(DataFile file, std::vector<int>* classes) {
    const std::size_t size = size_of(file.extent);
    std::int64_t example = 0;
    const bool is_image = file.is_bytes;
    float largest = 0;
    file.keep_as_floats();
    file.scan([&](std::span<const std::byte> bytes) {
      const std::span values(reinterpret_cast<const float*>(bytes.data()),
                             bytes.size() / sizeof(float));
      if (is_image) largest = std::max(largest, std::ranges::max(values));
      for (std::size_t first = 0; first < values.size(); first += size, ++example) {
        const int own = class_of(values.subspan(first, size), file, example);
        if (classes != nullptr) classes->push_back(own);
      }
    });
    if (largest > 0 && 255 * largest < 1.5F) {
      throw InputError(
          "{}: its bytes are all 0 or 1, but 255 stands for 1 in an image; save the mask as bool",
          file.name);
    }
  }

  [[nodiscard]] bool has_accuracy() const {
    return are_labels_ || loss_ == CROSS_ENTROPY ||
           (are_answers_ && (are_single_ || loss_ == BINARY_CROSS_ENTROPY));
  }
  /// Whether each example has one class of several.
  [[nodiscard]] bool has_classes() const {
    return has_accuracy() &&
           (loss_ != BINARY_CROSS_ENTROPY || size_of(last_->extent) == 1 || are_labels_);
  }

 private:
  int class_of(std::span<const float> target, const DataFile& file, std::int64_t example) {
    const int outputs = size_of(last_->extent);
    if (are_labels_) {
      const float label = target[0];
      if (label >= 0 && label < static_cast<float>(outputs) && label == std::floor(label))
        return static_cast<int>(label);
      throw InputError(
          "{}: example {}, counting from 0, has the label {}, but {} gives {} classes, so a label "
          "is a whole number from 0 to {}",
          file.name, example, label, last_->name, outputs, outputs - 1);
    }
    const auto [least, most] = std::ranges::minmax(target);
    if ((loss_ == CROSS_ENTROPY || loss_ == BINARY_CROSS_ENTROPY) && (least < 0 || most > 1)) {
      throw InputError(
          R"({}: example {}, counting from 0, has the target {}, but {} needs 0 to 1; change the targets, or use loss = "mse")",
          file.name, example, least < 0 ? least : most, loss_names.at(loss_));
    }
    const auto ones = std::ranges::count(target, 1);
    are_answers_ = are_answers_ && ones + std::ranges::count(target, 0) == outputs;
    are_single_ = are_single_ && (ones == 1 || outputs == 1);
    return outputs == 1 ? static_cast<int>(ones)
                        : static_cast<int>(std::ranges::max_element(target) - target.begin());
  }

  Loss loss_;
  const Layer* last_;
  bool are_labels_, are_answers_ = true, are_single_ = true;
};

}  // namespace

DataReader::DataReader(const CaseTable& data, CaseSource& source, ExampleColumns& columns)
    : data_(&data), source_(&source), columns_(&columns) {
  if (trains()) training_ = open(*data.find("train_x"), false);
  if (!trains() || has_key("test_x") || has_key("test_y"))
    test_ = open(data.at("test_x", "\"test_x.npy\""), false);
  const std::vector<DataFile> all = joined(training_, test_);
  extent_ = all.front().extent;
  for (const DataFile& file : all) {
    if (file.extent != extent_) {
      throw InputError("{}: an example is {}, but one of {} is {}; they must be the same",
                       file.name, text_of(file.extent), all.front().name, text_of(extent_));
    }
  }
  if (count_of(all) > max_examples)
    throw InputError("{}: the data have {} examples, and the limit is {}", data.place(),
                     count_of(all), max_examples);
}

std::vector<DataFile> DataReader::open(const CaseValue& key, bool as_targets) {
  std::optional<Channels> channels;
  if (const auto given = data_->find("channels"))
    channels = given->choice<Channels>(std::array<std::string_view, 2>{"first", "last"});
  std::vector<DataFile> files;
  for (const CaseValue& item : key.items(max_data_files)) {
    const TableFile table = item.table_file(*source_);
    const std::filesystem::path& path = table.path;
    if (std::ranges::count(source_->files, path) > 1) source_->files.pop_back();
    std::vector<std::string>& columns = as_targets ? columns_->targets : columns_->inputs;
    ExampleFile examples = read_examples(table, as_targets, columns, source_->warnings);
    if (columns.empty()) columns = examples.columns;
    files.emplace_back(path, std::move(examples), is_cifar(path) ? Channels::first : channels);
  }
  return files;
}

std::vector<DataFile> DataReader::open_targets(std::string_view stem,
                                               std::span<const DataFile> inputs,
                                               const Extent& output) {
  const std::string x = fmt::format("{}_x", stem);
  const std::string y = fmt::format("{}_y", stem);
  const bool has_own_labels = !inputs.empty() && is_cifar(inputs.front().name);
  if (!has_key(y) && !has_own_labels && (inputs.empty() || stem == "test")) return {};
  const CaseValue inputs_key = data_->at(x, fmt::format("\"{}.npy\"", x));
  const CaseValue key =
      has_own_labels && !has_key(y) ? inputs_key : data_->at(y, fmt::format("\"{}.npy\"", y));
  std::vector<DataFile> files = open(key, true);
  if (count_of(files) == 1 && files[0].extent == Extent{static_cast<int>(count_of(inputs)), 1, 1})
    files[0].turn();
  if (count_of(files) != count_of(inputs))
    key.reject("has {} examples, but {} has {}; each input needs one target", count_of(files), x,
               count_of(inputs));
  // One channel lies in the same order as plain features do.
  const auto is_plain = [](const Extent& extent) {
    return extent.channels == 1 || pixels_of(extent) == 1;
  };
  for (const DataFile& file : files) {
    const bool is_label = size_of(file.extent) == 1 && pixels_of(output) == 1;
    if (is_label || file.extent == output ||
        (size_of(file.extent) == size_of(output) && is_plain(file.extent) && is_plain(output)))
      continue;
    key.reject("does not fit: the last layer gives {}, but a target in {} is {}{}", text_of(output),
               file.name, text_of(file.extent),
               size_of(file.extent) == 2 * size_of(output)
                   ? "; if it has decimal commas, write points"
                   : "");
  }
  return files;
}

void DataReader::fill(NetworkCase& result) {
  TrainingProblem& problem = result.problem;
  const Extent& output = problem.layers.back().extent;
  const std::vector<DataFile> of_training = open_targets("train", training_, output);
  const std::vector<DataFile> of_test = open_targets("test", test_, output);
  result.inputs = joined(training_, test_);
  result.targets = joined(of_training, of_test);
  if (trains()) warn_of_large_inputs(training_.front(), problem.layers, source_->warnings);
  result.has_test_targets = !of_test.empty();
  problem.counts = {static_cast<int>(count_of(training_)), 0, static_cast<int>(count_of(test_))};
  problem.inputs = common_encoding(result.inputs);
  if (result.targets.empty()) return;

  const DataFile& first = result.targets.front();
  for (const DataFile& file : result.targets) {
    if (size_of(file.extent) != size_of(first.extent)) {
      throw InputError("{}: a target is {}, but one of {} is {}; they must be the same", file.name,
                       text_of(file.extent), first.name, text_of(first.extent));
    }
  }
  const bool are_labels = size_of(first.extent) < size_of(output);
  const Encoding encoding = common_encoding(result.targets);
  problem.targets = are_labels ? AS_LABEL : encoding;
  TargetCheck check(problem, are_labels);
  for (const DataFile& file : of_training) check.scan(file, nullptr);
  for (const DataFile& file : of_test) check.scan(file, &result.test_classes);
  result.has_accuracy = check.has_accuracy();
  if (!check.has_classes()) result.test_classes = {};
}

}  // namespace viaduct::network
