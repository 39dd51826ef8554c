// The kernels of a network but for its products and convolutions, written once for every device.
//
// Each makes one row of its result. EACH(c) runs a statement for the row's lanes: as a loop in
// vector registers on the host, and for the thread's own lane on a GPU. No lane reads what another
// has written. A sum over rows is kept at SUM(name): in the result on the host, and on a GPU in a
// register.

#define IN GLOBAL const float* RESTRICT
#define OUT GLOBAL float* RESTRICT
#define ROW(matrix, index) ((matrix) + (long)(index)*lanes)
#define ROWS_OF_SUM(i) for (long i = rows.first; i < rows.end; i += rows.step)

struct Rows {
  long first, end;
  int step;
};

struct Pixel {
  int example, y, x;
};

ROUTINE struct Pixel pixel_at(int index, struct Extent image) {
  const int line = index / image.width;
  const struct Pixel pixel = {line / image.height, line % image.height, index % image.width};
  return pixel;
}

ROUTINE long index_of(int example, int y, int x, struct Extent image) {
  return ((long)example * image.height + y) * image.width + x;
}

ROUTINE bool is_inside(int y, int x, struct Extent image) {
  return y >= 0 && y < image.height && x >= 0 && x < image.width;
}

/// The first of the windows that cover a place, and the one after the last.
ROUTINE int first_over(int place, int size, int step) {
  return place < size ? 0 : (place - size) / step + 1;
}
ROUTINE int end_over(int place, int step, int windows) {
  return place / step < windows ? place / step + 1 : windows;
}

// The windows over the pixel p, at (i, j) of the image of windows, and p's place k in each.
#define WINDOWS_OVER(p, image)                                                           \
  for (int i = first_over((p).y + w.top, w.height, w.down),                              \
           i_end = end_over((p).y + w.top, w.down, (image).height);                      \
       i < i_end; ++i)                                                                   \
    for (int j = first_over((p).x + w.left, w.width, w.across),                          \
             j_end = end_over((p).x + w.left, w.across, (image).width),                  \
             k = ((p).y + w.top - i * w.down) * w.width + (p).x + w.left - j * w.across; \
         j < j_end; ++j, k -= w.across)

// The pixels (i, j) under the window at p, and the place k of each.
#define PIXELS_UNDER(p)                                                    \
  for (int i = (p).y * w.down - w.top, k = 0; k < w.height * w.width; ++i) \
    for (int j = (p).x * w.across - w.left, j_end = j + w.width; j < j_end; ++j, ++k)

ROUTINE void gather(LANES, GLOBAL const unsigned char* set, long example, int encoding, OUT y) {
  GLOBAL const float* floats = (GLOBAL const float*)set;
  if (encoding == AS_BYTES) {
    EACH(c) y[c] = (float)ROW(set, example)[c] / 255.0F;
  } else if (encoding == AS_FLOATS) {
    EACH(c) y[c] = ROW(floats, example)[c];
  } else {
    EACH(c) y[c] = floats[example] == (float)c ? 1.0F : 0.0F;
  }
}

// Activations. A NaN passes through each, so that it reaches the loss.

#define LEAK 0.01F

ROUTINE void activate(LANES, int activation, GLOBAL float* y) {
  if (activation == RELU) EACH(c) y[c] = y[c] < 0 ? 0.0F : y[c];
  if (activation == LEAKY_RELU) EACH(c) y[c] *= y[c] < 0 ? LEAK : 1.0F;
  if (activation == ELU) EACH(c) y[c] = (y[c] > 0 ? y[c] : 0.0F) + expm1f(y[c] > 0 ? 0.0F : y[c]);
  if (activation == SIGMOID) EACH(c) y[c] = 1 / (1 + expf(-y[c]));
  if (activation == TANH) EACH(c) y[c] = tanhf(y[c]);
}

/// Each slope is found from the activation's result, so its argument need not be kept.
ROUTINE void activate_back(LANES, int activation, IN y, OUT dy) {
  if (activation == RELU) EACH(c) dy[c] = y[c] > 0 ? dy[c] : 0.0F;
  if (activation == LEAKY_RELU) EACH(c) dy[c] *= y[c] > 0 ? 1.0F : LEAK;
  if (activation == ELU) EACH(c) dy[c] *= y[c] > 0 ? 1.0F : y[c] + 1;
  if (activation == SIGMOID) EACH(c) dy[c] *= y[c] * (1 - y[c]);
  if (activation == TANH) EACH(c) dy[c] *= 1 - y[c] * y[c];
}

ROUTINE void sum_activated_back(LANES, struct Rows rows, int activation, IN y, OUT dy, SUMS sum) {
  ROWS_OF_SUM(i) {
    activate_back(THESE_LANES, activation, ROW(y, i), ROW(dy, i));
    EACH(c) SUM(sum) += ROW(dy, i)[c];
  }
}

ROUTINE void sum_rows(LANES, struct Rows rows, IN x, SUMS sum) {
  ROWS_OF_SUM(i) EACH(c) SUM(sum) += ROW(x, i)[c];
}

// Batch normalisation (Ioffe and Szegedy, 2015). The variance is that of the deviations from a
// first mean, which their sum then corrects: the mean of the squares would cancel to nothing where
// the spread is small beside the mean. Pairs of rows: sums of deviations and of their squares;
// mean and inverse spread; running mean and variance; shift and scale.

ROUTINE void sum_deviations(LANES, struct Rows rows, float n, IN x, IN total, SUMS sum,
                            SUMS squares) {
  const float share = 1 / n;
  ROWS_OF_SUM(i) EACH(c) {
    const float deviation = ROW(x, i)[c] - total[c] * share;
    SUM(sum) += deviation;
    SUM(squares) += deviation * deviation;
  }
}

ROUTINE void settle_moments(LANES, float n, float epsilon, float momentum, IN total, IN sums,
                            OUT moments, OUT running) {
  EACH(c) {
    const float correction = sums[c] / n;
    const float variance = fabsf(sums[lanes + c] / n - correction * correction);
    moments[c] = total[c] * (1 / n) + correction;
    moments[lanes + c] = 1 / sqrtf(variance + epsilon);
    running[c] += momentum * (moments[c] - running[c]);
    running[lanes + c] += momentum * (variance * n / (n - 1) - running[lanes + c]);
  }
}

ROUTINE void recall_moments(LANES, float epsilon, IN running, OUT moments) {
  EACH(c) {
    moments[c] = running[c];
    moments[lanes + c] = 1 / sqrtf(running[lanes + c] + epsilon);
  }
}

#define NORMALISED(x) (((x)-moments[c]) * moments[lanes + c])

ROUTINE void normalise(LANES, int activation, IN x, IN moments, IN affine, OUT y) {
  EACH(c) y[c] = NORMALISED(x[c]) * affine[lanes + c] + affine[c];
  activate(THESE_LANES, activation, y);
}

/// The gradients of the shift and the scale.
ROUTINE void sum_normalised(LANES, struct Rows rows, int activation, IN x, IN moments, IN y, OUT dy,
                            SUMS shift, SUMS scale) {
  ROWS_OF_SUM(i) {
    activate_back(THESE_LANES, activation, ROW(y, i), ROW(dy, i));
    EACH(c) {
      SUM(shift) += ROW(dy, i)[c];
      SUM(scale) += ROW(dy, i)[c] * NORMALISED(ROW(x, i)[c]);
    }
  }
}

ROUTINE void normalise_back(LANES, float n, IN x, IN moments, IN affine, IN dy, IN sums, OUT dx) {
  const float share = 1 / n;
  EACH(c) {
    const float common = (sums[c] + NORMALISED(x[c]) * sums[lanes + c]) * share;
    dx[c] = (dy[c] - common) * affine[lanes + c] * moments[lanes + c];
  }
}

// Images. Going back, each pixel collects from the windows over it, so windows may overlap and
// no two threads write to one place.

/// The first of equals is chosen, or else a NaN, and its place in the window is kept.
ROUTINE void pool_largest(LANES, struct Pixel p, struct Window w, struct Extent from, IN x, OUT y,
                          OUT chosen) {
  EACH(c) {
    y[c] = -INFINITY;
    chosen[c] = 0;
  }
  PIXELS_UNDER(p) EACH(c) {
    const float under = ROW(x, index_of(p.example, i, j, from))[c];
    const bool wins = under > y[c] || under != under;
    y[c] = wins ? under : y[c];
    chosen[c] = wins ? (float)k : chosen[c];
  }
}

ROUTINE void pool_largest_back(LANES, struct Pixel p, struct Window w, struct Extent pooled, IN dy,
                               IN chosen, OUT dx) {
  EACH(c) dx[c] = 0;
  WINDOWS_OVER(p, pooled) {
    const long over = index_of(p.example, i, j, pooled);
    EACH(c) {
      const float gradient = ROW(dy, over)[c];
      dx[c] += ROW(chosen, over)[c] == (float)k ? gradient : 0.0F;
    }
  }
}

/// An average pool, and the way back through an upsampling.
ROUTINE void pool_sum(LANES, struct Pixel p, struct Window w, struct Extent from, float factor,
                      IN x, OUT y) {
  EACH(c) y[c] = 0;
  PIXELS_UNDER(p) EACH(c) y[c] += factor * ROW(x, index_of(p.example, i, j, from))[c];
}

/// An upsampling, and the way back through an average pool.
ROUTINE void spread(LANES, struct Pixel p, struct Window w, struct Extent from, float factor, IN x,
                    OUT y) {
  EACH(c) y[c] = 0;
  WINDOWS_OVER(p, from) EACH(c) y[c] += factor * ROW(x, index_of(p.example, i, j, from))[c];
}

/// Some channels of an image, moved down and right within another. It pads, crops, joins and parts.
ROUTINE void place(LANES, struct Pixel p, struct Window w, struct Extent from, IN x, OUT y) {
  if (is_inside(p.y - w.top, p.x - w.left, from)) {
    EACH(c) y[c] = x[index_of(p.example, p.y - w.top, p.x - w.left, from) * from.channels + c];
  } else {
    EACH(c) y[c] = 0;
  }
}

/// Entries keep their order by channel, then row, then column, as PyTorch has them. Both ways go
/// over the pixels of the layer's input, so that flattening needs no division for each entry.
ROUTINE void reshape(LANES, int row, bool goes_back, struct Extent input, struct Extent result,
                     OUT pixel, OUT results) {
  const int pixels = input.height * input.width;
  const int other_pixels = result.height * result.width;
  GLOBAL float* other = results + (long)(row / pixels) * pixels * lanes;
  EACH(c) {
    int at = c * pixels + row % pixels;
    if (other_pixels > 1) at = at % other_pixels * result.channels + at / other_pixels;
    if (goes_back) {
      pixel[c] = other[at];
    } else {
      other[at] = pixel[c];
    }
  }
}

/// All that lies under a window, as a row: a convolution is then a product.
ROUTINE void unfold(LANES, struct Pixel p, struct Window w, struct Extent from, IN x, OUT patch) {
  PIXELS_UNDER(p) {
    if (is_inside(i, j, from)) {
      EACH(c) ROW(patch, k)[c] = ROW(x, index_of(p.example, i, j, from))[c];
    } else {
      EACH(c) ROW(patch, k)[c] = 0;
    }
  }
}

ROUTINE void fold(LANES, struct Pixel p, struct Window w, struct Extent from, IN patches, OUT dx) {
  EACH(c) dx[c] = 0;
  WINDOWS_OVER(p, from)
  EACH(c) dx[c] += ROW(patches, index_of(p.example, i, j, from) * w.height * w.width + k)[c];
}

/// MurmurHash3's finaliser (Appleby, public domain).
ROUTINE unsigned stirred(unsigned bits) {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6bU;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35U;
  return bits ^ (bits >> 16);
}

/// The mask depends on the key alone, so the way back draws it again.
ROUTINE void drop(LANES, unsigned key, float rate, IN x, OUT y) {
  const unsigned least = (unsigned)(rate * 16777216.0F) << 8;
  const float scale = 1 / (1 - rate);
  EACH(c) y[c] = x[c] * (stirred(key + stirred((unsigned)c)) < least ? 0.0F : scale);
}

// A thread takes a whole row of these.

ROUTINE int first_largest(int width, IN x) {
  int best = 0;
  for (int c = 1; c < width; ++c) best = x[c] > x[best] ? c : best;
  return best;
}

ROUTINE void softmax(int width, IN x, OUT y) {
  const float largest = x[first_largest(width, x)];
  float sum = 0;
  for (int c = 0; c < width; ++c) sum += y[c] = expf(x[c] - largest);
  for (int c = 0; c < width; ++c) y[c] /= sum;
}

ROUTINE void softmax_back(int width, IN y, IN dy, OUT dx) {
  float inner = 0;
  for (int c = 0; c < width; ++c) inner += y[c] * dy[c];
  for (int c = 0; c < width; ++c) dx[c] = y[c] * (dy[c] - inner);
}

ROUTINE float sign_of(float x) { return x > 0 ? 1.0F : x < 0 ? -1.0F : 0.0F; }

/// The cross-entropies take the scores before the softmax or the sigmoid, where nothing overflows.
ROUTINE float cross_entropy(int width, float share, IN x, IN target, OUT dx) {
  const int best = first_largest(width, x);
  softmax(width, x, dx);
  const float log_sum = -logf(dx[best]);
  float loss = 0;
  float weight = 0;
  for (int c = 0; c < width; ++c) {
    loss += target[c] * (x[best] - x[c] + log_sum);
    weight += target[c];
  }
  for (int c = 0; c < width; ++c) dx[c] = (dx[c] * weight - target[c]) * share;
  return loss;
}

ROUTINE float mean_loss(int width, int kind, float share, IN x, IN target, OUT dx) {
  float loss = 0;
  for (int c = 0; c < width; ++c) {
    const float error = x[c] - target[c];
    if (kind == BINARY_CROSS_ENTROPY) {
      loss += (x[c] > 0 ? x[c] : 0.0F) - x[c] * target[c] + log1pf(expf(-fabsf(x[c])));
      dx[c] = 1 / (1 + expf(-x[c])) - target[c];
    } else {
      loss += kind == MEAN_SQUARED ? error * error : fabsf(error);
      dx[c] = kind == MEAN_SQUARED ? 2 * error : sign_of(error);
    }
    dx[c] *= share / (float)width;
  }
  return loss / (float)width;
}

/// One class of several, or else the share of a row's yes-or-no answers that are right.
ROUTINE float hits(int width, int kind, IN x, IN target) {
  if (width > 1 && kind != BINARY_CROSS_ENTROPY)
    return first_largest(width, x) == first_largest(width, target) ? 1.0F : 0.0F;
  const float threshold = kind == BINARY_CROSS_ENTROPY ? 0.0F : 0.5F;
  float right = 0;
  for (int c = 0; c < width; ++c) right += (x[c] > threshold) == (target[c] > 0.5F) ? 1.0F : 0.0F;
  return right / (float)width;
}

ROUTINE void score(int width, int kind, float share, IN x, IN target, OUT dx, OUT marks) {
  marks[0] = kind == CROSS_ENTROPY ? cross_entropy(width, share, x, target, dx)
                                   : mean_loss(width, kind, share, x, target, dx);
  marks[1] = hits(width, kind, x, target);
}

// Optimisers, as PyTorch has them. Adam is Kingma and Ba's (2015).

ROUTINE void tick(GLOBAL struct StepClock* clock, int batch, float log_first, float log_second) {
  clock->position += batch;
  clock->steps += 1;
  clock->first_share = -expm1f((float)clock->steps * log_first);
  clock->second_share = -expm1f((float)clock->steps * log_second);
}

#define PENALISED(c) (gradient[c] + l1 * sign_of(weight[c]) + l2 * weight[c])

ROUTINE void descend(LANES, float rate, float l1, float l2, float momentum, IN gradient, OUT weight,
                     OUT velocity) {
  EACH(c) {
    velocity[c] = momentum * velocity[c] + PENALISED(c);
    weight[c] -= rate * velocity[c];
  }
}

ROUTINE void adam(LANES, struct StepClock clock, float l1, float l2, float first_gain,
                  float second_gain, float epsilon, IN gradient, OUT weight, OUT first,
                  OUT second) {
  const float stride = clock.rate / clock.first_share;
  const float unbias = 1 / sqrtf(clock.second_share);
  EACH(c) {
    const float slope = PENALISED(c);
    first[c] += first_gain * (slope - first[c]);
    second[c] += second_gain * (slope * slope - second[c]);
    weight[c] -= stride * first[c] / (sqrtf(second[c]) * unbias + epsilon);
  }
}

#define WHOLE(i) (arena + call->at[i])
#define OWN(i) ROW(WHOLE(i), row)
#define OWN_OF(i, width) (WHOLE(i) + (long)row * (width))
#define CLOCK(i) ((GLOBAL struct StepClock*)WHOLE(i))
#define PIXEL pixel_at(row, call->to), call->window, call->from

// The kernel is `call->kind`, which is given apart so that it can be a constant.

/// Of the rows that make one row of sums, adds every so many from the `slice`th.
ROUTINE void add_to_sums(LANES, int kind, const struct TensorCall* call, int row, int slice,
                         int slices, GLOBAL float* arena, SUMS first, SUMS second) {
  const long end = (row + 1L) * ROWS_IN_A_SUM;
  const struct Rows rows = {end - ROWS_IN_A_SUM + slice, end < call->count ? end : call->count,
                            slices};
  if (kind == SUM_ROWS) sum_rows(THESE_LANES, rows, WHOLE(1), first);
  if (kind == ACTIVATE_BACK)
    sum_activated_back(THESE_LANES, rows, call->mode, WHOLE(1), WHOLE(2), first);
  if (kind == SUM_DEVIATIONS)
    sum_deviations(THESE_LANES, rows, call->number[0], WHOLE(1), WHOLE(2), first, second);
  if (kind == SUM_NORMALISED) {
    sum_normalised(THESE_LANES, rows, call->mode, WHOLE(1), WHOLE(2), WHOLE(3), WHOLE(4), first,
                   second);
  }
}

ROUTINE void run_row(LANES, int kind, const struct TensorCall* call, int row, GLOBAL float* arena,
                     GLOBAL const unsigned char* examples) {
  const int mode = call->mode;
  const long count = call->count;
  const float* number = call->number;
  const int width = call->from.channels;
  switch (kind) {
    case GATHER:  // `mode` is the encoding, and `count` the rows of the batch before this device's
      gather(THESE_LANES, examples + call->at[0],
             ((GLOBAL const int*)WHOLE(1))[CLOCK(2)->position + count + row], mode, OWN(3));
      break;
    case COPY:
      EACH(c) OWN(1)[c] = OWN(0)[c];
      break;
    case ADD:
      EACH(c) OWN(2)[c] = OWN(0)[c] + OWN(1)[c];
      break;
    case ACTIVATE:  // after adding a bias
      EACH(c) OWN(2)[c] = OWN(0)[c] + WHOLE(1)[c];
      activate(THESE_LANES, mode, OWN(2));
      break;
    case SETTLE_MOMENTS:
      settle_moments(THESE_LANES, number[0], number[1], number[2], WHOLE(0), WHOLE(1), WHOLE(2),
                     WHOLE(3));
      break;
    case RECALL_MOMENTS:
      recall_moments(THESE_LANES, number[0], WHOLE(0), WHOLE(1));
      break;
    case NORMALISE:
      normalise(THESE_LANES, mode, OWN(0), WHOLE(1), WHOLE(2), OWN(3));
      break;
    case NORMALISE_BACK:
      normalise_back(THESE_LANES, number[0], OWN(0), WHOLE(1), WHOLE(2), OWN(3), WHOLE(4), OWN(5));
      break;
    case POOL_LARGEST:
      pool_largest(THESE_LANES, PIXEL, WHOLE(0), OWN(1), OWN(2));
      break;
    case POOL_LARGEST_BACK:
      pool_largest_back(THESE_LANES, PIXEL, WHOLE(0), WHOLE(2), OWN(1));
      break;
    case POOL_SUM:
      pool_sum(THESE_LANES, PIXEL, number[0], WHOLE(0), OWN(1));
      break;
    case SPREAD:
      spread(THESE_LANES, PIXEL, number[0], WHOLE(0), OWN(1));
      break;
    case PLACE:
      place(THESE_LANES, PIXEL, WHOLE(0), OWN_OF(1, call->to.channels));
      break;
    case RESHAPE:
      reshape(THESE_LANES, row, mode != 0, call->to, call->from, OWN(0), WHOLE(1));
      break;
    case UNFOLD:
      unfold(THESE_LANES, PIXEL, WHOLE(0),
             OWN_OF(1, (long)lanes * call->window.height * call->window.width));
      break;
    case FOLD:
      fold(THESE_LANES, PIXEL, WHOLE(0), OWN(1));
      break;
    case DROP:  // `mode` tells one layer from another, and `count` is as for GATHER
      drop(THESE_LANES,
           stirred(stirred(CLOCK(2)->key + mode) + (unsigned)(CLOCK(2)->position + count + row)),
           number[0], OWN(0), OWN(1));
      break;
    case SOFTMAX:
      softmax(width, OWN_OF(0, width), OWN_OF(1, width));
      break;
    case SOFTMAX_BACK:
      softmax_back(width, OWN_OF(0, width), OWN_OF(1, width), OWN_OF(2, width));
      break;
    case SCORE:
      score(width, mode, number[0], OWN_OF(0, width), OWN_OF(1, width), OWN_OF(2, width),
            WHOLE(3) + 2 * (CLOCK(4)->position + count + row));
      break;
    case TICK:
      tick(CLOCK(0), mode, number[0], number[1]);
      break;
    case DESCEND:  // each row has a 1 at at[1] if it is penalised
      descend(THESE_LANES, CLOCK(0)->rate, number[0] * WHOLE(1)[row], number[1] * WHOLE(1)[row],
              number[2], OWN(2), OWN(3), OWN(4));
      break;
    default:
      adam(THESE_LANES, *CLOCK(0), number[0] * WHOLE(1)[row], number[1] * WHOLE(1)[row], number[2],
           number[3], number[4], OWN(2), OWN(3), OWN(4), OWN(5));
  }
}
