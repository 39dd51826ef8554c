// The groups compared in Haar windows of sites. docs/methylation.md has the formulas.
#include "apps/methylation/genome/windows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "apps/methylation/genome/site_walk.hpp"

namespace viaduct::methylation {
namespace {

/// What n reads are worth: as many as n / (1 + (n − 1) dispersion) independent ones.
class ReadWorth {
 public:
  explicit ReadWorth(double dispersion) : dispersion_(dispersion) {
    for (std::uint32_t reads = 1; reads < usual_.size(); ++reads) usual_[reads] = reckon(reads);
  }

  [[nodiscard]] double of_each(std::uint32_t reads) const {
    return reads < usual_.size() ? usual_[reads] : reckon(reads);
  }

 private:
  [[nodiscard]] double reckon(std::uint32_t reads) const {
    return 1 / (1 + (reads - 1) * dispersion_);
  }

  double dispersion_;
  std::array<double, 256> usual_{};
};

/// A sum over sites, with its variance if they are independent. It is two signals of the transform.
struct ScoreTerm {
  double value = 0, variance = 0;
};

/// Scores the Haar windows of all levels in one pass over a chromosome's sites.
/// Each site gives a term for each sample, which is its departure from its group, and then one for
/// the groups' contrast. A window is two neighbouring approximations of those, one level down.
class WindowScanner {
 public:
  WindowScanner(const Cohort& cohort, const DmrRules& rules, double dispersion, double min_score,
                TransformDevice device)
      : rules_(rules),
        groups_{0, cohort.cases, cohort.samples.size()},
        terms_(groups_[2] + 1),
        worth_(dispersion),
        min_score_(min_score),
        widest_half_(std::size_t{1} << (rules.level - 1)),
        batch_rows_(
            rows_for(std::min(cohort.words(), device.batch_bytes / sizeof(ScoreTerm) / terms_))),
        piece_rows_(std::min(batch_rows_, std::max<std::size_t>(1024, 4 * widest_half_))),
        weighted_(groups_[2]),
        held_(piece_rows_ * terms_),
        pyramid_(*device.stream, 2 * terms_, batch_rows_, rules.level - 1) {}

  WindowScan scan(SiteWalk walk) {
    while (walk.next()) {
      if (!scan_.sites.empty() && walk.position() - scan_.sites.back().position > rules_.max_gap)
        end_stretch();
      if (held_sites_ == piece_rows_) continue_stretch();
      add_site(walk);
    }
    end_stretch();
    test_batch();
    return std::move(scan_);
  }

 private:
  struct Weighted {
    double modified = 0, reads = 0;
  };

  /// Consecutive sites with no gap, in the batch's rows. Its first `shared` sites ended the piece
  /// before, so that the windows across the cut are whole.
  struct Piece {
    std::size_t row = 0, first_site = 0, sites = 0, shared = 0;
  };

  static std::size_t rounded_up(std::size_t count, std::size_t step) {
    return (count + step - 1) / step * step;
  }

  [[nodiscard]] std::size_t rows_for(std::size_t sites) const {
    return std::max(rounded_up(sites, widest_half_), 4 * widest_half_);
  }

  void add_site(const SiteWalk& walk) {
    std::array<Weighted, 2> totals;
    for (int group = 0; group < 2; ++group) {
      for (std::size_t i = groups_[group]; i < groups_[group + 1]; ++i) {
        const Cytosine& site = walk.samples()[i];
        const double worth = worth_.of_each(site.reads);
        weighted_[i] = {worth * site.modified, worth * site.reads};
        totals[group].modified += weighted_[i].modified;
        totals[group].reads += weighted_[i].reads;
      }
    }
    const auto [cases, controls] = totals;
    const double reads = cases.reads + controls.reads;
    const double modified = cases.modified + controls.modified;
    const double variance = modified * (reads - modified) / (reads * (reads - 1));
    ScoreTerm* terms = &held_[held_sites_++ * terms_];
    std::array<double, 2> means{};
    for (int group = 0; group < 2; ++group) {
      const Weighted total = totals[group];
      const double share = 1 / total.reads;
      means[group] = total.modified * share;
      for (std::size_t i = groups_[group]; i < groups_[group + 1]; ++i) {
        const Weighted own = weighted_[i];
        terms[i] = {own.modified - own.reads * means[group],
                    variance * share * own.reads * (total.reads - own.reads)};
      }
    }
    const double weight = cases.reads * controls.reads / reads;
    const double difference = means[0] - means[1];
    terms[groups_[2]] = {weight * difference, weight * variance};
    scan_.sites.push_back({walk.position(), static_cast<float>(difference),
                           static_cast<float>(weight), static_cast<float>(variance)});
  }

  void end_stretch() {
    if (held_sites_ > std::size_t{1} << (finest_dmr_level - 1)) add_piece();
    held_sites_ = shared_sites_ = 0;
  }

  void continue_stretch() {
    add_piece();
    std::ranges::copy(std::span(held_).last(widest_half_ * terms_), held_.begin());
    held_sites_ = shared_sites_ = widest_half_;
  }

  /// It starts and is padded so that no approximation that it needs holds another piece's sites.
  void add_piece() {
    const std::size_t step = std::min(widest_half_, std::bit_floor(held_sites_ - 1));
    const std::size_t rows = rounded_up(held_sites_, step);
    if (rounded_up(next_row_, step) + rows > batch_rows_) test_batch();
    const std::size_t row = rounded_up(next_row_, step);
    for (std::size_t term = 0; term < terms_; ++term) {
      const std::span values = pyramid_.at(0, 2 * term).subspan(row);
      const std::span variances = pyramid_.at(0, 2 * term + 1).subspan(row);
      for (std::size_t site = 0; site < held_sites_; ++site) {
        values[site] = held_[site * terms_ + term].value;
        variances[site] = held_[site * terms_ + term].variance;
      }
    }
    pieces_.push_back({row, scan_.sites.size() - held_sites_, held_sites_, shared_sites_});
    next_row_ = row + rows;
  }

  /// The last window of each level may be cut short.
  void test_batch() {
    if (pieces_.empty()) return;
    pyramid_.transform();
    for (const Piece& piece : pieces_) {
      for (int level = finest_dmr_level - 1; level < rules_.level; ++level) {
        const std::size_t half = std::size_t{1} << level;
        for (std::size_t first = piece.shared - std::min(piece.shared, half);
             first + half < piece.sites; first += half) {
          test_window(level, (piece.row + first) >> level,
                      {static_cast<std::uint32_t>(piece.first_site + first),
                       static_cast<std::uint16_t>(std::min(2 * half, piece.sites - first))});
        }
      }
    }
    pieces_.clear();
    next_row_ = 0;
  }

  /// Its halves are the approximations `left` and `left + 1` of that level.
  void test_window(int level, std::size_t left, SiteWindow window) {
    const double scale = scales_[level];
    const auto sum_of = [&](std::size_t term) {
      const std::span values = pyramid_.at(level, 2 * term);
      const std::span variances = pyramid_.at(level, 2 * term + 1);
      return ScoreTerm{scale * (values[left] + values[left + 1]),
                       scale * (variances[left] + variances[left + 1])};
    };
    const ScoreTerm contrast = sum_of(groups_[2]);
    if (contrast.variance <= 0) return;
    ++scan_.tested;
    if (contrast.value * contrast.value < min_score_ * min_score_ * contrast.variance) return;
    ScoreTerm squares;
    for (int group = 0; group < 2; ++group) {
      int replicates = 0;
      for (std::size_t i = groups_[group]; i < groups_[group + 1]; ++i) {
        const ScoreTerm departure = sum_of(i);
        squares.value += departure.value * departure.value;
        squares.variance += departure.variance;
        replicates += departure.variance > 0 ? 1 : 0;
      }
      window.freedom += std::max(replicates - 1, 0);
    }
    window.score = static_cast<float>(contrast.value / std::sqrt(contrast.variance));
    if (window.freedom > 0) window.spread = static_cast<float>(squares.value / squares.variance);
    scan_.windows.push_back(window);
  }

  /// By level, from an approximation to a sum.
  static std::array<double, max_dmr_level> sum_scales() {
    std::array<double, max_dmr_level> scales{};
    for (int level = 0; level < max_dmr_level; ++level) scales[level] = std::sqrt(1 << level);
    return scales;
  }

  DmrRules rules_;
  std::array<std::size_t, 3> groups_;  // where each starts, and the end
  std::size_t terms_;
  ReadWorth worth_;
  double min_score_;
  std::array<double, max_dmr_level> scales_ = sum_scales();
  std::size_t widest_half_, batch_rows_, piece_rows_;
  std::vector<Weighted> weighted_;
  std::vector<ScoreTerm> held_;  // site by site, of the piece that is growing
  std::size_t held_sites_ = 0, shared_sites_ = 0, next_row_ = 0;
  std::vector<Piece> pieces_;
  HaarPyramid pyramid_;
  WindowScan scan_;
};

}  // namespace

int SiteWindow::level() const { return std::bit_width(sites - 1U); }

WindowScan scan_windows(const Cohort& cohort, const DmrRules& rules, double dispersion,
                        double min_score, TransformDevice device, Interval within) {
  return WindowScanner(cohort, rules, dispersion, min_score, device).scan({cohort, rules, within});
}

}  // namespace viaduct::methylation
