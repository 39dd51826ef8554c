// A case file of kind "network".
#include "apps/network/case.hpp"

#include <cmath>
#include <sstream>

#include "apps/network/data_table.hpp"
#include "apps/network/layer_list.hpp"
#include "apps/network/table_examples.hpp"
#include "apps/network/table_network.hpp"
#include "apps/network/training_table.hpp"
#include "base/names.hpp"
#include "formats/casefile/document.hpp"
#include "neural/model.hpp"

namespace viaduct::network {
namespace {

constexpr std::array<std::string_view, 5> array_keys{"train_x", "train_y", "test_x", "test_y",
                                                     "channels"};
constexpr std::array<std::string_view, 8> table_keys{"table",  "target",   "inputs", "ignore",
                                                     "labels", "held_out", "scale",  "as_written"};

std::string layers_text_of(const toml::table& document) {
  toml::table alone;
  alone.insert("layers", find_key(document, "layers")->second);
  std::ostringstream text;
  text << alone;
  return std::move(text).str();
}

/// It has the keys of one table, or those of separate files.
CaseTable data_table(const CaseTable& root) {
  std::vector<std::string_view> keys(table_keys.begin(), table_keys.end());
  keys.insert(keys.end(), array_keys.begin(), array_keys.end());
  const CaseTable data = root.table("data", keys);
  const auto is_given = [&](std::string_view key) { return data.find(key).has_value(); };
  if (std::ranges::none_of(array_keys, is_given))
    std::ignore = data.at("table", "\"examples.csv\"");
  const bool has_table = is_given("table");
  for (const std::string_view key :
       has_table ? std::span<const std::string_view>(array_keys) : table_keys) {
    if (!is_given(key)) continue;
    data.find(key)->reject(
        "{}", has_table ? "does not go with table; remove one of the two"
                        : "needs table in place of train_x and test_x; set that, or remove it");
  }
  return data;
}

/// The steps from a case's document to its network and examples.
class NetworkReader {
 public:
  NetworkReader(const toml::table& document, CaseSource source)
      : document_(&document),
        source_(std::move(source)),
        root_(CaseValue(document, "").table({"kind", "model", "layers", "data", "training"})),
        data_(data_table(root_)),
        training_(training_table(root_)) {}

  NetworkCase read() {
    if (const auto model = root_.find("model")) open_model(*model);
    data_.find("table") ? read_with_table() : read_with_arrays();
    const TrainingProblem& problem = result_.problem;
    const std::int64_t parameters = ModelLayout(problem.layers).parameters();
    if (parameters > max_layer_entries)
      throw InputError("{}: the layers have {} parameters, and the limit is {}", root_.place(),
                       parameters, max_layer_entries);
    if (problem.training_options.epochs > 0 && parameters == 0)
      throw InputError("{}: the layers have nothing to train; add a dense or a conv layer",
                       root_.place());
    if (root_.find("model")) take_tensors();
    check_divergence();
    static_cast<CaseSource&>(result_) = std::move(source_);
    return std::move(result_);
  }

 private:
  void open_model(const CaseValue& key) {
    const std::filesystem::path file = source_.add_file(key.file(source_));
    model_name_ = file.string();
    const ModelFile& saved = result_.saved = read_model_file(file);
    if (saved.table && !data_.find("table"))
      key.reject(R"(learnt from one table; give its rows as table = "rows.csv" in [data])");
    if (!saved.table && data_.find("table"))
      key.reject(
          "did not learn from one table, and so knows no scaling; give its rows as test_x in "
          "[data]");
    check_case_text(saved.network, file);
    description_ = parse_document(saved.network, model_name_ + ":", {});
    result_.columns = {saved.input_columns, saved.target_columns};
  }

  void check_divergence() {
    if (!result_.saved.has_diverged) return;
    if (result_.problem.training_options.epochs == 0) {
      root_.find("model")->reject(
          "names {}, which is of no use, since its training diverged; train it again with a lower "
          "learning_rate",
          printable(model_name_));
    }
    source_.warnings.push_back(model_name_ + ": its training diverged, so it is a poor start");
  }

  /// The case's own layers come before those of `description_`.
  void read_network(const Extent& input) {
    const bool is_described = !root_.find("layers") && description_.contains("layers");
    const std::string& trained_on = result_.saved.input;
    if (is_described && !trained_on.empty() && trained_on != text_of(input)) {
      throw InputError("{} was trained on examples of {}, but these are {}; give it such examples",
                       model_name_, printable(trained_on), text_of(input));
    }
    const CaseTable keys =
        is_described ? CaseValue(description_, "").table({"layers", "loss"}) : root_;
    const CaseValue layers = keys.at("layers", R"([{ type = "dense", units = 10 }])");
    result_.problem.layers = read_layers(layers, input);
    result_.layers_text = layers_text_of(is_described ? description_ : *document_);
    std::optional<Loss> usual_loss;
    if (result_.table) usual_loss = fit_last_layer(layers, result_.table->coding, result_.problem);
    read_loss(training_.find("loss") ? training_.find("loss") : keys.find("loss"), usual_loss,
              result_.problem);
  }

  void read_with_arrays() {
    if (!root_.find("model")) std::ignore = data_.at("train_x", "\"train_x.npy\"");
    DataReader examples(data_, source_, result_.columns);
    read_network(examples.input());
    examples.fill(result_);
    if (examples.trains()) read_shares(training_, 0, result_.problem);
    read_training(training_, result_.problem);
  }

  /// What the loss or the last layer says of the target, if either is given.
  [[nodiscard]] std::optional<bool> classifies() const {
    if (const auto loss = training_.find("loss")) {
      const Loss own = loss->choice<Loss>(loss_names);
      return own == CROSS_ENTROPY || own == BINARY_CROSS_ENTROPY;
    }
    if (root_.find("layers") && layers_text_of(*document_).find("softmax") != std::string::npos)
      return true;
    return std::nullopt;
  }

  void read_with_table() {
    read_table_examples(data_, training_, classifies(), source_, result_);
    const TableCoding& coding = result_.table->coding;
    if (!root_.find("model"))
      description_ = parse_document(usual_layers(coding), root_.place() + ":", {});
    read_network({coding.width(), 1, 1});
    if (const auto loss = training_.find("loss"); loss && classifies() != coding.classifies()) {
      loss->reject("does not suit {}, which holds {}; remove it", quote(coding.targets[0].name),
                   coding.classifies() ? "labels" : "numbers");
    }
    set_usual_training(result_.problem);
    read_training(training_, result_.problem);
  }

  void take_tensors() try {
    result_.model =
        ModelLayout(result_.problem.layers).model_of(std::exchange(result_.saved.tensors, {}));
    if (!std::ranges::all_of(result_.model, [](float x) { return std::isfinite(x); }))
      throw InputError("some of its numbers are not finite");
  } catch (const InputError& misfit) {
    throw InputError("{}: {}", model_name_, misfit.what());
  }

  const toml::table* document_;
  CaseSource source_;
  CaseTable root_, data_, training_;
  std::string model_name_;
  toml::table description_;  // the layers and the loss of the model, or the usual ones of a table
  NetworkCase result_;
};

}  // namespace

NetworkCase read_network_document(const toml::table& document, CaseSource source) {
  return NetworkReader(document, std::move(source)).read();
}

}  // namespace viaduct::network
