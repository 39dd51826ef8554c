// The applications that the program is made of. Nothing else lists them.
#include "applications.hpp"

#include <array>

#include "apps/matrix/driver.hpp"
#include "apps/methylation/driver.hpp"
#include "apps/methylation/server.hpp"
#include "apps/network/driver.hpp"
#include "apps/wavelet/driver.hpp"
#include "apps/wavelet/server.hpp"
#include "bridge/parallel/kinds.hpp"

namespace viaduct {

std::span<const CaseKind> case_kinds() {
  static const std::array kinds{
      bridge::bridge_kind(), bridge::line_kind(),  bridge::records_kind(),   matrix::case_kind(),
      network::case_kind(),  wavelet::case_kind(), methylation::case_kind(),
  };
  return kinds;
}

std::span<const MakeHandler> request_handlers() {
  static constexpr std::array handlers{
      wavelet::request_handler,
      methylation::request_handler,
  };
  return handlers;
}

}  // namespace viaduct
