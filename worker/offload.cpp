// Connects the Fortran code's large products to a server.
#include "worker/offload.hpp"

namespace viaduct::bridge {

template <class Call>
bool Offload::guarded(void* context, const Call& call) noexcept {
  Offload& self = *static_cast<Offload*>(context);
  const std::scoped_lock turn(self.turn_);
  try {
    if (!self.failure_) call(self);
  } catch (...) {
    self.failure_ = std::current_exception();
  }
  return !self.failure_;
}

Offload::Offload(ServerClient& server, Thresholds thresholds) : server_(&server), hook_() {
  hook_.context = this;
  hook_.threshold = thresholds.travelling;
  hook_.resident_threshold = thresholds.resident;
  hook_.multiply = [](void* context, const viaduct_product* product) {
    return guarded(context, [&](Offload& self) {
      const auto& [m, n, k, a, b, c, beta] = *product;
      self.server_->multiply({m, n, k}, {a.handle, a.values}, {b.handle, b.values},
                             {c.handle, c.values}, beta);
      ++self.products_;
    });
  };
  hook_.reserve = [](void* context, std::int64_t count) {
    Handle handle = 0;
    guarded(context, [&](Offload& self) { handle = self.server_->reserve(count); });
    return handle;
  };
  hook_.store = [](void* context, Handle handle, const double* values, std::int64_t count) {
    return guarded(context,
                   [&](Offload& self) { self.server_->store(handle, std::span(values, count)); });
  };
  hook_.fetch = [](void* context, Handle handle, double* values, std::int64_t count) {
    return guarded(context,
                   [&](Offload& self) { self.server_->fetch(handle, std::span(values, count)); });
  };
  hook_.release = [](void* context, Handle handle) {
    return guarded(context, [&](Offload& self) { self.server_->release(handle); });
  };
  hook_.factorise = [](void* context, Handle handle, int order, bool upper, int* pivots) {
    return guarded(context, [&](Offload& self) {
      self.server_->factorise(handle, upper, std::span(pivots, order + 1));
      ++self.factorisations_;
    });
  };
  hook_.invert = [](void* context, Handle handle, int order) {
    return guarded(context, [&](Offload& self) {
      self.server_->invert(handle, order);
      ++self.factorisations_;
    });
  };
  hook_.exponentiate = [](void* context, Handle handle, int order) {
    return guarded(context, [&](Offload& self) { self.server_->exponentiate(handle, order); });
  };
  viaduct_set_offload(&hook_);
}

Offload::~Offload() { viaduct_set_offload(nullptr); }

void Offload::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace viaduct::bridge
