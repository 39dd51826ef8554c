// What tensor_kernels.inc asks of a GPU.

#define TENSOR_GROUP 256
#define LANES int lanes, int lane
#define THESE_LANES lanes, lane
#define EACH(c) for (int c = lane, once = 1; once; once = 0)
#define SUMS float*
#define SUM(name) (*(name))
