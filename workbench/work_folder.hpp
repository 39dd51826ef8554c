// The folder that the workbench was started in. It reads and writes nothing outside it.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "formats/casefile/case_source.hpp"

namespace viaduct::workbench {

/// Hands a file's bytes, piece by piece, to a function.
using Pieces = std::function<void(const std::function<void(std::string_view)>&)>;

constexpr std::uint64_t max_upload_mebibytes = 1024;

/// The user's files, by their paths from the folder. Any fault is an InputError.
class WorkFolder {
 public:
  explicit WorkFolder(const std::filesystem::path& root) : root_(canonical(root)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  /// The file's own path from the root, with every link followed.
  [[nodiscard]] std::filesystem::path inside(const std::filesystem::path& path) const;
  /// For drafts and scratch files. Only this user can open it. It is made when it is first needed.
  [[nodiscard]] std::filesystem::path own_folder() const;
  [[nodiscard]] bool has_own_folder() const;

  /// The nearest ones, in the order of the alphabet.
  [[nodiscard]] std::vector<std::string> cases() const;
  /// Of a case that is to lie at that path. It finds no file outside, and loads no solver.
  [[nodiscard]] CaseSource source_of(const std::string& path, std::string text) const;

  /// A file is replaced only if it has the text that the user knows of. If it has another, that is
  /// returned, and nothing is written.
  std::optional<std::string> save(const std::string& path, const std::string& text,
                                  const std::optional<std::string>& known);
  /// Stores a file beside a case, and gives its name. That gets a number if another file has it.
  std::string receive(const std::string& case_path, const std::string& name, const Pieces& pieces);

 private:
  std::filesystem::path root_;
  std::mutex writing_;
};

}  // namespace viaduct::workbench
