// The MEX gateway. viaduct_gateway.m says how to call it.
#include <mex.h>

#include <viaduct/matrix.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>

namespace {

using viaduct::detail::check;
using Arguments = std::span<const mxArray* const>;

/// A shared handle to a matrix on the devices, with its size and precision.
struct Resident {
  std::shared_ptr<viaduct_matrix> matrix;
  std::int64_t rows = 0, columns = 0;
  bool is_single = false;
};

/// What a handle stands for: a matrix and its powers, and a value that was made from them.
struct Held {
  std::vector<Resident> powers;
  Resident value;

  [[nodiscard]] const Resident& matrix() const { return value.matrix ? value : powers.front(); }
};

// A MEX function has nowhere else to keep them.
std::shared_ptr<viaduct_devices> devices;
std::map<std::uint64_t, Held> held;
std::uint64_t last_handle = 0;

void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(message);
}

const mxArray* argument(Arguments in, std::size_t index) {
  require(index < in.size(), "an argument is missing; see help viaduct_gateway");
  return in[index];
}

std::string text_of(const mxArray* array) {
  std::array<char, 64> text{};
  require(mxIsChar(array) && mxGetString(array, text.data(), text.size()) == 0,
          "expected a name in single quotes");
  return text.data();
}

std::vector<double> numbers_of(const mxArray* array) {
  require(mxIsDouble(array) && !mxIsComplex(array) && !mxIsSparse(array),
          "expected real numbers of class double");
  const auto* first = static_cast<const double*>(mxGetData(array));
  return {first, first + mxGetNumberOfElements(array)};
}

int count_of(const mxArray* array) {
  const std::vector<double> given = numbers_of(array);
  require(given.size() == 1 && given[0] >= 0 && given[0] <= 1e5 && given[0] == std::floor(given[0]),
          "expected a whole number from 0 up");
  return static_cast<int>(given[0]);
}

std::span<const std::uint64_t> handles_of(const mxArray* array) {
  require(mxIsUint64(array) && !mxIsEmpty(array), "expected a handle, as init gives it");
  return {static_cast<const std::uint64_t*>(mxGetData(array)),
          static_cast<std::size_t>(mxGetNumberOfElements(array))};
}

Held& held_as(std::uint64_t handle) {
  require(held.contains(handle), "the handle has been freed or finalized, or its devices closed");
  return held.at(handle);
}

Held& held_by(Arguments in) { return held_as(handles_of(argument(in, 0)).front()); }

std::vector<Resident>& powers_of(Arguments in) {
  require(!held_by(in).powers.empty(), "the powers have been freed");
  return held_by(in).powers;
}

mxArray* hold(Resident matrix) {
  held[++last_handle] = {{std::move(matrix)}, {}};
  mxArray* handle = mxCreateNumericMatrix(1, 1, mxUINT64_CLASS, mxREAL);
  *static_cast<std::uint64_t*>(mxGetData(handle)) = last_handle;
  return handle;
}

/// What an operation gives: a new matrix or a number.
struct Result {
  Resident made;
  double value;
};

Result perform(const std::string& operation, const std::vector<Resident>& operands,
               const std::vector<double>& numbers = {}, const std::string& option = {},
               int* pivots = nullptr) {
  std::vector<const viaduct_matrix*> matrices(operands.size());
  std::ranges::transform(operands, matrices.begin(),
                         [](const Resident& one) { return one.matrix.get(); });
  const viaduct_command command{operation.c_str(), option.c_str(), numbers.data(),
                                static_cast<int>(numbers.size()),
                                static_cast<int>(matrices.size())};
  viaduct_answer answer{nullptr, 0, 0, 0, pivots};
  check(viaduct_perform(&command, matrices.data(), &answer));
  if (answer.matrix == nullptr) return {{}, answer.value};
  return {
      {{answer.matrix, viaduct_release}, answer.rows, answer.columns, operands.front().is_single},
      0};
}

void close_devices() {
  held.clear();
  devices.reset();
}

std::shared_ptr<viaduct_devices> open_devices(const std::string& device, int servers) {
  viaduct_devices* opened = nullptr;
  check(viaduct_open(device.c_str(), servers, &opened));
  return {opened, viaduct_forget};
}

// The commands. Each takes the arguments after its name, and gives its results.
using Results = std::vector<mxArray*>;

Results open(Arguments in) {
  const auto is_given = [&](std::size_t index) {
    return index < in.size() && !mxIsEmpty(in[index]);
  };
  const std::vector<double> chunk_mib = is_given(2) ? numbers_of(in[2]) : std::vector<double>();
  const int streams = is_given(3) ? count_of(in[3]) : 0;
  require(chunk_mib.size() <= 1, "expected one number for the size of a chunk, in MiB");
  const auto opened = open_devices(text_of(argument(in, 0)), is_given(1) ? count_of(in[1]) : 0);
  if (is_given(2) || is_given(3)) {
    check(viaduct_set_streaming(opened.get(), is_given(2) ? chunk_mib.data() : nullptr,
                                is_given(3) ? &streams : nullptr));
  }
  devices = opened;
  return {};
}

Results close(Arguments /*in*/) {
  close_devices();
  return {};
}

Results init(Arguments in) {
  const mxArray* given = argument(in, 0);
  if (mxIsUint64(given)) return {hold(held_by(in).matrix())};
  require((mxIsDouble(given) || mxIsSingle(given)) && !mxIsComplex(given) && !mxIsSparse(given) &&
              mxGetNumberOfDimensions(given) == 2,
          "a matrix must be real, full, of two dimensions, and of class double or single");
  if (!devices) devices = open_devices("auto", 0);
  const viaduct_array array{mxGetData(given), static_cast<std::int64_t>(mxGetM(given)),
                            static_cast<std::int64_t>(mxGetN(given)), mxIsSingle(given), 0};
  viaduct_matrix* stored = nullptr;
  check(viaduct_store(devices.get(), &array, &stored));
  return {hold({{stored, viaduct_release}, array.rows, array.columns, array.is_single != 0})};
}

Results power(Arguments in) {
  std::vector<Resident>& powers = powers_of(in);
  powers.push_back(perform("multiply", {powers.back(), powers.front()}).made);
  return {mxCreateDoubleScalar(static_cast<double>(powers.size()))};
}

Results norm1(Arguments in) {
  const std::vector<Resident>& powers = powers_of(in);
  const std::size_t exponent = in.size() > 1 ? count_of(in[1]) : powers.size();
  require(exponent > 0 && exponent <= powers.size(), "that power has not been made; call power");
  return {mxCreateDoubleScalar(perform("norm1", {powers[exponent - 1]}).value)};
}

Results scale(Arguments in) {
  const int halvings = count_of(argument(in, 1));
  for (int exponent = 0; Resident & power : powers_of(in))
    power = perform("combine", {power}, {std::ldexp(1.0, exponent -= halvings), 0}).made;
  return {};
}

Results evaluate(Arguments in) {
  held_by(in).value = perform("evaluate", powers_of(in), numbers_of(argument(in, 1))).made;
  return {};
}

Results unscale(Arguments in) {
  Resident& value = held_by(in).value;
  require(value.matrix != nullptr, "there is no value to unscale; call evaluate");
  value = perform("unscale", {value}, numbers_of(argument(in, 1)), text_of(argument(in, 2))).made;
  return {};
}

Results free_powers(Arguments in) {
  const auto found = held.find(handles_of(argument(in, 0)).front());
  if (found == held.end()) return {};
  if (!found->second.value.matrix || found->second.powers.empty()) {
    held.erase(found);
  } else {
    found->second.powers.clear();
  }
  return {};
}

Results gather(Arguments in) {
  const auto& [matrix, rows, columns, is_single] = held_by(in).matrix();
  mxArray* result =
      mxCreateNumericMatrix(rows, columns, is_single ? mxSINGLE_CLASS : mxDOUBLE_CLASS, mxREAL);
  const viaduct_array array{mxGetData(result), rows, columns, is_single, 0};
  check(viaduct_fetch(matrix.get(), &array));
  return {result};
}

Results finalize(Arguments in) {
  Results results = gather(in);
  held.erase(handles_of(in[0]).front());
  return results;
}

/// For the class viaduct.Matrix: an operation, handles, numbers and an option. Gives a handle or a
/// number, the size, and the pivots.
Results operate(Arguments in) {
  std::vector<Resident> operands;
  for (const std::uint64_t handle : handles_of(argument(in, 1)))
    operands.push_back(held_as(handle).matrix());
  const std::string operation = text_of(in[0]);
  mxArray* pivots = mxCreateNumericMatrix(1, operation == "lu" ? operands.front().rows : 0,
                                          mxINT32_CLASS, mxREAL);
  const auto [made, value] =
      perform(operation, operands, numbers_of(argument(in, 2)), text_of(argument(in, 3)),
              static_cast<int*>(mxGetData(pivots)));
  if (!made.matrix) return {mxCreateDoubleScalar(value)};
  return {hold(made), mxCreateDoubleScalar(static_cast<double>(made.rows)),
          mxCreateDoubleScalar(static_cast<double>(made.columns)), pivots};
}

void answer(std::span<mxArray*> out, bool needs_all, Arguments in) {
  static const std::map<std::string, Results (*)(Arguments)> commands{
      {"open", open},        {"close", close},   {"init", init},         {"power", power},
      {"norm1", norm1},      {"scale", scale},   {"evaluate", evaluate}, {"unscale", unscale},
      {"free", free_powers}, {"gather", gather}, {"finalize", finalize}, {"operate", operate}};
  const std::string name = text_of(argument(in, 0));
  if (!commands.contains(name))
    throw std::invalid_argument("unknown command '" + name + "'; see help viaduct_gateway");
  const Results results = commands.at(name)(in.subspan(1));
  require(!needs_all || results.size() >= out.size(), "too many outputs; see help viaduct_gateway");
  std::copy_n(results.begin(), std::min(results.size(), out.size()), out.begin());
}

}  // namespace

// MATLAB leaves by a jump, so nothing that has a destructor may be alive when it is told.
void mexFunction(int out_count, mxArray** out, int in_count, const mxArray** in) {
  if (mexIsLocked() == 0) mexLock();  // drivers do not survive being unloaded
  mexAtExit(close_devices);
  static std::array<char, 1024> message;
  const char* kind = "viaduct:failed";
  try {
    return answer({out, std::max<std::size_t>(out_count, 1)}, out_count > 0,
                  {in, static_cast<std::size_t>(in_count)});
  } catch (const std::exception& error) {
    if (dynamic_cast<const std::invalid_argument*>(&error) != nullptr) kind = "viaduct:input";
    std::snprintf(message.data(), message.size(), "%s", error.what());
  }
  mexErrMsgIdAndTxt(kind, "%s", message.data());
}
