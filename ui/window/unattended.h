#pragma once

#include "ui/window/application.h"

namespace litelens::ui {

class MainWindow;
class Workspace;

// Shows the window, waits until it has drawn its models, and saves the pictures that were asked
// for.
void save_pictures(MainWindow& window, Workspace& workspace, const WindowRequest& request,
                   const std::stop_token& stop);

}  // namespace litelens::ui
