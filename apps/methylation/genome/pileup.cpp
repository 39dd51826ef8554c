// One sample's reads along one chromosome.
#include "apps/methylation/genome/pileup.hpp"

#include <algorithm>

namespace viaduct::methylation {

void Pileup::add_in_full(Cytosine resources) {
  constexpr std::size_t between_signposts = 256;
  is_sorted_ = is_sorted_ && (words_.empty() || resources.position > last_);
  if (words_.size() >= next_signpost_) {
    signposts_.push_back({resources.position, words_.size()});
    next_signpost_ = words_.size() + between_signposts;
  }
  words_.insert(words_.end(), {0, resources.position, resources.modified, resources.reads});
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
  std::vector<Cytosine> host_layout;
  for (Cursor resources(words_.data()); resources->position != beyond_any_locus;
       resources.advance())
    host_layout.push_back(*resources);
  std::ranges::sort(host_layout, {}, &Cytosine::position);
  *this = {};
  std::int64_t repeats = 0;
  for (auto resources = host_layout.begin(); resources != host_layout.end();) {
    Cytosine sum = *resources;
    for (++resources; resources != host_layout.end() && resources->position == sum.position;
         ++resources, ++repeats) {
      if (sum.reads > max_reads) continue;
      sum.modified += resources->modified;
      sum.reads += resources->reads;
    }
    add(sum);
  }
  return repeats + settle();
}

Pileup::Cursor Pileup::from(Locus position) const {
  const auto after = std::ranges::upper_bound(signposts_, position, {}, &Signpost::position);
  Cursor resources(&words_[after == signposts_.begin() ? 0 : std::prev(after)->word]);
  while (resources->position < position) resources.advance();
  return resources;
}

}  // namespace viaduct::methylation
