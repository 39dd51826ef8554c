// The key `layers` of a network.
#include "apps/network/layer_list.hpp"

#include <fmt/format.h>

#include <map>

#include "apps/network/example_file.hpp"
#include "base/names.hpp"

namespace viaduct::network {
namespace {

constexpr int max_layers = 1000, widest_window = 1 << 12;
using Pair = std::array<int, 2>;

std::vector<std::string_view> own_keys(LayerType type) {
  switch (type) {
    using enum LayerType;
    case dense:
      return {"units", "activation"};
    case conv:
      return {"filters", "kernel", "stride", "padding", "activation"};
    case max_pool:
    case average_pool:
      return {"size", "stride"};
    case dropout:
      return {"rate"};
    case batch_norm:
      return {"momentum", "epsilon", "activation"};
    case activation:
    case add:
      return {"activation"};
    case reshape:
      return {"shape"};
    case pad:
      return {"padding"};
    case upsample:
      return {"size"};
    default:
      return {};
  }
}

/// One number for both, or the height and the width.
Pair pair_of(const CaseValue& value, int least) {
  const std::vector<CaseValue> items = value.items(2);
  return {static_cast<int>(items.front().integer(least, widest_window)),
          static_cast<int>(items.back().integer(least, widest_window))};
}

/// Builds a network's layers from a case's list, one entry at a time.
class LayerReader {
 public:
  explicit LayerReader(const Extent& input) {
    layers_.push_back({.name = "input", .extent = input});
    named_["input"] = 0;
  }

  void read(const CaseValue& item) {
    if (!item.is_table())
      item.reject(R"(must be a list of tables, such as {{ type = "dense", units = 10 }})");
    const auto type =
        item.table(item.keys()).at("type", "\"dense\"").choice<LayerType>(layer_type_names);
    std::vector<std::string_view> keys = own_keys(type);
    keys.insert(keys.end(), {"type", "name", "inputs"});
    const CaseTable table = item.table(keys);
    layer_ = {.type = type};
    place_ = table.place();
    read_name(table);
    read_inputs(table);
    layer_.extent = from();
    read_settings(table);
    read_activation(table);
    named_[layer_.name] = last();
    places_.resize(layers_.size(), place_);
  }

  Layers finish() {
    std::vector<bool> is_read(layers_.size());
    for (const Layer& layer : layers_) {
      for (const int input : layer.inputs) is_read[input] = true;
    }
    for (int i = 1; i < last(); ++i) {
      if (!is_read[i])
        throw InputError("{}: no layer reads {}; remove it, or name it in a later layer's inputs",
                         places_[i], layers_[i].name);
    }
    return std::move(layers_);
  }

 private:
  [[nodiscard]] int last() const { return static_cast<int>(layers_.size()) - 1; }
  [[nodiscard]] Extent from() const { return layers_[layer_.inputs.front()].extent; }

  template <class... Args>
  [[noreturn]] void misfit(fmt::format_string<Args...> why, Args&&... args) const {
    throw InputError("{}: the layer {} does not fit: {} gives {}, but {}", place_, layer_.name,
                     layers_[layer_.inputs.front()].name, text_of(from()),
                     fmt::format(why, std::forward<Args>(args)...));
  }

  [[nodiscard]] Extent checked(const Sides& sides) const {
    if (rough_product_of(sides) > largest_example)
      misfit("its result of {} would pass the limit of {} entries", fmt::join(sides, " × "),
             largest_example);
    return {static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2])};
  }

  void check_weights(const Sides& sides) const {
    if (rough_product_of(sides) > max_layer_entries)
      misfit("its {} weights would pass the limit of {}", fmt::join(sides, " × "),
             max_layer_entries);
  }

  /// A step that the layer needs before it.
  void precede(LayerType type, const Extent& extent, const Window& window = {}) {
    layers_.push_back({type, layer_.name, layer_.inputs, extent, window});
    layer_.inputs = {last()};
  }

  void read_name(const CaseTable& table) {
    const auto name = table.find("name");
    const int ordinal = ++ordinals_[layer_.type];
    layer_.name =
        name ? name->text() : fmt::format("{}{}", name_of(layer_.type, layer_type_names), ordinal);
    if (name &&
        (layer_.name.empty() || layer_.name.size() > 200 || printable(layer_.name) != layer_.name))
      name->reject("must be 1 to 200 letters, digits or signs");
    if (named_.contains(layer_.name))
      throw InputError("{}: two layers are named {}; rename one", place_, quote(layer_.name));
  }

  void read_inputs(const CaseTable& table) {
    const bool joins = layer_.type == LayerType::add || layer_.type == LayerType::concatenate;
    const auto inputs = joins ? table.at("inputs", R"(["conv1", "conv3"])") : table.find("inputs");
    if (!inputs) return layer_.inputs.push_back(last());
    for (const CaseValue& input : inputs->items(joins ? max_layers : 1)) {
      if (!named_.contains(input.text())) {
        std::vector<std::string_view> names;
        names.reserve(named_.size());
        for (const auto& [name, index] : named_) names.emplace_back(name);
        input.reject("names {}, which is no earlier layer; {}", quote(input.text()),
                     suggestion(input.text(), names));
      }
      layer_.inputs.push_back(named_.at(input.text()));
    }
    if (joins && layer_.inputs.size() < 2) inputs->reject("must name two layers or more");
  }

  void read_settings(const CaseTable& table) {
    const auto [channels, height, width] = from();
    switch (layer_.type) {
      using enum LayerType;
      case dense:
        layer_.extent = {static_cast<int>(table.at("units", "10").integer(1, largest_example)), 1,
                         1};
        check_weights({layer_.extent.channels, size_of(from())});
        if (channels > 1 && height * width > 1) precede(flatten, {size_of(from()), 1, 1});
        return;
      case conv:
        return read_convolution(table);
      case max_pool:
      case average_pool: {
        const Pair size = pair_of(table.at("size", "2"), 1);
        const auto stride = table.find("stride");
        return slide(channels, size, stride ? pair_of(*stride, 1) : size, {});
      }
      case dropout:
        layer_.rate = static_cast<float>(table.at("rate", "0.2").fraction());
        return;
      case batch_norm: {
        const auto momentum = table.find("momentum");
        const auto epsilon = table.find("epsilon");
        layer_.rate = static_cast<float>(momentum ? momentum->number_within(0, 1) : 0.1);
        layer_.epsilon = static_cast<float>(epsilon ? epsilon->number_within(1e-30, 1) : 1e-5);
        return;
      }
      case reshape:
        return read_shape(table.at("shape", "[1, 28, 28]"));
      case flatten:
        layer_.extent = {size_of(from()), 1, 1};
        return;
      case pad: {
        const auto [top, left] = pair_of(table.at("padding", "1"), 0);
        layer_.window = {0, 0, 0, 0, top, left};
        layer_.extent = checked({channels, height + 2 * top, width + 2 * left});
        return;
      }
      case upsample: {
        const auto [down, across] = pair_of(table.at("size", "2"), 1);
        layer_.window = {down, across, down, across, 0, 0};
        layer_.extent =
            checked({channels, std::int64_t{height} * down, std::int64_t{width} * across});
        return;
      }
      case add:
      case concatenate:
        return join();
      default:
        return;
    }
  }

  // What "same" needs is shared between the two sides, and the odd pixel goes below or right.
  void read_convolution(const CaseTable& table) {
    const auto filters = static_cast<int>(table.at("filters", "32").integer(1, largest_example));
    const Pair size = pair_of(table.at("kernel", "3"), 1);
    const auto given_stride = table.find("stride");
    const Pair stride = given_stride ? pair_of(*given_stride, 1) : Pair{1, 1};
    const auto padding = table.find("padding");
    check_weights({filters, from().channels, size[0], size[1]});
    Pair margin{};
    Pair odd{};
    if (padding && !padding->is_text()) {
      margin = pair_of(*padding, 0);
    } else if (padding && padding->choice<bool>(std::array<std::string_view, 2>{"valid", "same"})) {
      for (const int axis : {0, 1}) {
        const int side = axis == 0 ? from().height : from().width;
        const int needed = std::max(0, size.at(axis) - 1 - (side - 1) % stride.at(axis));
        margin.at(axis) = needed / 2;
        odd.at(axis) = needed % 2;
      }
    }
    if (odd != Pair{})
      precede(LayerType::pad,
              checked({from().channels, from().height + odd[0], from().width + odd[1]}));
    slide(filters, size, stride, margin);
  }

  void slide(int channels, Pair size, Pair stride, Pair margin) {
    const int spare_rows = from().height + 2 * margin[0] - size[0];
    const int spare_columns = from().width + 2 * margin[1] - size[1];
    if (spare_rows < 0 || spare_columns < 0) {
      misfit("it needs at least {} × {} × {}; {}", from().channels, size[0] - 2 * margin[0],
             size[1] - 2 * margin[1],
             pixels_of(from()) == 1 ? "reshape the features to an image first"
             : from().height == 1   ? "for a signal, write the window as [1, n]"
                                    : "use a smaller window, or more padding");
    }
    layer_.window = {size[0], size[1], stride[0], stride[1], margin[0], margin[1]};
    layer_.extent = checked({channels, spare_rows / stride[0] + 1, spare_columns / stride[1] + 1});
  }

  void read_shape(const CaseValue& shape) {
    Sides sides;
    for (const CaseValue& side : shape.items(3)) sides.push_back(side.integer(1, largest_example));
    if (rough_product_of(sides) != size_of(from())) {
      misfit("its shape is {}, which has {} entries and not {}", fmt::join(sides, " × "),
             rough_product_of(sides), size_of(from()));
    }
    layer_.extent = checked(sides.size() == 1   ? Sides{sides[0], 1, 1}
                            : sides.size() == 2 ? Sides{1, sides[0], sides[1]}
                                                : sides);
  }

  void join() {
    const bool adds = layer_.type == LayerType::add;
    for (const int input : std::span(layer_.inputs).subspan(1)) {
      const Extent& other = layers_[input].extent;
      if (other != Extent{adds ? from().channels : other.channels, from().height, from().width}) {
        misfit("{} gives {}; {} must be the same", layers_[input].name, text_of(other),
               adds ? "their shapes" : "all but their channels");
      }
      if (!adds)
        layer_.extent =
            checked({layer_.extent.channels + other.channels, other.height, other.width});
    }
  }

  /// A softmax joins the channels, so it is a step of its own.
  void read_activation(const CaseTable& table) {
    std::vector<std::string_view> names(activation_names.begin(), activation_names.end());
    names.emplace_back("softmax");
    const auto given = layer_.type == LayerType::activation ? table.at("activation", "\"relu\"")
                                                            : table.find("activation");
    const auto choice = given ? given->choice<std::size_t>(names) : 0;
    if (choice < activation_names.size()) layer_.activation = static_cast<Activation>(choice);
    layers_.push_back(layer_);
    if (choice == activation_names.size())
      layers_.push_back({LayerType::softmax, layer_.name, {last()}, layer_.extent});
  }

  Layers layers_;
  std::vector<std::string> places_;
  std::map<std::string, int> named_;
  std::map<LayerType, int> ordinals_;
  Layer layer_;
  std::string place_;
};

}  // namespace

Layers read_layers(const CaseValue& list, const Extent& input) {
  LayerReader reader(input);
  for (const CaseValue& item : list.items(max_layers)) reader.read(item);
  return reader.finish();
}

}  // namespace viaduct::network
