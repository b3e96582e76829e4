#include "app/commands/commands.h"

namespace litelens {

void add_inspect_commands(std::vector<Command>& /*commands*/) {}

}  // namespace litelens
