// The methods that solve a crossing, and what each can do.
#pragma once

#include <array>
#include <limits>
#include <string_view>

namespace viaduct::bridge {

/// The way in which a crossing's equations of motion are solved.
enum class Method { modal, state_space, direct, user };
constexpr std::array<std::string_view, 4> method_names{"modal", "state_space", "direct", "user"};

/// All that code outside the solvers and the case's reader may know of a method.
struct Capabilities {
  bool is_linear = false;    ///< the deck moves in its modes, which then give every effect
  bool has_kernels = false;  ///< it sweeps many samples at once, also on a server
  bool is_full_order =
      false;  ///< it needs the full model, and the highest speed sets its time step
  /// It follows each crossing step by step, with a time step of its own, and gives all its effects.
  bool examines_every_crossing = false;
  bool takes_whole_samples = false;  ///< one call has one sample, under all trains
  bool is_dense = false;             ///< it may have large products to offload, whatever the deck
  bool gives_history = true;         ///< and with it the effects, and where its peaks are
  int max_unknowns = std::numeric_limits<int>::max();
};

constexpr std::array<Capabilities, method_names.size()> method_capabilities{{
    {.is_linear = true, .has_kernels = true},
    // 8,000 unknowns make 8 GB of matrices.
    {.is_linear = true,
     .is_full_order = true,
     .takes_whole_samples = true,
     .is_dense = true,
     .max_unknowns = 8000},
    {.is_full_order = true, .examines_every_crossing = true},
    {.is_dense = true, .gives_history = false},
}};

constexpr const Capabilities& capabilities_of(Method method) {
  return method_capabilities[static_cast<std::size_t>(method)];
}

}  // namespace viaduct::bridge
