// The arrays of a MATLAB file of any version, by libmatio.
#include <matio.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "formats/records/mat_arrays.hpp"

namespace viaduct::logger {
namespace {

using File = std::unique_ptr<mat_t, decltype(&Mat_Close)>;
using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// libmatio reads on after much damage, and only logs it.
thread_local bool has_complained = false;

/// Later versions give the message as const.
constexpr auto note_complaint = [](int level, auto* /*message*/) {
  has_complained = has_complained || level <= MATIO_LOG_LEVEL_CRITICAL;
};

Shape shape_of(const matvar_t& array) {
  const auto side = [&](int i) {
    return static_cast<std::int64_t>(std::min<std::size_t>(array.dims[i], longest_side));
  };
  return {side(0), side(1)};
}

/// Holds a part of an array at a time. libmatio reads parts quickly, and tells of their damage,
/// only in versions 5 to 7; of other versions the part is the whole.
template <class Stored>
class Slabs {
 public:
  Slabs(mat_t& file, matvar_t& array) : file_(&file), array_(&array) {}

  /// Of the entries in the order of storage.
  void copy(std::int64_t at, std::int64_t count, double* to) {
    for (const std::int64_t end = at + count; at < end;) {
      const bool is_held = at >= first_ && at < first_ + std::ssize(held_);
      if (!is_held && !has_complained) load(at);
      if (has_complained) return;
      const std::span rest = held_.subspan(at - first_);
      const std::int64_t taken = std::min<std::int64_t>(end - at, std::ssize(rest));
      to = std::copy_n(rest.begin(), taken, to);
      at += taken;
    }
  }

 private:
  /// A compressed array is inflated from its start for each slab, so there are few.
  static constexpr std::int64_t most_slabs = 3;

  void load(std::int64_t at) {
    const std::int64_t entries = shape_of(*array_).entries();
    if (Mat_GetVersion(file_) == MAT_FT_MAT5) {
      first_ = at;
      slab_.resize(std::min(entries / most_slabs + 1, entries - at));
      held_ = slab_;
      has_complained |= Mat_VarReadDataLinear(file_, array_, slab_.data(), static_cast<int>(at), 1,
                                              static_cast<int>(slab_.size())) != 0;
    } else if (Mat_VarReadDataAll(file_, array_) == 0 && array_->data != nullptr) {
      held_ = {static_cast<const Stored*>(array_->data), static_cast<std::size_t>(entries)};
    } else {
      has_complained = true;
    }
  }

  mat_t* file_;
  matvar_t* array_;
  std::vector<Stored> slab_;
  std::span<const Stored> held_;
  std::int64_t first_ = 0;
};

template <class Stored>
Source converted_source(mat_t& file, matvar_t& array) {
  const Storage storage{shape_of(array)};
  return {storage, [storage, slabs = std::make_shared<Slabs<Stored>>(file, array)](Block block,
                                                                                   std::byte* to) {
            storage.for_each_run(block, [&](std::int64_t at, std::int64_t in_block, auto count) {
              slabs->copy(at, count, reinterpret_cast<double*>(to) + in_block);
            });
          }};
}

/// Null for a class that holds no readings.
auto converter_of(const matvar_t& array) -> Source (*)(mat_t&, matvar_t&) {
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
  // Reading a slab moves the file's position, so the values have a file of their own.
  const File file(Mat_Open(path, MAT_ACC_RDONLY), Mat_Close);
  const File values(Mat_Open(path, MAT_ACC_RDONLY), Mat_Close);
  if (!file || !values) return false;
  while (const Variable variable{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
    if (has_complained) return false;
    if (variable->name == nullptr) continue;
    for_each_array(*variable, variable->name, [&](const std::string& name, matvar_t& array) {
      if (visitor.wants(name, shape_of(array)))
        visitor.take(name, converter_of(array)(*values, array));
    });
  }
  return !has_complained;
}

static_assert(std::is_same_v<decltype(viaduct_mat_arrays), VisitMatArrays>);

}  // namespace viaduct::logger
