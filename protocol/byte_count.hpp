// Any number of bytes as a count and a type of MPI 3, whose counts end at 2 GiB.
#pragma once

#include <mpi.h>

#include <array>
#include <climits>
#include <cstddef>

namespace viaduct {

/// A size in bytes as an MPI count and datatype, also beyond 2 GiB.
/// It need live only until the call that takes it has returned, even if that does not block.
class ByteCount {
 public:
  explicit ByteCount(std::size_t bytes) : count_(bytes > INT_MAX ? 1 : static_cast<int>(bytes)) {
    if (bytes <= INT_MAX) return;
    constexpr std::size_t block_bytes = 1U << 30U;
    MPI_Datatype block = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(block_bytes, MPI_BYTE, &block);
    const std::size_t rest = bytes % block_bytes;
    const std::array counts{static_cast<int>(bytes / block_bytes), static_cast<int>(rest)};
    const std::array<MPI_Aint, 2> starts{0, static_cast<MPI_Aint>(bytes - rest)};
    const std::array<MPI_Datatype, 2> types{block, MPI_BYTE};
    MPI_Type_create_struct(2, counts.data(), starts.data(), types.data(), &type_);
    MPI_Type_commit(&type_);
    MPI_Type_free(&block);
  }
  ByteCount(const ByteCount&) = delete;
  ByteCount& operator=(const ByteCount&) = delete;
  ~ByteCount() {
    if (type_ != MPI_BYTE) MPI_Type_free(&type_);
  }

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] MPI_Datatype type() const { return type_; }

 private:
  int count_;
  MPI_Datatype type_ = MPI_BYTE;
};

}  // namespace viaduct
