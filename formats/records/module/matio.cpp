// The arrays of a MATLAB file of any version, by libmatio.
#include <matio.h>

#include <memory>

#include "formats/records/mat_arrays.hpp"

namespace viaduct::logger {
namespace {

using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// libmatio reads on after much damage, and only logs it.
thread_local bool has_complained = false;

void note_complaint(int level, char* /*message*/) {
  has_complained = has_complained || level <= MATIO_LOG_LEVEL_CRITICAL;
}

template <class Stored>
Source converted_source(const void* values, Shape shape) {
  const Storage storage{shape};
  return {storage, [=](Block block, std::byte* to) {
            storage.for_each_run(block, [&](std::int64_t at, std::int64_t in_block, auto count) {
              std::copy_n(static_cast<const Stored*>(values) + at, count,
                          reinterpret_cast<double*>(to) + in_block);
            });
          }};
}

/// Null for a class that holds no readings.
auto converter_of(const matvar_t& array) -> Source (*)(const void*, Shape) {
  if (array.isComplex != 0 || array.isLogical != 0 || array.rank != 2) return nullptr;
  switch (array.class_type) {
    case MAT_C_DOUBLE:
      return converted_source<double>;
    case MAT_C_SINGLE:
      return converted_source<float>;
    case MAT_C_INT16:
      return converted_source<std::int16_t>;
    case MAT_C_UINT16:
      return converted_source<std::uint16_t>;
    case MAT_C_INT32:
      return converted_source<std::int32_t>;
    case MAT_C_UINT32:
      return converted_source<std::uint32_t>;
    case MAT_C_INT64:
      return converted_source<std::int64_t>;
    case MAT_C_UINT64:
      return converted_source<std::uint64_t>;
    default:
      return nullptr;
  }
}

Shape shape_of(const matvar_t& array) {
  const auto side = [&](int i) {
    return static_cast<std::int64_t>(std::min<std::size_t>(array.dims[i], longest_side));
  };
  return {side(0), side(1)};
}

/// Calls `visit(name, array)` for the variable itself, or for each array within a struct.
template <class Visit>
void for_each_array(matvar_t& variable, const std::string& name, const Visit& visit) {
  if (converter_of(variable) != nullptr) return visit(name, variable);
  if (variable.class_type != MAT_C_STRUCT || variable.rank != 2 ||
      shape_of(variable).entries() != 1 || variable.data == nullptr)
    return;
  char* const* names = Mat_VarGetStructFieldnames(&variable);
  for (unsigned i = 0; names != nullptr && i < Mat_VarGetNumberOfFields(&variable); ++i) {
    if (matvar_t* field = Mat_VarGetStructFieldByIndex(&variable, i, 0))
      for_each_array(*field, name + "." + names[i], visit);
  }
}

}  // namespace

extern "C" bool viaduct_mat_arrays(const char* path, const MatVisitor& visitor) {
  has_complained = false;
  Mat_LogInitFunc("viaduct", note_complaint);
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path, MAT_ACC_RDONLY),
                                                          Mat_Close);
  if (!file) return false;
  while (const Variable variable{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
    if (has_complained) return false;
    if (variable->name == nullptr) continue;
    for_each_array(*variable, variable->name, [&](const std::string& name, matvar_t& array) {
      if (!visitor.wants(name, shape_of(array))) return;
      const bool is_read = array.data != nullptr || Mat_VarReadDataAll(file.get(), &array) == 0;
      has_complained = has_complained || !is_read || array.data == nullptr;
      if (!has_complained) visitor.take(name, converter_of(array)(array.data, shape_of(array)));
    });
  }
  return !has_complained;
}

static_assert(std::is_same_v<decltype(viaduct_mat_arrays), VisitMatArrays>);

}  // namespace viaduct::logger
