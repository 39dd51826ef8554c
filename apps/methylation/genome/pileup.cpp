// One sample's reads along one chromosome.
#include "apps/methylation/genome/pileup.hpp"

#include <algorithm>

namespace viaduct::methylation {

void Pileup::add_in_full(Cytosine site) {
  constexpr std::size_t between_signposts = 256;
  is_sorted_ = is_sorted_ && (words_.empty() || site.position > last_);
  if (words_.size() >= next_signpost_) {
    signposts_.push_back({site.position, words_.size()});
    next_signpost_ = words_.size() + between_signposts;
  }
  words_.insert(words_.end(), {0, site.position, site.modified, site.reads});
}

void Pileup::give_room_to(Pileup& other) {
  other.words_.reserve(words_.size() + 4);  // with the end that `settle` adds
  other.words_ = words_;
  other.words_.swap(words_);
  other.words_.clear();
}

std::int64_t Pileup::settle() {
  add_in_full({beyond_any_locus});
  if (is_sorted_) {
    words_.shrink_to_fit();
    return 0;
  }
  std::vector<Cytosine> sites;
  for (Cursor site(words_.data()); site->position != beyond_any_locus; site.advance())
    sites.push_back(*site);
  std::ranges::sort(sites, {}, &Cytosine::position);
  *this = {};
  std::int64_t repeats = 0;
  for (auto site = sites.begin(); site != sites.end();) {
    Cytosine sum = *site;
    for (++site; site != sites.end() && site->position == sum.position; ++site, ++repeats) {
      if (sum.reads > max_reads) continue;
      sum.modified += site->modified;
      sum.reads += site->reads;
    }
    add(sum);
  }
  return repeats + settle();
}

Pileup::Cursor Pileup::from(Locus position) const {
  const auto after = std::ranges::upper_bound(signposts_, position, {}, &Signpost::position);
  Cursor site(&words_[after == signposts_.begin() ? 0 : std::prev(after)->word]);
  while (site->position < position) site.advance();
  return site;
}

}  // namespace viaduct::methylation
