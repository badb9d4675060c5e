#pragma once

#include "reports/run_record.hpp"

namespace fauxlet::sim {

class Runner;

/// Tells of a run's failure, and serves its cluster as it stands, with the nodes' files and the logs in a folder, until
/// Ctrl-C. Its time stands still meanwhile, so nothing reacts to what a client changes.
void keep_cluster(Runner& runner, const reports::RunRecord& record);

}  // namespace fauxlet::sim
