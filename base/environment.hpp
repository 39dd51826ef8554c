// What this process is told of its surroundings.
#pragma once

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>

namespace viaduct {

constexpr const char* visible_variable = "CUDA_VISIBLE_DEVICES";

inline std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

inline bool is_set(const char* variable) { return environment(variable).has_value(); }

/// 0 if it holds no number.
inline int count_in(const char* variable) {
  return static_cast<int>(std::strtol(environment(variable).value_or("").c_str(), nullptr, 10));
}

inline std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

inline std::filesystem::path own_executable() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace viaduct
