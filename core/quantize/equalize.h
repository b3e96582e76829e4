#pragma once

#include "core/base/progress.h"
#include "core/quantize/calibration.h"
#include "core/quantize/integer_choice.h"

namespace litelens {

// An activation has one scale for all its channels, so a weak channel gets few steps. This raises
// such channels in the layer that writes them, and lowers them again in those that read them. The
// graph's results stay the same. The factors are left in the draft's gains.
void equalize_channels(const Model& source, GraphDraft& draft, const FloatCauses& causes,
                       const Calibration& calibration, const Progress& progress);

}  // namespace litelens
