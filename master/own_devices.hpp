// The work that the master does on its own devices, for want of servers.
#pragma once

#include "algebra/local.hpp"
#include "base/stop.hpp"
#include "compute/host.hpp"
#include "master/case_run.hpp"

namespace viaduct {

/// The master's own devices, opened when first needed, and all of its cores while they are open.
class OwnDevices {
 public:
  explicit OwnDevices(const CaseRun& run) : run_(&run) {}
  OwnDevices(const OwnDevices&) = delete;
  OwnDevices& operator=(const OwnDevices&) = delete;
  ~OwnDevices() { set_blas_threads(1); }

  LocalAlgebra& get() {
    if (!algebra_) {
      algebra_.emplace(run_->options.device, run_->options.precision);
      catch_stop_signals();
      set_blas_threads(run_->pool.rank_table().front().given);
    }
    return *algebra_;
  }

  [[nodiscard]] std::optional<DeviceInfo> used() const {
    return algebra_ ? std::optional(algebra_->device()) : std::nullopt;
  }

 private:
  const CaseRun* run_;
  std::optional<LocalAlgebra> algebra_;
};

/// For work that has no checkpoints.
inline void heed_signal() {
  if (stop_requested()) throw Stopped("stopped; this kind of case starts again from its beginning");
}

inline std::vector<Source> heeding_signals(std::vector<Source> sources) {
  for (Source& source : sources) {
    source.read = [read = source.read](Block block, std::byte* to) {
      heed_signal();
      read(block, to);
    };
  }
  return sources;
}

}  // namespace viaduct
