// A checkpoint's file: a line with its format, the contents, and the checksum of both.
#include "master/checkpoints.hpp"

#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "formats/input_file.hpp"

namespace viaduct {
namespace {

constexpr std::string_view first_words = "viaduct checkpoint ";
constexpr double max_share = 0.05;  // of the master's time; dearer checkpoints come less often
constexpr std::string_view remedy = "run without --resume to start again, which sets it aside";

/// What a checkpoint's file holds: whose it is, how far its tables had grown, and the state.
struct Contents {
  std::string case_name, fingerprint;
  std::vector<TableMark> marks;
  std::string state;
  int first_format = 1, format = newest_format;

  void serialize(auto& archive) {
    archive(case_name, fingerprint, marks, state);
    if (format > 1) archive(first_format);
  }
};

std::string checksum(std::string_view bytes) {
  return fmt::format("{:016x}", Digest().add(bytes).value());
}

void write_checkpoint(const std::filesystem::path& file, const Contents& contents) {
  for (const TableMark& table : contents.marks) sync_to_disk(file.parent_path() / table.name);
  std::ostringstream bytes;
  bytes << first_words << newest_format << '\n';
  cereal::PortableBinaryOutputArchive{bytes}(contents);
  bytes << checksum(bytes.view());
  replace_file(file, bytes.view(), Durability::host);
}

Contents read_checkpoint(const std::filesystem::path& file) {
  std::istringstream bytes(read_whole(file));
  const std::string_view all = bytes.view();
  int own_format = 0;
  if (all.starts_with(first_words)) bytes.seekg(first_words.size()) >> own_format;
  if (own_format > newest_format)
    throw InputError("{} was written by a later viaduct; resume with that one, or {}",
                     file.string(), remedy);
  if (own_format < 1 || !all.ends_with(checksum(all.substr(0, all.size() - checksum("").size()))))
    throw InputError("{} is cut short or damaged; {}", file.string(), remedy);
  bytes.ignore();
  Contents contents;
  contents.format = own_format;
  cereal::PortableBinaryInputArchive{bytes}(contents);
  return contents;
}

}  // namespace

Checkpoints::Checkpoints(OutputFolder& folder, std::string case_name, std::string fingerprint,
                         double interval_seconds)
    : folder_(&folder),
      case_name_(std::move(case_name)),
      fingerprint_(std::move(fingerprint)),
      interval_seconds_(interval_seconds) {
  if (!folder.has_checkpoint()) return;
  const Contents contents = read_checkpoint(folder.checkpoint());
  format_ = contents.format;
  first_format_ = contents.first_format;
}

bool Checkpoints::due() const {
  return since_last_.seconds() >= std::max(interval_seconds_, cost_seconds_ / max_share) &&
         (!writing_.valid() ||
          writing_.wait_for(std::chrono::seconds()) == std::future_status::ready);
}

void Checkpoints::settle() {
  if (writing_.valid()) writing_.get();
}

void Checkpoints::remove_outdated() const {
  const std::filesystem::path aside = folder_->checkpoint_set_aside();
  try {
    if (read_checkpoint(aside).fingerprint == fingerprint_) remove_all(aside.parent_path());
  } catch (const InputError&) {
    return;  // there is none, or it is not known to be this case's
  }
}

std::string Checkpoints::load_bytes() {
  const std::string file = folder_->checkpoint();
  Contents contents = read_checkpoint(file);
  if (contents.fingerprint != fingerprint_) {
    throw InputError(
        "{} is of another case, {}, whose keys or files differ from these; give that case, "
        "choose another --out, or {}",
        file, quote(contents.case_name), remedy);
  }
  if (const auto table = folder_->rewind(contents.marks))
    throw InputError("{} has lost rows of {}, which lies beside it; {}", file, *table, remedy);
  return std::move(contents.state);
}

void Checkpoints::save_bytes(std::string state, std::vector<TableMark> marks) {
  settle();
  writing_ = std::async(
      std::launch::async, write_checkpoint, folder_->checkpoint(),
      Contents{case_name_, fingerprint_, std::move(marks), std::move(state), first_format_});
  since_last_ = {};
  ++count_;
}

}  // namespace viaduct
