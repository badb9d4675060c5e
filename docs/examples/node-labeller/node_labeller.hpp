#pragma once

#include "fauxlet/core/process.hpp"

/// Labels each node on which some driver publishes devices.
fauxlet::Task<int> label_nodes(fauxlet::Process& process);
