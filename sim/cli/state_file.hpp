#pragma once

#include <string>

#include "sim/cli/output_file.hpp"
#include "sim/scenario/scenario.hpp"

namespace fauxlet::sim {

/// The file of `serve --state`, which no other `serve` may use meanwhile.
class StateFile {
 public:
  /// Throws InputError if the path holds anything but a saved state.
  explicit StateFile(const std::string& path);

  const OutputFile& file() const { return file_; }
  /// True if it holds what a `serve` without a scenario saved, which such a `serve` can take up again.
  bool is_of_default_cluster() const { return of_default_cluster_; }
  /// Throws InputError if saving the scenario's cluster would lose objects that the file holds.
  void require_applied_by(const Scenario& scenario) const;
  /// Throws InputError.
  void save(const std::string& objects, bool of_default_cluster) const;

 private:
  OutputFile file_;
  wire::Descriptor reservation_;
  bool of_default_cluster_ = false;
};

}  // namespace fauxlet::sim
