#pragma once

// Comes before every source on macOS, whose limit on a command line has the name of an operator.
#include <climits>

#undef ARG_MAX
