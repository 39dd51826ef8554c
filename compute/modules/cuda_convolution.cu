// Convolutions on an NVIDIA GPU, as products whose operands are gathered while they are read.
//
// cuDNN is not used. With channels last, in full single precision and with the same bits each time,
// it takes two to four times as long.
#include <cuda_pipeline.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "compute/modules/cuda_tensors.hpp"

namespace viaduct {
namespace {

/// Divides numbers from 0 to 2^31 by a product and a shift (Granlund and Montgomery, 1994).
struct Divisor {
  Divisor(int its_value)
      : value(its_value),
        shift(std::bit_width(value - 1U)),
        factor((((std::uint64_t{1} << shift) - value) << 32) / value + 1) {}

  /// The quotient and the remainder.
  __device__ int2 operator()(int number) const {
    const int quotient = (__umulhi(number, factor) + number) >> shift;
    return {quotient, number - quotient * value};
  }

  int value, shift;
  unsigned factor;
};

// An operand gives the place of its entry (i, j), where neighbours in j lie side by side, or null
// for a zero.

struct Stored {
  __device__ const float* operator()(int i, int j) const {
    return i < rows && j < columns ? entries + (i * columns + j) : nullptr;
  }

  const float* entries;
  int rows, columns;
};

/// Row i is all of an image that pixel i of another is made from. Going back, that is the windows
/// over the pixel.
template <bool Back>
struct Patches {
  Patches(const float* its_image, const Convolution& c)
      : image(its_image),
        extent(Back ? c.to : c.from),
        window(c.window),
        rows(c.examples * pixels_of(Back ? c.from : c.to)),
        columns(window.height * window.width * extent.channels),
        width((Back ? c.from : c.to).width),
        height((Back ? c.from : c.to).height) {}

  __device__ const float* operator()(int i, int j) const {
    const auto [line, column] = width(i);
    const auto [example, row] = height(line);
    const auto [tap, channel] = channels(j);
    const auto [below, beside] = taps(tap);
    int y = Back ? row + window.top - below : row * window.down - window.top + below;
    int x = Back ? column + window.left - beside : column * window.across - window.left + beside;
    if (Back && window.down * window.across > 1) {
      y = y >= 0 && down(y).y == 0 ? down(y).x : -1;
      x = x >= 0 && across(x).y == 0 ? across(x).x : -1;
    }
    const bool inside = (i < rows) & (j < columns) & (static_cast<unsigned>(y) < extent.height) &
                        (static_cast<unsigned>(x) < extent.width);
    const unsigned pixel = (static_cast<unsigned>(example) * extent.height + y) * extent.width + x;
    return inside ? image + (pixel * extent.channels + channel) : nullptr;
  }

  const float* image;
  Extent extent;
  Window window;
  int rows, columns;
  Divisor width, height;
  Divisor channels = extent.channels, taps = window.width;
  Divisor down = window.down, across = window.across;
};

/// The filters with their rows by tap and then by filter, as the patches going back have them.
struct TurnedFilters {
  __device__ const float* operator()(int i, int j) const {
    const auto [tap, filter] = filters(i);
    return tap < taps && j < channels ? entries + ((filter * taps + tap) * channels + j) : nullptr;
  }

  const float* entries;
  Divisor filters;
  int taps, channels;
};

/// A group of threads makes a tile of the result, and each thread `own_rows` by `own_columns` of
/// it.
struct Tile {
  static constexpr int rows = 128, columns = 32, own_rows = 8, own_columns = 4;
  static constexpr int depth = 16;    ///< terms that are loaded at once
  static constexpr int stages = 3;    ///< such loads under way
  static constexpr int groups = 528;  ///< that fill an H100
  static constexpr int threads = rows / own_rows * columns / own_columns;
};
static_assert(Tile::groups * Tile::rows * Tile::columns <= convolution_room);

/// `Size` lines of an operand by some of the terms of their sums, in shared memory and laid out as
/// in the operand. A thread has `Own` of the lines.
template <int Size, int Own, bool TermsAreColumns>
struct alignas(16) Panel {
  static constexpr int rows = TermsAreColumns ? Size : Tile::depth;
  static constexpr int columns = TermsAreColumns ? Tile::depth : Size;

  /// Starts copies of `Run` floats each.
  template <int Run>
  __device__ void load(const auto& operand, int first_line, int first_term) {
    constexpr unsigned runs = columns / Run;
    __builtin_assume(threadIdx.x < Tile::threads);
#pragma unroll
    for (unsigned first = 0; first < rows * runs; first += Tile::threads) {
      const int i = (first + threadIdx.x) / runs;
      const int j = (first + threadIdx.x) % runs * Run;
      if (rows * runs % Tile::threads != 0 && i >= rows) break;
      const float* from = TermsAreColumns ? operand(first_line + i, first_term + j)
                                          : operand(first_term + i, first_line + j);
      if (from != nullptr) {
        __pipeline_memcpy_async(&entries[i][j], from, Run * sizeof(float));
      } else if constexpr (Run == 4) {
        reinterpret_cast<float4&>(entries[i][j]) = {};
      } else {
        entries[i][j] = 0;
      }
    }
  }

  /// Neighbouring threads read neighbouring banks.
  static __device__ int line(int thread, int own) {
    return TermsAreColumns ? own * (Size / Own) + thread
                           : (own / 4 * (Size / Own) + thread) * 4 + own % 4;
  }

  __device__ void read(int thread, int first_term, float (&terms)[4][Own]) const {
#pragma unroll
    for (int i = 0; i < Own; ++i) {
      const auto [x, y, z, w] = reinterpret_cast<const float4&>(
          TermsAreColumns ? entries[line(thread, i)][first_term]
                          : entries[first_term + i % 4][line(thread, i / 4 * 4)]);
      const float four[] = {x, y, z, w};
#pragma unroll
      for (int k = 0; k < 4; ++k)
        (TermsAreColumns ? terms[k][i] : terms[i % 4][i / 4 * 4 + k]) = four[k];
    }
  }

  float entries[rows][TermsAreColumns ? columns + 4 : columns];
};

/// m by n sums of k terms. Each slice of the terms has a result of its own.
struct Sums {
  int m, n, k;
  int slice = 0;
};

template <Convolution::Find Find, int Run, class A, class B>
__global__ void __launch_bounds__(Tile::threads) convolve(A a, B b, Sums sums, float* result) {
  using enum Convolution::Find;
  using Left = Panel<Tile::rows, Tile::own_rows, Find != filters>;
  using Right = Panel<Tile::columns, Tile::own_columns, Find == y>;
  __shared__ Left left[Tile::stages];
  __shared__ Right right[Tile::stages];
  const int tiles_across = (sums.n + Tile::columns - 1) / Tile::columns;
  const int first_row = blockIdx.x / tiles_across * Tile::rows;
  const int first_column = blockIdx.x % tiles_across * Tile::columns;
  const int first_term = blockIdx.y * sums.slice;
  const int steps = (min(sums.slice, sums.k - first_term) + Tile::depth - 1) / Tile::depth;
  const int down = threadIdx.x / (Tile::columns / Tile::own_columns);
  const int across = threadIdx.x % (Tile::columns / Tile::own_columns);

  float own[Tile::own_rows][Tile::own_columns] = {};
  for (int step = 1 - Tile::stages; step < steps; ++step) {
    __pipeline_wait_prior(Tile::stages - 2);
    __syncthreads();
    if (const int coming = step + Tile::stages - 1; coming < steps) {
      left[coming % Tile::stages].template load<Run>(a, first_row,
                                                     first_term + coming * Tile::depth);
      right[coming % Tile::stages].template load<Run>(b, first_column,
                                                      first_term + coming * Tile::depth);
    }
    __pipeline_commit();
    if (step < 0) continue;
#pragma unroll
    for (int term = 0; term < Tile::depth; term += 4) {
      float of_a[4][Tile::own_rows];
      float of_b[4][Tile::own_columns];
      left[step % Tile::stages].read(down, term, of_a);
      right[step % Tile::stages].read(across, term, of_b);
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        for (int i = 0; i < Tile::own_rows; ++i) {
          for (int j = 0; j < Tile::own_columns; ++j)
            own[i][j] = fmaf(of_a[k][i], of_b[k][j], own[i][j]);
        }
      }
    }
  }

  result += blockIdx.y * sums.m * sums.n;
#pragma unroll
  for (int i = 0; i < Tile::own_rows; ++i) {
    const int row = first_row + Left::line(down, i);
#pragma unroll
    for (int j = 0; j < Tile::own_columns; ++j) {
      const int column = first_column + Right::line(across, j);
      if (row < sums.m && column < sums.n)
        result[Find == filters ? column * sums.m + row : row * sums.n + column] = own[i][j];
    }
  }
}

// A result of few tiles has its terms sliced until the GPU is full. The slices are then summed in
// order, so the bits are the same each time and on every card.
template <Convolution::Find Find>
void launch(cudaStream_t stream, const auto& a, const auto& b, Sums sums, bool in_fours,
            float* arena, Place result, Place room) {
  constexpr int min_steps = 128 / Tile::depth;
  const auto parts = [](int whole, int part) { return (whole - 1) / part + 1; };
  const int tiles = parts(sums.m, Tile::rows) * parts(sums.n, Tile::columns);
  const int steps = parts(sums.k, Tile::depth);
  const int wanted =
      std::clamp<int>(std::min(Tile::groups / tiles, steps / min_steps), 1, ROWS_IN_A_SUM);
  sums.slice = parts(steps, wanted) * Tile::depth;
  const int slices = parts(sums.k, sums.slice);
  using A = std::decay_t<decltype(a)>;
  using B = std::decay_t<decltype(b)>;
  const auto kernel = in_fours ? convolve<Find, 4, A, B> : convolve<Find, 1, A, B>;
  kernel<<<dim3(tiles, slices), Tile::threads, 0, stream>>>(a, b, sums,
                                                            arena + (slices > 1 ? room : result));
  if (slices == 1) return;
  launch_tensor_call(stream, {SUM_ROWS, 1, sums.m * sums.n, {result, room}, 0, slices}, arena,
                     nullptr);
}

}  // namespace

void launch_convolution(cudaStream_t stream, const Convolution& c, float* arena, Place room) {
  using enum Convolution::Find;
  const bool in_fours = c.from.channels % 4 == 0 && c.to.channels % 4 == 0;
  const Patches<false> under(arena + c.x, c);
  if (c.find == y) {
    launch<y>(stream, under, Stored{arena + c.filters, c.to.channels, under.columns},
              {under.rows, c.to.channels, under.columns}, in_fours, arena, c.y, room);
  } else if (c.find == filters) {
    launch<filters>(stream, under, Stored{arena + c.y, under.rows, c.to.channels},
                    {under.columns, c.to.channels, under.rows}, in_fours, arena, c.filters, room);
  } else {
    const Patches<true> over(arena + c.y, c);
    const TurnedFilters turned{arena + c.filters, c.to.channels, c.window.height * c.window.width,
                               c.from.channels};
    launch<x>(stream, over, turned, {over.rows, c.from.channels, over.columns}, in_fours, arena,
              c.x, room);
  }
}

}  // namespace viaduct
