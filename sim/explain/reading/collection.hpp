#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/explain/evidence.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim::explain {

struct Reading {
  Evidence evidence;
  /// That of the kubeconfig's context.
  std::string usual_ns = "default";
  /// What could not be read, or only in part, and what had to be assumed.
  std::vector<std::string> notes;
};

/// Reports seldom hold the DeviceClass. If the scheduler has found it and a driver has its name, this takes it to
/// select that driver's devices, and says so in a note.
void assume_classes(Reading& reading);

/// What pasted text tells of one pod.
struct PodSketch {
  /// Parts of the object.
  Json pod;
  /// In the order in which they happened.
  std::vector<Event> events;
  /// Errors that prose quotes. They count as older than the Events.
  std::vector<Event> quotations;
  /// Set if the text says that the pod has no node.
  bool unbound = false;
  /// False as long as only logs tell of the pod, which they also do of pods that are long gone.
  bool firm = false;
};

/// Gathers objects, and the pieces of pods that several files may hold, into evidence.
class Collection {
 public:
  /// Where an object was cut short. Nothing that is judged lies in what people leave out of its metadata.
  enum class Cut : std::uint8_t { Nowhere, InMetadata, Elsewhere };

  /// Takes an object or a list, older versions turned into the served ones. What is malformed gets a note.
  void add_document(const reports::Place& place, const Json& document, Cut cut = Cut::Nowhere);
  /// Takes an object that `kubectl describe` or a table showed, unless more is known of it.
  void add_shown(const kube::Resource& resource, Json object);
  /// Either part of the key is empty if the text does not give it.
  PodSketch& sketch(const kube::Key& pod);
  void note(const reports::Place& place, const std::string& message);
  void doubt_all_kinds();

  Evidence& evidence() { return reading_.evidence; }
  /// Rises with everything that is taken.
  std::size_t taken() const { return taken_; }
  /// The first note since the last call, if there was one.
  std::optional<InputError> take_first_fault() { return std::exchange(first_fault_, std::nullopt); }

  /// `asked` is the pod in question; its namespace, or all of it, may be empty.
  Reading finish(const kube::Key& asked) &&;

 private:
  void add_item(const reports::Place& place, const Json& document, const Json& list, Cut cut);
  void add_object(const reports::Place& place, const kube::Resource& resource, const Json& object, Cut cut);
  /// False if the object cannot be trusted.
  bool check_shape(const reports::Place& place, const std::string& label, const Json& object);
  void index_names();
  kube::Key key_for(const kube::Key& given, const kube::Key& asked) const;
  kube::Key key_for_nameless(const kube::Key& asked) const;
  Json spec_for(const kube::Key& pod) const;
  void complete_pod(const kube::Key& key, const PodSketch& sketch);

  Reading reading_;
  std::map<kube::Key, PodSketch> sketches_;
  /// The pod specs of workloads, by the beginning of their pods' names.
  std::map<std::string, Json> templates_;
  // These two are filled at the end: the namespace of each pod's name, and the claims that name a pod.
  std::map<std::string, std::string> namespaces_;
  std::map<kube::Key, std::vector<kube::Object>> claims_by_pod_;
  /// How often each unknown field was met, since it gets one note only.
  std::map<std::string, std::size_t> unknown_fields_;
  std::size_t taken_ = 0;
  std::size_t unshown_notes_ = 0;
  std::optional<InputError> first_fault_;
};

/// In the served version, with the defaults that an explanation needs.
kube::Object as_served(const kube::Resource& resource, Json object);
/// For the parts of a pod, and its Events.
bool shows_trouble(const Json& pod, const std::vector<Event>& events);
/// Adds to a map, and to the maps in it, what only the other has.
void fill(Json& target, const Json& source);
/// Null for a kind that does not matter, such as another group's Node. kubectl's plurals and short names count too.
const kube::Resource* relevant_kind(std::string_view api_version, std::string_view kind);

}  // namespace fauxlet::sim::explain
