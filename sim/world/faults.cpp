#include "sim/world/faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/host/disk.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {
namespace {

using Target = Fault::Target;
using Effect = Fault::Effect;

bool admits(std::string_view wanted, std::string_view actual) { return wanted.empty() || wanted == actual; }

bool picks_resource(const Fault& fault, const kube::Resource& resource, std::string_view subresource) {
  const std::size_t slash = fault.resource.find('/');
  if (slash != std::string::npos && fault.resource.substr(slash + 1) != subresource) return false;
  const std::string name = fault.resource.substr(0, slash);
  return admits(name, resource.plural) || name == resource.qualified_name();
}

bool picks_object(const Fault& fault, const kube::Key& key) {
  return fault.object.empty() || matches_wildcard(fault.object, contains(fault.object, "/") ? key.str() : key.name);
}

bool picks_request(const Fault& fault, const kube::Request& request) {
  const bool writes = request.verb >= kube::Verb::Create;
  // Only a write can conflict, and a fault that names no resource would otherwise be spent on Events.
  if (fault.effect == Effect::Conflict && (!writes || request.verb == kube::Verb::Create)) return false;
  if (fault.resource.empty() && request.resource == kube::kEvents) return false;
  return (admits(fault.operation, to_string(request.verb)) || (writes && fault.operation == "write")) &&
         picks_resource(fault, request.resource, request.subresource) && picks_object(fault, object_of(request));
}

std::string effect_text(const Fault& fault) {
  static constexpr std::string_view kNames[] = {"delay",      "error", "claim error", "empty reply", "conflict",
                                                "lost reply", "crash", "reboot",      "cut",         "stale view"};
  std::string text(kNames[static_cast<std::size_t>(fault.effect)]);
  if (!fault.error.empty()) text += " " + quote(fault.error);
  const bool lasts = fault.effect == Effect::Stale || fault.effect == Effect::Cut;
  if (fault.delay > 0s)
    text += (fault.effect == Effect::Delay ? " of " : lasts ? " for " : " after ") + format_duration(fault.delay);
  return text;
}

std::optional<std::string> error_of(const std::optional<Fault>& fault) {
  if (!fault) return std::nullopt;
  return fault->error;
}

bool picks_write(const Fault& fault, std::string_view node, std::string_view path) {
  const std::string subject = fakes::host::Disk::canonical(fault.subject);
  return admits(fault.node, node) && (matches_wildcard(subject, path) || is_within(path, subject));
}

}  // namespace

bool picks_component(std::string_view subject, const ComponentNames& names) {
  return std::ranges::any_of(names, [&](const ComponentId& name) { return name.answers_to(subject); });
}

kube::Key object_of(const kube::Request& request) {
  if (!request.key.name.empty() || request.verb != kube::Verb::Create) return request.key;
  const Json& metadata = request.body["metadata"];
  return {request.key.ns, metadata[metadata["name"].empty() ? "generateName" : "name"].str()};
}

bool accepts_any_version(const kube::Request& request) {
  return request.verb == kube::Verb::List && request.resource_version == "0";
}

void Faults::add(Fault fault) {
  if (fault.times != 0) faults_.push_back(std::move(fault));
}

void Faults::clear(const Fault& like) {
  std::erase_if(faults_, [&](const Fault& fault) {
    return fault.target == like.target && fault.subject == like.subject && admits(like.node, fault.node) &&
           admits(like.operation, fault.operation) && admits(like.resource, fault.resource) &&
           admits(like.object, fault.object);
  });
}

bool Faults::any_active() const { return std::ranges::any_of(faults_, &Fault::has_struck); }

std::optional<Fault> Faults::strike(Target target, std::string_view occasion,
                                    const std::function<bool(const Fault&)>& fits, const ComponentId& component) {
  std::optional<Fault> struck;
  for (Fault& fault : faults_) {
    if (fault.target != target || !fits(fault)) continue;
    if (fault.after > 0) {
      --fault.after;
    } else if (!struck) {
      fault.has_struck = true;
      if (fault.ever_struck) *fault.ever_struck = true;
      struck = fault;
      if (fault.times) --*fault.times;
    }
  }
  if (!struck) return std::nullopt;
  std::erase_if(faults_, [](const Fault& fault) { return fault.times == 0; });
  on_strike_({fmt::format("{}: {}", occasion, effect_text(*struck)), component, struck->written_as});
  return struck;
}

fakes::CallFault Faults::on_call(std::string_view node, std::string_view driver, std::string_view method) {
  if (faults_.empty()) return {};
  const auto fault =
      strike(Target::Driver, fmt::format("{} of {} on {}", method, driver, node), [&](const Fault& each) {
        // Registration is no call to the plugin, so only a fault that names it strikes there.
        const bool picks_method = method == "Register" ? each.operation == method : admits(each.operation, method);
        return picks_method && matches_wildcard(each.subject, driver) && admits(each.node, node);
      });
  if (!fault) return {};
  fakes::CallFault outcome{.delay = fault->delay, .omit = fault->effect == Effect::Omit};
  if (fault->effect == Effect::Error) outcome.error = fault->error;
  if (fault->effect == Effect::ClaimError) outcome.claim_error = fault->error;
  return outcome;
}

std::optional<std::string> Faults::on_write(std::string_view node, std::string_view path) {
  if (faults_.empty()) return std::nullopt;
  return error_of(strike(Target::Write, fmt::format("write to {} on {}", path, node),
                         [&](const Fault& each) { return picks_write(each, node, path); }));
}

std::optional<std::string> Faults::on_pull(std::string_view node, std::string_view image) {
  if (!registry_.has(image)) return fmt::format("failed to resolve reference {}: {}: not found", quote(image), image);
  if (faults_.empty()) return std::nullopt;
  return error_of(strike(Target::Image, fmt::format("pull of {} on {}", image, node), [&](const Fault& each) {
    return admits(each.node, node) && matches_wildcard(each.subject, image);
  }));
}

std::optional<Fault> Faults::on_request(const ComponentNames& component, const kube::Request& request) {
  if (faults_.empty()) return std::nullopt;
  const std::string occasion = fmt::format("{} {} {} by {}", to_string(request.verb), request.resource.plural,
                                           object_of(request).str(), component.front().str());
  const auto fits = [&](const Fault& each) {
    return picks_request(each, request) && picks_component(each.subject, component);
  };
  return strike(Target::Api, occasion, fits, component.front());
}

std::optional<Fault> Faults::on_watch_event(const ComponentNames& component, const kube::Resource& resource,
                                            const kube::WatchEvent& event, bool initial) {
  using Type = kube::WatchEvent::Type;
  if (faults_.empty() || event.type == Type::Error || event.type == Type::Bookmark) return std::nullopt;
  const auto fits = [&](const Fault& each) {
    return each.effect != Effect::Stale && !(initial && each.effect == Effect::Cut) &&
           picks_resource(each, resource, "") && picks_object(each, event.object.key()) &&
           picks_component(each.subject, component);
  };
  return strike(Target::Watch, fmt::format("watch of {} by {}", resource.plural, component.front().str()), fits,
                component.front());
}

std::optional<Fault> Faults::on_cached_list(const ComponentNames& component, const kube::Resource& resource) {
  if (faults_.empty()) return std::nullopt;
  const auto fits = [&](const Fault& each) {
    return each.effect == Effect::Stale && picks_resource(each, resource, "") &&
           picks_component(each.subject, component);
  };
  return strike(Target::Watch, fmt::format("list of {} by {}", resource.plural, component.front().str()), fits,
                component.front());
}

}  // namespace fauxlet::sim
