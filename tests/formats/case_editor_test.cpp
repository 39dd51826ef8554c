// Edits to a case's text, which must leave the rest as the user typed it.
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>

#include "base/error.hpp"
#include "formats/casefile/case_editor.hpp"

using namespace viaduct;

namespace {
namespace edits {

constexpr std::string_view every_form = R"(# <1> Brücke
title = "Süd # no comment"   # <2>
"odd key".'é' = 'C:\a'
site.place.x_m = 1 # <3>
notes = """
[not] # a "header\""""" # <4>
site.day = 2020-01-02

# <5>
[Bridge]	# <6>
	spans_m = [ # <7>
	  20.0,  # <8>
	  # <9>
	  [1, "é#", # <10>
	   2], { a = [3] }
	  , 30 # <11>
	]
	mass = { mean = 1, law.name = "é", cov = 0.1, law.tail = {} }  # <12>
	none = []

[[Bridge.masses]] # <13>
x_m = 1
[Bridge.masses.spring]
k = 2 # <14>

[deep.er.est]
[traffic]
trains = ["A1", '''A'2''',]
# <15>
[[Bridge.masses]]
[[Bridge.masses.parts]]
kg = 3 # <16>
[deep]
on = true
)";
constexpr int comment_count = 16;

std::string without(std::string_view text, const KeyPath& path) {
  return with_key(text, path, std::nullopt);
}

nlohmann::json tree_of(std::string_view text) {
  std::ostringstream json;
  json << toml::json_formatter(toml::parse(text));
  return nlohmann::json::parse(json.str());
}

/// So that the trees compare whether or not a table goes with its last key.
nlohmann::json leaves_of(const nlohmann::json& tree) {
  nlohmann::json leaves = nlohmann::json::object();
  const nlohmann::json flat = tree.flatten();
  for (const auto& [pointer, leaf] : flat.items()) {
    if (!leaf.is_null()) leaves[pointer] = leaf;
  }
  return leaves;
}

/// A path to something that exists, or one or more keys beyond it.
KeyPath random_path(const nlohmann::json& tree, std::mt19937& random) {
  KeyPath path;
  const nlohmann::json* node = &tree;
  while (node->is_structured() && (path.empty() || random() % 4 != 0)) {
    const std::size_t choice = random() % (node->size() + 1);
    if (choice == node->size()) {
      path.push_back(node->is_array() ? std::to_string(choice) : fmt::format("n {}", random()));
      while (random() % 3 == 0) path.emplace_back(random() % 2 == 0 ? "0" : "sub");
      break;
    }
    const auto entry = std::next(node->begin(), static_cast<std::ptrdiff_t>(choice));
    path.push_back(node->is_array() ? std::to_string(choice) : entry.key());
    node = &*entry;
  }
  return path;
}

void erase(nlohmann::json& tree, const nlohmann::json::json_pointer& place) {
  if (!tree.contains(place)) return;
  nlohmann::json& parent = tree[place.parent_pointer()];
  if (parent.is_object()) {
    parent.erase(place.back());
  } else if (parent.size() > 1) {
    parent.erase(std::stoul(place.back()));
  } else {
    erase(tree, place.parent_pointer());
  }
}

/// Makes one edit, in the text and in a JSON tree that knows nothing of the text.
void edit_at_random(std::string& text, std::mt19937& random) {
  const std::vector<std::string> values{"2.5",       R"("é # \"")",          "[1, 2]",
                                        "{}",        "{ a = 1, b.c = 'x' }", "[{ a = 1 }, {}]",
                                        "[\n  1,\n]"};
  nlohmann::json tree = tree_of(text);
  const KeyPath path = random_path(tree, random);
  nlohmann::json::json_pointer place;
  for (const std::string& key : path) place /= key;
  const bool removes = random() % 3 == 0;
  const std::string& value = values[random() % values.size()];
  CAPTURE(text, path, removes, value);
  if (removes) {
    text = without(text, path);
    erase(tree, place);
    REQUIRE(leaves_of(tree_of(text)) == leaves_of(tree));
    return;
  }
  try {
    text = with_key(text, path, value);
  } catch (const InputError& error) {
    REQUIRE_THAT(error.what(), Catch::Contains("must be a table"));
    return;
  }
  tree[place] = tree_of("v = " + value)["v"];
  REQUIRE(tree_of(text) == tree);
}

}  // namespace edits
}  // namespace

TEST_CASE("an edited value keeps its place, its key's spelling and its comment's column") {
  CHECK(with_key("[Deck]\nEI=1.5e11    # c\n", {"deck", "ei"}, "2") ==
        "[Deck]\nEI=2         # c\n");
  CHECK(with_key("a = 1  # c\n", {"a"}, "12345") == "a = 12345 # c\n");
  CHECK(with_key("a = 'é#'   # c\n", {"a"}, "'ü'") == "a = 'ü'    # c\n");
  CHECK(with_key("a = { b = 10, c = '#' }  # c\n", {"a", "b"}, "1") ==
        "a = { b = 1, c = '#' }   # c\n");
  CHECK(with_key("a = [1, 2]\nb = nan\n", {"a", "1"}, " 3 ") == "a = [1, 3]\nb = nan\n");
  CHECK(with_key("a = '''\n# text\n'''\nb = 1\n", {"a"}, "1") == "a = 1\nb = 1\n");
  CHECK(with_key("a = [\n  1, # one\n]\n", {"a"}, "[2]") == "# one\na = [2]\n");
}

TEST_CASE("an edit keeps the byte order mark, the line ends and the lack of a last one") {
  CHECK(with_key("\uFEFF'é'\t= 1", {"é"}, "22") == "\uFEFF'é'\t= 22");
  CHECK(with_key("\uFEFF[t]\r\n", {"a"}, "1") == "\uFEFFa = 1\r\n\r\n[t]\r\n");
  CHECK(with_key("[t]\r\na = 1", {"t", "b"}, "[\n2]") == "[t]\r\na = 1\r\nb = [\r\n2]");
  CHECK(with_key("# \u2028\u0085\na = 1", {"a"}, "2") == "# \u2028\u0085\na = 2");
  CHECK(edits::without("a = 1\r\nb = 2", {"b"}) == "a = 1");
}

TEST_CASE("a new key follows the last key of its table, in that table's form") {
  CHECK(with_key("[t]\n  a = 1 # c\n\n# next\n[t.u]\n", {"t", "b"}, "2") ==
        "[t]\n  a = 1 # c\n  b = 2\n\n# next\n[t.u]\n");
  CHECK(with_key("[t] # c\n[u]\n", {"t", "a \"b\""}, "2") == "[t] # c\n\"a \\\"b\\\"\" = 2\n[u]\n");
  CHECK(with_key("t = { a = 1 }\n", {"t", "b"}, "2") == "t = { a = 1, b = 2 }\n");
  CHECK(with_key("t = {}\n", {"t", "u", "b"}, "2") == "t = { u = { b = 2 } }\n");
  CHECK(with_key("T.a = 1\nz = 1\n", {"t", "b"}, "2") == "T.a = 1\nT.b = 2\nz = 1\n");
  CHECK(with_key("t = { u.a = 1 }\n", {"t", "u", "b"}, "2") == "t = { u.a = 1, u.b = 2 }\n");
  CHECK(with_key("# file\n\n# t\n[t]\n", {"a"}, "1") == "# file\n\na = 1\n\n# t\n[t]\n");
  CHECK(with_key("", {"a"}, "1") == "a = 1\n");
}

TEST_CASE("a missing table gets a header after its relatives, or else at the end") {
  CHECK(with_key("[T]\na = 1\n# b = 2\n\n[z]\n", {"t", "u", "c"}, "3") ==
        "[T]\na = 1\n# b = 2\n\n[T.u]\nc = 3\n\n[z]\n");
  CHECK(with_key("[t]\n\n# end\n", {"u", "a"}, "1") == "[t]\n\n# end\n\n[u]\na = 1\n");
  CHECK(with_key("[t.u]\n\n[z]\n", {"t", "a"}, "1") == "[t.u]\n\n[t]\na = 1\n\n[z]\n");
  CHECK(with_key("", {"t", "a"}, "1") == "[t]\na = 1\n");
}

TEST_CASE("the number after a list's last item appends an item") {
  CHECK(with_key("a = [1]\n", {"a", "1"}, "2") == "a = [1, 2]\n");
  CHECK(with_key("a = []\n", {"a", "0", "x"}, "2") == "a = [{ x = 2 }]\n");
  CHECK(with_key("a = [\n  1,\n]\n", {"a", "1"}, "2") == "a = [\n  1,\n  2,\n]\n");
  CHECK(with_key("a = [\n  1  # c\n]\n", {"a", "1"}, "2") == "a = [\n  1, # c\n  2\n]\n");
  CHECK(with_key("[t]\n", {"t", "a", "0"}, "1") == "[t]\na = [1]\n");
  CHECK(with_key("[t]\n\n[z]\n", {"t", "m", "0"}, "{}") == "[t]\n\n[[t.m]]\n\n[z]\n");
  CHECK(with_key("[[m]]\n[m.s]\n\n[z]\n", {"m", "1", "x"}, "2") ==
        "[[m]]\n[m.s]\n\n[[m]]\nx = 2\n\n[z]\n");
  CHECK(with_key("[[m]]\n", {"m", "1"}, "{ y = 1, x = 2 }") == "[[m]]\n\n[[m]]\ny = 1\nx = 2\n");
}

TEST_CASE("a removed key takes its lines and its comma, and leaves its comments") {
  using edits::without;
  CHECK(without("a = 1\n  b = '#'  # c\nz = 1\n", {"B"}) == "a = 1\n  # c\nz = 1\n");
  CHECK(without("a = [\n  1, # one\n] # all\n", {"a"}) == "# one\n# all\n");
  CHECK(without("t = { a = 1, b = 2 }\n", {"t", "a"}) == "t = { b = 2 }\n");
  CHECK(without("t = { a = 1, b = 2 }\n", {"t", "b"}) == "t = { a = 1 }\n");
  CHECK(without("t = { a = 1 }\n", {"t", "a"}) == "t = {}\n");
  CHECK(without("t = { u.a = 1, b = 2, u.c = 3 }\n", {"t", "u"}) == "t = { b = 2 }\n");
  CHECK(without("a = [1, 2, 3]\n", {"a", "1"}) == "a = [1, 3]\n");
  CHECK(without("a = [\n  1, # one\n  2,\n]\n", {"a", "0"}) == "a = [\n  # one\n  2,\n]\n");
  CHECK(without("a = [\n  1, # one\n  2\n]\n", {"a", "1"}) == "a = [\n  1  # one\n]\n");
  CHECK(without("[t]\na = [1]\n", {"t", "a", "0"}) == "[t]\n");
  for (const KeyPath& absent : {KeyPath{"b"}, {"a", "1"}, {"a", "0", "x"}, {"t", "u"}}) {
    CHECK(without("a = [1]", absent) == "a = [1]");
  }
}

TEST_CASE("a whole table or list of tables is removed or replaced, and its comments stay") {
  const std::string text = "[t]\n\n[[t.m]] # c\nx = 1\n[t.m.s]\n\n[[t.m]]\nx = 2\n\n[z]\n";
  CHECK(edits::without(text, {"t"}) == "# c\n\n[z]\n");
  CHECK(edits::without(text, {"t", "m", "0"}) == "[t]\n\n# c\n\n[[t.m]]\nx = 2\n\n[z]\n");
  CHECK(edits::without(text, {"t", "m", "1"}) == "[t]\n\n[[t.m]] # c\nx = 1\n[t.m.s]\n\n[z]\n");
  CHECK(edits::without("[z]\n\n[[m]]\n", {"m", "0"}) == "[z]\n");
  CHECK(with_key(text, {"t", "m", "0"}, "{ y = 3 }") ==
        "[t]\n\n[[t.m]] # c\ny = 3\n\n[[t.m]]\nx = 2\n\n[z]\n");
  CHECK(with_key(text, {"t", "m"}, "[{}, { y = 3 }]") ==
        "[t]\n\n[[t.m]] # c\n\n[[t.m]]\ny = 3\n\n[z]\n");
  CHECK(with_key(text, {"t", "M"}, "5") == "[t]\nm = 5\n\n# c\n\n[z]\n");
  CHECK(with_key("m.a = 1\nz = 1\nm.b = 2 # c\n", {"m"}, "5") == "m = 5\nz = 1\n# c\n");
}

TEST_CASE("an edit that cannot be made is refused with a remedy") {
  const auto remedy = Catch::EndsWith("; change it in the case's text");
  for (const char* value : {"", "abc", "1\nb = 2", "1\n[t]", "1 # c", "1, 2", "'open"}) {
    CHECK_THROWS_WITH(with_key("a = 1\n", {"a"}, value), remedy);
  }
  for (const KeyPath& path : {KeyPath{},
                              {"a", "mean"},
                              {"b", "2"},
                              {"b", "x"},
                              {"c", "1"},
                              {"m", "0"},
                              {"m", "1"},
                              {"new\nline"}}) {
    CHECK_THROWS_WITH(with_key("a = 5\nb = [1]\n[[m]]\n", path, "1"), remedy);
  }
  CHECK_THROWS_AS(with_key("a = \n", {"a"}, "1"), InputError);
}

TEST_CASE("a node's source is as the user typed it") {
  const std::string value =
      GENERATE("1_000", "2.50e+3", "true", "''", "\"é\\\"\"", "'''a\r\n'b''''", "[ 1, # c\n]",
               "{a={ }}", "1979-05-27", "07:32:00", "-inf");
  const std::string text = "\uFEFF'é'\t= " + value + GENERATE("", " ", "\r\n", " # é\n");
  CHECK(source_of(text, toml::parse(text).at("é")) == value);
}

TEST_CASE("random edits give the right tree and keep every comment and line end") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 150; ++round) {
    const bool is_windows = round % 2 == 1;
    std::string text = is_windows ? "\uFEFF" : "";
    for (const char c : edits::every_form.substr(0, edits::every_form.size() - round % 3 / 2)) {
      text.append(is_windows && c == '\n' ? 1 : 0, '\r') += c;
    }
    for (int edit = 0; edit < 5; ++edit) edits::edit_at_random(text, random);
    CAPTURE(text);
    for (int comment = 1; comment <= edits::comment_count; ++comment) {
      REQUIRE_THAT(text, Catch::Contains(fmt::format("# <{}>", comment)));
    }
    REQUIRE(std::ranges::count(text, '\r') == (is_windows ? std::ranges::count(text, '\n') : 0));
  }
}
