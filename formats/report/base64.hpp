// Long lists for a page's script, which reads them as typed arrays.
#pragma once

#include <bit>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <string>
#include <vector>

namespace viaduct {

template <class Item>
std::string base64(const std::vector<Item>& items) {
  static_assert(std::endian::native == std::endian::little);
  using namespace boost::archive::iterators;
  using Digits = base64_from_binary<transform_width<const char*, 6, 8>>;
  const auto* bytes = reinterpret_cast<const char*>(items.data());
  std::string text(Digits(bytes), Digits(bytes + items.size() * sizeof(Item)));
  return text.append((4 - text.size() % 4) % 4, '=');
}

}  // namespace viaduct
