// What the master knows of a case, whatever its kind.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/dense.hpp"
#include "formats/casefile/case_source.hpp"
#include "formats/casefile/document.hpp"
#include "master/options.hpp"

namespace viaduct {

struct CaseRun;

/// What a case asks of the ranks and devices.
struct RankNeeds {
  std::int64_t workers = 0;                  ///< the most that it can keep busy
  bool uses_servers = true;                  ///< without being told to
  Precision precision = Precision::float32;  ///< in which their devices must compute
};

/// A case file that has been read and checked.
class Case {
 public:
  explicit Case(std::string_view kind) : kind_(kind) {}
  virtual ~Case() = default;

  /// The name of its `CaseKind`.
  [[nodiscard]] std::string_view kind() const { return kind_; }
  [[nodiscard]] virtual const CaseSource& source() const = 0;
  [[nodiscard]] virtual RankNeeds rank_needs(const Options& options) const = 0;
  /// Whether it will write this one of its kind's result files.
  [[nodiscard]] virtual bool writes(std::string_view /*file*/) const { return true; }

  /// For `viaduct check`: reads all its data, and says what work it is.
  virtual std::string describe() = 0;
  /// A page that shows the input, as far as `describe` got with it. Most cases have none.
  [[nodiscard]] virtual std::optional<std::string> picture() const { return std::nullopt; }
  /// The work that may still find bad input, and so is done before any rank is made.
  virtual void prepare() {}
  /// Writes the folder's files, closes the run before it writes the summary, and returns the few
  /// lines of its result.
  virtual std::string run(CaseRun& run) const = 0;

 private:
  std::string_view kind_;
};

/// The base of a case whose values are an `Input`, which is a `CaseSource`.
template <class Input>
class CaseOf : public Case {
 public:
  CaseOf(std::string_view kind, Input input) : Case(kind), input_(std::move(input)) {}
  [[nodiscard]] const CaseSource& source() const final { return input_; }

 protected:
  Input input_;
};

/// One kind of case, as an application offers it.
struct CaseKind {
  std::string_view name;                       ///< the value of the key `kind`, also in the summary
  std::vector<std::string_view> result_files;  ///< all that it may write, but for the summary
  /// Null for a kind that another's reader gives.
  std::unique_ptr<Case> (*read)(const toml::table& document, CaseSource source) = nullptr;
  /// A key that no other kind has, by which a missing `kind` is noticed.
  std::string_view telling_key{};
  /// Whether a file is a table that this kind runs in place of a case file.
  bool (*is_own_table)(const std::filesystem::path& file) = nullptr;
};

/// The program's, from applications.cpp. A case with no `kind` is of the first.
std::span<const CaseKind> case_kinds();

/// Solves nothing. Any fault is an InputError.
std::unique_ptr<Case> read_case(CaseSource source);

constexpr std::string_view summary_name = "summary.json";
/// All that a kind may write, or any kind if none is named. The summary is last.
std::vector<std::string_view> result_files(std::optional<std::string_view> kind = {});

}  // namespace viaduct
