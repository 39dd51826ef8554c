// What all the work on one OpenCL device shares: its context, and the programs built for it.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <atomic>
#include <map>
#include <mutex>
#include <new>
#include <stdexcept>
#include <string>

#include "compute/stream.hpp"
#include "compute/tensor_device.hpp"

namespace viaduct {

/// Runs `job`, and gives an OpenCL failure a message that holds its code.
template <class Job>
auto explained(const Job& job) {
  try {
    return job();
  } catch (const cl::BuildError& error) {
    throw std::runtime_error("OpenCL could not build a kernel: " +
                             error.getBuildLog().at(0).second);
  } catch (const cl::Error& error) {
    if (error.err() == CL_MEM_OBJECT_ALLOCATION_FAILURE || error.err() == CL_INVALID_BUFFER_SIZE)
      throw std::bad_alloc();
    throw std::runtime_error("OpenCL: " + std::string(error.what()) + " gave error " +
                             std::to_string(error.err()));
  }
}

/// One device's OpenCL context, with a cache of built programs and a count of the memory in use.
class OpenClContext : public cl::Context {
 public:
  explicit OpenClContext(const cl::Device& device)
      : cl::Context(device),
        memory_bytes(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()),
        has_doubles(device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0) {}

  /// Built once for each source and definition, such as "MODES=3".
  cl::Program program(const char* prelude, const char* source, const std::string& definition) {
    const std::scoped_lock lock(mutex_);
    if (!programs_.contains({source, definition})) {
      const cl::Program program(*this, std::string(prelude) + source);
      program.build(("-w -D" + definition).c_str());
      programs_[{source, definition}] = program;
    }
    return programs_.at({source, definition});
  }

  const std::size_t memory_bytes;
  const bool has_doubles;
  std::atomic<std::size_t> held_bytes;  ///< by streams; OpenCL does not say what is free

  /// For a kernel to read.
  [[nodiscard]] cl::Buffer copied(const auto& values) const {
    const std::span bytes = std::as_bytes(std::span(values));
    if (bytes.empty()) return {};
    return {*this, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(),
            const_cast<std::byte*>(bytes.data())};  // NOLINT(*-const-cast): it is only read
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<const char*, std::string>, cl::Program> programs_;
};

std::unique_ptr<Stream> open_opencl_stream(std::shared_ptr<OpenClContext> context);
std::unique_ptr<TensorDevice> open_opencl_tensors(std::shared_ptr<OpenClContext> context);

/// Queues c = alpha a b + beta c.
void clblast_multiply(cl::CommandQueue& queue, double alpha, const View& a, const View& b,
                      double beta, const View& c);

}  // namespace viaduct
