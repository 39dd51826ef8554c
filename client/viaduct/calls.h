// What libviaduct.so exports, for the C++, Python and MATLAB clients. Programs use one of those.
#pragma once

#include <cstdint>

extern "C" {

struct viaduct_devices;
struct viaduct_matrix;

enum viaduct_status { viaduct_done, viaduct_failed, viaduct_bad_input, viaduct_no_room };

/// Entries with no gaps, in the caller's memory.
struct viaduct_array {
  void* entries;
  std::int64_t rows, columns;
  int is_single, by_rows;
};

/// An operation of algebra/command.hpp by its name, or a function by its own. The option is the
/// name of a form or a series, or of the function to unscale.
struct viaduct_command {
  const char* operation;
  const char* option;
  const double* numbers;
  int number_count, operand_count;
};

struct viaduct_answer {
  viaduct_matrix* matrix;  ///< if the command makes one
  std::int64_t rows, columns;
  double value;
  int* pivots;  ///< given by the caller of lu, with room for one for each row
};

/// Some items of each array of a stream, in the memory of one device.
struct viaduct_chunk {
  std::int64_t first, items;
  const void* const* inputs;  ///< addresses, or with OpenCL each a cl_mem
  void* const* outputs;
  void* queue;         ///< a cudaStream_t or a cl_command_queue, and null on the CPU
  const char* device;  ///< "cuda", "opencl" or "cpu"
};

/// A user's kernel with its arrays. Each array lies by columns, with a column for each item.
struct viaduct_kernel {
  int (*launch)(const viaduct_chunk* chunk, void* context);  ///< all but 0 ends the stream
  void* context;
  const viaduct_array* inputs;
  const viaduct_array* outputs;
  int input_count, output_count;
};

#pragma GCC visibility push(default)

/// The message of this thread's last call that was not done.
const char* viaduct_error();

viaduct_status viaduct_open(const char* device, int servers, viaduct_devices** opened);
/// Null is for the usual value.
viaduct_status viaduct_set_streaming(viaduct_devices* devices, const double* chunk_mib,
                                     const int* streams);
/// Ends the servers and frees the matrices, which can then only be released.
void viaduct_close(viaduct_devices* devices);
/// The devices stay open until their last matrix is released too.
void viaduct_forget(viaduct_devices* devices);

viaduct_status viaduct_store(viaduct_devices* devices, const viaduct_array* from,
                             viaduct_matrix** stored);
viaduct_status viaduct_fetch(const viaduct_matrix* matrix, const viaduct_array* to);
void viaduct_release(viaduct_matrix* matrix);

viaduct_status viaduct_perform(const viaduct_command* command,
                               const viaduct_matrix* const* operands, viaduct_answer* answer);
/// On arrays, which are streamed if they do not fit. `result` has the result's shape, if it has
/// one.
viaduct_status viaduct_perform_once(viaduct_devices* devices, const viaduct_command* command,
                                    const viaduct_array* operands, const viaduct_array* result,
                                    viaduct_answer* answer);
viaduct_status viaduct_stream(viaduct_devices* devices, const viaduct_kernel* kernel);

#pragma GCC visibility pop
}
