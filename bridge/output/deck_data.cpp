// What drawing.js needs of a deck.
#include "bridge/output/deck_data.hpp"

#include "base/names.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;

/// At the middle of the longest span. A size that the case does not give is 0.
ChartJson section_json(const Study& study, const Structure& deck) {
  std::size_t longest = 0;
  while (deck.span(longest) < deck.longest_span()) ++longest;
  const double x = deck.supports[longest].x + deck.span(longest) / 2;
  const std::vector<DeckPiece> pieces = pieces_of(study.layout, study.mean);
  const LocalProperties& given = std::ranges::lower_bound(pieces, x, {}, &DeckPiece::end)->local;
  const auto size = [&](Property property) { return given[property].value_or(0); };
  const auto shape = study.layout.section;
  return {{"x", x},
          {"shape", shape            ? name_of(*shape, section_shape_names)
                    : deck.width > 0 ? "rectangle"
                                     : ""},
          {"width", size(width) + deck.width},
          {"height", shape || deck.width > 0 ? size(height) + size(thickness) : size(deck_depth)},
          {"flange", size(flange)},
          {"web", size(web)},
          {"ballastWidth", given[ballast_width].value_or(deck.width)},
          {"ballastDepth", size(ballast_depth)}};
}

}  // namespace

ChartJson drawing_json(const Study& study, const BridgeSample& mean) {
  const Structure& structure = *mean.structure;
  ChartJson deck{{"length", structure.length()},
                 {"skew", structure.skew},
                 {"twists", structure.twists()},
                 {"tracks", structure.tracks},
                 {"imported", study.layout.traits().is_imported},
                 {"section", section_json(study, structure)}};
  for (const char* list : {"articulations", "masses", "attachments"})
    deck[list] = ChartJson::array();
  for (int i = 1; const Support& support : structure.supports) {
    deck["supports"].push_back(
        {{"x", support.x},
         {"leg", support.leg.height},
         {"sprung", support.vertical != rigid},
         {"held", support.rotational > 0},
         {"spacing", support.bearing_spacing},
         {"footing", support.footing ? *study.mean[{footing_length, i}] : 0}});
    ++i;
  }
  for (const auto [x, is_joint] : structure.articulations)
    deck["articulations"].push_back({{"x", x}, {"joint", is_joint}});
  for (const auto& [x, y, point] : structure.masses)
    deck["masses"].push_back({{"x", x}, {"y", y}, {"tonnes", mean.mass * point / 1000}});
  for (const BearingOrDamper& part : study.attachments)
    deck["attachments"].push_back({{"x", part.x}, {"y", part.y(structure.tracks[0])}});
  for (const auto& [start, end, section] : structure.stretches)
    deck["stretches"].push_back({start, end, section.bending});
  for (const Outline& outline : mean.model->outlines)
    deck["outlines"].push_back({{"points", outline.points}, {"moves", outline.moves}});
  for (std::size_t m = 0; m < std::min(mean.model->modes(), max_outlined_modes); ++m)
    deck["hz"].push_back(mean.frequency(m) / two_pi);
  return deck;
}

}  // namespace viaduct::bridge
