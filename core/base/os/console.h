#pragma once

namespace litelens::os {

// On Windows, the window borrows the console of the prompt, to print help and errors. The prompt
// does not wait for it, so it must hand that back: Ctrl-C there is meant for other programs.
void leave_console();

}  // namespace litelens::os
