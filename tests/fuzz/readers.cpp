// libFuzzer's way into every reader; scripts/fuzz runs it.
//
// An input's first line names a file, and the rest is that file. The working folder has a case
// NAME.toml that reads it. Nothing but an InputError may come of that.
#include "apps/matrix/case.hpp"
#include "apps/wavelet/case.hpp"
#include "base/error.hpp"
#include "bridge/input/record_files.hpp"
#include "cluster/host_file.hpp"
#include "formats/casefile/document.hpp"
#include "formats/fe/model_files.hpp"
#include "master/case.hpp"
#include "service/job_file.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
namespace fs = std::filesystem;

namespace {

void read_corner(const Source& source) {
  const Block block{0, 0, std::min<std::int64_t>(source.shape.rows, 99),
                    std::min<std::int64_t>(source.shape.columns, 99)};
  std::vector<std::byte> entries(block.rows * block.columns * sizeof(double));
  source.read(block, entries.data());
}

/// A bridge has been read whole by now, and describing it would simulate it.
void read_data(Case& input) {
  if (input.kind() == "matrix") {
    std::ranges::for_each(static_cast<const matrix::MatrixCase&>(input.source()).operands,
                          read_corner);
  } else if (input.kind() == "wavelet") {
    std::ranges::for_each(static_cast<const wavelet::WaveletCase&>(input.source()).inputs,
                          read_corner);
  } else if (input.kind() != "bridge" && input.kind() != "line") {
    input.describe();
  }
}

/// A punch file has no mesh of its own.
void read_model(const fs::path& file) {
  std::vector files{file};
  if (file.extension() == ".pch") files.insert(files.begin(), "nastran_mixed.bdf");
  const fe::Mesh mesh = fe::read_mesh(files);
  skin_of(mesh);
  fe::Results results;
  results.wanted = {{fe::Site::Kind::node, 1}, {fe::Site::Kind::element, 1}};
  fe::read_results(files, mesh, results);
}

void read_record(const fs::path& file) {
  CaseSource source(file, {});
  const toml::table keys = parse_document("train = 'HSLM-A1'", "case.toml", {});
  const toml::value name(file.filename().string());
  bridge::plan_records({name, "files"}, {keys, "", bridge::record_keys()}, source)(source);
}

void read_as(const std::string& name, std::string_view bytes) {
  static Scratch scratch;
  const fs::path file = scratch.write(name, bytes);
  if (name == "hosts") {
    read_host_file(file);
  } else if (name.starts_with("results.")) {
    read_model(file);
  } else if (name.starts_with("record.")) {
    read_record(file);
  } else if (name == "job") {
    unpack(memory_file(bytes), Scratch().path());
  } else {
    const Finder finder{
        [&](const std::string& own) { return own == name ? file : fs::path(own).filename(); },
        [](const auto&... /*no solver may run*/) { return std::nullopt; }};
    read_data(*read_case({name == "case.toml" ? file : fs::path(name + ".toml"), {}, finder}));
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view input(data, size);
  const std::string name(input.substr(0, input.find('\n')));
  const auto is_named = [&](const fs::path& file) { return file.filename() == name + ".toml"; };
  static const std::vector<fs::path> cases(fs::directory_iterator("."), {});
  if (name.size() == size || std::ranges::none_of(cases, is_named)) return -1;
  try {
    read_as(name, input.substr(name.size() + 1));
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
