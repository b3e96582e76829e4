#include "tests/fuzz/targets.h"

#include <array>

#include "core/base/error.h"

namespace litelens::test {

bool FuzzTarget::accepts(Bytes input) const {
  try {
    feed(input);
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::span<const FuzzTarget> fuzz_targets() {
  static constexpr std::array<FuzzTarget, 16> kTargets{{
      {"model", feed_model, model_seeds},
      {"graphdef", feed_graphdef, graphdef_seeds},
      {"metadata", feed_metadata, metadata_seeds},
      {"container", feed_container, container_seeds},
      {"c_array", feed_c_array, c_array_seeds},
      {"npy", feed_npy, npy_seeds},
      {"npz", feed_npz, npz_seeds},
      {"sound", feed_sound, sound_seeds},
      {"image", feed_image, image_seeds},
      {"table", feed_table, table_seeds},
      {"labels", feed_labels, label_seeds},
      {"truth", feed_truth, truth_seeds},
      {"profile_csv", feed_profile_csv, profile_csv_seeds},
      {"analysis", feed_analysis, analysis_seeds},
      {"run", feed_run, run_seeds},
      {"rewrite", feed_rewrite, model_seeds},
  }};
  return kTargets;
}

}  // namespace litelens::test
