#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/text.hpp"
#include "reports/paint.hpp"
#include "reports/safe_text.hpp"
#include "sim/explain/output.hpp"
#include "sim/explain/wording.hpp"

namespace fauxlet::sim::explain {
namespace {

using reports::Colour;
using reports::painted;
using reports::printable;

constexpr std::size_t kLineWidth = 100;
/// Where the summaries of a chain start.
constexpr std::size_t kSummaryColumn = 24;
constexpr std::size_t kWidestLabel = 46;

/// Lines that end in a newline; the first is to follow `column` characters, and the others are indented to there.
std::string wrapped(std::string_view text, std::size_t column) {
  std::string lines;
  std::size_t width = column;
  for (const std::string& word : split(printable(replace_all(text, "\n", " ")), ' ')) {
    if (width > column) {
      const bool fits = width + 1 + word.size() <= kLineWidth;
      lines += fits ? " " : "\n" + std::string(column, ' ');
      width = fits ? width + 1 : column;
    }
    lines += word;
    width += word.size();
  }
  return lines + "\n";
}

std::string mark_of(State state, Colour colour) {
  switch (state) {
    case State::Ok:
      return painted("ok     ", reports::kGreen, colour);
    case State::Broken:
      return painted("BROKEN ", reports::kRed, colour);
    case State::Waiting:
      return painted("waiting", reports::kYellow, colour);
    case State::Unknown:
      return painted("unknown", reports::kYellow, colour);
    case State::NotReached:
      break;
  }
  return painted("-      ", reports::kFaint, colour);
}

std::string link_text(const CheckedLink& checked, Colour colour) {
  const auto& [link, verdict] = checked;
  const bool suspected = verdict.state == State::Unknown && verdict.code != Code::None;
  const std::string head =
      fmt::format("  {}  ", suspected ? painted("SUSPECT", reports::kYellow, colour) : mark_of(verdict.state, colour));
  if (verdict.state == State::NotReached) return head + painted(name_of(link), reports::kFaint, colour) + "\n";
  std::string text = fmt::format("{}{:13}", head, name_of(link));
  if (verdict.state == State::Broken) return text + painted(name_of(verdict.code), reports::kRed, colour) + "\n";
  text += wrapped(verdict.summary, kSummaryColumn);
  if (!verdict.command.empty()) text += fmt::format("{:{}}see: {}\n", "", kSummaryColumn, printable(verdict.command));
  return text;
}

std::string chain_title(const Chain& chain) {
  if (chain.way == Way::Volume) return printable("volume " + chain.volume + " -> the pod");
  const bool only_reported = chain.links.size() == 1;
  const std::string claim = !chain.resource.empty() ? "resource " + chain.resource
                            : !chain.claim.empty()  ? "claim " + chain.claim
                            : !chain.entry.empty()  ? "claim for " + chain.entry
                            : only_reported         ? "devices"
                                                    : "extended resources";
  if (chain.containers.empty() && only_reported) return printable(claim + " -> the pod");
  if (chain.containers.empty()) return printable(claim + " -> no container");
  return printable(
      fmt::format("{} -> container{} {}", claim, chain.containers.size() > 1 ? "s" : "", join(chain.containers, ", ")));
}

std::string facts_text(const std::vector<Fact>& facts) {
  std::string text;
  std::size_t width = 0;
  for (const Fact& fact : facts) {
    if (fact.where.size() <= kWidestLabel) width = std::max(width, fact.where.size());
  }
  const std::size_t column = width + 12;
  for (const Fact& fact : facts) {
    const std::string gap = fact.where.size() > width ? "\n" + std::string(column - 2, ' ') : "";
    text += fmt::format("{:10}{:{}}{}  {}", "", printable(fact.where), width, gap, wrapped(fact.value, column));
  }
  return text;
}

std::string symptom_text(const Symptom& symptom, Colour colour) {
  const std::string summary =
      fmt::format("The pod is not well ({}), and the evidence shows no cause that fauxlet knows.{}", symptom.state,
                  symptom.facts.empty() ? " It holds no error either." : "");
  return fmt::format("\n  {}  {}{}  see:  {}\n", painted("what:", reports::kRed, colour), wrapped(summary, 9),
                     facts_text(symptom.facts), printable(symptom.command));
}

std::string cause_text(const LinkStatus& verdict, Colour colour) {
  std::string text = fmt::format("  {}  {}", painted("why:", reports::kRed, colour), wrapped(verdict.summary, 8));
  text += facts_text(verdict.facts);
  text += fmt::format("  {}  {}", painted("fix:", reports::kGreen, colour), wrapped(verdict.fix, 8));
  if (!verdict.command.empty()) text += fmt::format("  see:  {}\n", printable(verdict.command));
  return text;
}

std::string outcome_of(const Explanation& explanation, std::size_t causes) {
  if (explanation.unexplained)
    return (causes > 0 ? counted(causes, "cause") + ", and " : "") + explanation.unexplained->state + ", unexplained";
  if (causes > 0) return counted(causes, "cause");
  if (explanation.suspect() != nullptr) return "no cause for certain, but a suspect";
  if (explanation.gap() != nullptr || explanation.pod.containers().empty()) return "no cause in what the dump shows";
  return explanation.chains.empty() ? "asks for no device" : "no cause";
}

std::string headline(const Explanation& explanation, std::size_t causes) {
  const kube::Pod& pod = explanation.pod;
  const std::string phase = pod.deleting() ? "Terminating" : pod.phase().empty() ? "Pending" : pod.phase();
  const std::string outcome = outcome_of(explanation, causes);
  return printable(fmt::format("pod/{} ({}{}): {}\n", pod.key().str(), phase,
                               pod.node_name().empty() ? ", no node" : " on " + pod.node_name(), outcome));
}

/// Up to the first full stop.
std::string_view first_sentence(std::string_view text) {
  return text.substr(0, std::min(text.find(". "), text.size() - 1));
}

}  // namespace

std::string to_text(const Explanation& explanation, Colour colour) {
  std::vector<Cause> untold = explanation.causes();
  const bool any_cause = !untold.empty();
  // Beside a cause the other chains get a line each, so that all fits on a screen.
  const auto adds_anything = [&](const Chain& chain) {
    return !any_cause || std::ranges::any_of(untold, [&](const Cause& cause) {
      return std::ranges::count(chain.links, cause.verdict, &CheckedLink::verdict) > 0;
    });
  };
  std::string text = headline(explanation, untold.size());
  std::string others;
  for (const Chain& chain : explanation.chains) {
    if (!adds_anything(chain)) {
      others += chain_title(chain) + (chain.broken() ? ": as above\n" : ": no cause\n");
      continue;
    }
    text += "\n" + chain_title(chain) + "\n";
    for (const CheckedLink& checked : chain.links) text += link_text(checked, colour);
    for (const CheckedLink& checked : chain.links) {
      if (std::erase_if(untold, [&](const Cause& cause) { return cause.verdict == checked.verdict; }) > 0)
        text += "\n" + cause_text(checked.verdict, colour);
    }
  }

  if (!others.empty()) text += "\n" + others;
  return explanation.unexplained ? text + symptom_text(*explanation.unexplained, colour) : text;
}

std::string to_text(const Overview& overview, Colour colour) {
  std::size_t width = 0;
  for (const auto* list : {&overview.with_causes, &overview.unexplained}) {
    for (const Explanation& each : *list) width = std::max(width, each.pod.key().str().size());
  }
  std::string text;
  const auto add_line = [&](const kube::Pod& pod, std::string_view code, std::string_view words) {
    text += fmt::format("pod/{:{}}  {}  {}\n", printable(pod.key().str()), width,
                        painted(fmt::format("{:23}", code), reports::kRed, colour), printable(words));
  };
  for (const Explanation& each : overview.with_causes) {
    for (const Cause& cause : each.causes())
      add_line(each.pod, name_of(cause.verdict.code), first_sentence(cause.verdict.summary));
  }
  for (const Explanation& each : overview.unexplained) {
    const Symptom& symptom = each.unexplained.value();
    const std::string error = symptom.facts.empty() ? "" : replace_all(symptom.facts.front().value, "\n", " ");
    add_line(each.pod, "unexplained",
             error.starts_with(symptom.state) ? error : symptom.state + (error.empty() ? "" : ": ") + error);
  }
  const std::size_t found = overview.with_causes.size();
  const std::size_t stuck = overview.unexplained.size();
  text += fmt::format(
      "{}{} of {} {} a cause{}.{}\n", text.empty() ? "" : "\n", found, counted(overview.pods, "pod"),
      found == 1 ? "has" : "have",
      stuck == 0 ? "" : fmt::format(", and {} {} stuck or failed without one", stuck, stuck == 1 ? "is" : "are"),
      text.empty() ? "" : " Name one to see its chain and the fix.");
  if (overview.undecided.empty()) return text;
  std::vector<std::string> names;
  for (const kube::Key& pod : overview.undecided) names.push_back("pod/" + pod.str());
  return text + wrapped(fmt::format("The dump shows too little to judge {}.", listed(names)), 0);
}

std::string missing_kinds_text(const std::vector<const kube::Resource*>& kinds) {
  if (kinds.empty()) return "";
  std::vector<std::string> names;
  for (const kube::Resource* kind : kinds) names.push_back(kind->kind);
  return fmt::format("\n{}  {}\nIf the cluster has none, say so with --complete.\n",
                     wrapped(fmt::format("The dump holds no {}. Add the output of:", join(names, ", no ")), 0),
                     collect_command(kinds));
}

}  // namespace fauxlet::sim::explain
