// One sample's reads along one chromosome, in four bytes a site.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace viaduct::methylation {

/// A place on a chromosome, from 0.
using Locus = std::uint32_t;
constexpr Locus beyond_any_locus = std::numeric_limits<Locus>::max();
constexpr std::uint32_t max_reads = 1'000'000'000;

/// One site of a sample: its position, its reads, and how many of them are modified.
struct Cytosine {
  Locus position = 0;
  std::uint32_t modified = 0, reads = 0;

  [[nodiscard]] double level() const { return static_cast<double>(modified) / reads; }
};

/// One sample's counts of reads at the sites of one chromosome, packed into 32-bit words.
/// A word holds the step from the site before and the two counts. Where they do not fit, a zero is
/// followed by the three in full.
class Pileup {
 public:
  /// Past the last site, its position is beyond any.
  class Cursor {
   public:
    explicit Cursor(const std::uint32_t* word) : next_(word) { advance(); }

    const Cytosine& operator*() const { return site_; }
    const Cytosine* operator->() const { return &site_; }

    void advance() {
      const std::uint32_t word = *next_++;
      site_ = {site_.position + (word >> 16U), word & 255U, (word >> 8U) & 255U};
      if (word != 0) return;
      site_ = {next_[0], next_[1], next_[2]};
      next_ += 3;
    }

   private:
    const std::uint32_t* next_;
    Cytosine site_;
  };

  /// In any order.
  void add(Cytosine site) {
    const bool is_near = site.position > last_ && site.position - last_ < 65536;
    if (is_near && site.reads < 256 && words_.size() < next_signpost_) {
      words_.push_back((site.position - last_) << 16U | site.reads << 8U | site.modified);
    } else {
      add_in_full(site);
    }
    last_ = site.position;
  }

  /// Keeps only the memory that it has filled. The other is empty, and grows into the rest.
  void give_room_to(Pileup& other);

  /// Ends the adding. Sorts the sites, adds up those at one position, and says how many that took.
  std::int64_t settle();

  /// At the first site that is not before that position.
  [[nodiscard]] Cursor from(Locus position) const;
  [[nodiscard]] std::size_t words() const { return words_.size(); }

  void serialize(auto& archive) { archive(words_, signposts_); }

 private:
  /// A site in full, where a cursor may start.
  struct Signpost {
    Locus position = 0;
    std::size_t word = 0;

    void serialize(auto& archive) { archive(position, word); }
  };

  void add_in_full(Cytosine site);

  std::vector<std::uint32_t> words_;
  std::vector<Signpost> signposts_;
  std::size_t next_signpost_ = 0;
  Locus last_ = 0;
  bool is_sorted_ = true;
};

}  // namespace viaduct::methylation
