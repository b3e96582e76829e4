#pragma once

// What only Windows needs, beside os.h.
namespace litelens::os {

// A program without a console of its own borrows that of the prompt, to print help and errors. The
// prompt does not wait for it, so it must leave before it stays: Ctrl-C there is meant for others.
void leave_console();

}  // namespace litelens::os
