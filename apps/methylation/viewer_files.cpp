// The reads that the report's viewer shows: inside the page, or in scripts beside it. A page that
// is opened from a disk may load scripts, but may not read other files.
#include "apps/methylation/viewer_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "apps/methylation/genome/cohorts.hpp"
#include "apps/methylation/genome/tiles.hpp"
#include "base/error.hpp"
#include "base/stop.hpp"
#include "master/job_batch.hpp"

namespace viaduct::methylation {
namespace {

constexpr std::size_t max_site_files = 32, site_files_per_window_file = 8;
constexpr std::size_t words_in_a_file = 3'000'000;  // about 7 MB, which a browser loads in a blink

/// A tile, and the part of the genome that holds it. Each part has one file of sites.
struct PlacedTile {
  std::size_t chromosome = 0, part = 0;
  Locus number = 0;
  Tile made{};
};

const std::string& sites_file(std::size_t part) { return viewer_file_names()[part]; }

const std::string& windows_file(std::size_t part) {
  return viewer_file_names()[max_site_files + part / site_files_per_window_file];
}

/// In their order, and in parts of about the same size.
std::vector<PlacedTile> place_tiles(std::span<const Cohort> chromosomes) {
  std::size_t words = 0;
  for (const Cohort& cohort : chromosomes) words += cohort.words();
  const std::size_t in_a_part = std::max(words_in_a_file, words / max_site_files + 1);
  std::vector<PlacedTile> tiles;
  for (std::size_t on = 0, before = 0; on < chromosomes.size();
       before += chromosomes[on++].words()) {
    const std::vector<Locus> numbers = tiles_with_reads(chromosomes[on].samples);
    const std::size_t each = chromosomes[on].words() / std::max<std::size_t>(numbers.size(), 1);
    for (std::size_t i = 0; i < numbers.size(); ++i)
      tiles.push_back({on, (before + i * each) / in_a_part, numbers[i]});
  }
  return tiles;
}

/// Moves one level's texts out of the tiles, into a script that hands them to the page.
void write_level(std::span<PlacedTile> tiles, std::size_t level, const std::string& name,
                 const std::string& stamp, ResultFiles& files) {
  if (tiles.empty()) return;
  std::string script = fmt::format("receiveTiles(\"{}\", \"{}\", {{\n", stamp, name);
  for (PlacedTile& tile : tiles) {
    script += fmt::format(R"("{} {}": ")", tile.chromosome, tile.number);
    script.append(std::exchange(tile.made.texts[level], {})).append("\",\n");
  }
  files.write(name, script += "});\n");
}

}  // namespace

std::span<const std::string> viewer_file_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for (std::size_t i = 1; i <= max_site_files; ++i)
      all.push_back(fmt::format("report_sites_{:02}.js", i));
    for (std::size_t i = 1; i <= max_site_files / site_files_per_window_file; ++i)
      all.push_back(fmt::format("report_windows_{}.js", i));
    return all;
  }();
  return names;
}

Json write_viewer_files(std::span<const Methylome> samples,
                        std::span<const DmrOutcome::Chromosome> chromosomes,
                        const std::string& stamp, int threads, ResultFiles& files) {
  std::vector<Cohort> cohorts;
  for (const auto& [key, name] : chromosomes) {
    Cohort& cohort = cohorts.emplace_back();
    for (const Methylome& sample : samples) cohort.samples.push_back(pileup_on(key, sample));
  }
  std::vector<PlacedTile> tiles = place_tiles(cohorts);
  const std::size_t parts = tiles.empty() ? 0 : tiles.back().part + 1;
  const auto tiles_of = [&](std::size_t first_part, std::size_t count) {
    return std::span(std::ranges::lower_bound(tiles, first_part, {}, &PlacedTile::part),
                     std::ranges::lower_bound(tiles, first_part + count, {}, &PlacedTile::part));
  };
  run_on_threads({parts}, threads, [&](std::size_t part) {
    for (PlacedTile& tile : tiles_of(part, 1))
      tile.made = make_tile(cohorts[tile.chromosome].samples, tile.number);
    if (parts > 1) write_level(tiles_of(part, 1), 0, sites_file(part), stamp, files);
  });
  if (stop_requested()) throw Stopped("stopped while writing the report; go on with --resume");
  for (std::size_t part = 0; parts > 1 && part < parts; part += site_files_per_window_file)
    write_level(tiles_of(part, site_files_per_window_file), 1, windows_file(part), stamp, files);

  Json index{{"stamp", stamp},
             {"levels", tile_levels},
             {"digits", {tile_last_digits, tile_leading_digits}},
             {"files", Json::array()},
             {"chromosomes", Json::array()}};
  for (std::size_t part = 0; parts > 1 && part < parts; ++part)
    index["files"].push_back(Json::array({sites_file(part), windows_file(part)}));
  for (const auto& [key, name] : chromosomes)
    index["chromosomes"].push_back({{"name", name}, {"length", 0}, {"tiles", Json::array()}});
  for (const PlacedTile& tile : tiles) {
    Json& own = index["chromosomes"][tile.chromosome];
    own["length"] = tile.made.end;
    own["tiles"].push_back({tile.number, tile.part, tile.made.texts});
  }
  return index;
}

}  // namespace viaduct::methylation
