#pragma once

#include "fauxlet/plugin/csi.hpp"
#include "src/wire/proto/csi.pb.h"
#include "src/wire/proto/method.hpp"

namespace fauxlet::wire::proto {

void write(const plugin::CsiNodeInfo& info, CsiNodeInfo& message);
void read(const CsiNodeInfo& message, plugin::CsiNodeInfo& info);
void write(const plugin::CsiNodeCapabilities& capabilities, CsiNodeCapabilities& message);
void read(const CsiNodeCapabilities& message, plugin::CsiNodeCapabilities& capabilities);
void write(const plugin::CsiStageRequest& request, CsiStageRequest& message);
void read(const CsiStageRequest& message, plugin::CsiStageRequest& request);
void write(const plugin::CsiPublishRequest& request, CsiPublishRequest& message);
void read(const CsiPublishRequest& message, plugin::CsiPublishRequest& request);
void write(const plugin::CsiVolumePath& place, CsiVolumePath& message);
void read(const CsiVolumePath& message, plugin::CsiVolumePath& place);

}  // namespace fauxlet::wire::proto
