#include "sim/views/mismatch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "fauxlet/core/text.hpp"
#include "sim/explain/simulated.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

constexpr std::size_t kEventsShown = 6;
constexpr std::size_t kMatchesShown = 5;
constexpr int kAnotherThing = 10;

struct Candidate {
  kube::Key subject;
  Json document;
  std::vector<reports::ComparedField> fields;
  int distance = 0;
};

/// A document with another name is another thing, however alike its state.
int distance_of(const std::vector<reports::ComparedField>& fields) {
  int distance = 0;
  for (const reports::ComparedField& field : fields) {
    const bool identifies =
        std::ranges::count(std::array{"name", "pod", "owner", "about", "path", "metadata.name"}, field.path) > 0;
    if (field.differs) distance += identifies ? kAnotherThing : 1;
  }
  return distance;
}

/// A few words that tell a document from the others of its view.
std::string label_of(const Json& document) {
  if (document.has("metadata")) return to_lower(document["kind"].str()) + "/" + document["metadata"]["name"].str();
  Json label = Json::map();
  for (const std::string_view key : {"about", "claims", "driver", "method", "name", "node", "path", "pod"}) {
    if (document.has(key)) label.set(key, document[key]);
  }
  if (document.has("about")) label.set("reason", document["reason"]).set("message", document["message"]);
  return to_flow_yaml(label);
}

std::string count_text(const Expectation& expectation, std::size_t matches, std::size_t documents) {
  const std::string noun =
      expectation.resource().kind.empty() ? std::string(expectation.view().name) : expectation.resource().kind;
  if (documents == 0) return fmt::format("there is no {}", noun);
  if (!expectation.count()) return fmt::format("no {} matches", noun);
  return fmt::format("expected {}{} matching {}, found {}", expectation.at_most() ? "at most " : "",
                     *expectation.count(), noun, matches);
}

std::string event_line(const kube::Object& event, Time began) {
  const Json& json = event.json();
  const Duration when = parse_time(json["lastTimestamp"].str()).value_or(event.created()) -
                        std::chrono::floor<std::chrono::seconds>(began);
  const std::int64_t count = json["count"].integer();
  return fmt::format("{:>6} {}/{} {} {}{}: {}", format_duration(when), to_lower(json["involvedObject"]["kind"].str()),
                     json["involvedObject"]["name"].str(), json["type"].str(), json["reason"].str(),
                     count > 1 ? fmt::format(" (x{})", count) : "", json["message"].str());
}

/// For a pattern about a claim that does not exist.
std::vector<kube::Object> pods_waiting_for(const Cluster& cluster, const Json& claim_pattern) {
  std::vector<kube::Object> pods = cluster.objects().peek_all(kube::kPods);
  std::erase_if(pods, [&](const kube::Pod& pod) {
    return claim_pattern["owner"] != pod.name() &&
           std::ranges::count(pod.claim_names(), claim_pattern["name"].str()) == 0;
  });
  return pods;
}

/// `concerned` are the pods of the document that the pattern is about, if there is such a document.
std::string explanation_for(Cluster& cluster, const Expectation& expectation, std::vector<kube::Object> concerned) {
  const ViewType* view = &expectation.view();
  if (view != &kContainerView && view != &kClaimView) return "";
  if (view == &kClaimView && concerned.empty()) concerned = pods_waiting_for(cluster, expectation.source().json());
  return explain::explain_as_text(cluster, concerned);
}

}  // namespace

reports::Failure describe_mismatch(Cluster& cluster, const Expectation& expectation, View& view,
                                   std::string_view lead) {
  std::vector<Candidate> matching;
  std::optional<Candidate> nearest;
  std::size_t documents = 0;
  for (const kube::Key& subject : view.subjects(true)) {
    for (const Json& document : view.documents(subject)) {
      ++documents;
      Candidate candidate{subject, document, expectation.pattern().compare(document)};
      candidate.distance = distance_of(candidate.fields);
      if (candidate.distance == 0) {
        matching.push_back(std::move(candidate));
      } else if (!nearest || candidate.distance < nearest->distance) {
        nearest = std::move(candidate);
      }
    }
  }

  reports::Failure failure{.code = "step",
                           .message = fmt::format("{}: {}", lead, count_text(expectation, matching.size(), documents))};
  const bool too_many = matching.size() > expectation.count().value_or(0);
  if (too_many || !nearest) failure.details.push_back("pattern: " + to_flow_yaml(expectation.source().json()));
  for (const Candidate& each : std::span(matching).first(std::min(matching.size(), kMatchesShown))) {
    failure.details.push_back("matches: " + label_of(each.document));
  }
  if (matching.size() > kMatchesShown)
    failure.details.push_back(fmt::format("and {} more", matching.size() - kMatchesShown));
  if (!too_many && nearest) {
    failure.details.push_back("nearest: " + label_of(nearest->document));
    failure.comparison = nearest->fields;
  }

  std::vector<kube::Object> concerned;
  if (too_many || nearest) concerned = view.concerns(too_many ? matching.front().subject : nearest->subject);
  failure.events = last_events(cluster, concerned);
  if (!too_many && nearest && nearest->distance >= kAnotherThing) concerned.clear();
  failure.explanation = explanation_for(cluster, expectation, concerned);
  return failure;
}

std::vector<std::string> last_events(const Cluster& cluster, const std::vector<kube::Object>& objects) {
  std::vector<kube::Object> events = cluster.objects().peek_all(kube::kEvents);
  const auto is_relevant = [&objects](const kube::Object& event) {
    const Json& about = event.json()["involvedObject"];
    return std::ranges::any_of(objects, [&](const kube::Object& object) {
      return about["kind"] == object.kind() && about["name"] == object.name() &&
             about["namespace"].str() == object.ns();
    });
  };
  const bool any_relevant = std::ranges::any_of(events, is_relevant);
  std::erase_if(events, [&](const kube::Object& event) {
    return any_relevant ? !is_relevant(event) : event.json()["type"] != "Warning";
  });
  std::ranges::sort(events, {}, [](const kube::Object& event) { return parse_integer(event.resource_version()); });

  std::vector<std::string> lines;
  for (const kube::Object& event : std::span(events).last(std::min(events.size(), kEventsShown)))
    lines.push_back(event_line(event, cluster.world().began()));
  return lines;
}

}  // namespace fauxlet::sim
