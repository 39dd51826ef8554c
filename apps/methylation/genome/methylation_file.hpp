// Files of reads by site, as methylation callers write them. Any fault is an InputError.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>

#include <span>
#include "apps/methylation/genome/chromosome.hpp"

namespace viaduct::methylation {

/// The program, or the form of report, that a file of methylation calls comes from.
enum class Caller { bismark, cytosine_report, methyldackel, modkit, dss, methylkit, hmapper };
constexpr std::array<std::string_view, 7> caller_names{
    "bismark", "cytosine_report", "methyldackel", "modkit", "dss", "methylkit", "hmapper"};

/// The change to a cytosine that is counted: 5mC or 5hmC.
enum class Modification { methyl, hydroxymethyl };
constexpr std::array<std::string_view, 2> modification_names{"5mC", "5hmC"};

/// The strand of DNA whose reads are taken.
enum class DnaStrand { both, forward, reverse };
constexpr std::array<std::string_view, 3> strand_names{"both", "forward", "reverse"};

/// The bases that start at a cytosine, where H is A, C or T.
enum class Context { cg, chg, chh };
constexpr std::array<std::string_view, 3> context_names{"CG", "CHG", "CHH"};

/// Which rows to take.
struct RowChoice {
  Modification modification{};
  DnaStrand strand{};
  Context context{};
  std::shared_ptr<const Annotation> regions;  ///< null for the whole genome
};

/// What a file's first rows have shown of it.
struct MethylationFile {
  std::filesystem::path path;
  Caller caller{};
  char separator = '\t';
  long first_line = 0;
  std::size_t width = 0;             ///< of a row, in cells
  std::vector<std::size_t> columns;  ///< where each of its format's own stands
  std::vector<std::string> header;
  std::string chromosome;  ///< of a map of HPG-HMapper's
};

/// Of one sample: the file, or the maps in HPG-HMapper's folder that the choice needs.
std::vector<MethylationFile> inspect_sample(const std::filesystem::path& path,
                                            std::optional<Caller> stated, const RowChoice& choice,
                                            std::vector<std::string>& warnings);

/// `heed` is told now and then of the stored bytes read since, and may throw.
Methylome read_sample(std::span<const MethylationFile> files, const RowChoice& choice,
                      const std::function<void(std::int64_t)>& heed,
                      std::vector<std::string>& warnings);

}  // namespace viaduct::methylation
