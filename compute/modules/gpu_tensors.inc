// On a GPU, a thread has one lane of one row. This comes before tensor_kernels.inc.

#define LANES int lanes, int lane
#define THESE_LANES lanes, lane
#define EACH(c) for (int c = lane, once = 1; once; once = 0)
