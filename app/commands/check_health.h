#pragma once

#include "app/command_line.h"

namespace litelens {

Command check_command();

}  // namespace litelens
