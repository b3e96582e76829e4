#include "app/commands/common/model_arguments.h"

#include "core/base/text.h"
#include "core/formats/open_model.h"

namespace litelens {

Command::Argument ModelArguments::path_argument() {
  return {.name = "MODEL",
          .target = &path,
          .help = "A .tflite, .pb or .pbmm file, or an archive, app or C array that holds one",
          .required = true};
}

Command::Argument ModelArguments::entry_argument() {
  return {"--entry", &entry, "Which model to open, if the file holds several", "NAME"};
}

Command::Argument ModelArguments::subgraph_argument() {
  return {"--subgraph", &subgraph, "The subgraph, by index (default 0)", "N"};
}

ModelPtr ModelArguments::open(const std::stop_token& stop) const {
  return open_model(path, entry, {.stop = stop});
}

ModelPtr ModelArguments::open_for(Capability needed, const std::stop_token& stop) const {
  ModelPtr model = open(stop);
  require_capability(*model, needed);
  return model;
}

int ModelArguments::subgraph_of(const Model& model) const {
  const int index = subgraph.value_or(0);
  require(index >= 0 && index < std::ssize(model.subgraphs),
          "{} has {}, so there is no subgraph {}. They are numbered from 0.",
          printable(model.source.label()), counted(model.subgraphs.size(), "subgraph"), index);
  return index;
}

}  // namespace litelens
