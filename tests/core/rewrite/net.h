#pragma once

#include <random>

#include "core/edit/edit.h"
#include "core/quantize/quantize.h"
#include "tests/support/files.h"
#include "tests/support/model_builder.h"

namespace litelens::test {

// A float graph with seeded weights, built from tensors that know their shapes.
class Net {
 public:
  struct Ref {
    int index = 0;
    Shape shape;
  };

  explicit Net(unsigned seed = 1) : random_(seed) {}

  Ref input(const Shape& shape, const std::string& extra = "");
  Ref constant(const Shape& shape, const std::vector<float>& values);
  Ref noise(const Shape& shape, float size = 1);
  Ref integers(const std::vector<std::int32_t>& values, Shape shape = {});

  Ref op(Op code, const std::vector<Ref>& inputs, const Shape& result,
         const std::string& options = "", int version = 1, Type type = Type::Float32);
  Ref unary(Op code, const Ref& input, const std::string& options = "") {
    return op(code, {input}, input.shape, options);
  }

  // Their channels are `octaves` apart in size at most.
  Ref conv(const Ref& input, std::int64_t channels, std::int64_t size = 1,
           const std::string& activation = "NONE", float octaves = 0);
  Ref depthwise(const Ref& input, std::int64_t multiplier = 1);
  Ref dense(const Ref& input, std::int64_t outputs);

  ModelPtr finish(const std::vector<Ref>& outputs);

  // From 0 to `count` - 1. The standard's distributions differ between libraries.
  std::int64_t pick(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }

  ModelBuilder builder;

 private:
  std::string next_name() { return "t" + std::to_string(names_++); }
  std::vector<float> uniform(std::int64_t count, float size);

  std::mt19937 random_;
  int names_ = 0;
};

Dataset random_data(const Model& model, std::int64_t samples, double min = -1, double max = 1);

// Into a folder that is gone afterwards.
QuantizeResult quantized(const ModelPtr& model, const QuantizeOptions& options = {},
                         std::int64_t samples = 20);
EditResult edited(const ModelPtr& model, const EditRequest& request);

// Writes it into the folder LITELENS_KEEP_MODELS, if that is set, for tests/bench/rewrite to try in
// real TensorFlow Lite.
void keep_for_oracle(const std::string& name, const Model& model);

double worst_db(const QuantizeResult& result);
std::vector<std::string> operator_names(const Model& model);
std::string bytes_of_model(const Model& model);

}  // namespace litelens::test
