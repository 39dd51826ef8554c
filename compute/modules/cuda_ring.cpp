// Broadcasts among GPUs by NCCL, which is loaded only when several servers ask for it.
#include "compute/modules/cuda_algebra.hpp"

#if __has_include(<nccl.h>)
#include <dlfcn.h>
#include <nccl.h>

#include <cstring>

namespace viaduct {
namespace {

void* nccl_library() {
  static void* const library = dlopen("libnccl.so.2", RTLD_LAZY | RTLD_LOCAL);
  return library;
}

#define NCCL(routine) reinterpret_cast<decltype(&(routine))>(dlsym(nccl_library(), #routine))

}  // namespace

bool has_nccl() { return nccl_library() != nullptr; }

std::string nccl_ticket() {
  ncclUniqueId id{};
  if (NCCL(ncclGetUniqueId)(&id) != ncclSuccess) return {};
  return {std::begin(id.internal), std::end(id.internal)};
}

RingBroadcast join_nccl(const std::string& ticket, int rank, int size, cudaStream_t stream) {
  ncclUniqueId id{};
  std::memcpy(&id, ticket.data(), sizeof id);
  ncclComm_t joined = nullptr;
  if (NCCL(ncclCommInitRank)(&joined, size, id, rank) != ncclSuccess) return {};
  // Unlike destroying a ring, aborting it does not wait for the other members.
  const std::shared_ptr<ncclComm> ring(joined, NCCL(ncclCommAbort));
  return [ring, stream](const View& panel, int root) {
    const ncclResult_t status = NCCL(ncclBroadcast)(panel.address(), panel.address(), panel.bytes(),
                                                    ncclChar, root, ring.get(), stream);
    if (status != ncclSuccess)
      throw std::runtime_error(std::string("NCCL: ") + NCCL(ncclGetErrorString)(status));
  };
}

}  // namespace viaduct
#else
namespace viaduct {

bool has_nccl() { return false; }
std::string nccl_ticket() { return {}; }
RingBroadcast join_nccl(const std::string&, int, int, cudaStream_t) { return {}; }

}  // namespace viaduct
#endif
