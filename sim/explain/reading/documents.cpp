#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "sim/explain/reading/lines.hpp"
#include "src/core/manifest_text.hpp"

namespace fauxlet::sim::explain {
namespace {

using Cut = Collection::Cut;

bool is_object_or_list(const Json& document) {
  const Json& first = document.is_list() ? document.item(0) : document;
  return first.has("kind") ? first.has("apiVersion") || first.has("metadata") || first.has("items")
                           : first.has("apiVersion") && first.has("items");
}

/// Tells the lines that stand for what was left out from those of a block scalar that look the same.
class EllipsisFinder {
 public:
  bool is_cut(std::string_view line) {
    if (scalar_indent_ != kNoScalar && (is_blank(line) || indent_of(line) > scalar_indent_)) return false;
    scalar_indent_ = kNoScalar;
    const std::string_view last = line.substr(std::min(line.rfind(' '), line.size()));
    if ((last.starts_with(" |") || last.starts_with(" >")) && last.size() <= 4) scalar_indent_ = indent_of(line);
    return is_ellipsis(line);
  }

 private:
  static constexpr std::size_t kNoScalar = std::string_view::npos;
  std::size_t scalar_indent_ = kNoScalar;
};

/// YAML's own "..." ends a document, and another "---" follows it.
bool has_cuts(std::string_view text) {
  EllipsisFinder finder;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = line.substr(0, line.find_last_not_of(" \r") + 1);
    if (finder.is_cut(line) && !(line == "..." && text.starts_with("---"))) return true;
  }
  return false;
}

/// The key of a line that may stand at the top of an object, or nothing.
std::string_view top_key(std::string_view text) {
  const std::string_view key = text.substr(0, text.find(':'));
  const auto is_letter = [](char letter) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; };
  const bool is_key =
      !key.empty() && key.size() < text.size() && std::islower(static_cast<unsigned char>(key.front())) != 0 &&
      std::ranges::all_of(key, is_letter) && (text.size() == key.size() + 1 || text[key.size() + 1] == ' ');
  return is_key && key != "error" && key != "warning" && key != "note" ? key : "";
}

/// What kubectl writes to standard error may come between the lines of its output.
bool is_warning(std::string_view line) {
  static const Regex kWarning = Regex::of(R"(^(Warning: |[WE]\d{4} \d\d:))");
  return kWarning.search(line);
}

/// The lines of one object or list.
struct Block {
  struct Gap {
    int line = 0;
    std::size_t indent = 0;
  };

  explicit Block(Lines all) {
    const std::size_t margin = indent_of(all.front());
    bool in_list = all.front().compare(margin, 2, "- ") == 0;
    const bool is_list = in_list;
    std::set<std::string_view> keys;
    EllipsisFinder finder;
    for (const std::string& line : all) {
      const std::size_t indent = indent_of(line);
      const std::string_view text = std::string_view(line).substr(indent);
      if (finder.is_cut(line)) {
        gaps.push_back({static_cast<int>(lines.size() + 1), indent - std::min(indent, margin)});
        lines.emplace_back();
        continue;
      }
      if (indent <= margin && !text.empty()) {
        if (is_warning(text) || (text.starts_with('#') && !command_in(text))) {
          lines.emplace_back();
          continue;
        }
        const std::string_view key = is_list ? "" : top_key(text);
        if (indent < margin || (key.empty() ? !in_list || !text.starts_with("- ") : !keys.insert(key).second)) break;
        if (!key.empty()) in_list = text.ends_with(':');
      }
      if (is_fence(line) && indent <= margin + 4) break;
      lines.emplace_back(std::string_view(line).substr(std::min(margin, line.size())));
    }
  }

  std::vector<std::string_view> lines;
  std::vector<Gap> gaps;
};

/// `last` is the object's last line.
Cut cut_of(const Layout& layout, int last, const std::vector<Block::Gap>& gaps) {
  Cut cut = Cut::Nowhere;
  auto gap = std::ranges::lower_bound(gaps, layout.value.line, {}, &Block::Gap::line);
  for (; gap != gaps.end() && gap->line <= last; ++gap) {
    const Layout* member = nullptr;
    for (const Layout& each : layout.children) {
      if (each.key.line < gap->line && (member == nullptr || each.key.line > member->key.line)) member = &each;
    }
    const bool in_metadata =
        member != nullptr && member->name == "metadata" && std::cmp_greater_equal(gap->indent, member->key.column);
    cut = std::max(cut, in_metadata ? Cut::InMetadata : Cut::Elsewhere);
  }
  return cut;
}

/// People often paste only the status of a pod, or leave off its head.
bool add_pod_fragment(Collection& collection, const PasteContext& context, const Json& fragment) {
  const Json& status = fragment["status"];
  if (!fragment["spec"].has("containers") && !status.has("containerStatuses") && !status.has("qosClass") &&
      !(status.has("phase") && (status.has("conditions") || status.has("message"))))
    return false;
  const kube::Object object(fragment);
  PodSketch& sketch =
      collection.sketch(object.name().empty() && context.kind == &kube::kPods ? context.subject : object.key());
  for (const std::string_view part : {"metadata", "spec", "status"}) {
    if (fragment[part].is_map()) sketch.pod.set(part, fragment[part]);
  }
  sketch.firm = true;
  collection.evidence().doubt(kube::kPods);
  collection.note(context.place, "this is read as a piece of a Pod, so nothing is concluded from what it lacks");
  return true;
}

/// False if it is neither an object nor a list of them.
bool add_block(Collection& collection, const PasteContext& context, const YamlDocument& document, const Block& block) {
  const Json& value = document.value;
  if (!is_object_or_list(value)) return add_pod_fragment(collection, context, value);
  const Json& items = value.is_list() ? value : value["items"];
  if (value["items"].empty() && value["kind"] == "List") {
    for (const kube::Resource* kind : context.listed) {
      if (!kind->namespaced) collection.evidence().cover(*kind);
    }
  }
  if (block.gaps.empty() || items.empty()) {
    collection.add_document(context.place, value, cut_of(document.layout, INT32_MAX, block.gaps));
    return true;
  }
  const Layout& list = value.is_list() ? document.layout : document.layout.member("items");
  for (std::size_t index = 0; index < items.size(); ++index) {
    const int last = index + 1 < items.size() ? list.item(index + 1).value.line : INT32_MAX;
    Json one = value.is_list() ? items.item(index) : Json(value).set("items", Json::list({items.item(index)}));
    if (!one.has("kind") && !value.is_list()) one.set("kind", "List");
    collection.add_document(context.place, one, cut_of(list.item(index), last, block.gaps));
  }
  const auto between_items = [&](const Block::Gap& gap) {
    return std::cmp_less(gap.indent + 1, list.item(0).value.column);
  };
  if (std::ranges::any_of(block.gaps, between_items) || !(value.is_list() || value.has("kind"))) {
    collection.note(context.place, "the list is cut short, so whole objects may be missing");
    collection.doubt_all_kinds();
  }
  return true;
}

}  // namespace

bool read_documents(Collection& collection, const std::string& file, std::string_view text, bool mixed) {
  std::optional<std::vector<YamlDocument>> documents = parse_json_stream(text, true);
  if (!documents) {
    auto parsed = parse_yaml_stream(text, Positions::Skip);
    if (!parsed || has_cuts(text)) return false;
    documents = *std::move(parsed);
  }
  if (!mixed && !std::ranges::all_of(*documents, is_object_or_list, &YamlDocument::value)) return false;
  for (const YamlDocument& document : *documents) {
    if (is_object_or_list(document.value)) collection.add_document({file}, document.value);
  }
  return true;
}

std::size_t read_yaml_block(Collection& collection, PasteContext& context, Lines lines) {
  static const Regex kStart =
      Regex::of(R"(^\s*(?:(?:- )?\{?(?:apiVersion|kind): +\S|(?:items|metadata|spec|status):$))");
  if (!kStart.search(lines.front())) return 0;
  Block block(lines);
  const std::size_t length = block.lines.size();
  const std::string text = join(block.lines, "\n") + (block.lines.back().empty() ? "" : "\n");
  auto parsed = parse_yaml_stream(text, Positions::Keep);
  if (!parsed && (contains(text, "apiVersion:") || contains(text, "kind:"))) {
    const auto [position, message] = parsed.error();
    collection.note({context.place.file, context.place.line + position.line - 1, position.column},
                    message + "; the rest of this object or list is passed over");
    // What comes before the fault is read as if the rest had been cut.
    const int last = std::clamp(position.line - 1, 0, static_cast<int>(length));
    for (int kept = last; !parsed && kept > std::max(0, last - 3); --kept) {
      parsed =
          parse_yaml_stream(join(std::span(block.lines).first(static_cast<std::size_t>(kept)), "\n"), Positions::Keep);
    }
    std::erase_if(block.gaps, [&](const Block::Gap& gap) { return gap.line > last; });
    block.gaps.push_back({last + 1, 0});
    for (const kube::Resource* kind : relevant_kinds()) {
      if (contains(text, "kind: " + kind->kind)) collection.evidence().doubt(*kind);
    }
  }
  const bool added = parsed && !parsed->empty() && add_block(collection, context, parsed->front(), block);
  if (!added && parsed && !parsed->empty() && relevant_kind("", parsed->front().value["kind"].str()) != nullptr)
    collection.add_document(context.place, parsed->front().value);
  // The errors in what could not be read still count.
  const bool read_in_full = added && (block.gaps.empty() || parse_yaml_stream(text, Positions::Skip));
  for (std::size_t at = 0; !read_in_full && at < length;)
    at += read_prose(collection, context, lines.first(length).subspan(at));
  return length;
}

std::size_t read_json_block(Collection& collection, PasteContext& context, Lines lines) {
  const std::string_view first = trim(lines.front());
  const bool opens = first == "{" || first == "[";
  if (!opens && !(first.starts_with('{') && contains(first, R"("kind")"))) return 0;
  // No object starts deeper than this, and trying each level of a deep text would take long.
  constexpr std::size_t kWidestMargin = 16;
  const std::size_t margin = indent_of(lines.front());
  if (margin > kWidestMargin) return 0;
  std::size_t length = 1;
  while (opens && length < lines.size() && (is_blank(lines[length]) || indent_of(lines[length]) > margin)) ++length;
  if (opens && length < lines.size()) ++length;
  std::string text = join(lines.first(length), "\n");
  if (text.ends_with(',')) text.pop_back();
  const auto documents = parse_json_stream(text, true);
  if (documents && !std::ranges::all_of(*documents, is_object_or_list, &YamlDocument::value)) return 0;
  if (documents) {
    for (const YamlDocument& document : *documents) collection.add_document(context.place, document.value);
    return length;
  }
  // The items of a list that are whole are read by themselves, as the next lines come.
  if (contains(text, R"("apiVersion")") && margin == 0) {
    collection.note(context.place,
                    "this JSON is malformed or cut short; only the objects in it that are whole are read");
    collection.doubt_all_kinds();
  }
  return 0;
}

}  // namespace fauxlet::sim::explain
