// A kernel of your own in viaduct's pipeline: the peak and the RMS of many records of acceleration.
// The records only pass through the devices, so they need not fit on them.
//
//   c++ -std=c++20 kernel_example.cpp -lviaduct           runs on the CPU
//   nvcc -std=c++20 -x cu kernel_example.cpp -lviaduct    runs on all NVIDIA GPUs
//   kernel_example [CHUNK_MIB [STREAMS]]
#include <viaduct/matrix.hpp>

#include <cmath>
#include <iostream>
#include <numbers>

namespace {

constexpr int record_count = 5000, record_length = 400;
using Chunk = viaduct::Chunk<double>;

#ifdef __CUDACC__
__device__
#endif
    void
    measure(std::int64_t record, const double* records, double* peaks, double* rms) {
  double peak = 0;
  double squares = 0;
  for (int i = 0; i < record_length; ++i) {
    const double value = records[record * record_length + i];
    peak = std::fmax(peak, std::fabs(value));
    squares += value * value;
  }
  peaks[record] = peak;
  rms[record] = std::sqrt(squares / record_length);
}

#ifdef __CUDACC__
constexpr const char* device = "cuda";

__global__ void measure_all(std::int64_t count, const double* records, double* peaks, double* rms) {
  const std::int64_t record = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (record < count) measure(record, records, peaks, rms);
}

// It only queues the kernel. The pipeline copies other chunks while this one runs.
void launch(const Chunk& chunk) {
  measure_all<<<(chunk.items() + 63) / 64, 64, 0, static_cast<cudaStream_t>(chunk.queue())>>>(
      chunk.items(), chunk.input(0), chunk.output(0), chunk.output(1));
  if (const cudaError_t error = cudaGetLastError())
    throw std::runtime_error(cudaGetErrorString(error));
}
#else
constexpr const char* device = "cpu";

void launch(const Chunk& chunk) {
  for (std::int64_t record = 0; record < chunk.items(); ++record)
    measure(record, chunk.input(0), chunk.output(0), chunk.output(1));
}
#endif

}  // namespace

int main(int argc, char** argv) try {
  viaduct::Streaming streaming;
  if (argc > 1) streaming.chunk_mib = std::stod(argv[1]);
  if (argc > 2) streaming.streams = std::stoi(argv[2]);
  const viaduct::Devices devices(device, 0, streaming);

  // Record r is one period of a sine, with an amplitude of r + 1 mm/s².
  std::vector<double> records;
  for (int r = 0; r < record_count; ++r) {
    for (int i = 0; i < record_length; ++i)
      records.push_back((r + 1) * std::sin(2 * std::numbers::pi * i / record_length));
  }
  std::vector<double> peaks(record_count);
  std::vector<double> rms(record_count);
  devices.stream<double>(record_count, {records}, {peaks, rms}, launch);

  std::cout.precision(12);
  std::cout << "record peak rms\n";
  for (int r = 0; r < record_count; r += 357)
    std::cout << r << " " << peaks[r] << " " << rms[r] << "\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
