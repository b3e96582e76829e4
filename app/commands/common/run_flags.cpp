#include "app/commands/common/run_flags.h"

#include "core/run/state.h"
#include "core/run/worker_pool.h"

namespace litelens {

void RunFlags::add_to(Command& command) {
  command.arguments.insert(
      command.arguments.end(),
      {{"--keep-state", &options.keep_state,
        "Carry recurrent state from sample to sample, on one thread"},
       {"--feed-state", &feed_state,
        "Feed an output into an input for the next sample; auto pairs them by shape",
        "OUTPUT=INPUT|auto"},
       {"--threads", &options.threads,
        "Worker threads (default: what the cores and the memory allow)", "N"}});
  add_dataset_arguments(command, dataset);
}

Dataset RunFlags::open_dataset_for(const Model& model, int subgraph,
                                   const std::stop_token& stop) const {
  require(options.threads >= 0 && options.threads <= kMostThreads,
          "--threads takes 1 to {}, or 0 for as many as fit, not {}", kMostThreads,
          options.threads);
  require_runnable(model, subgraph);
  const Subgraph& graph = model.subgraphs[subgraph];
  std::vector<StateLink> links;
  try {
    links = parse_state_links(graph, feed_state);
  } catch (const Error& error) {
    fail("--feed-state: {}", error.what());
  }
  for (const StateLink& link : links)
    print_note("state is fed back: " + state_link_text(graph, link));
  if (const auto warning = missing_state_warning(model, subgraph, links);
      warning && options.keep_state) {
    print_note(fmt::format("warning: --keep-state: {}{}", *warning,
                           likely_state_links(graph).empty() ? "" : "; see --feed-state"));
  }
  return open_dataset(dataset, inputs_without_state(input_specs(model, subgraph), links), stop,
                      links);
}

}  // namespace litelens
