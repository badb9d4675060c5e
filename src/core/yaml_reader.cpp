#include <fmt/format.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <optional>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "src/core/manifest_text.hpp"
#include "src/core/yaml_scalar.hpp"

namespace fauxlet {
namespace {

/// How many values the aliases of one text may stand for. A long string counts as several.
constexpr std::size_t kMaxAliasedValues = 1'000'000;
constexpr std::size_t kBytesPerValue = 64;
/// A value's place takes far more memory than its text, so this bounds what is kept, copies for anchors included.
constexpr std::size_t kMaxPlacedValues = 2'000'000;

/// A refusal that reading the text as JSON must not get around.
struct TooManyValues : YamlError {};

/// What becomes of a key that a map gets twice.
enum class Repeats : bool {
  /// It is refused, except that a map's own members win over merged ones, as YAML has it.
  Strict,
  LaterWins
};

std::string_view text_of(const yaml_char_t* text) { return text != nullptr ? reinterpret_cast<const char*>(text) : ""; }

Position position_of(const yaml_mark_t& mark) {
  return {static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1};
}

struct YamlNode {
  Json value;
  Layout layout;
  std::size_t weight = 1;
  /// Itself and all beneath it.
  std::size_t values = 1;
  int height = 0;
};

/// Turns libyaml's events into values. Throws YamlError.
class YamlReader {
 public:
  YamlReader(std::string_view text, Positions positions, Repeats repeats)
      : text_(text), keep_layout_(positions == Positions::Keep), repeats_(repeats) {
    yaml_parser_initialize(&parser_);
    const char* bytes = text.empty() ? "" : text.data();
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(bytes), text.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  std::vector<YamlDocument> documents() {
    std::vector<YamlDocument> found;
    while (advance() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      advance();
      YamlNode root = node(0);
      if (!root.value.is_null()) found.push_back({std::move(root.value), std::move(root.layout)});
    }
    return found;
  }

 private:
  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) throw syntax_error();
    return event_.type;
  }

  YamlError syntax_error() const {
    const std::string problem = parser_.problem != nullptr ? parser_.problem : "out of memory";
    if (parser_.error == YAML_READER_ERROR) {
      const std::string_view before = text_.substr(0, parser_.problem_offset);
      const auto line = std::ranges::count(before, '\n') + 1;
      return {{static_cast<int>(line), static_cast<int>(before.size() - before.rfind('\n'))}, "not text: " + problem};
    }
    const Position where = position_of(parser_.problem_mark);
    if (indented_with_tab(where.line)) return {where, "a tab is used for indentation, where YAML allows only spaces"};
    if (parser_.context == nullptr) return {where, problem};
    return {where,
            fmt::format("{} {} that starts on line {}", problem, parser_.context, parser_.context_mark.line + 1)};
  }

  bool indented_with_tab(int line) const {
    std::string_view rest = text_;
    for (int skipped = 1; skipped < line && contains(rest, "\n"); ++skipped) rest.remove_prefix(rest.find('\n') + 1);
    return contains(rest.substr(0, rest.find_first_not_of(" \t")), "\t");
  }

  YamlError error_here(std::string message) const { return {position_of(event_.start_mark), std::move(message)}; }

  YamlNode node(int depth) {
    if (event_.type == YAML_ALIAS_EVENT) return alias(depth);
    check_depth(depth);
    count_placed(1);
    const Position start = position_of(event_.start_mark);
    std::string anchor;
    YamlNode read;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = text_of(event_.data.scalar.anchor);
      read.value = scalar();
      read.weight += event_.data.scalar.length / kBytesPerValue;
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = text_of(event_.data.sequence_start.anchor);
      read = sequence(depth);
    } else {
      anchor = text_of(event_.data.mapping_start.anchor);
      read = mapping(depth);
    }
    read.layout.value = start;
    if (!anchor.empty()) {
      count_placed(read.values);
      anchors_.insert_or_assign(anchor, read);
    }
    return read;
  }

  void count_placed(std::size_t values) {
    placed_values_ += values;
    if (keep_layout_ && placed_values_ > kMaxPlacedValues)
      throw TooManyValues{error_here(fmt::format("the file has more than {} values", kMaxPlacedValues))};
  }

  void check_depth(int depth) const {
    if (depth > kMaxNesting) throw error_here(fmt::format("nested more than {} levels deep", kMaxNesting));
  }

  YamlNode alias(int depth) {
    const std::string name(text_of(event_.data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) throw error_here(fmt::format("no anchor &{} comes before this alias", name));
    check_depth(depth + found->second.height);
    aliased_values_ += found->second.weight;
    if (aliased_values_ > kMaxAliasedValues) {
      throw error_here(fmt::format("aliases expand to more than {} values", kMaxAliasedValues));
    }
    count_placed(found->second.values);
    return found->second;
  }

  Json scalar() const {
    const auto& scalar = event_.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const std::string_view tag = text_of(scalar.tag);
    if (tag == "tag:yaml.org,2002:binary") {
      auto bytes = decode_base64(replace_all(replace_all(text, "\n", ""), " ", ""));
      if (!bytes) throw error_here("!!binary needs base64");
      return *std::move(bytes);
    }
    const bool typed = tag == YAML_INT_TAG || tag == YAML_FLOAT_TAG || tag == YAML_BOOL_TAG || tag == YAML_NULL_TAG;
    return typed || (tag.empty() && scalar.style == YAML_PLAIN_SCALAR_STYLE) ? resolve_plain_scalar(text) : Json(text);
  }

  static void count_towards(YamlNode& parent, const YamlNode& child) {
    parent.weight += child.weight;
    parent.values += child.values;
    parent.height = std::max(parent.height, child.height + 1);
  }

  YamlNode sequence(int depth) {
    YamlNode list;
    std::vector<Json> items;
    while (advance() != YAML_SEQUENCE_END_EVENT) {
      YamlNode item = node(depth + 1);
      items.push_back(std::move(item.value));
      count_towards(list, item);
      if (keep_layout_) list.layout.children.push_back(std::move(item.layout));
    }
    list.value = std::move(items);
    return list;
  }

  struct Member {
    Json value;
    Layout layout;
    bool merged = false;
  };
  using Members = std::map<std::string, Member>;

  YamlNode mapping(int depth) {
    YamlNode map;
    Members members;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const Position key_position = position_of(event_.start_mark);
      const bool plain = event_.type == YAML_SCALAR_EVENT && event_.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      const Json key = node(depth + 1).value;
      if (key.is_list() || key.is_map()) {
        throw YamlError{key_position, "a key must be a scalar; is this a template that was not rendered?"};
      }
      const std::string name = key.is_string() ? key.str() : key.dump();
      advance();
      YamlNode member = node(depth + 1);
      member.layout.key = key_position;
      member.weight += name.size() / kBytesPerValue;
      count_towards(map, member);
      if (plain && name == "<<") {
        merge(members, member);
        continue;
      }
      const auto [place, is_new] = members.try_emplace(name);
      if (!is_new && !place->second.merged && repeats_ == Repeats::Strict)
        throw YamlError{key_position, fmt::format("the key {} is given twice", quote(name))};
      place->second = {std::move(member.value), std::move(member.layout)};
    }

    std::vector<Json::Member> values;
    for (auto& [name, member] : members) {
      values.push_back({name, std::move(member.value)});
      if (keep_layout_) map.layout.children.emplace_back(std::move(member.layout)).name = name;
    }
    map.value = Json::map_from(std::move(values));
    return map;
  }

  /// Of the maps in a list, the earlier win.
  void merge(Members& members, const YamlNode& source) const {
    Members merged;
    const std::size_t count = source.value.is_list() ? source.value.size() : 1;
    for (std::size_t i = 0; i < count; ++i) {
      const Json& donor = source.value.is_list() ? source.value.item(i) : source.value;
      const Layout& layout = source.value.is_list() ? source.layout.item(i) : source.layout;
      if (!donor.is_map()) throw YamlError{source.layout.key, "<< merges only a map or a list of maps"};
      for (const auto& [key, value] : donor.members()) merged.try_emplace(key, Member{value, layout.member(key), true});
    }
    for (auto& [key, member] : merged) {
      if (repeats_ == Repeats::LaterWins || !members.contains(key)) members[key] = std::move(member);
    }
  }

  std::string_view text_;
  bool keep_layout_;
  Repeats repeats_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, YamlNode> anchors_;
  std::size_t aliased_values_ = 0;
  std::size_t placed_values_ = 0;
};

/// JSON has escapes that YAML lacks, and its parser is faster, but it does not tell where each value stands.
Result<std::vector<YamlDocument>, YamlError> read_documents(std::string_view text, Positions positions,
                                                            Repeats repeats) {
  const auto json_documents = [&]() -> std::optional<std::vector<YamlDocument>> {
    if (!trim(text).starts_with('{')) return std::nullopt;
    auto documents = parse_json_stream(text, repeats == Repeats::Strict);
    return documents && (documents->size() == 1 || repeats == Repeats::LaterWins) ? documents : std::nullopt;
  };
  if (positions == Positions::Skip) {
    if (auto documents = json_documents()) return *std::move(documents);
  }
  try {
    return YamlReader(text, positions, repeats).documents();
  } catch (const TooManyValues& error) {
    return YamlError(error);
  } catch (const YamlError& error) {
    if (auto documents = json_documents()) return *std::move(documents);
    return error;
  }
}

}  // namespace

const Layout& Layout::member(std::string_view member_name) const {
  // The reader sorts a map's members.
  const auto found = std::ranges::lower_bound(children, member_name, std::less<>(), &Layout::name);
  return found != children.end() && found->name == member_name ? *found : *this;
}

const Layout& Layout::item(std::size_t index) const { return index < children.size() ? children[index] : *this; }

Error YamlError::in_file(std::string_view file) const {
  if (position.line == 0) return {fmt::format("{}: {}", file, message)};
  return {fmt::format("{}:{}:{}: {}", file, position.line, position.column, message)};
}

Result<std::vector<YamlDocument>, YamlError> parse_yaml_stream(std::string_view text, Positions positions) {
  return read_documents(text, positions, Repeats::Strict);
}

Result<std::vector<YamlDocument>, YamlError> parse_manifests(std::string_view text) {
  return read_documents(text, Positions::Keep, Repeats::LaterWins);
}

Result<Json> parse_yaml(std::string_view text) {
  auto documents = parse_yaml_stream(text, Positions::Skip);
  if (!documents) return Error{fmt::format("line {}: {}", documents.error().position.line, documents.error().message)};
  if (documents->size() > 1) return Error{"more than one YAML document"};
  return documents->empty() ? Json() : std::move(documents->front().value);
}

}  // namespace fauxlet
