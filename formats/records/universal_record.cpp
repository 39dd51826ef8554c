// A record in a Universal File: a dataset 58 or 58b for each sensor, and perhaps the units in 164.
#include <algorithm>
#include <array>
#include <bit>
#include <set>

#include "base/names.hpp"
#include "formats/fe/universal_file.hpp"
#include "formats/records/channel_names.hpp"
#include "formats/records/readers.hpp"

namespace viaduct::logger {
namespace {

using fe::UniversalFile;

/// The format's codes of function types and of quantities.
constexpr int general_function = 0, time_response = 1;
constexpr int general_quantity = 1, acceleration_quantity = 12, time_quantity = 17;

/// Record 8 or 9: what the abscissa or the ordinate measures.
struct Axis {
  std::int64_t quantity = 0;
  std::string unit;
};

/// Records 1 to 11 of a function.
struct FunctionHeader {
  std::string title;
  std::string point;  ///< its node and direction, as in "12 +Z"
  bool is_history = false, is_rotation = false, is_double = false, is_even = false;
  std::size_t count = 0;
  double step = 0;
  Axis abscissa, ordinate;
};

std::string label(std::string_view text) {
  std::string utf8;
  for (const char letter : text) {  // old writers have Latin-1's ² and µ
    if ((letter == '\xB2' || letter == '\xB5') && !utf8.ends_with('\xC2')) utf8 += '\xC2';
    utf8 += letter;
  }
  return folded(text) == "none" ? "" : utf8;
}

Axis read_axis(UniversalFile& file) {
  file.need_next();
  return {file.line().integer(0, 10), label(file.line().field(47, 21))};
}

FunctionHeader read_function_header(UniversalFile& file) {
  constexpr std::array<std::string_view, 7> directions{"", "X", "Y", "Z", "RX", "RY", "RZ"};
  const fe::LineReader& line = file.line();
  FunctionHeader header;
  header.title = label(file.need_next());
  for (int record = 2; record <= 6; ++record) file.need_next();
  const std::int64_t type = line.integer(0, 5);
  const std::int64_t direction = std::clamp<std::int64_t>(line.integer(51, 4), -6, 6);
  header.is_rotation = std::abs(direction) > 3;
  header.point = label(line.field(31, 10));
  if (header.point.empty()) header.point = line.field(41, 10);
  if (direction != 0)
    header.point +=
        fmt::format(" {}{}", direction > 0 ? '+' : '-', directions.at(std::abs(direction)));

  file.need_next();
  const auto form = file.reals(5);
  const bool is_real = form[0] == 2 || form[0] == 4;
  header.is_double = form[0] == 4;
  header.count = static_cast<std::size_t>(std::clamp(form[1], 0.0, 1e15));
  header.is_even = form[2] == 1;
  header.step = form[4];
  header.abscissa = read_axis(file);
  header.ordinate = read_axis(file);
  for (int record = 10; record <= 11; ++record) file.need_next();
  header.is_history =
      is_real && (type == time_response ||
                  (type == general_function && header.abscissa.quantity == time_quantity));
  return header;
}

template <class Real>
double take_real(UniversalFile& file) {
  std::array<std::byte, sizeof(Real)> bytes{};
  std::ranges::copy(file.take_bytes(bytes.size()), bytes.begin());
  if (file.binary()->is_big_endian) std::ranges::reverse(bytes);
  return std::bit_cast<Real>(bytes);
}

// The format has uneven times in single precision, but some writers give them that of the values.
void read_binary_values(UniversalFile& file, const FunctionHeader& header,
                        std::vector<double>& times, std::vector<float>& values) {
  if (!file.binary()->is_ieee)
    throw InputError("its binary numbers are not in IEEE's format; write the file as text");
  const bool has_double_times =
      header.is_double && std::cmp_not_equal(file.binary()->bytes, 12 * header.count);
  const auto take = [&](bool is_double) {
    return is_double ? take_real<double>(file) : take_real<float>(file);
  };
  while (values.size() < header.count) {
    if (!header.is_even) times.push_back(take(has_double_times));
    values.push_back(as_reading(take(header.is_double)));
  }
}

// The last line may be filled up with zeros.
void read_text_values(UniversalFile& file, const FunctionHeader& header, std::vector<double>& times,
                      std::vector<float>& values) {
  while (values.size() < header.count) {
    file.need_next();
    for (const double number : file.reals(0)) {
      if (values.size() == header.count) break;
      if (!header.is_even && times.size() == values.size()) {
        times.push_back(number);
      } else {
        values.push_back(as_reading(number));
      }
    }
  }
}

/// A reader that gathers a file's time histories of acceleration.
class HistoryReader {
 public:
  explicit HistoryReader(const std::string& name) : logged_{name, name} {}

  // The factor divides the file's lengths to give metres.
  void read_units(UniversalFile& file) {
    file.need_next();
    file.need_next();
    metres_ = 1 / file.reals(1)[0];
    if (*metres_ < 1e-12 || *metres_ > 1e12)
      throw InputError("the factor of lengths is not usable; correct it, or remove dataset 164");
  }

  void read_function(UniversalFile& file) {
    const FunctionHeader header = read_function_header(file);
    const std::int64_t quantity = header.ordinate.quantity;
    if (!header.is_history || header.is_rotation ||
        (quantity > general_quantity && quantity != acceleration_quantity)) {
      logged_.passed_over.push_back(header.title.empty() ? header.point : header.title);
      return;
    }
    check_size(logged_.name, header.count, logged_.channels.size() + 1);
    Channel channel{header.title, header.title, header.ordinate.unit};
    std::vector<double> times;
    (file.binary() ? read_binary_values : read_text_values)(file, header, times, channel.values);
    channel.values.shrink_to_fit();
    take_times(header, std::move(times));
    if (metres_ && quantity == acceleration_quantity) apply_units(channel);
    logged_.channels.push_back(std::move(channel));
    points_.push_back(header.point);
  }

  /// The channels take their titles as names if those differ, and else their points.
  LoggedFile finish() && {
    std::set<std::string> titles{""};
    for (const Channel& channel : logged_.channels) titles.insert(channel.name);
    if (titles.size() <= points_.size()) {
      for (std::size_t i = 0; Channel & channel : logged_.channels)
        channel.heading = channel.name = points_[i++];
    }
    return std::move(logged_);
  }

 private:
  void take_times(const FunctionHeader& header, std::vector<double> times) {
    const double unit_s = time_unit(header.abscissa.unit).value_or(1);
    std::optional<double> rate_hz;
    if (header.is_even) {
      rate_hz = 1 / (header.step * unit_s);
      // The step has only six digits.
      if (std::abs(*rate_hz / std::round(*rate_hz) - 1) < 1e-5) rate_hz = std::round(*rate_hz);
    }
    if (logged_.channels.empty()) {
      logged_.rate_hz = rate_hz;
      if (!header.is_even) logged_.stamps = {Stamps::Kind::elapsed, "", unit_s, std::move(times)};
    } else if (header.count != logged_.rows() || rate_hz != logged_.rate_hz ||
               times != logged_.stamps.values) {
      throw InputError(
          "the function that ends here has other times than the first; save it in a file of its "
          "own");
    }
  }

  // No system of units has g, so that label stands by itself.
  void apply_units(Channel& channel) const {
    const auto labelled = acceleration_unit(channel.unit);
    if (!labelled) {
      for (float& value : channel.values) value = static_cast<float>(value * *metres_);
      channel.unit = "m/s²";
    } else if (std::abs(*labelled / *metres_ - 1) > 1e-3 &&
               folded(channel.unit).find('g') == std::string::npos) {
      throw InputError(
          "the function that ends here is labelled {}, but dataset 164 has lengths in units of "
          "{:g} m; correct one of them",
          channel.unit, *metres_);
    }
  }

  LoggedFile logged_;
  std::vector<std::string> points_;
  std::optional<double> metres_;
};

}  // namespace

LoggedFile read_universal_record(const TableFile& file) {
  HistoryReader reader(file.path.string());
  const auto read = [&](int dataset, UniversalFile& universal) {
    if (dataset == 164) reader.read_units(universal);
    if (dataset == 58) reader.read_function(universal);
  };
  UniversalFile::for_each_dataset(file.path, read, read);
  LoggedFile logged = std::move(reader).finish();
  if (logged.channels.empty()) {
    throw InputError(
        "{}: it has no time history of acceleration; export the time data as dataset 58",
        logged.name);
  }
  if (file.headings.empty()) return logged;
  if (file.headings.size() != logged.channels.size()) {
    throw InputError("{}: it has {} time histories, and there are {} headings; give one for each",
                     logged.name, logged.channels.size(), file.headings.size());
  }
  for (std::size_t i = 0; Channel & given : channels_headed(file.headings)) {
    Channel& own = logged.channels[i++];
    own = {given.heading, given.name, given.unit.empty() ? own.unit : given.unit,
           std::move(own.values)};
  }
  return logged;
}

}  // namespace viaduct::logger
