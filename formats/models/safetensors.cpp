// A safetensors file: the length of a JSON header, that header, and the tensors' bytes.
#include "formats/models/safetensors.hpp"

#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "formats/input_file.hpp"

namespace viaduct {
namespace {

constexpr std::uint64_t longest_tensor_header = 16 << 20;
constexpr const char* metadata_key = "__metadata__";

template <class Stored>
std::vector<float> read_as_floats(std::istream& file, std::size_t count) {
  std::vector<Stored> stored(count);
  file.read(reinterpret_cast<char*>(stored.data()), count * sizeof(Stored));
  return {stored.begin(), stored.end()};
}

template <class T>
std::string_view chars_of(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace

TensorFile read_safetensors(const std::filesystem::path& file) try {
  std::ifstream bytes = open_input(file);
  std::uint64_t length = 0;
  bytes.read(reinterpret_cast<char*>(&length), sizeof length);
  if (bytes.peek() != '{' || length > longest_tensor_header)
    throw InputError("{}: this is not a safetensors file; save it with safetensors.torch.save_file",
                     file.string());
  const std::string cut_short = file.string() + ": it is cut short or damaged; save it again";
  std::string text(length, ' ');
  if (!bytes.read(text.data(), std::ssize(text))) throw InputError("{}", cut_short);
  const std::uint64_t body = sizeof length + length;
  const std::uint64_t body_bytes = file_size(file) - body;
  std::uint64_t unread = body_bytes;

  TensorFile contents;
  const auto header = nlohmann::json::parse(text);
  for (const auto& [name, entry] : header.items()) {
    if (name == metadata_key) {
      entry.get_to(contents.metadata);
      continue;
    }
    const auto type = entry.at("dtype").get<std::string>();
    if (type.starts_with('I')) continue;
    if (type != "F32" && type != "F64")
      throw InputError("{}: its {} is of the type {}; save it as float32", file.string(),
                       quote(name), quote(type));
    const auto sides = entry.at("shape").get<Sides>();
    const auto [first, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    const std::size_t size = type == "F32" ? sizeof(float) : sizeof(double);
    if (first > end || end > body_bytes || end - first > unread ||
        rough_product_of(sides) * static_cast<double>(size) != static_cast<double>(end - first))
      throw InputError("{}", cut_short);
    unread -= end - first;
    bytes.seekg(body + first);
    contents.tensors[name] = {
        sides, (type == "F32" ? read_as_floats<float>
                              : read_as_floats<double>)(bytes, (end - first) / size)};
  }
  return contents;
} catch (const nlohmann::json::exception&) {
  throw InputError("{}: its header is damaged; save it again", file.string());
}

std::string bytes_of(const TensorFile& contents) {
  nlohmann::json header{{metadata_key, contents.metadata}};
  std::size_t end = 0;
  for (const auto& [name, tensor] : contents.tensors) {
    const std::size_t first = std::exchange(end, end + tensor.values.size() * sizeof(float));
    header[name] = {{"dtype", "F32"}, {"shape", tensor.sides}, {"data_offsets", {first, end}}};
  }
  std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const std::uint64_t length = text.size();
  text.insert(0, chars_of(std::span(&length, 1)));
  text.reserve(text.size() + end);
  for (const auto& [name, tensor] : contents.tensors) text += chars_of(std::span(tensor.values));
  return text;
}

}  // namespace viaduct
