#pragma once

#include <functional>

#include "core/dataset/sources/array_fit.h"
#include "core/dataset/sources/file_reader.h"

namespace litelens {

// How the numbers of an array or a table become an input's values: turned, scaled as pixels, or
// converted to its type.
class ArrayConversion {
 public:
  // `first_values` is called only if it takes them to tell whether the numbers are pixels.
  ArrayConversion(Type type, const ArrayFit& fit, SourceContext& context,
                  const std::function<std::vector<double>()>& first_values);

  // `sample` comes with the bytes of one sample as the file has them.
  void apply(Sample& sample) const;

  // With `count`, `may_clip` and `applied` filled in.
  FileRun empty_run() const;

 private:
  void scale_pixels(Sample& sample) const;

  Type type_;
  ArrayFit fit_;
  const InputSpec* input_;
  const PixelScaler* scaler_ = nullptr;
};

// How many values that judgement looks at.
inline constexpr std::size_t kValuesThatShowPixels = 1 << 16;

// "input 'x' expects ..., or a stack of such samples along a first axis; <found>"
std::string misfit_text(const InputSpec& input, std::string_view found);

}  // namespace litelens
