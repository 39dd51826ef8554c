// libFuzzer's way into every reader; scripts/fuzz runs it.
//
// An input's first line names a file, and the rest is that file. The working folder has a case
// NAME.toml that reads it. Nothing but an InputError may come of that.
#include "base/error.hpp"
#include "cases/case.hpp"
#include "cluster/host_file.hpp"
#include "formats/feature_file.hpp"
#include "service/job_file.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
namespace fs = std::filesystem;

namespace {

void read_data(BridgeCase& /*whole*/) {}
void read_data(LineCase& /*whole*/) {}

void read_corner(const Source& source) {
  const Block block{0, 0, std::min<std::int64_t>(source.shape.rows, 99),
                    std::min<std::int64_t>(source.shape.columns, 99)};
  std::vector<std::byte> entries(block.rows * block.columns * sizeof(double));
  source.read(block, entries.data());
}

void read_data(MatrixCase& input) { std::ranges::for_each(input.operands, read_corner); }
void read_data(WaveletCase& input) { std::ranges::for_each(input.inputs, read_corner); }

void read_data(NetworkCase& input) {
  for (const DataFile& file : input.inputs) file.scan([](auto /*examples*/) {});
}

void read_data(DmrCase& input) {
  if (input.genes) read_features(*input.genes);
  for (const DmrSample& sample : input.samples)
    read_sample(
        sample.files, sample.choice, [](auto /*bytes*/) {}, input.warnings);
}

void read_as(const std::string& name, std::string_view bytes) {
  static Scratch scratch;
  const fs::path file = scratch.write(name, bytes);
  if (name == "hosts") {
    read_host_file(file);
  } else if (name == "job") {
    unpack(memory_file(bytes), Scratch().path());
  } else {
    const Finder finder{
        [&](const std::string& own) { return own == name ? file : fs::path(own).filename(); },
        [](const auto&... /*no solver may run*/) { return std::nullopt; }};
    Case input = read_case(name == "case.toml" ? file : fs::path(name + ".toml"), {}, finder);
    std::visit([](auto& own) { read_data(own); }, input);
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
