// What the header of a dataset 55 or 2414 says.
#include "formats/fe/universal_header.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <limits>
#include <map>

#include "base/names.hpp"

namespace viaduct::fe {
namespace {
namespace universal_header {

using Field = UniversalHeader::Field;

// The format's codes.
enum Analysis { statics = 1, normal_mode = 2, complex_mode = 3, second_order_complex_mode = 7 };
enum Characteristic { vector3 = 2, vector6 = 3, symmetric_tensor = 4 };
enum ResultType {
  general = 1,
  stress = 2,
  displacement = 8,
  reaction,
  velocity = 11,
  acceleration
};
constexpr std::int64_t first_complex_type = 5, most_values = 9;

/// A header as it is written, in the terms that both datasets share.
struct Records {
  std::string name;
  std::array<std::string, 5> lines;
  std::int64_t analysis = 0, characteristic = 0, result = 0, data_type = 0, values = 0;
  std::int64_t load_case = 0, mode = 0;
  double frequency_hz = 0, modal_mass = 0;
};

/// Writers leave out the zeros at the end of a record.
template <class Number>
Number field_of(std::span<const Number> record, std::size_t i) {
  return i < record.size() ? record[i] : Number{};
}

void read_codes(UniversalFile& file, Records& records) {
  for (std::string& line : records.lines) line = file.need_next();
  file.need_next();
  const auto codes = file.integers(6);
  records.analysis = codes[1];
  records.characteristic = codes[2];
  records.result = codes[3];
  records.data_type = codes[4];
  records.values = codes[5];
}

Records records_of_55(UniversalFile& file) {
  Records records;
  read_codes(file, records);
  file.need_next();
  const auto integers = file.integers(3);
  records.load_case = integers[2];
  records.mode = field_of(integers, 3);
  if (integers[0] > 6) file.need_next();
  file.need_next();
  const auto reals = file.reals(1);
  records.frequency_hz = reals[0];
  records.modal_mass = field_of(reals, 1);
  if (integers[1] > 6) file.need_next();
  return records;
}

std::optional<Records> records_of_2414(UniversalFile& file) {
  constexpr std::int64_t at_nodes = 1;
  Records records;
  file.need_next();
  records.name = file.need_next();
  file.need_next();
  if (file.integers(1)[0] != at_nodes) return std::nullopt;
  read_codes(file, records);
  file.need_next();
  const auto integers = file.integers(1);
  records.load_case = field_of(integers, 4);
  records.mode = field_of(integers, 5);
  file.need_next();
  file.need_next();
  const auto reals = file.reals(1);
  records.frequency_hz = field_of(reals, 1);
  records.modal_mass = field_of(reals, 3);
  file.need_next();
  return records;
}

/// The format has no code for applied loads, or for moments alone, so only a name can tell them.
bool name_by_codes(const Records& records, UniversalHeader& header) {
  const std::string label = folded(records.name + records.lines[0] + records.lines[1]);
  const auto says = [&](std::string_view words) { return boost::contains(label, words); };
  if (records.characteristic == symmetric_tensor) {
    header.field = Field::stress;
    header.names = {"sxx", "sxy", "syy", "szx", "syz", "szz"};
    return records.result == stress && records.values == 6;
  }
  if (records.characteristic != vector3 && records.characteristic != vector6) return false;
  if (records.values != 3 && records.values != 6) return false;
  header.names.assign(universal_freedoms.begin(), universal_freedoms.begin() + records.values);
  // A test system may give a shape no type, or that of its sensors, which leaves its scale in
  // doubt.
  const bool is_of_sensors = records.result == velocity || records.result == acceleration;
  if (is_of_sensors) header.modal_mass.reset();
  if (records.result == displacement ||
      (header.is_mode && (records.result <= general || is_of_sensors))) {
    header.field = Field::displacement;
    return true;
  }
  if (records.values == 3 && (says("reactionmoment") || says("appliedmoment")))
    header.names.assign(universal_freedoms.begin() + 3, universal_freedoms.end());
  const bool is_load = says("appliedforce") || says("appliedload") || says("appliedmoment");
  header.field = is_load ? Field::load : Field::reaction;
  return is_load ? !header.is_mode : records.result == reaction;
}

std::string word_after(const std::string& line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string::npos) return {};
  const std::string rest = boost::trim_copy(line.substr(at + mark.size()));
  return rest.substr(0, rest.find(' '));
}

/// Code_Aster codes a reaction as a stress, and writes the components that were asked for, in that
/// order, six to a dataset. Its ID lines name both the field and the components.
bool name_as_code_aster(const Records& records, UniversalHeader& header) {
  static const std::map<std::string, Field> fields{
      {"DEPL", Field::displacement},        {"REAC_NODA", Field::reaction},
      {"FORC_NODA", Field::internal_force}, {"SIGM_NOEU", Field::stress},
      {"SIEF_NOEU", Field::stress},         {"EFGE_NOEU", Field::stress}};
  // clang-format off
  static const std::map<std::string, std::string_view> names{
      {"DX", "x"}, {"DY", "y"}, {"DZ", "z"}, {"DRX", "rx"}, {"DRY", "ry"}, {"DRZ", "rz"},
      {"SIXX", "sxx"}, {"SIYY", "syy"}, {"SIZZ", "szz"},
      {"SIXY", "sxy"}, {"SIYZ", "syz"}, {"SIXZ", "szx"},
      {"N", "N"}, {"VY", "Vy"}, {"VZ", "Vz"}, {"MT", "T"}, {"MFY", "My"}, {"MFZ", "Mz"},
      {"NXX", "nxx"}, {"NYY", "nyy"}, {"NXY", "nxy"}, {"QX", "qx"}, {"QY", "qy"},
      {"MXX", "mxx"}, {"MYY", "myy"}, {"MXY", "mxy"}};
  // clang-format on
  const auto field = fields.find(
      records.result == displacement ? "DEPL" : word_after(records.lines[3], "SYMBOLIQUE"));
  const std::size_t dash = records.lines[1].rfind("- ");
  if (field == fields.end() || dash == std::string::npos) return false;
  header.field = field->second;
  std::vector<std::string> words;
  boost::split(words, records.lines[1].substr(dash + 2), boost::is_space());
  words.resize(std::clamp<std::int64_t>(records.values, 0, most_values));
  for (const std::string& word : words)
    header.names.push_back(names.contains(word) ? names.at(word) : "");
  return std::ranges::any_of(words, [&](const std::string& word) { return names.contains(word); });
}

/// It codes a static result as a step in time, or as unknown, and numbers each result from 1. Its
/// buckling modes pass for normal ones.
bool place_as_code_aster(const Records& records, UniversalHeader& header) {
  const std::string& result = records.lines[2];
  const std::string& step = records.lines[4];
  if (header.is_mode)
    return !boost::contains(step, "CHAR_CRIT") && !boost::contains(result, "MODE_FLAMB");
  header.number = 0;
  header.title = word_after(step, "NOM_CAS:");
  if (header.title.empty()) {
    header.title = fmt::format("result {}, order {}", word_after(result, "CONCEPT"),
                               records.mode > 0 ? records.mode : records.load_case);
  }
  return records.analysis == statics || boost::contains(result, "EVOL_ELAS") ||
         boost::contains(result, "MULT_ELAS");
}

}  // namespace universal_header
}  // namespace

std::optional<UniversalHeader> read_universal_header(int dataset, UniversalFile& file) {
  using namespace universal_header;
  UniversalHeader header;
  header.is_of_code_aster = boost::contains(file.text(), "%VALEURS AUX NOEUDS");
  const auto records = dataset == 55 ? records_of_55(file) : records_of_2414(file);
  if (!records) return std::nullopt;
  if (records->analysis == complex_mode || records->analysis == second_order_complex_mode)
    refuse_complex_modes();

  header.is_mode = records->analysis == normal_mode;
  header.is_complex = records->data_type >= first_complex_type;
  header.number = static_cast<int>(std::clamp<std::int64_t>(
      header.is_mode ? records->mode : records->load_case, 0, std::numeric_limits<int>::max()));
  if (!boost::iequals(records->lines[3], "NONE")) header.title = records->lines[3];
  header.frequency_hz = std::max(records->frequency_hz, 0.0);
  // Code_Aster marks an unknown number by the largest there is.
  if (records->modal_mass > 0 && records->modal_mass < 1e300)
    header.modal_mass = records->modal_mass;

  const bool is_read =
      header.is_of_code_aster
          ? place_as_code_aster(*records, header) && name_as_code_aster(*records, header)
          : (header.is_mode || records->analysis == statics) && name_by_codes(*records, header);
  header.title = printable(header.title);
  return is_read ? std::optional(header) : std::nullopt;
}

void refuse_complex_modes() {
  throw InputError(
      "these modes are complex; solve for the real modes without damping, or have the test system "
      "convert them to real normal modes");
}

}  // namespace viaduct::fe
