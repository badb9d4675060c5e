#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/input/kinds.hpp"
#include "sim/trace/trace.hpp"

namespace fauxlet::sim {

class Cluster;
class TaskRunner;

/// A list of documents about a cluster, for one pattern. Documents come in groups, each made from one subject,
/// such as the containers of a pod, so that a change costs only its own group.
class View {
 public:
  virtual ~View() = default;

  /// The subjects now. Unless `all`, it may leave out those that the pattern cannot match.
  virtual std::vector<kube::Key> subjects(bool all) = 0;
  /// None if the subject is gone.
  virtual std::vector<Json> documents(const kube::Key& subject) = 0;
  /// Adds the subjects whose documents this may have changed.
  virtual void affected_by(const TraceEntry& entry, std::vector<kube::Key>& subjects) = 0;
  /// The objects whose Events may tell why a subject's documents are as they are.
  virtual std::vector<kube::Object> concerns(const kube::Key& /*subject*/) { return {}; }

  /// True if its documents can change with no word in the trace, so that all must be read each time.
  virtual bool untraced() const { return false; }
  /// Fetches what takes simulated time to read.
  virtual void gather(TaskRunner& /*runner*/) {}
  /// Why something that the pattern means may be there without a document; empty if nothing can.
  virtual std::vector<std::string> gaps() const { return {}; }
  /// False unless a subject's documents are known to tell of the time after this resource version.
  virtual bool is_newer_than(const kube::Key& /*subject*/, std::int64_t /*version*/) { return false; }
  /// True if a subject matches by a state that its deletion is about to end.
  virtual bool is_leaving(const kube::Key& /*subject*/) { return false; }
};

/// What a view's name in a scenario stands for.
struct ViewType {
  std::string_view name;
  /// Of its documents; null for `object`, whose shape is its kind's.
  Shape (*shape)();
  /// `resource` is that of an `object` pattern's kind.
  std::unique_ptr<View> (*open)(Cluster& cluster, const Json& pattern, const kube::Resource& resource);
  bool gathers = false;
};

extern const ViewType kObjectView;
extern const ViewType kClaimView;
extern const ViewType kContainerView;
extern const ViewType kDaemonSetView;
extern const ViewType kEventView;
extern const ViewType kCallView;
extern const ViewType kFileView;
extern const ViewType kMetricView;
extern const ViewType kPodResourcesView;
extern const ViewType kOutcomeView;

std::span<const ViewType* const> view_types();

/// The shape of a view's documents, from a sketch in YAML: `{name: string, ports: [integer], env: {'*': string}}`.
/// "any" takes anything, and "a|b" one of those words.
Shape sketch_shape(std::string_view sketch);

/// False if the pattern gives this key another text, so that no document with this one can match.
bool leaves_room_for(const Json& pattern, std::string_view key, const std::string& text);

/// A view with one subject per API object of a resource.
class ResourceView : public View {
 public:
  /// `name` is what the pattern asks of the object's name.
  ResourceView(Cluster& cluster, kube::Resource resource, Json name)
      : cluster_(cluster), resource_(std::move(resource)), name_(std::move(name)) {}

  std::vector<kube::Key> subjects(bool all) override;
  std::vector<Json> documents(const kube::Key& subject) final;
  void affected_by(const TraceEntry& entry, std::vector<kube::Key>& subjects) override;
  std::vector<kube::Object> concerns(const kube::Key& subject) override;
  bool is_newer_than(const kube::Key& subject, std::int64_t version) override;

 protected:
  Cluster& cluster() const { return cluster_; }
  virtual std::vector<Json> documents_of(const kube::Object& object) = 0;

 private:
  Cluster& cluster_;
  kube::Resource resource_;
  Json name_;
};

}  // namespace fauxlet::sim
