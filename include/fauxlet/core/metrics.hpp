#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace fauxlet {

using MetricLabels = std::map<std::string, std::string>;

/// A counter or a gauge: one value for each set of labels.
class Metric {
 public:
  void set(double value, const MetricLabels& labels = {});
  void add(double amount, const MetricLabels& labels = {});
  /// Forgets every series, as before setting a gauge afresh for the objects that still exist.
  void clear() { series_.clear(); }

 private:
  friend class Metrics;
  std::map<MetricLabels, double> series_;
};

class Histogram {
 public:
  void observe(double value);

 private:
  friend class Metrics;
  std::vector<double> bounds_;
  /// Of the values up to each bound.
  std::vector<std::int64_t> counts_;
  std::int64_t count_ = 0;
  double sum_ = 0;
};

/// A program's metrics. References stay good as long as this does, and asking for a name again gives the same one.
class Metrics {
 public:
  Metric& counter(std::string_view name, std::string_view help);
  Metric& gauge(std::string_view name, std::string_view help);
  /// `bounds` rise.
  Histogram& histogram(std::string_view name, std::string_view help, std::vector<double> bounds);

  /// Prometheus's text format, for `/metrics`.
  std::string text() const;

 private:
  struct Family {
    std::string type;
    std::string help;
    Metric metric;
    Histogram histogram;
  };

  Family& family(std::string_view name, std::string_view type, std::string_view help);

  std::map<std::string, Family> families_;
};

}  // namespace fauxlet
