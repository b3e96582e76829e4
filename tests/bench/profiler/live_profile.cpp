// What statistics and live snapshots, which the window asks for, add to the command line's work.
#include <chrono>
#include <cstdio>

#include "core/formats/open_model.h"
#include "core/profile/profiler.h"

int main(int argc, char** argv) try {
  using namespace litelens;
  require(argc == 3, "usage: bench_live_profile MODEL DATASET");
  const ModelPtr model = open_model(argv[1]);
  const Dataset dataset(input_specs(*model, 0), {.sources = {{argv[2]}}});
  int snapshots = 0;
  const auto seconds = [&](bool live) {
    ProfileListener listener;
    if (live) listener.on_snapshot = [&](const ProfilePtr&) { ++snapshots; };
    snapshots = 0;
    const auto start = std::chrono::steady_clock::now();
    run_profile(model, dataset, {.statistics = live}, listener);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  for (int round = 0; round < 3; ++round) {
    const double plain = seconds(false);
    const double live = seconds(true);
    fmt::print("plain {:.3f} s, live {:.3f} s ({:+.1f}%), {:.1f} snapshots a second\n", plain, live,
               (live / plain - 1) * 100, snapshots / live);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
