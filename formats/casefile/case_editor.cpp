// Edits to a case's text, placed by the parser's source regions and checked by parsing again.
#include "formats/casefile/case_editor.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <span>

#include "base/names.hpp"
#include "formats/casefile/case_table.hpp"
#include "formats/casefile/document.hpp"

namespace viaduct {
namespace {
namespace editing {

using Keys = std::span<const std::string>;
using Nodes = std::vector<const toml::node*>;
constexpr std::size_t none = std::string_view::npos;

std::size_t bom_size(std::string_view text) { return text.starts_with("\uFEFF") ? 3 : 0; }
bool starts_code_point(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

/// The parser counts columns in code points, and does not count a byte order mark.
std::size_t offset_of(std::string_view text, toml::source_position position) {
  std::size_t at = bom_size(text);
  for (; position.line > 1; --position.line) at = text.find('\n', at) + 1;
  for (; position.column > 1 && at < text.size(); --position.column) {
    for (++at; at < text.size() && !starts_code_point(text[at]);) ++at;
  }
  return at;
}

/// Whether the node is one piece of text, unlike what headers or dotted keys make.
bool is_inline(const toml::node& node) {
  if (const auto* list = node.as_array()) return list->empty() || is_inline(list->front());
  return !node.is_table() || node.as_table()->is_inline();
}

bool precedes(const toml::node* a, const toml::node* b) {
  return a->source().begin < b->source().begin;
}

Nodes children(const toml::node& node) {
  Nodes found;
  if (const auto* table = node.as_table()) {
    for (const auto& [key, child] : *table) found.push_back(&child);
  } else if (const auto* list = node.as_array()) {
    for (const toml::node& child : *list) found.push_back(&child);
  }
  return found;
}

std::optional<std::size_t> item_number(const std::string& key) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), number);
  if (error != std::errc() || end != key.data() + key.size()) return std::nullopt;
  return number;
}

/// The dotted name with one more key, in quotes if the key needs them.
std::string dotted(std::string name, std::string_view key) {
  if (!name.empty()) name += '.';
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  if (!key.empty() && std::ranges::all_of(key, is_bare)) return name.append(key);
  name += '"';
  for (const char c : key) name.append(c == '"' || c == '\\' ? 1 : 0, '\\') += c;
  return name + '"';
}

/// The value inside the inline tables and lists that these keys lead through.
std::string nested(Keys keys, std::string value) {
  for (const std::string& key : keys | std::views::reverse) {
    value = item_number(key) ? fmt::format("[{}]", value)
                             : fmt::format("{{ {} = {} }}", dotted("", key), value);
  }
  return value;
}

/// A parsed text, and where its nodes are.
struct Layout {
  std::string text;
  toml::table root;

  [[nodiscard]] std::size_t begin(const toml::node& node) const {
    return offset_of(text, node.source().begin);
  }
  [[nodiscard]] std::size_t end(const toml::node& node) const {
    return offset_of(text, node.source().end);
  }

  /// The region of a [table] is its header, which the tables that it implies share.
  [[nodiscard]] bool has_header(const toml::node& node) const {
    const auto is_implied = [&](const auto& self, const toml::node& table) -> bool {
      return std::ranges::any_of(children(table), [&](const toml::node* child) {
        return !is_inline(*child) &&
               (child->source().begin == node.source().begin || self(self, *child));
      });
    };
    return &node != &root && node.is_table() && !is_inline(node) && text[begin(node)] == '[' &&
           !is_implied(is_implied, node);
  }

  /// The values of a node's keys or items, in the text's order; with `deep`, also the headers below
  /// it and their values.
  [[nodiscard]] Nodes entries(const toml::node& node, bool deep = false) const {
    Nodes found;
    for (Nodes open = children(node); !open.empty();) {
      const toml::node& next = *open.back();
      open.pop_back();
      const bool is_header = has_header(next);
      if (is_header && !deep) continue;
      if (is_header || is_inline(next)) found.push_back(&next);
      if (!is_inline(next)) std::ranges::copy(children(next), std::back_inserter(open));
    }
    std::ranges::sort(found, precedes);
    return found;
  }

  /// Within brackets or braces: the end of the entry before this one, or of the opening bracket.
  [[nodiscard]] std::size_t previous_end(const toml::node& holder, const toml::node& entry) const {
    const Nodes all = entries(holder);
    const auto own = std::ranges::find(all, &entry);
    return own == all.begin() ? begin(holder) + 1 : end(**std::prev(own));
  }

  /// Where an entry starts, with its key. The region of a dotted key is only its last part.
  [[nodiscard]] std::size_t start(const toml::node& holder, const toml::node& entry) const {
    if (!is_inline(holder))
      return text.find_first_not_of(" \t", text.rfind('\n', begin(entry)) + 1);
    if (holder.is_array()) return begin(entry);
    return text.find_first_not_of(" \t,", previous_end(holder, entry));
  }

  /// An inline table's keys, one to a line.
  [[nodiscard]] std::string lines(const toml::node& table) const {
    std::string all;
    for (const toml::node* entry : entries(table)) {
      const std::size_t from = start(table, *entry);
      all.append(text, from, end(*entry) - from) += '\n';
    }
    return all;
  }
};

/// A text that ends in a line end, and the splices that keep its comments and its spacing.
struct Draft {
  std::string text, line_end;

  [[nodiscard]] std::size_t line_start(std::size_t at) const {
    return at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  }
  [[nodiscard]] std::size_t next_line(std::size_t at) const { return text.find('\n', at) + 1; }
  [[nodiscard]] std::size_t after_blanks(std::size_t at) const {
    return std::min(text.find_first_not_of(" \t\r", at), text.size());
  }
  /// The next thing on the line; the text's end reads as an empty line.
  [[nodiscard]] char peek(std::size_t at) const {
    return at < text.size() ? text[after_blanks(at)] : '\n';
  }
  [[nodiscard]] bool follows_gap(std::size_t line) const {
    return line == 0 || peek(line_start(line - 1)) == '\n';
  }
  [[nodiscard]] std::string indent(std::size_t at) const {
    at = line_start(at);
    return text.substr(at, text.find_first_not_of(" \t", at) - at);
  }
  [[nodiscard]] std::ptrdiff_t column(std::size_t at) const {
    return std::count_if(&text[line_start(at)], &text[at], starts_code_point);
  }

  /// The comma after an entry, which in a list may be on a later line.
  [[nodiscard]] std::size_t comma_after(std::size_t at) const {
    while (peek(at) == '#' || peek(at) == '\n') at = next_line(at);
    return peek(at) == ',' ? after_blanks(at) : none;
  }

  /// The first # outside strings, if it is before `to`.
  [[nodiscard]] std::size_t comment(std::size_t at, std::size_t to) const {
    while ((at = text.find_first_of("#\"'", at)) < to && text[at] != '#') {
      const char mark = text[at];
      const std::string close(text.compare(at, 3, std::string(3, mark)) == 0 ? 3 : 1, mark);
      for (at += close.size(); text.compare(at, close.size(), close) != 0; ++at) {
        if (mark == '"' && text[at] == '\\') ++at;
      }
      at = text.find_first_not_of(mark, at);
    }
    return at < to ? at : none;
  }

  void insert(std::size_t at, std::string_view part) {
    std::string own;
    for (const char c : part) {
      if (c == '\n' && !own.ends_with('\r')) {
        own += line_end;
      } else {
        own += c;
      }
    }
    text.insert(at, own);
  }

  /// The comments inside what is about to go, as lines.
  [[nodiscard]] std::string comment_lines(std::size_t from, std::size_t to) const {
    std::string all;
    for (std::size_t at = comment(from, to); at != none; at = comment(next_line(at), to)) {
      all.append(indent(from)).append(text, at, next_line(at) - at);
    }
    return all;
  }

  void replace(std::size_t from, std::size_t to, std::string_view part) {
    const std::string kept = comment_lines(from, to);
    const std::size_t old_mark = comment(to, next_line(to)), old_size = text.size();
    const std::ptrdiff_t old_column = old_mark == none ? 0 : column(old_mark);
    text.erase(from, to - from);
    insert(from, part);
    if (old_mark != none && text[old_mark + text.size() - old_size - 1] == ' ') {
      const std::size_t mark = old_mark + text.size() - old_size;
      const std::size_t gap = text.find_last_not_of(' ', mark - 1) + 1;
      text.replace(gap, mark - gap, std::max<std::ptrdiff_t>(old_column - column(gap), 1), ' ');
    }
    text.insert(line_start(from), kept);
  }

  /// Takes the blanks on one side too, or the whole line if nothing else is on it.
  void cut(std::size_t from, std::size_t to) {
    const std::string kept = comment_lines(from, to);
    const std::size_t line = line_start(from);
    const bool is_first = after_blanks(line) == from;
    if (is_first && peek(to) == '\n') {
      from = line;
      to = next_line(to);
      const bool joins_gaps = kept.empty() && follows_gap(line) && peek(to) == '\n';
      if (joins_gaps && to < text.size()) {
        to = next_line(to);
      } else if (joins_gaps && line > 0) {
        from = line_start(line - 1);
      }
    } else if (is_first || std::string_view("#\n]}").find(peek(to)) == none) {
      to = after_blanks(to);
    } else {
      from = text.find_last_not_of(" \t", from - 1) + 1;
    }
    text.erase(from, to - from).insert(std::min(line, from), kept);
  }
};

/// One edit. Its splices go from the text's end to its start, so that the old offsets stay true.
class Edit {
 public:
  Edit(std::string_view text, const KeyPath& path)
      : old_{std::string(text.substr(bom_size(text))), parse_document(text, "case", {})},
        draft_{old_.text, text.substr(0, text.find('\n')).ends_with('\r') ? "\r\n" : "\n"},
        bom_(text.substr(0, bom_size(text))),
        is_unended_(!old_.text.empty() && !text.ends_with('\n')),
        path_(path) {
    if (is_unended_) draft_.text += draft_.line_end;
    for (std::string& key : path_) {
      toml::node* child = nullptr;
      if (auto* list = nodes_.back()->as_array()) {
        child = list->get(item_number(key).value_or(none));
      } else if (auto* table = nodes_.back()->as_table()) {
        const auto entry = find_key(*table, key);
        if (entry == table->end()) break;
        key = entry->first.str();
        child = &entry->second;
      }
      if (child == nullptr) break;
      nodes_.push_back(child);
    }
    if (path.empty()) refuse("names no key");
  }

  std::string removed() {
    if (!rest().empty()) return finished(draft_.text);
    // A list goes with its only item, and so does a table that has no text of its own.
    while (depth() > 1 && children(parent()).size() == 1 &&
           (parent().is_array() || !holds_keys(parent()))) {
      nodes_.pop_back();
    }
    const Nodes all = parts(node());
    for (const toml::node* entry : all | std::views::reverse) cut(*entry);
    if (auto* list = parent().as_array()) {
      list->erase(list->cbegin() + *item_number(path_[depth() - 1]));
    } else {
      parent().as_table()->erase(path_[depth() - 1]);
    }
    return checked(finished(draft_.text));
  }

  std::string with(std::string_view value) {
    value_ = parse_value(value);
    const bool is_new = !rest().empty();
    if (is_new) check_new_path();
    const Keys below = rest().subspan(is_new ? 1 : 0);
    const std::string source = nested(below, std::string(source_of(value_.text, new_node())));
    Layout whole = parse_value(source);
    std::string text = is_new ? added(source) : replaced(source);

    if (is_new) nodes_.push_back(nullptr);  // so that parent() is the node that gains the key
    toml::node& item = whole.root.at("v");
    const std::string& key = path_[depth() - 1];
    if (auto* list = parent().as_array()) {
      const auto place = list->cbegin() + *item_number(key);
      list->insert(is_new ? place : list->erase(place), std::move(item));
    } else {
      parent().as_table()->insert_or_assign(key, std::move(item));
    }
    return checked(std::move(text));
  }

 private:
  [[nodiscard]] std::size_t depth() const { return nodes_.size() - 1; }
  [[nodiscard]] toml::node& node() const { return *nodes_.back(); }
  [[nodiscard]] toml::node& parent() const { return *nodes_[depth() - 1]; }
  [[nodiscard]] const toml::node& new_node() const { return value_.root.at("v"); }
  /// The keys of the path that the text lacks.
  [[nodiscard]] Keys rest() const { return Keys(path_).subspan(depth()); }

  [[noreturn]] void refuse(std::string_view why) const {
    std::string name;
    for (const std::string& key : path_) name = dotted(std::move(name), key);
    throw InputError("{} {}; change it in the case's text", quote(name), why);
  }

  [[nodiscard]] Layout parse_value(std::string_view value) const {
    Layout own{fmt::format("v = {}", value), {}};
    check_case_text(own.text, "case");
    try {
      own.root = toml::parse(own.text);
      if (own.text.find_first_not_of(" \t\r\n", own.end(own.root.at("v"))) == none) return own;
    } catch (const toml::parse_error&) {
      refuse(fmt::format("cannot be {}, which is not a TOML value", quote(value)));
    }
    refuse(fmt::format("cannot be {}, which is more than one value", quote(value)));
  }

  void check_new_path() const {
    if (node().is_value()) refuse("is below a plain value");
    const auto* list = node().as_array();
    const auto skips = [](const std::string& key) { return item_number(key).value_or(0) != 0; };
    if ((list != nullptr && item_number(rest()[0]) != list->size()) ||
        std::ranges::any_of(rest().subspan(1), skips)) {
      refuse("is neither an item of its list nor the next one");
    }
  }

  [[nodiscard]] std::string finished(std::string text) const {
    if (is_unended_ && text.ends_with('\n'))
      text.resize(text.size() - (text.ends_with("\r\n") ? 2 : 1));
    return bom_ + text;
  }

  /// By now the tree has had the same edit.
  [[nodiscard]] std::string checked(std::string text) const {
    check_case_text(text, "case");
    try {
      if (toml::parse(text) == old_.root) return text;
    } catch (const toml::parse_error&) {
      refuse("cannot be written in this place");
    }
    refuse("cannot be changed without changing other keys");
  }

  /// Whether keys are written directly in the node, so that dotted keys start from it.
  [[nodiscard]] bool holds_keys(const toml::node& node) const {
    return &node == &old_.root || is_inline(node) || old_.has_header(node);
  }
  /// The depth of the nearest such node, from this depth towards the root.
  [[nodiscard]] std::size_t holder_depth(std::size_t at) const {
    while (!holds_keys(*nodes_[at])) --at;
    return at;
  }
  /// The dotted name of the node, from that depth and without the items' numbers.
  [[nodiscard]] std::string name_from(std::size_t at) const {
    std::string name;
    for (; at < depth(); ++at) {
      if (nodes_[at]->is_table()) name = dotted(std::move(name), path_[at]);
    }
    return name;
  }

  /// The headers and the values that make up a node, in the text's order.
  [[nodiscard]] Nodes parts(const toml::node& node) const {
    if (is_inline(node)) return {&node};
    Nodes all = old_.entries(node, true);
    if (old_.has_header(node)) all.insert(std::ranges::lower_bound(all, &node, precedes), &node);
    return all;
  }

  void cut(const toml::node& entry) {
    const toml::node& holder = *nodes_[holder_depth(depth() - 1)];
    const std::size_t from = old_.start(holder, entry), to = old_.end(entry);
    const std::size_t comma = is_inline(holder) ? draft_.comma_after(to) : none;
    if (comma != none) draft_.text.erase(comma, 1);
    draft_.cut(from, to);
    if (comma != none || !is_inline(holder)) return;
    const std::size_t before = old_.previous_end(holder, entry);
    const std::size_t own = draft_.comma_after(before);
    if (own != none) {
      draft_.replace(own, own + 1, "");
    } else {
      draft_.text.erase(before, draft_.after_blanks(before) - before);
    }
  }

  std::string replaced(const std::string& source) {
    if (is_inline(node())) {
      draft_.replace(old_.begin(node()), old_.end(node()), source);
      return finished(draft_.text);
    }
    // One part stays, so that the node keeps its place: its header, or its first dotted key.
    const bool is_dotted = !holds_keys(node()) && !old_.entries(node()).empty();
    const toml::node* kept = nullptr;
    if (is_dotted) kept = old_.entries(node()).front();
    if (old_.has_header(node()) && new_node().is_table()) kept = &node();
    if (node().is_array() && new_node().is_array_of_tables()) kept = children(node()).front();
    if (kept == nullptr && parent().is_array()) refuse("must be a table, as its neighbours are");
    if (kept == nullptr) {
      return with_key(with_key(finished(draft_.text), path_, std::nullopt), path_, source);
    }
    const Nodes all = parts(node());
    for (const toml::node* entry : all | std::views::reverse) {
      if (entry != kept) {
        cut(*entry);
      } else if (is_dotted) {
        const std::size_t holder = holder_depth(depth());
        draft_.replace(old_.start(*nodes_[holder], *entry), old_.end(*entry),
                       fmt::format("{} = {}", name_from(holder), source));
      } else {
        draft_.insert(draft_.next_line(old_.end(*entry)), below_first_header());
      }
    }
    return finished(draft_.text);
  }

  [[nodiscard]] std::string below_first_header() const {
    if (new_node().is_table()) return value_.lines(new_node());
    std::string lines;
    for (const toml::node& item : *new_node().as_array()) {
      if (&item != new_node().as_array()->get(0)) lines += fmt::format("\n[[{}]]\n", name_from(0));
      lines += value_.lines(item);
    }
    return lines;
  }

  /// Whether these keys, which lead to the value, start with a table.
  [[nodiscard]] bool is_table(Keys keys) const {
    return keys.empty() ? new_node().is_table() : !item_number(keys[0]);
  }
  /// Whether a new key, with these keys below it, is written as a header.
  [[nodiscard]] bool needs_header(Keys below) const {
    return !below.empty() && (is_table(below) || is_table(below.subspan(1)));
  }

  std::string added(const std::string& source) {
    const std::size_t holder = holder_depth(depth());
    const Nodes siblings = old_.entries(node());
    const std::string entry =
        node().is_array() ? source
                          : fmt::format("{} = {}", dotted(name_from(holder), rest()[0]), source);
    if (is_inline(*nodes_[holder])) {
      add_in_brackets(siblings, entry);
    } else if (holder == depth() ? needs_header(rest().subspan(1)) : siblings.empty()) {
      add_headers();
    } else if (siblings.empty() && depth() == 0) {
      add_first_root_key(entry);
    } else {
      const toml::node& last = siblings.empty() ? node() : *siblings.back();
      draft_.insert(draft_.next_line(old_.end(last)),
                    draft_.indent(old_.begin(last)) + entry + '\n');
    }
    return finished(draft_.text);
  }

  void add_in_brackets(const Nodes& siblings, const std::string& entry) {
    if (siblings.empty()) {
      const std::size_t open = old_.begin(node());
      if (node().is_array()) return draft_.replace(open, open + 1, '[' + entry);
      return draft_.replace(open, old_.end(node()), fmt::format("{{ {} }}", entry));
    }
    const std::size_t end = old_.end(*siblings.back()), comma = draft_.comma_after(end);
    const std::size_t after = comma == none ? end : comma + 1;
    if (draft_.peek(after) != '#' && draft_.peek(after) != '\n') {
      return draft_.replace(end, end, ", " + entry);
    }
    draft_.insert(draft_.next_line(after), draft_.indent(old_.begin(*siblings.back())) + entry +
                                               (comma == none ? "\n" : ",\n"));
    if (comma == none) draft_.replace(end, end, ",");
  }

  /// Above the comments that touch the first header, since they introduce it.
  void add_first_root_key(const std::string& entry) {
    const Nodes all = old_.entries(old_.root, true);
    if (all.empty()) return draft_.insert(draft_.text.size(), entry + '\n');
    std::size_t at = draft_.line_start(old_.begin(*all.front()));
    while (!draft_.follows_gap(at)) at = draft_.line_start(at - 1);
    draft_.insert(at, entry + "\n\n");
  }

  void add_headers() {
    std::string name = name_from(0), lines;
    Keys keys = rest();
    bool is_list = node().is_array(), is_open = false;
    if (is_list && !is_table(keys.subspan(1))) refuse("must be a table, as its neighbours are");
    for (; !keys.empty() && (is_list || needs_header(keys.subspan(1))); keys = keys.subspan(1)) {
      if (is_list) {
        lines += fmt::format("\n[[{}]]\n", name);
      } else {
        name = dotted(std::move(name), keys[0]);
      }
      is_open = is_list;
      is_list = !is_list && item_number(keys[1]);
    }
    if (!is_open) lines += fmt::format("\n[{}]\n", name);
    lines +=
        keys.empty()
            ? value_.lines(new_node())
            : fmt::format("{} = {}\n", dotted("", keys[0]),
                          nested(keys.subspan(1), std::string(source_of(value_.text, new_node()))));

    std::size_t at =
        depth() == 0 ? draft_.text.size() : draft_.next_line(old_.end(*parts(node()).back()));
    // Comments that touch the last key stay with it, unless they touch the next header too.
    std::size_t below = at;
    while (draft_.peek(below) == '#') below = draft_.next_line(below);
    if (draft_.peek(below) == '\n') at = below;
    draft_.insert(at, lines.substr(draft_.follows_gap(at) ? 1 : 0));
  }

  Layout old_, value_;
  Draft draft_;
  std::string bom_;
  bool is_unended_;
  KeyPath path_;                                // in the user's spelling, as far as it exists
  std::vector<toml::node*> nodes_{&old_.root};  // from the root along the path, as far as it exists
};

}  // namespace editing
}  // namespace

std::string with_key(std::string_view text, const KeyPath& path,
                     std::optional<std::string_view> value) {
  check_case_text(text, "case");
  editing::Edit edit(text, path);
  return value ? edit.with(*value) : edit.removed();
}

std::string_view source_of(std::string_view text, const toml::node& node) {
  const std::size_t begin = editing::offset_of(text, node.source().begin);
  return text.substr(begin, editing::offset_of(text, node.source().end) - begin);
}

}  // namespace viaduct
