#include "app/commands/commands.h"

namespace litelens {

void add_check_commands(std::vector<Command>& /*commands*/) {}

}  // namespace litelens
