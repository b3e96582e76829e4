#include "app/commands/check_compare.h"
#include "app/commands/check_health.h"
#include "app/commands/commands.h"

namespace litelens {

void add_check_commands(std::vector<Command>& commands) {
  commands.push_back(check_command());
  commands.push_back(compare_command());
}

}  // namespace litelens
