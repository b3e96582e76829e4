#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/model/shape.h"

// What a model answered to one sample, small enough to keep for a hundred thousand of them.
namespace litelens {

struct ClassScore {
  std::int32_t index = 0;
  float score = 0;
};

// In shares of the model's input, from its top left corner.
struct DetectedBox {
  float left = 0;
  float top = 0;
  float right = 0;
  float bottom = 0;
  ClassScore found;
};

enum class OutputKind : std::uint8_t {
  Values,
  Classes,
  Mask,        // A class for each pixel. A class's score is its share of the pixels.
  Detections,  // The boxes of a detector. Its other outputs are Values.
  Text,
};

struct OutputAnswer {
  OutputKind kind = OutputKind::Values;
  std::int64_t size = 0;

  // The best first. For Values, the highest of them. NaN is never among them.
  std::vector<ClassScore> top;

  std::vector<float> first_values;  // Of Values.
  std::vector<DetectedBox> boxes;   // The best first.
  std::string text;                 // The first string of Text, cut short.
};

struct Answer {
  std::size_t sample = 0;
  std::vector<OutputAnswer> outputs;  // Of a model with very many, see AnswerOptions.
};

struct ClassMask {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> classes;  // Row by row.
};

}  // namespace litelens
