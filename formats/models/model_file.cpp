// The metadata of a model's file.
#include "formats/models/model_file.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "formats/models/safetensors.hpp"

namespace viaduct {
namespace {

using ModelJson = nlohmann::ordered_json;

std::string joined_lines(std::vector<std::string> names) {
  for (std::string& name : names) name = printable(name);
  return boost::join(names, "\n");
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> names;
  if (!text.empty()) boost::split(names, text, boost::is_any_of("\n"));
  return names;
}

ModelJson columns_json(const std::vector<ColumnCoding>& columns) {
  ModelJson all = ModelJson::array();
  for (const ColumnCoding& column : columns) {
    all.push_back({{"name", column.name}, {"has_gaps", column.has_gaps}});
    all.back().update(column.has_labels() ? ModelJson{{"labels", column.labels}}
                                          : ModelJson{{"scaled", column.is_scaled},
                                                      {"logarithmic", column.is_logarithmic},
                                                      {"mean", column.mean},
                                                      {"sd", column.sd},
                                                      {"low", column.low},
                                                      {"high", column.high}});
    if (!column.has_labels() && !column.unit.empty()) all.back()["unit"] = column.unit;
  }
  return all;
}

std::vector<ColumnCoding> columns_from(const ModelJson& all) {
  std::vector<ColumnCoding> columns;
  for (const ModelJson& own : all) {
    ColumnCoding& column = columns.emplace_back();
    own.at("name").get_to(column.name);
    own.at("has_gaps").get_to(column.has_gaps);
    if (own.contains("labels")) own.at("labels").get_to(column.labels);
    if (column.has_labels()) continue;
    own.at("scaled").get_to(column.is_scaled);
    own.at("logarithmic").get_to(column.is_logarithmic);
    own.at("mean").get_to(column.mean);
    own.at("sd").get_to(column.sd);
    own.at("low").get_to(column.low);
    own.at("high").get_to(column.high);
    column.unit = own.value("unit", "");
  }
  return columns;
}

bool is_sound(const TableCoding& table) {
  const std::size_t numbers = table.numeric_inputs();
  const auto has_spread = [](const ColumnCoding& column) { return column.sd > 0; };
  return !table.inputs.empty() && !table.targets.empty() &&
         std::ranges::all_of(table.inputs, has_spread) &&
         std::ranges::all_of(table.targets, has_spread) &&
         (table.targets.size() == 1
              ? table.targets[0].labels.size() != 1
              : std::ranges::none_of(table.targets, &ColumnCoding::has_labels)) &&
         (table.correlation_factor.empty() ||
          table.correlation_factor.size() == numbers * (numbers + 1) / 2);
}

/// Nothing if it is damaged.
std::optional<TableCoding> table_from(const std::string& text) try {
  const ModelJson json = ModelJson::parse(text);
  const TableCoding table{columns_from(json.at("inputs")), columns_from(json.at("targets")),
                          json.at("correlation_factor").get<std::vector<double>>(),
                          json.at("largest_distance").get<double>()};
  return is_sound(table) ? std::optional(table) : std::nullopt;
} catch (const ModelJson::exception&) {
  return std::nullopt;
}

}  // namespace

ModelFile read_model_file(const std::filesystem::path& file) {
  auto [tensors, metadata] = read_safetensors(file);
  ModelFile model{std::move(tensors)};
  if (!metadata.contains("viaduct_format")) return model;
  const std::string format = metadata["viaduct_format"];
  if (format != "1" && format != "2")
    throw InputError("{} was written by a later viaduct; use that one", file.string());
  model.network = metadata["network"];
  model.input = metadata["input"];
  model.input_columns = split_lines(metadata["input_columns"]);
  model.target_columns = split_lines(metadata["target_columns"]);
  model.meaning = printable(metadata["meaning"]);
  model.accuracy = printable(metadata["accuracy"]);
  model.is_surrogate = metadata["surrogate"] == "true";
  model.has_diverged = metadata["diverged"] == "true";
  if (format == "1") return model;
  model.table = table_from(metadata["table"]);
  if (!model.table)
    throw InputError("{}: its list of columns is damaged; train it again", file.string());
  return model;
}

std::string bytes_of(ModelFile model) {
  TensorFile contents{std::move(model.tensors),
                      {{"format", "pt"},
                       {"viaduct_format", model.table ? "2" : "1"},
                       {"input", model.input},
                       {"network", model.network},
                       {"input_columns", joined_lines(model.input_columns)},
                       {"target_columns", joined_lines(model.target_columns)},
                       {"meaning", model.meaning},
                       {"accuracy", model.accuracy},
                       {"surrogate", model.is_surrogate ? "true" : ""},
                       {"diverged", model.has_diverged ? "true" : ""}}};
  std::erase_if(contents.metadata, [](const auto& entry) { return entry.second.empty(); });
  if (const auto& table = model.table) {
    contents.metadata["table"] = ModelJson{
        {"inputs", columns_json(table->inputs)},
        {"targets", columns_json(table->targets)},
        {"correlation_factor", table->correlation_factor},
        {"largest_distance",
         table->largest_distance}}.dump(-1, ' ', false, ModelJson::error_handler_t::replace);
  }
  return bytes_of(contents);
}

}  // namespace viaduct
