#include "app/commands/commands.h"
#include "app/commands/common/listing.h"
#include "app/commands/common/model_arguments.h"
#include "core/formats/open_model.h"

namespace litelens {

Command models_command() {
  struct Options {
    ModelArguments model;
    bool json = false;
  };
  const auto options = std::make_shared<Options>();
  return {.name = "models",
          .summary = "List the models inside an archive or app, for --entry",
          .arguments = {options->model.path_argument(), {"--json", &options->json, "Print JSON"}},
          .run = [options](const std::stop_token& stop) {
            print_named_sizes("models", list_models(options->model.path, {stop}), options->json);
            return kExitSuccess;
          }};
}

}  // namespace litelens
