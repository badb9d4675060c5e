#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/platform/features.hpp"
#include "fauxlet/kube/object.hpp"
#include "sim/input/field.hpp"
#include "sim/input/shape.hpp"

namespace fauxlet::sim {

struct Kind {
  kube::Resource resource;
  Shape shape;
};

/// An object as a step names it: `pod/NAME` or `pod/NAMESPACE/NAME`.
struct ObjectName {
  kube::Resource resource;
  kube::Key key;
};

/// The parts of `KIND/NAME` or `KIND/NAMESPACE/NAME`, as they were written.
struct WrittenName {
  std::string kind;
  /// Its namespace may be empty.
  kube::Key key;

  /// None for a text of any other form.
  static std::optional<WrittenName> parse(std::string_view text);
};

/// The kinds that a scenario may name: the built-in ones, and those of the CRDs that it applies or installs.
class Kinds {
 public:
  explicit Kinds(fakes::Features features = {}) : features_(features) {}

  /// Learns a kind if the manifest is a CustomResourceDefinition.
  void learn(const Json& manifest);

  /// Adds to the message about an unknown kind why some kinds could not be learnt.
  void note_unlearnt(std::string why) { unlearnt_ = std::move(why); }
  /// Each served "GROUP/VERSION" and "GROUP/VERSION/KIND", as Helm's capabilities name them.
  std::set<std::string> api_versions() const;

  /// By any name that kubectl takes; `api_version` may be empty.
  std::optional<Kind> find(std::string_view api_version, std::string_view name) const;
  /// Like `find`, but throws InputError at `where`.
  Kind require(std::string_view api_version, std::string_view name, const Field& where) const;
  /// The kind that a manifest or a pattern names with `kind` and perhaps `apiVersion`.
  Kind of(const Field& object) const;
  ObjectName object_named(std::string_view reference, const Field& where) const;

 private:
  struct Custom {
    Kind kind;
    /// In lower case.
    std::vector<std::string> names;
  };

  fakes::Features features_;
  std::vector<Custom> customs_;
  std::string unlearnt_;
};

/// Throws InputError at `where` unless objects of this kind can have such a subresource.
void check_subresource(const kube::Resource& resource, const std::string& name, const Field& where);

/// Where an object of this resource goes when its namespace may be left out.
kube::Key key_within(const kube::Resource& resource, const std::string& ns, const std::string& name);

}  // namespace fauxlet::sim
