#include <algorithm>
#include <array>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/names.hpp"
#include "sim/explain/reading/lines.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Without what terminals, browsers and mail add: colours, hard spaces and marks of quotation.
std::string plain_line(std::string line) {
  static const Regex kColour = Regex::of("\x1b\\[[0-9;]*[a-zA-Z]");
  if (contains(line, "\x1b")) line = kColour.without_matches(line);
  if (contains(line, "\xC2\xA0")) line = replace_all(line, "\xC2\xA0", " ");
  // Each output that PowerShell appends to a file may bring one.
  if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
  line.erase(line.find_last_not_of(" \t") + 1);
  while (line == ">" || line.starts_with("> ")) line.erase(0, 2);
  return line;
}

void follow_command(const std::vector<std::string>& words, PasteContext& context) {
  context = {.place = context.place};
  std::vector<std::string> operands;
  bool selects = false;
  for (auto word = words.begin(); word != words.end() && *word != "|"; ++word) {
    const std::string flag = word->substr(0, word->find('='));
    const bool has_value = std::ranges::count(std::array{"-n", "--namespace", "-o", "-c", "-l", "--for", "--context",
                                                         "--field-selector", "--kubeconfig", "--tail"},
                                              flag) > 0;
    std::string value = word->substr(std::min(flag.size() + 1, word->size()));
    if (has_value && flag == *word && word + 1 != words.end()) value = *++word;
    if (flag == "-n" || flag == "--namespace") context.subject.ns = kube::is_dns_label(value) ? value : "";
    selects |= flag == "-l" || flag == "--field-selector";
    if (flag.starts_with('-')) continue;
    for (const std::string& part : split(*word, '/')) operands.push_back(part);
  }
  operands.resize(std::max<std::size_t>(operands.size(), 3));
  context.own_log = operands[0] == "logs";
  const bool bare_name = context.own_log && operands[2].empty();
  const std::string& name = operands[bare_name ? 1 : 2];
  if (operands[0] != "describe" && operands[0] != "get" && !context.own_log) return;

  for (const std::string& kind : split(bare_name ? "pod" : operands[1], ',')) {
    context.kind = relevant_kind("", kind.substr(0, kind.find('.')));
    if (context.kind != nullptr && operands[0] == "get" && name.empty() && !selects)
      context.listed.push_back(context.kind);
  }
  if (context.kind == &kube::kEvents) context.kind = &kube::kPods;
  if (kube::is_dns_subdomain(name)) context.subject.name = name;
}

/// The heading of a log in the output of `kubectl cluster-info dump`.
bool follow_log_heading(const std::string& line, PasteContext& context) {
  static const Regex kHeading = Regex::of(R"(^==== (START|END) logs for .*pod (\S+)/(\S+) ====)");
  const std::vector<std::string> heading = kHeading.groups(line);
  if (heading.empty()) return false;
  context = {.place = context.place};
  if (heading[1] == "START") context = {.place = context.place, .subject = {heading[2], heading[3]}, .own_log = true};
  return true;
}

}  // namespace

bool is_ellipsis(std::string_view line) {
  static const Regex kEllipsis = Regex::of(
      R"(^\s*(?:- |# ?|[\w./-]+: +)?[\[({<]? ?(?:\.{3,}|…+|(?:\. ){2,}\.|(?:\.{3} ?)?(?i:snip|snipped|omitted|truncated)(?: ?\.{3})?) ?[\])}>]?,?\s*$)");
  const bool bracketed = line.ends_with('>') || line.ends_with(']') || line.ends_with(')');
  return (bracketed || contains(line, "..") || contains(line, ". .") || contains(line, "…")) && kEllipsis.search(line);
}

bool is_fence(std::string_view line) {
  const std::string_view text = trim(line);
  return (text.starts_with("```") &&
          !contains(text.substr(text.find_first_not_of('`') == std::string_view::npos ? text.size()
                                                                                      : text.find_first_not_of('`')),
                    "`")) ||
         text.starts_with("~~~");
}

std::optional<std::vector<std::string>> command_in(std::string_view line) {
  static const Regex kCommand = Regex::of(
      R"((?:^\s*|^.{0,100}?(?:[$#>%]|❯|➜.*?) *|`)(?:sudo |k3s |microk8s[ .])*(?:kubectl(?:\.\w+)?|oc|kc?) +([a-z-][^`]*))");
  const std::vector<std::string> found = kCommand.groups(line);
  if (found.empty()) return std::nullopt;
  std::vector<std::string> words = split(found[1], ' ');
  std::erase(words, "");
  return words;
}

void read_paste(Collection& collection, const std::string& file, std::string_view text) {
  std::vector<std::string> lines = split(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), '\n');
  for (std::string& line : lines) line = plain_line(std::move(line));
  PasteContext context{.place = {file}};
  bool fenced = false;
  for (std::size_t at = 0; at < lines.size();) {
    const std::string& line = lines[at];
    context.place.line = static_cast<int>(at + 1);
    std::size_t taken = 0;
    if (is_fence(line)) {
      fenced = !fenced;
      if (!fenced) context = {.place = context.place};
    } else if (trim(line).starts_with("No resources found")) {
      for (const kube::Resource* kind : context.listed) {
        if (!kind->namespaced) collection.evidence().cover(*kind);
      }
    } else if (!is_blank(line) && !follow_log_heading(line, context)) {
      if (const auto words = command_in(line)) follow_command(*words, context);
      for (const auto read : {read_yaml_block, read_json_block, read_description, read_event_table, read_table_row,
                              read_log_line, read_prose}) {
        if (taken == 0) taken = read(collection, context, Lines(lines).subspan(at));
      }
    }
    at += std::max<std::size_t>(taken, 1);
  }
}

}  // namespace fauxlet::sim::explain
