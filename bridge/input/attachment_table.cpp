// The [[bridge.bearings]] and [[bridge.dampers]] of a case.
#include "bridge/input/attachment_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "bridge/input/properties.hpp"

namespace viaduct::bridge {
namespace {

using enum Property;
using Kind = BearingOrDamper::Kind;

constexpr std::size_t max_attachments = 250;
constexpr double longest_lever = 50;

Kind kind_of(const CaseValue& value, std::string_view list, Kind first) {
  const auto names = std::span(attachment_names).subspan(static_cast<std::size_t>(first), 2);
  const CaseValue type = value.table(keys_of(list)).at("type", fmt::format("\"{}\"", names[0]));
  return static_cast<Kind>(static_cast<int>(first) + type.choice<int>(names));
}

void read_bearing(const CaseValue& value, int part, Study& study) {
  if (study.layout.model != Model::beam || study.layout.portal)
    value.reject("applies to a beam with no legs; remove it");
  BearingOrDamper bearing{
      .kind = kind_of(value, "bridge.bearings", Kind::bilinear), .part = part, .lever = {}};
  const bool slides = bearing.kind == Kind::friction;
  const CaseTable table =
      slides ? read_part(value, {{friction_force, "50e3"}, {sticking_stiffness, {}}},
                         {"type", "supports", "lever_m"}, part, study)
             : read_part(value, {{yield_force, "300e3"}, {stiffness_ratio, "0.2"}},
                         {"type", "supports"}, part, study);
  if (slides) bearing.lever = table.at("lever_m", "1.0").number_within(0, longest_lever);
  for (const int support : supports_of(table, study.layout)) {
    if (!slides && study.mean[{support_stiffness, support}].value_or(rigid) == rigid) {
      value.reject(
          "is bilinear, but support {} is rigid; give its first stiffness as "
          "support_stiffness_N_per_m in [bridge]",
          support);
    }
    bearing.support = support;
    if (std::ranges::any_of(study.attachments, [&](const BearingOrDamper& other) {
          return other.support == support && other.kind == bearing.kind;
        })) {
      value.reject("gives support {} a second bearing of one type; list each one's supports",
                   support);
    }
    study.attachments.push_back(bearing);
  }
}

void read_damper(const CaseValue& value, int part, Study& study) {
  std::vector<std::string_view> keys{"type", "x_m", "offset_m", "lever_m"};
  BearingOrDamper damper{
      .kind = kind_of(value, "bridge.dampers", Kind::viscous), .part = part, .lever = {}};
  if (damper.kind == Kind::tuned_mass) keys.pop_back();
  const CaseTable table =
      read_part(value,
                damper.kind == Kind::viscous ? std::vector<PartKey>{{viscous_damping, "1e6"},
                                                                    {viscous_exponent, {}, 1},
                                                                    {viscous_stiffness, {}}}
                                             : std::vector<PartKey>{{tuned_mass, "2000"},
                                                                    {tuned_frequency, "4.0"},
                                                                    {tuned_damping, "6"}},
                keys, part, study);
  damper.x = table.at("x_m", "10").number();
  if (const auto offset = table.find("offset_m")) damper.offset = read_offset(*offset, study);
  if (const auto lever = table.find("lever_m"))
    damper.lever = lever->number_within(0, longest_lever);
  study.attachments.push_back(damper);
}

/// An attachment joins one point of the deck to ground that stands still.
void refuse_unclear_place(const CaseValue& value, const BearingOrDamper& part,
                          const Layout& layout) {
  for (const auto [x, is_joint] : layout.articulations) {
    if (std::abs(x - part.x) < 1e-6 && (is_joint || part.lever))
      value.reject("is at x = {:g}, where the deck's two sides move apart; put it elsewhere", x);
  }
  if (part.kind == Kind::bilinear &&
      std::ranges::count(layout.foundation.supports, part.support) > 0)
    value.reject("is bilinear, which support {} cannot be on a footing; remove one of the two",
                 part.support);
}

}  // namespace

std::set<int> supports_of(const CaseTable& table, const Layout& layout) {
  std::set<int> supports;
  if (const auto list = table.find("supports")) {
    for (const CaseValue& item : list->items(layout.spans + 1))
      supports.insert(static_cast<int>(item.integer(1, layout.spans + 1)));
  }
  for (int i = 1; !table.find("supports") && i <= layout.spans + 1; ++i) supports.insert(i);
  return supports;
}

void read_attachments(const CaseTable& bridge, Study& study) {
  for (const auto& [key, read] :
       {std::pair{"bearings", &read_bearing}, std::pair{"dampers", &read_damper}}) {
    const auto list = bridge.find(key);
    if (!list || list->is_empty_list()) continue;
    for (int part = 1; const CaseValue& item : list->items(max_attachments))
      read(item, part++, study);
    if (study.attachments.size() > max_attachments) {
      list->reject("makes {} bearings and dampers, and the limit is {}", study.attachments.size(),
                   max_attachments);
    }
  }
}

void place_attachments(const CaseTable& bridge, Study& study) {
  const std::vector<double>& marks = study.layout.ends_and_supports;
  for (BearingOrDamper& part : study.attachments) {
    const CaseValue value = bridge.find(part.is_bearing() ? "bearings" : "dampers")
                                ->items(max_attachments)[part.part - 1];
    if (part.is_bearing()) part.x = marks[part.support];
    refuse_unclear_place(value, part, study.layout);
    if (part.is_bearing()) continue;
    if (part.x < 0 || part.x > marks.back() + 1e-9)
      value.reject("has x_m = {:g}, which is off the deck; it runs from 0 to {:g}", part.x,
                   marks.back());
    for (int i = 1; !part.lever && !study.layout.traits().is_imported && !study.layout.portal &&
                    study.layout.foundation.supports.empty() && i <= study.layout.spans + 1;
         ++i) {
      if (std::abs(part.x - marks[i]) < 1e-9 &&
          study.mean[{support_stiffness, i}].value_or(rigid) == rigid) {
        value.reject(
            "has x_m = {:g}, where a rigid support leaves it nothing to do; move it, or give "
            "lever_m or support_stiffness_N_per_m",
            part.x);
      }
    }
  }
}

}  // namespace viaduct::bridge
