#pragma once

#include "core/model/capabilities.h"
#include "ui/theme/empty_state.h"

namespace litelens::ui {

// Stands in for a panel that does not apply to the model: why not, and the call that converts it.
class UnavailablePanel : public EmptyState {
 public:
  UnavailablePanel(const Unavailable& why, QWidget* parent);
};

}  // namespace litelens::ui
