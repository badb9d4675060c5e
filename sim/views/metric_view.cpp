#include <charconv>
#include <map>

#include "fauxlet/core/text.hpp"
#include "sim/run/runner.hpp"
#include "sim/views/view.hpp"

namespace fauxlet::sim {
namespace {

/// Takes `{a="1",b="2"}` off the front of a sample's line.
Json take_metric_labels(std::string_view& line) {
  Json labels = Json::map();
  if (!line.starts_with('{')) return labels;
  for (line.remove_prefix(1); !line.starts_with('}') && contains(line, "=\"");) {
    const std::size_t sign = line.find("=\"");
    std::string value;
    std::size_t end = sign + 2;
    for (; end < line.size() && line[end] != '"'; ++end) {
      const bool escaped = line[end] == '\\' && end + 1 < line.size();
      if (escaped) ++end;
      value += escaped && line[end] == 'n' ? '\n' : line[end];
    }
    labels.set(trim(line.substr(0, sign)), value);
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(", ", end + 1)));
  }
  line.remove_prefix(line.empty() ? 0 : 1);
  return labels;
}

/// The samples of a page in Prometheus's text format.
std::vector<Json> metric_samples(std::string_view page, const kube::Pod& pod) {
  std::vector<Json> samples;
  for (const std::string& text : split(page, '\n')) {
    std::string_view line = trim(text);
    if (line.empty() || line.starts_with('#')) continue;
    const std::string_view name = line.substr(0, line.find_first_of("{ "));
    line.remove_prefix(name.size());
    const Json labels = take_metric_labels(line);
    line = trim(line);
    double value = 0;
    if (std::from_chars(line.begin(), line.end(), value).ec != std::errc()) continue;
    samples.push_back(Json::map({{"labels", labels},
                                 {"name", name},
                                 {"namespace", pod.ns()},
                                 {"node", pod.node_name()},
                                 {"pod", pod.name()},
                                 {"value", value}}));
  }
  return samples;
}

/// Scrapes /metrics on every TCP port that a running pod declares.
class MetricView final : public View {
 public:
  static Shape shape() {
    static const Shape kShape = sketch_shape(
        "{name: string, labels: {'*': string}, value: number, pod: string, namespace: string, node: string}");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& /*cluster*/, const Json& /*pattern*/, const kube::Resource& /*resource*/) {
    return std::make_unique<MetricView>();
  }

  void gather(Runner& runner) override {
    samples_.clear();
    for (const kube::Pod pod : runner.cluster().objects().peek_all(kube::kPods)) {
      Machine* machine = runner.cluster().machine(pod.node_name());
      if (machine == nullptr || pod.phase() != "Running") continue;
      for (const Json& container : pod.all_containers()) {
        for (const Json& port : container["ports"].items()) scrape(runner, *machine, pod, port);
      }
    }
  }

  std::vector<kube::Key> subjects(bool /*all*/) override {
    std::vector<kube::Key> keys;
    for (const auto& [pod, samples] : samples_) keys.push_back(pod);
    return keys;
  }

  std::vector<Json> documents(const kube::Key& subject) override { return samples_[subject]; }
  void affected_by(const TraceEntry& /*entry*/, std::vector<kube::Key>& /*subjects*/) override {}
  bool untraced() const override { return true; }

 private:
  void scrape(Runner& runner, Machine& machine, const kube::Pod& pod, const Json& port) {
    if (port["protocol"] != "TCP") return;
    const auto number = static_cast<int>(port["containerPort"].integer());
    const Result<HttpResponse> page =
        runner.await(machine.runtime().http(runner.executor(), pod.uid(), number, {.path = "/metrics"}, 10s));
    if (!page || page->status != 200) return;
    for (Json& sample : metric_samples(page->body, pod)) samples_[pod.key()].push_back(std::move(sample));
  }

  std::map<kube::Key, std::vector<Json>> samples_;
};

}  // namespace

constinit const ViewType kMetricView{"metric", MetricView::shape, MetricView::open, true};

}  // namespace fauxlet::sim
