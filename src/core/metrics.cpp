#include "fauxlet/core/metrics.hpp"

#include <fmt/format.h>

#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet {

namespace {

std::string escape_metric_text(std::string_view text) {
  return replace_all(replace_all(text, "\\", "\\\\"), "\n", "\\n");
}

std::string format_metric_labels(const MetricLabels& labels) {
  std::vector<std::string> pairs;
  for (const auto& [name, value] : labels) {
    pairs.push_back(fmt::format("{}=\"{}\"", name, replace_all(escape_metric_text(value), "\"", "\\\"")));
  }
  return pairs.empty() ? "" : "{" + join(pairs, ",") + "}";
}

}  // namespace

void Metric::set(double value, const MetricLabels& labels) { series_[labels] = value; }

void Metric::add(double amount, const MetricLabels& labels) { series_[labels] += amount; }

void Histogram::observe(double value) {
  for (std::size_t bucket = 0; bucket < bounds_.size(); ++bucket) {
    if (value <= bounds_[bucket]) ++counts_[bucket];
  }
  ++count_;
  sum_ += value;
}

Metrics::Family& Metrics::family(std::string_view name, std::string_view type, std::string_view help) {
  return families_.try_emplace(std::string(name), Family{std::string(type), std::string(help), {}, {}}).first->second;
}

Metric& Metrics::counter(std::string_view name, std::string_view help) { return family(name, "counter", help).metric; }

Metric& Metrics::gauge(std::string_view name, std::string_view help) { return family(name, "gauge", help).metric; }

Histogram& Metrics::histogram(std::string_view name, std::string_view help, std::vector<double> bounds) {
  Histogram& histogram = family(name, "histogram", help).histogram;
  if (histogram.bounds_.empty()) {
    histogram.counts_.resize(bounds.size());
    histogram.bounds_ = std::move(bounds);
  }
  return histogram;
}

std::string Metrics::text() const {
  std::string text;
  for (const auto& [name, family] : families_) {
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, escape_metric_text(family.help), family.type);
    for (const auto& [labels, value] : family.metric.series_) {
      text += fmt::format("{}{} {}\n", name, format_metric_labels(labels), value);
    }
    if (family.type != "histogram") continue;
    const Histogram& histogram = family.histogram;
    for (std::size_t bucket = 0; bucket < histogram.bounds_.size(); ++bucket) {
      text += fmt::format("{}_bucket{{le=\"{}\"}} {}\n", name, histogram.bounds_[bucket], histogram.counts_[bucket]);
    }
    text += fmt::format("{0}_bucket{{le=\"+Inf\"}} {1}\n{0}_sum {2}\n{0}_count {1}\n", name, histogram.count_,
                        histogram.sum_);
  }
  return text;
}

}  // namespace fauxlet
