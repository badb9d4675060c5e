#include "sim/explain/node_groups.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/explain/selectors.hpp"

namespace fauxlet::sim::explain {

void NodeGroups::add_reads(const std::string& expression, Reads& reads, std::set<std::size_t>& singled_out) {
  constexpr std::size_t kRare = 8;
  static const Regex kRead =
      Regex::of(R"(^device\.(?:driver|allowMultipleAllocations|capacity|attributes\[['"]([^'"\\]+)['"]\])"
                R"((?:\.(\w+)\b|\[['"](\w+)['"]\])))");
  static const Regex kComparison =
      Regex::of(R"re(^\s*[=!]=\s*(?:'([^'\\]*)'|"([^"\\]*)"|(0|[1-9]\d*))\s*(?:$|&&|\|\||\)))re");
  const std::string_view text = expression;
  for (std::size_t at = text.find("device"); at != std::string_view::npos; at = text.find("device", at + 1)) {
    const std::vector<std::string> read = kRead.groups(text.substr(at));
    const std::string_view rest = read.empty() ? "" : trim(text.substr(at + read[0].size()));
    reads.everything |= read.empty() || rest.starts_with('(');
    if (read.empty() || read[1].empty()) continue;

    const std::string attribute = read[1] + "/" + read[2] + read[3];
    const std::string_view before = trim(text.substr(0, at));
    const bool stands_alone = before.empty() || contains("(&|", before.substr(before.size() - 1));
    const std::vector<std::string> compared = stands_alone ? kComparison.groups(rest) : std::vector<std::string>();
    const NodePlaces* having = nullptr;
    if (!compared.empty())
      having = &nodes_with(attribute, compared[3].empty() ? "'" + compared[1] + compared[2] + "'" : compared[3]);
    if (having == nullptr || having->size() > kRare) {
      reads.values.insert(attribute);
    } else {
      reads.types.insert(attribute);
      singled_out.insert(having->begin(), having->end());
    }
    at += read[0].size() - 1;
  }
}

const NodePlaces& NodeGroups::nodes_with(const std::string& attribute, const std::string& value) {
  const auto [index, added] = by_value_.try_emplace(attribute);
  for (std::size_t place = 0; added && place < nodes_.size(); ++place) {
    for (const fakes::scheduler::Device* device : inventory_.devices_on(nodes_[place]).devices) {
      NodePlaces& places = index->second[value_text(device->attribute(attribute))];
      if (places.empty() || places.back() != place) places.push_back(place);
    }
  }
  return index->second[value];
}

std::string NodeGroups::signature_of(const kube::Node& node, const Reads& reads) const {
  const fakes::scheduler::NodeDevices& offer = inventory_.devices_on(node);
  std::vector<std::string> lines;
  std::map<const fakes::scheduler::Counter*, std::size_t> counters;
  for (const fakes::scheduler::Device* device : offer.devices) {
    Json facts = Json::list({device->id().driver, device->spec()["capacity"], device->taints(), device->shareable(),
                             device->taken(), device->holding().in_use()});
    for (const auto& [name, amount] : device->holding().consumed) facts.push(name).push(amount.str());
    for (const auto& [counter, amount] : device->counters()) {
      const std::size_t number = counters.try_emplace(counter, counters.size()).first->second;
      facts.push(number).push(amount.str()).push(counter->total.str()).push(counter->left().str());
    }
    if (reads.everything) facts.push(device->spec()["attributes"]);
    for (const std::string& name : reads.values) facts.push(device->attribute(name));
    for (const std::string& name : reads.types) {
      const Json& value = device->attribute(name);
      facts.push(value.empty()         ? Json()
                 : value.has("string") ? Json("text")
                 : value.has("int")    ? Json("number")
                                       : value);
    }
    lines.push_back(facts.dump());
  }
  std::ranges::sort(lines);
  return fmt::format("{} {} {}", join(lines, ""), offer.incomplete_pool.has_value(), offer.invalid_pool.has_value());
}

NodeGroups::Sorting NodeGroups::sort_for(const fakes::scheduler::Demand& demand) {
  Reads reads;
  std::set<std::size_t> singled_out;
  for (const auto& options : demand.requests) {
    for (const fakes::scheduler::Option& option : options) {
      for (const auto* selectors : {&option.class_selectors, &option.own_selectors}) {
        for (const fakes::scheduler::Selector* selector : *selectors) {
          if (*selector) add_reads((*selector)->expression(), reads, singled_out);
        }
      }
    }
  }
  for (const auto& constraint : demand.constraints) reads.values.insert(constraint.attribute);

  const auto [known, added] = groups_.try_emplace(reads);
  std::map<std::string, std::size_t> numbers;
  for (std::size_t place = 0; added && place < nodes_.size(); ++place) {
    const auto [number, is_new] = numbers.try_emplace(signature_of(nodes_[place], reads), numbers.size());
    if (is_new) known->second.emplace_back();
    known->second[number->second].push_back(place);
  }
  return {known->second, std::move(singled_out)};
}

NodeLabels::NodeLabels(const std::vector<kube::Node>& nodes) {
  for (std::size_t place = 0; place < nodes.size(); ++place) {
    all_.push_back(place);
    for (const auto& [key, value] : nodes[place].labels().members()) by_label_[{key, value.str()}].push_back(place);
    by_label_[{"metadata.name", nodes[place].name()}].push_back(place);
  }
}

const NodePlaces& NodeLabels::with(const std::string& key, const std::string& value) const {
  static const NodePlaces kNone;
  const auto found = by_label_.find({key, value});
  return found == by_label_.end() ? kNone : found->second;
}

NodePlaces NodeLabels::candidates_for(const Json& pod_spec) const {
  const NodePlaces* fewest = &all_;
  for (const auto& [key, value] : pod_spec["nodeSelector"].members()) {
    if (with(key, value.str()).size() < fewest->size()) fewest = &with(key, value.str());
  }
  const Json& terms =
      pod_spec.at({"affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"});
  std::set<std::size_t> named;
  for (const Json& term : terms.items()) {
    const Json& rule = term[term.has("matchFields") ? "matchFields" : "matchExpressions"].item_with("operator", "In");
    if (rule.is_null()) return *fewest;
    for (const Json& value : rule["values"].items()) {
      const NodePlaces& places = with(rule["key"].str(), value.str());
      if (named.size() + places.size() >= fewest->size()) return *fewest;
      named.insert(places.begin(), places.end());
    }
  }
  return terms.empty() ? *fewest : NodePlaces(named.begin(), named.end());
}

}  // namespace fauxlet::sim::explain
