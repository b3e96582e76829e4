#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/command_line.h"
#include "core/dataset/dataset.h"

namespace litelens {

// The flags that describe a dataset, shared by every command that takes one.
struct DatasetFlags {
  std::vector<std::string> dataset;
  std::string source;
  std::optional<bool> use_random_data;
  std::optional<std::int64_t> random_samples;
  std::optional<double> random_min;
  std::optional<double> random_max;
  std::vector<std::string> input_shapes;
  std::string normalize;
  std::string mean;
  std::string deviation;
  bool bgr = false;
  bool channels_first = false;
  bool channels_last = false;
  std::string resize;
  std::string resize_filter;
  int sample_rate = 0;
  bool skip_bad = false;

  bool names_a_dataset() const { return !dataset.empty() || use_random_data.value_or(false); }
};

// The command's `run` must keep `flags` alive.
void add_dataset_arguments(Command& command, DatasetFlags& flags);

DatasetRequest dataset_request(const DatasetFlags& flags, const std::vector<InputSpec>& inputs);

// Opens the dataset and prints the binding to stderr. An error says which flags would help.
Dataset open_dataset(const DatasetFlags& flags, const std::vector<InputSpec>& inputs,
                     const std::stop_token& stop, const std::vector<StateLink>& state_links = {});

}  // namespace litelens
