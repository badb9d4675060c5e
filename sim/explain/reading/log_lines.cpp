#include <algorithm>
#include <array>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/complaint.hpp"
#include "sim/explain/reading/lines.hpp"

namespace fauxlet::sim::explain {
namespace {

/// Loggers quote errors that quote others.
std::string unescaped(std::string text) {
  while (contains(text, "\\\\")) text = replace_all(text, "\\\\", "\\");
  return replace_all(replace_all(text, "\\\"", "\""), "\\n", " ");
}

/// The first group that matched, or nothing.
std::string first_group(const Regex& regex, std::string_view text) {
  const std::vector<std::string> groups = regex.groups(text);
  const auto found =
      std::ranges::find_if_not(groups.begin() + (groups.empty() ? 0 : 1), groups.end(), &std::string::empty);
  return found == groups.end() ? "" : *found;
}

kube::Key pod_named_in(std::string_view line) {
  static const Regex kNamespaceFirst = Regex::of(R"re(\b(?:pod|object)="?([a-z0-9-]+)/([a-z0-9.-]+))re");
  static const Regex kNameFirst = Regex::of(
      R"re("pod":\{"name":"([^"]+)","namespace":"([^"]+)"|([a-z0-9.-]+)_([a-z0-9-]+)\([0-9a-f-]{8,}\)|k8s_[a-z0-9-]+_([a-z0-9.-]+)_([a-z0-9-]+)_)re");
  if (const auto found = kNamespaceFirst.groups(line); !found.empty()) return {found[1], found[2]};
  const auto found = kNameFirst.groups(line);
  return found.empty() ? kube::Key() : kube::Key{found[2] + found[4] + found[6], found[1] + found[3] + found[5]};
}

/// The reason of the Event that says the same.
std::string reason_for(const Complaint& complaint) {
  switch (complaint.stage()) {
    case Complaint::Stage::Claims:
      return "FailedResourceClaimCreation";
    case Complaint::Stage::Scheduling:
      return "FailedScheduling";
    case Complaint::Stage::Admission:
      return "UnexpectedAdmissionError";
    case Complaint::Stage::Preparing:
      return "FailedPrepareDynamicResources";
    case Complaint::Stage::Container:
      return "Failed";
    default:
      return std::string(kLoggedByNode);
  }
}

Event event_for(const Complaint& complaint, std::string_view line) {
  static const Regex kContainer = Regex::of(
      R"re("StartContainer" for "([^"]+)"|Container(?:Metadata)?\{Name:([a-z0-9-]+)|containerName="([^"]+)"|containers\{([^}]+)\})re");
  static const Regex kHost =
      Regex::of(R"(\d\d:\d\d:\d\d\S* ([a-z0-9][a-z0-9.-]*) (?:kubelet|kubenswrapper|k3s|containerd|crio)\[)");
  return {.container = first_group(kContainer, line),
          .reason = reason_for(complaint),
          .message = complaint.text,
          .warning = true,
          .node = first_group(kHost, line)};
}

/// The message and the error of a line of klog, logrus or JSON.
std::string words_of(const std::string& line) {
  static const std::string kQuoted = R"re("((?:[^"\\]|\\.)*))re";
  static const Regex kMessage = Regex::of(R"((?:\.go:\d+\] |\bmsg"?[=:] ?))" + kQuoted);
  static const Regex kError = Regex::of(R"re(\b(?:err|error|message)"?[=:])re" + kQuoted);
  static const Regex kPlain = Regex::of(R"(\.go:\d+\] (.*))");
  static const Regex kDump = Regex::of(R"(&Container\{.*\} start failed|within sandbox .*\} )");
  const std::string message = first_group(kMessage, line);
  const std::string error = first_group(kError, line);
  std::string words = message.empty() ? first_group(kPlain, line) : message + (error.empty() ? "" : ": ") + error;
  if (words.empty()) words = error.empty() ? line : error;
  return kDump.without_matches(unescaped(words));
}

bool sounds_like_an_error(std::string_view line) {
  static const Regex kError = Regex::of(R"((?i:error|fail|fatal|panic|unable|cannot|denied)|\b[EF]\d{4} )");
  return kError.search(line);
}

void add_own_line(Collection& collection, const kube::Key& writer, const std::string& line) {
  std::vector<Event>& events = collection.sketch(writer).events;
  if (!events.empty() && events.back().reason == kLoggedByPod) events.pop_back();
  events.push_back({.reason = std::string(kLoggedByPod), .message = words_of(line), .warning = true});
}

/// For a line that sounds like an error.
void add_logged(Collection& collection, const PasteContext& context, const std::string& line) {
  const std::string plain = unescaped(line);
  const kube::Key pod = pod_named_in(plain);
  if (pod.name.empty() && context.own_log) {
    if (!context.subject.name.empty()) add_own_line(collection, context.subject, line);
    return;
  }
  Complaint complaint = Complaint::of(words_of(line));
  const bool holds_up_pod = !pod.name.empty() && contains(line, "Error syncing pod");
  if (complaint.kind == Complaint::Kind::Other && !holds_up_pod) complaint = Complaint::of(plain);
  if (complaint.kind == Complaint::Kind::Other && !holds_up_pod) return;
  std::vector<Event>& events = collection.sketch(pod).events;
  // A kubelet repeats itself for as long as a fault lasts.
  if (events.empty() || events.back().message != complaint.text) events.push_back(event_for(complaint, plain));
}

}  // namespace

void read_log(Collection& collection, std::string_view text, const kube::Key& writer) {
  const PasteContext context{.subject = writer, .own_log = !writer.name.empty()};
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (sounds_like_an_error(line)) add_logged(collection, context, std::string(trim(line)));
  }
}

std::size_t read_log_line(Collection& collection, PasteContext& context, Lines lines) {
  static const Regex kLogLine =
      Regex::of(R"re([IWEF]\d{4} \d\d:\d\d:\d\d|\blevel"?[=:]"?\w|^\s*\{"(?:ts|time)"|" err="|\.go:\d+\] )re");
  const std::string& line = lines.front();
  if (!kLogLine.search(line) && (!context.own_log || command_in(line))) return 0;
  if (sounds_like_an_error(line)) add_logged(collection, context, std::string(trim(line)));
  return 1;
}

std::size_t read_prose(Collection& collection, PasteContext& context, Lines lines) {
  // YAML folds a long message onto lines that are indented further.
  std::string text(trim(lines.front()));
  std::size_t length = 1;
  const bool folds = text.starts_with("message:") || text.starts_with("- message:");
  for (; folds && length < lines.size() && !is_blank(lines[length]) &&
         indent_of(lines[length]) > indent_of(lines.front()) + (text.starts_with('-') ? 2 : 0);
       ++length)
    text += " " + std::string(trim(lines[length]));

  static const Regex kQuoted =
      Regex::of(R"re(`+([^`]{20,})`|^(?:- )?"?[Mm]essage"?:\s+(?:[|>]-? )?['"]?(.*?)['",]*$)re");
  text = unescaped(text);
  Complaint complaint = Complaint::of(first_group(kQuoted, text));
  if (complaint.kind == Complaint::Kind::Other) complaint = Complaint::of(text);
  if (complaint.kind == Complaint::Kind::Other) return length;
  const kube::Key named = pod_named_in(text);
  PodSketch& sketch = collection.sketch(named.name.empty() && context.kind == &kube::kPods ? context.subject : named);
  sketch.quotations.push_back(event_for(complaint, text));
  sketch.firm = true;
  return length;
}

}  // namespace fauxlet::sim::explain
