#pragma once

namespace fauxlet::fakes::host {

class Host;

/// Writes the files of the node's /proc that describe its processors, memory and running kernel, but for those that a
/// scenario has written. Only outside programs need them.
void write_proc_files(Host& host);

}  // namespace fauxlet::fakes::host
