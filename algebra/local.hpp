// The algebra of this process's own devices.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "algebra/engine.hpp"
#include "algebra/pipeline.hpp"

namespace viaduct {

/// The algebra of this process's own devices.
/// Matrices stay on the first device, and those that only pass through use them all.
class LocalAlgebra final : public Algebra {
 public:
  /// A kind as `find_devices` takes it.
  explicit LocalAlgebra(std::string_view kind, Precision needed = Precision::float64);

  [[nodiscard]] const DeviceInfo& device() const { return found_.front(); }
  /// For all that goes to or from the devices from now on.
  void set_streaming(const Streaming& chosen);
  Pipeline& all_devices();

  Answer perform(const Command& command) override { return engine_.perform(command); }
  void store(MatrixId matrix, const Source& source) override;
  void fetch(MatrixId matrix, const Sink& sink) override;

 private:
  std::vector<DeviceInfo> found_;
  std::unique_ptr<Device> first_;
  std::vector<std::unique_ptr<Device>> others_;
  ServerGrid grid_;
  Engine engine_;
  Streaming streaming_;
  Pipeline own_;
  std::unique_ptr<Pipeline> shared_;
};

}  // namespace viaduct
