// Moving entries into, out of and within a device.
#include "algebra/transfer.hpp"

namespace viaduct {

void copy(Stream& stream, const View& from, const View& to) {
  if (!to.empty()) stream.assign(to, {LINEAR, {{from}}});
}

void multiply(Stream& stream, double alpha, const View& a, const View& b, double beta,
              const View& c) {
  if (!c.empty() && !a.empty()) stream.multiply(alpha, a, b, beta, c);
}

void put(Stream& stream, const void* from, const View& to, bool by_rows) {
  start_put(stream, from, to, by_rows);
  stream.wait();
}

void start_put(Stream& stream, const void* from, const View& to, bool by_rows) {
  if (to.empty()) return;
  const View ordered = by_rows ? to.transposed() : to;
  if (ordered.is_packed()) return stream.upload(from, ordered);
  const DeviceMatrix landed(stream, ordered);
  stream.upload(from, landed);
  copy(stream, by_rows ? landed.transposed() : View(landed), to);
}

void get(Stream& stream, const View& from, void* to, bool by_rows) {
  if (from.empty()) return;
  const View ordered = by_rows ? from.transposed() : from;
  if (ordered.is_packed()) return stream.download(ordered, to);
  const DeviceMatrix packed(stream, ordered);
  copy(stream, ordered, packed);
  stream.download(packed, to);
}

DeviceMatrix put_column(Stream& stream, std::span<const double> values, Precision precision) {
  DeviceMatrix column(stream, {std::ssize(values), 1, precision});
  with_number(precision, [&]<class Number>() {
    put(stream, std::vector<Number>(values.begin(), values.end()).data(), column);
  });
  return column;
}

std::vector<double> get_numbers(Stream& stream, const View& from) {
  return with_number(from.precision, [&]<class Number>() {
    std::vector<Number> values(from.entries());
    get(stream, from, values.data());
    return std::vector<double>(values.begin(), values.end());
  });
}

}  // namespace viaduct
