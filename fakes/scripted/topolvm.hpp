#pragma once

#include "fauxlet/system.hpp"

namespace fauxlet::fakes::scripted {

/// The LVM operator's system, with stand-ins for the TopoLVM images that its DaemonSet runs. The node plugin also does
/// the work of TopoLVM's controller for its own node, and gets the rights for that.
System with_topolvm_stand_ins(System lvm_operator);

}  // namespace fauxlet::fakes::scripted
