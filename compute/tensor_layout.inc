// What a network's kernels are told, in the subset of C++, CUDA and OpenCL C that all three share.
// A batch is stored by example, then row, then column, with the channels of a pixel together.

/// Of one example. Plain features are the channels of a single pixel.
struct Extent {
  int channels, height, width;
};

/// It moves in steps of `down` and `across`, and starts `top` and `left` outside the image.
struct Window {
  int height, width, down, across, top, left;
};

enum Activation { IDENTITY, RELU, LEAKY_RELU, ELU, SIGMOID, TANH };
enum Loss { MEAN_SQUARED, MEAN_ABSOLUTE, BINARY_CROSS_ENTROPY, CROSS_ENTROPY };
/// Bytes stand for 0 to 1. A label is one float, and stands for a row of zeros with a single one.
enum Encoding { AS_FLOATS, AS_BYTES, AS_LABEL };

/// All that differs from one step to the next. It lies on the device, which advances it, so that a
/// step needs no word from the host.
struct StepClock {
  long steps;
  int position;  ///< of the batch, in the order of the examples
  unsigned key;  ///< of this epoch's dropout
  float rate, first_share, second_share;
};

enum TensorKernel {
  SUM_ROWS,
  ACTIVATE_BACK,
  SUM_DEVIATIONS,
  SUM_NORMALISED,
  GATHER,
  COPY,
  ADD,
  ACTIVATE,
  SETTLE_MOMENTS,
  RECALL_MOMENTS,
  NORMALISE,
  NORMALISE_BACK,
  POOL_LARGEST,
  POOL_LARGEST_BACK,
  POOL_SUM,
  SPREAD,
  PLACE,
  RESHAPE,
  UNFOLD,
  FOLD,
  DROP,
  SOFTMAX,
  SOFTMAX_BACK,
  SCORE,
  TICK,
  DESCEND,
  ADAM,
  TENSOR_KERNELS
};

/// The first kernels sum over rows, and make one or two sums for each lane. The others make none.
#define SUMS_OF(kind) ((kind) < SUM_DEVIATIONS ? 1 : (kind) < GATHER ? 2 : 0)

/// Sums are taken over so many rows at a time, and then over those sums. The order is fixed, and
/// the error grows only with the logarithm of the count.
enum { ROWS_IN_A_SUM = 256 };

/// One kernel over `rows` by `lanes` entries. tensor_kernels.inc ends with what each makes
/// of the other fields.
struct TensorCall {
  int kind, rows, lanes;
  long at[7];  // NOLINT(modernize-avoid-c-arrays): places in the arena
  int mode;
  long count;
  float number[5];  // NOLINT(modernize-avoid-c-arrays)
  struct Extent from, to;
  struct Window window;
};
