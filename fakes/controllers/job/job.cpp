#include "fakes/controllers/job/job.hpp"

#include <algorithm>
#include <vector>

#include "fakes/controllers/common/pod_control.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr std::string_view kCompletionIndex = "batch.kubernetes.io/job-completion-index";

void expose_index(Json& container) {
  constexpr const char* kVariable = "JOB_COMPLETION_INDEX";
  if (!container["env"].item_with("name", kVariable).is_null()) return;
  Json variable = Json::map({{"name", kVariable}});
  variable.set_at({"valueFrom", "fieldRef", "fieldPath"}, "metadata.labels['" + std::string(kCompletionIndex) + "']");
  container.edit("env").push(std::move(variable));
}

}  // namespace

std::optional<std::int64_t> Job::completions() const {
  if (!spec().has("completions")) return std::nullopt;
  return spec()["completions"].integer();
}

const Json& Job::ending() const {
  static const Json kNone;
  for (const char* type : {"Complete", "Failed"}) {
    if (condition_is_true(type)) return condition(type);
  }
  return kNone;
}

bool Job::counts_as_failed(const kube::Pod& pod) const {
  return pod.phase() == "Failed" || (pod.deleting() && !pod.finished() && !awaits_termination());
}

std::optional<std::int64_t> Job::index_of(const kube::Pod& pod) const {
  const std::optional<std::int64_t> index = parse_integer(pod.annotations()[kCompletionIndex].str());
  if (!indexed() || !index || *index < 0 || *index >= completions().value_or(0)) return std::nullopt;
  return index;
}

kube::Pod Job::new_pod(std::int64_t index) const {
  kube::Pod pod = pod_from_template(*this);
  pod.add_finalizer(kTrackingFinalizer);
  if (!indexed()) return pod;

  constexpr std::size_t kLongestPrefix = 58;
  const std::string number = std::to_string(index);
  pod.edit().set_at({"metadata", "generateName"},
                    name().substr(0, kLongestPrefix - number.size() - 2) + "-" + number + "-");
  pod.set_label(kCompletionIndex, number);
  pod.set_annotation(kCompletionIndex, number);
  Json& pod_spec = pod.edit().edit("spec");
  pod_spec.set("hostname", name() + "-" + number);
  for (const char* list : {"initContainers", "containers"}) {
    if (!pod_spec.has(list)) continue;
    for (Json& container : pod_spec.edit(list).edit_items()) expose_index(container);
  }
  return pod;
}

Indexes parse_indexes(std::string_view text, std::int64_t limit) {
  Indexes indexes;
  for (const std::string& range : split(text, ',')) {
    const std::vector<std::string> ends = split(range, '-');
    if (ends.empty()) continue;
    const std::int64_t last = std::min(parse_integer(ends.back()).value_or(-1), limit - 1);
    for (std::int64_t index = parse_integer(ends.front()).value_or(limit); index <= last; ++index)
      indexes.insert(index);
  }
  return indexes;
}

std::string format_indexes(const Indexes& indexes) {
  std::vector<std::string> ranges;
  for (auto next = indexes.begin(); next != indexes.end();) {
    const std::int64_t first = *next;
    std::int64_t last = first;
    while (++next != indexes.end() && *next == last + 1) ++last;
    ranges.push_back(std::to_string(first));
    if (last > first) ranges.back() += (last == first + 1 ? "," : "-") + std::to_string(last);
  }
  return join(ranges, ",");
}

}  // namespace fauxlet::fakes::controllers
