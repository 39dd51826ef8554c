// One file of a network's examples.
#include "apps/network/data_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "neural/model.hpp"

namespace viaduct::network {

DataFile::DataFile(const std::filesystem::path& path, ExampleFile file,
                   std::optional<Channels> channels)
    : name(path.string()), count(file.count), is_bytes(file.is_bytes), file_(std::move(file)) {
  constexpr int max_likely_channels = 4;
  const std::vector<int> sides(file_.sides.begin(), file_.sides.end());
  if (sides.size() < 3) {
    extent = sides.size() == 2 ? Extent{1, sides[0], sides[1]}
                               : Extent{sides.empty() ? 1 : sides[0], 1, 1};
    return;
  }
  const bool may_be_first = sides[0] <= max_likely_channels;
  if (!channels && may_be_first == (sides[2] <= max_likely_channels)) {
    throw InputError(
        R"({}: an example is {}, and its channels may come first or last; set channels = "first" or "last" in [data])",
        name, fmt::join(sides, " × "));
  }
  is_planar_ = channels ? channels == Channels::first : may_be_first;
  extent = is_planar_ ? Extent{sides[0], sides[1], sides[2]} : Extent{sides[2], sides[0], sides[1]};
}

void DataFile::turn() { count = std::exchange(extent.channels, 1); }

template <class Entry>
void DataFile::give(std::span<const Entry> entries, const ExampleFile::Take& take) const {
  if (!is_planar_ || extent.channels == 1) return take(std::as_bytes(entries));
  std::vector<Entry> mixed(entries.size());
  to_channels_last(entries.size() / size_of(extent), extent.channels, pixels_of(extent),
                   entries.data(), mixed.data());
  take(std::as_bytes(std::span(mixed)));
}

void DataFile::scan(const ExampleFile::Take& take) const {
  std::int64_t passed = 0;
  file_.scan([&](std::span<const std::byte> bytes) {
    if (is_bytes) return give(bytes, take);
    std::vector<float> values(bytes.size() / (file_.is_bytes ? 1 : sizeof(float)));
    if (file_.is_bytes) {
      std::ranges::transform(bytes, values.begin(),
                             [](std::byte b) { return static_cast<float>(b) / 255; });
    } else {
      std::ranges::copy(bytes, reinterpret_cast<std::byte*>(values.data()));
    }
    const auto odd = std::ranges::find_if_not(values, [](float x) { return std::isfinite(x); });
    if (odd != values.end()) {
      throw InputError(
          "{}: example {}, counting from 0, has an entry that is {} as a float32; fill it in, or "
          "leave the example out",
          name, (passed + (odd - values.begin())) / size_of(extent), *odd);
    }
    passed += std::ssize(values);
    give(std::span<const float>(values), take);
  });
}

std::int64_t count_of(std::span<const DataFile> files) {
  std::int64_t count = 0;
  for (const DataFile& file : files) count += file.count;
  return count;
}

}  // namespace viaduct::network
