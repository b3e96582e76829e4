#pragma once

#include <string>

#include "core/formats/writer/draft.h"

namespace litelens {

// TFLite Metadata matches inputs and outputs by position. Returns the entry with each description
// at its tensor's new position, and a blank one for a new port.
std::string follow_ports(Bytes entry, const Draft& draft);

}  // namespace litelens
