// Broadcasts among GPUs by NCCL, which is loaded only when several servers ask for it.
#include "compute/modules/cuda_algebra.hpp"

#if __has_include(<nccl.h>)
#include <dlfcn.h>
#include <nccl.h>

#include <cstring>
#include <future>
#include <thread>

#include "base/stopwatch.hpp"

namespace viaduct {
namespace {

constexpr double patience_seconds = 30;
constexpr double slowest_bytes_per_second = 1e7;

void* nccl_library() {
  static void* const library = dlopen("libnccl.so.2", RTLD_LAZY | RTLD_LOCAL);
  return library;
}

#define NCCL(routine) reinterpret_cast<decltype(&(routine))>(dlsym(nccl_library(), #routine))

/// One GPU's membership of a ring. NCCL's calls do not block here, since a link may be dead, and it
/// connects only at the first broadcast. So each call is watched until it ends or its time is up.
class NcclRing {
 public:
  NcclRing(const std::string& ticket, int rank, int size, cudaStream_t stream) : stream_(stream) {
    ncclUniqueId id{};
    std::memcpy(&id, ticket.data(), sizeof id);
    ncclConfig_t settings = NCCL_CONFIG_INITIALIZER;
    settings.blocking = 0;
    watch(NCCL(ncclCommInitRankConfig)(&ring_, size, id, rank, &settings), patience_seconds);
  }
  NcclRing(const NcclRing&) = delete;
  NcclRing& operator=(const NcclRing&) = delete;
  // Unlike destroying a ring, aborting it does not wait for the other members.
  ~NcclRing() {
    if (ring_ != nullptr) NCCL(ncclCommAbort)(ring_);
  }

  std::optional<std::string> broadcast(const View& panel, int root) {
    if (fault_) return fault_;
    watch(NCCL(ncclBroadcast)(panel.address(), panel.address(), panel.bytes(), ncclChar, root,
                              ring_, stream_),
          patience_seconds + static_cast<double>(panel.bytes()) / slowest_bytes_per_second);
    return fault_;
  }

 private:
  void watch(ncclResult_t status, double seconds) {
    const auto ask = NCCL(ncclCommGetAsyncError);
    const auto is_sound = [&] { return status == ncclSuccess || status == ncclInProgress; };
    for (const Stopwatch waited; is_sound(); std::this_thread::yield()) {
      if (const ncclResult_t asking = ask(ring_, &status); asking != ncclSuccess) status = asking;
      if (status == ncclSuccess && is_idle()) return;
      if (waited.seconds() > seconds)
        return give_up("no answer in " + std::to_string(static_cast<int>(seconds)) + " s");
    }
    give_up(NCCL(ncclGetErrorString)(status));
  }

  [[nodiscard]] bool is_idle() const {
    const cudaError_t status = cudaStreamQuery(stream_);
    if (status != cudaErrorNotReady) check(status);
    return status == cudaSuccess;
  }

  // Aborting frees the stream of a kernel that waits. If that hangs too, the GPU is lost.
  void give_up(std::string fault) {
    fault_ = std::move(fault);
    if (ring_ == nullptr) return;
    std::packaged_task abort([ring = std::exchange(ring_, nullptr)] { NCCL(ncclCommAbort)(ring); });
    const std::future<void> aborted = abort.get_future();
    std::thread(std::move(abort)).detach();
    if (aborted.wait_for(std::chrono::duration<double>(patience_seconds)) !=
        std::future_status::ready)
      throw std::runtime_error("NCCL failed (" + *fault_ + "), and does not give the GPU back");
  }

  ncclComm_t ring_ = nullptr;
  cudaStream_t stream_;
  std::optional<std::string> fault_;
};

}  // namespace

bool has_nccl() { return nccl_library() != nullptr && NCCL(ncclCommInitRankConfig) != nullptr; }

std::string nccl_status() {
  if (nccl_library() == nullptr) return "no NCCL: libnccl.so.2 is not installed";
  if (!has_nccl()) return "no NCCL: libnccl.so.2 is older than 2.14";
  int version = 0;
  NCCL(ncclGetVersion)(&version);
  return "NCCL " + std::to_string(version / 10'000) + "." + std::to_string(version / 100 % 100) +
         "." + std::to_string(version % 100);
}

std::string nccl_ticket() {
  ncclUniqueId id{};
  if (NCCL(ncclGetUniqueId)(&id) != ncclSuccess) return {};
  return {std::begin(id.internal), std::end(id.internal)};
}

RingBroadcast join_nccl(const std::string& ticket, int rank, int size, cudaStream_t stream) {
  return std::bind_front(&NcclRing::broadcast,
                         std::make_shared<NcclRing>(ticket, rank, size, stream));
}

}  // namespace viaduct
#else
namespace viaduct {

bool has_nccl() { return false; }
std::string nccl_status() { return "no NCCL: this build was made without nccl.h"; }
std::string nccl_ticket() { return {}; }
RingBroadcast join_nccl(const std::string&, int, int, cudaStream_t) { return {}; }

}  // namespace viaduct
#endif
