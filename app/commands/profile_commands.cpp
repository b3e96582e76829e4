#include "app/commands/commands.h"

namespace litelens {

void add_profile_commands(std::vector<Command>& /*commands*/) {}

}  // namespace litelens
