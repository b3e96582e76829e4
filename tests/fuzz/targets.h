#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/bytes.h"

namespace litelens::test {

// Feeds any bytes to one part of the product. An Error is a fine answer; a crash, a hang, a
// sanitizer's report or any other exception is a fault.
struct FuzzTarget {
  const char* name;
  void (*feed)(Bytes);
  std::vector<std::string> (*seeds)();

  // False if the bytes were refused with an Error.
  bool accepts(Bytes input) const;
};

std::span<const FuzzTarget> fuzz_targets();

void feed_model(Bytes input);
void feed_graphdef(Bytes input);
void feed_metadata(Bytes input);
void feed_container(Bytes input);
void feed_c_array(Bytes input);
void feed_npy(Bytes input);
void feed_npz(Bytes input);
void feed_sound(Bytes input);
void feed_image(Bytes input);
void feed_table(Bytes input);
void feed_labels(Bytes input);
void feed_truth(Bytes input);
void feed_profile_csv(Bytes input);
void feed_analysis(Bytes input);

// A model, whose last bytes are also the values of its inputs.
void feed_run(Bytes input);

// A model, whose length chooses how it is quantized or edited.
void feed_rewrite(Bytes input);

std::vector<std::string> model_seeds();
std::vector<std::string> graphdef_seeds();
std::vector<std::string> metadata_seeds();
std::vector<std::string> container_seeds();
std::vector<std::string> c_array_seeds();
std::vector<std::string> npy_seeds();
std::vector<std::string> npz_seeds();
std::vector<std::string> sound_seeds();
std::vector<std::string> image_seeds();
std::vector<std::string> table_seeds();
std::vector<std::string> label_seeds();
std::vector<std::string> truth_seeds();
std::vector<std::string> profile_csv_seeds();
std::vector<std::string> analysis_seeds();
std::vector<std::string> run_seeds();

}  // namespace litelens::test
