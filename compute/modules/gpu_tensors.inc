// A network's kernels on a GPU, where a thread has one lane of one row. The includer has put
// gpu_lanes.inc and tensor_kernels.inc before this.

ROUTINE void run_thread(int kind, const struct TensorCall* call, GLOBAL float* arena,
                        GLOBAL const unsigned char* examples) {
  const unsigned thread = (unsigned)GROUP * TENSOR_GROUP + THREAD;
  const unsigned row = thread / call->lanes;
  if (row < call->rows)
    run_row(call->lanes, thread % call->lanes, kind, call, row, arena, examples);
}

// `slices` threads of a group share each sum. `parts` has room for two numbers from each thread.
ROUTINE void sum_in_group(int kind, const struct TensorCall* call, int slices, GLOBAL float* arena,
                          LOCAL float* parts) {
  const int width = TENSOR_GROUP / slices;
  const int slice = THREAD / width;
  const unsigned entry = (unsigned)GROUP * width + THREAD % width;
  const int lanes = call->lanes;
  const int lane = entry % lanes;
  const int row = entry / lanes;
  float first = 0;
  float second = 0;
  if (row < call->rows)
    add_to_sums(THESE_LANES, kind, call, row, slice, slices, arena, &first, &second);
  parts[THREAD] = first;
  parts[TENSOR_GROUP + THREAD] = second;
  BARRIER;
  for (int which = slice; which < SUMS_OF(kind) && row < call->rows; which += slices) {
    float sum = 0;
    for (int i = THREAD % width; i < TENSOR_GROUP; i += width)
      sum += parts[which * TENSOR_GROUP + i];
    OWN_OF(0, SUMS_OF(kind) * lanes)[which * lanes + lane] = sum;
  }
}
