#include <charconv>
#include <map>

#include "fauxlet/core/text.hpp"
#include "sim/views/scraper.hpp"
#include "sim/views/task_runner.hpp"
#include "sim/views/view.hpp"
#include "sim/world/cluster.hpp"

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

class MetricView final : public View {
 public:
  explicit MetricView(Json pattern) : pattern_(std::move(pattern)) {}

  static Shape shape() {
    static const Shape kShape = sketch_shape(
        "{name: string, labels: {'*': string}, value: number, pod: string, namespace: string, node: string}");
    return kShape;
  }

  static std::unique_ptr<View> open(Cluster& /*cluster*/, const Json& pattern, const kube::Resource& /*resource*/) {
    return std::make_unique<MetricView>(pattern);
  }

  void gather(TaskRunner& runner) override {
    samples_.clear();
    gaps_.clear();
    std::vector<std::string> failures;
    bool any_page = false;
    for (const kube::Pod pod : runner.cluster().objects().peek_all(kube::kPods)) {
      if (!leaves_room_for(pattern_, "pod", pod.name()) || !leaves_room_for(pattern_, "namespace", pod.ns()) ||
          !leaves_room_for(pattern_, "node", pod.node_name()))
        continue;
      for (const Scrape& scrape : scraper_.scrape(runner, pod)) {
        any_page = any_page || scrape.page;
        if (!scrape.page) (scrape.has_metrics ? gaps_ : failures).push_back(scrape.page.error().message);
        for (Json& sample : metric_samples(scrape.page.value_or(""), pod))
          samples_[pod.key()].push_back(std::move(sample));
      }
    }
    if (any_page) return;
    gaps_.insert(gaps_.begin(),
                 "no running pod served /metrics on a port that it declares, or that a Service leads to");
    gaps_.insert(gaps_.end(), failures.begin(), failures.end());
    gaps_.resize(std::min(gaps_.size(), kMostGapsShown));
  }

  std::vector<kube::Key> subjects(bool /*all*/) override {
    std::vector<kube::Key> keys;
    for (const auto& [pod, samples] : samples_) keys.push_back(pod);
    return keys;
  }

  std::vector<Json> documents(const kube::Key& subject) override { return samples_[subject]; }
  void affected_by(const TraceEntry& /*entry*/, std::vector<kube::Key>& /*subjects*/) override {}
  bool untraced() const override { return true; }
  std::vector<std::string> gaps() const override { return gaps_; }

 private:
  static constexpr std::size_t kMostGapsShown = 6;

  Json pattern_;
  Scraper scraper_;
  std::vector<std::string> gaps_;
  std::map<kube::Key, std::vector<Json>> samples_;
};

}  // namespace

constinit const ViewType kMetricView{"metric", MetricView::shape, MetricView::open, true};

}  // namespace fauxlet::sim
