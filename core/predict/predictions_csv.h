#pragma once

#include "core/predict/predictor.h"

// The answers as a table, with a line for each entry of each output's `top`.
namespace litelens {

inline constexpr std::string_view kPredictionsSuffix = "_predictions.csv";
inline constexpr std::string_view kPredictionsHeader =
    "sample,output,output_name,kind,rank,index,label,score,truth,left,top,right,bottom\n";

// "values", "classes", "mask", "detections" or "text"
std::string_view kind_name(OutputKind kind);

// At most `top` lines for each output.
std::string predictions_csv_lines(const Predictions& predictions, const Dataset& dataset,
                                  const Answer& answer, std::size_t top);

// The same for an activation that is no output, whose `output` is empty.
std::string activation_csv_lines(const std::string& sample, const Tensor& tensor,
                                 const OutputAnswer& values, std::size_t top);

}  // namespace litelens
