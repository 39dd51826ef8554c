// Earlier results survive until the new ones are whole.
#include <catch2/catch.hpp>

#include "formats/input_file.hpp"
#include "formats/output_folder.hpp"
#include "tests/support/scratch.hpp"

using namespace viaduct;
using Catch::Matchers::Contains;
namespace fs = std::filesystem;

TEST_CASE("a folder changes only on commit, and then only in its own files") {
  Scratch scratch;
  const fs::path table = scratch.write("table.csv", "old");
  const fs::path stale = scratch.write("stale.csv", "old");
  const fs::path notes = scratch.write("notes.txt", "mine");
  const bool commit = GENERATE(false, true);
  {
    OutputFolder folder(scratch.path());
    folder.write("table.csv", "newer");
    if (commit)
      folder.commit(std::array<std::string_view, 2>{"stale.csv", "table.csv"}, Durability::host);
  }
  CHECK(fs::file_size(table) == (commit ? 5 : 3));
  CHECK(fs::exists(stale) == !commit);
  CHECK(fs::exists(notes));
  CHECK_FALSE(fs::exists(scratch.path() / ".partial"));
}

TEST_CASE("a commit that was cut short is completed by whoever comes next") {
  Scratch scratch;
  const fs::path summary = scratch.write("summary.json", "old");
  fs::create_directories(scratch.path() / "table.csv" / "in the way");
  {
    OutputFolder folder(scratch.path());
    folder.write("table.csv", "new");
    folder.write("summary.json", "new");
    CHECK_THROWS(folder.commit(std::array<std::string_view, 2>{"table.csv", "summary.json"},
                               Durability::process));
  }
  CHECK_FALSE(fs::exists(summary));
  fs::remove_all(scratch.path() / "table.csv");
  const OutputFolder next(scratch.path());
  CHECK(read_whole(summary) == "new");
  CHECK(read_whole(scratch.path() / "table.csv") == "new");
}

TEST_CASE("two runs cannot share a folder") {
  const Scratch scratch;
  const OutputFolder first(scratch.path());
  CHECK_THROWS_WITH(OutputFolder(scratch.path()), Contains("another run"));
}

TEST_CASE("a full disk is reported with the file's name") {
  OutputFile file("/dev/full");
  file.write("a row");
  CHECK_THROWS_WITH(file.close(), Contains("/dev/full: No space left"));
}
