// Real TFLite Micro was run on each case, and ran or refused it as is expected here.
#include <gmock/gmock.h>

#include "core/analysis/targets/micro/micro.h"
#include "core/base/error.h"
#include "tests/core/targets/sketch.h"
#include "tests/support/model_builder.h"

namespace litelens::test {
namespace {

struct MicroCase {
  std::string expected;  // "runs", the id that stops it, or "wrong" and the id.
  std::string line;
};

std::string micro_outcome(const Model& model) {
  const MicroVerdict verdict = predict_micro(model);
  EXPECT_EQ(verdict.arena.has_value(), verdict.runs);
  std::optional<TargetWarning> first;
  if (!verdict.model_warnings.empty()) first = verdict.model_warnings[0].warning;
  for (const SubgraphVerdict& subgraph : verdict.subgraphs) {
    for (const NodeVerdict& node : subgraph.nodes) {
      if (!first && node.warning) first = *node.warning;
    }
  }
  if (!first) return "runs";
  EXPECT_FALSE(first->fix.empty());
  return fmt::format("{}{}", verdict.runs ? "wrong " : "", first->rule);
}

TEST(MicroRules, EachRuleOnBothSides) {
  const std::string conv = " Conv2DOptions {stride_w: 1, stride_h: 1}";
  const std::string slice = " StridedSliceOptions {end_mask: 31}";
  const std::vector<MicroCase> cases = {
      {"micro-unsupported", "GELU f[4] > f[4]"},
      {"micro-unsupported", "MyOp f[4] > f[4]"},
      {"runs", "ADD i[4] i[4] > i[4] AddOptions {}"},
      {"micro-type", "ADD l[4] l[4] > l[4] AddOptions {}"},
      {"wrong micro-option", "ADD i[4] i[4] > i[4] AddOptions {fused_activation_function: RELU}"},
      {"runs", "ADD f[1,1,1,1,2,2] f[2] > f[1,1,1,1,2,2] AddOptions {}"},
      {"micro-rank", "ADD f[1,1,1,1,1,2,2] f[2] > f[1,1,1,1,1,2,2] AddOptions {}"},
      {"runs", "ABS f[1,1,1,1,1,2,2] > f[1,1,1,1,1,2,2]"},
      {"micro-stored-shape", "ADD f[4] f[4] > f[] AddOptions {}"},
      {"wrong micro-stored-shape", "ADD f[3,4] f[4] > f[1,4] AddOptions {}"},
      {"micro-stored-shape", "RELU f[0,4] > f[0,4]"},
      {"micro-quantization", "ADD q[4]^ q[4] > q[4] AddOptions {}"},
      {"runs", "CONV_2D q[1,4,4,1] #q[2,1,1,1]* - > q[1,4,4,2]" + conv},
      {"runs", "CONV_2D q[1,4,4,1] #n[2,1,1,1] - > q[1,4,4,2]" + conv},
      {"micro-hybrid", "CONV_2D f[1,4,4,1] #q[2,1,1,1] - > f[1,4,4,2]" + conv},
      {"micro-type", "CONV_2D u[1,4,4,1] #u[2,1,1,1] - > u[1,4,4,2]" + conv},
      {"micro-stored-shape", "CONV_2D f[1,4,4,1] #f[2,1,1,1] - > f[1,4,4,3]" + conv},
      {"wrong micro-stored-shape", "CONV_2D f[1,4,4,1] #f[2,1,1,1] - > f[1,1,1,2]" + conv},
      {"wrong micro-bias-type", "CONV_2D q[1,4,4,1] #q[2,1,1,1] #l[2] > q[1,4,4,2]" + conv},
      {"runs", "FULLY_CONNECTED q[1,4] #q[2,4]* - > q[1,2] FullyConnectedOptions {}"},
      {"micro-quantization", "FULLY_CONNECTED q[1,4] #n[2,4]* - > q[1,2] FullyConnectedOptions {}"},
      {"runs", "DEQUANTIZE #q[2,2] > f[2,2]"},
      {"wrong micro-per-channel", "DEQUANTIZE #q[2,2]* > f[2,2]"},
      {"micro-type", "DEQUANTIZE #h[2,2] > f[2,2]"},
      {"runs", "QUANTIZE q[4] > u[4]"},
      {"micro-type", "QUANTIZE f[4] > u[4]"},
      {"runs", "ARG_MAX f[1,4] #i[]=1 > i[1] ArgMaxOptions {output_type: INT32}"},
      {"micro-type", "ARG_MAX f[1,4] #i[]=1 > l[1] ArgMaxOptions {output_type: INT64}"},
      {"runs", "TRANSPOSE f[2,3] #i[2]=1,0 > f[3,2]"},
      {"micro-constant", "TRANSPOSE f[2,3] i[2] > f[3,2]"},
      {"runs", "STRIDED_SLICE f[2,3] #i[2]=0,1 #i[2]=0 #i[2]=1 > f[2,2]" + slice},
      {"micro-stored-shape", "STRIDED_SLICE f[2,3] #i[2]=0,1 #i[2]=0 #i[2]=1 > f[1,2]" + slice},
      {"micro-rank", "STRIDED_SLICE f[1,1,1,1,2] #i[5]=0 #i[5]=0 #i[5]=1 > f[1,1,1,1,2]" + slice},
      {"runs", "CONCATENATION x:f[1] x x x x x x x x x > f[10] ConcatenationOptions {}"},
      {"micro-operands",
       "CONCATENATION x:f[1] x x x x x x x x x x > f[11] ConcatenationOptions {}"},
      {"micro-option",
       "CONCATENATION x:f[1] x > f[2] ConcatenationOptions {fused_activation_function: RELU}"},
      {"micro-quantization", "SOFTMAX q[1,4] > q[1,4] SoftmaxOptions {beta: 1}"},
      {"micro-quantization", "LOGISTIC q[4] > q[4]"},
      {"runs", "REVERSE_V2 f[2,2,2] #i[2]=1,2 > f[2,2,2]"},
      {"micro-option", "REVERSE_V2 f[2,2,2] #i[2]=0,2 > f[2,2,2]"},
      {"runs", "SVDF f[1,2] #f[3,2] #f[3,2] #f[3] ~f[1,6] > f[1,3] SVDFOptions {rank: 1}"},
      {"micro-operands", "SVDF f[1,2] #f[3,2] #f[3,2] - ~f[1,6] > f[1,3] SVDFOptions {rank: 1}"},
  };
  for (const auto& [expected, line] : cases)
    EXPECT_EQ(micro_outcome(*sketch({line})), expected) << line;
}

TEST(MicroRules, UncalledSubgraphNeedsKernelsButIsNeverInvoked) {
  EXPECT_EQ(micro_outcome(*sketch({"ABS f[4] > f[4]", "--", "NEG i[4] > i[4]"})), "runs");
  EXPECT_EQ(micro_outcome(*sketch({"ABS f[4] > f[4]", "--", "GELU f[4] > f[4]"})),
            "micro-unsupported");
  EXPECT_EQ(micro_outcome(*sketch(
                {"CALL_ONCE > CallOnceOptions {init_subgraph_index: 1}", "--", "NEG i[4] > i[4]"})),
            "micro-type");
}

TEST(MicroRules, ScalesDecideWhetherAnActivationIsRight) {
  const auto outcome = [](Op code, Type type, double from, double to) {
    const auto scale = [](double value) {
      return fmt::format("quantization: {{scale: [{}], zero_point: [0]}}", value);
    };
    ModelBuilder builder;
    builder.op(code, {builder.input("x", type, {4}, scale(from))},
               {builder.tensor("y", type, {4}, scale(to))});
    return micro_outcome(*builder.build());
  };
  EXPECT_EQ(outcome(Op::RELU6, Type::Int8, 0.01, 0.01), "runs");
  EXPECT_EQ(outcome(Op::RELU6, Type::Int8, 0.1, 0.05), "wrong micro-quantization");
  EXPECT_EQ(outcome(Op::TANH, Type::Int16, 2.6, 0x1p-15), "runs");
  EXPECT_EQ(outcome(Op::TANH, Type::Int16, 2.7, 0x1p-15), "micro-quantization");
}

TEST(MicroRules, AStringStopsItEvenIfNothingReadsIt) {
  ModelBuilder builder;
  builder.output(builder.input("x", Type::Float32, {4}));
  builder.tensor("loose", Type::String, {1});
  EXPECT_EQ(micro_outcome(*builder.build()), "micro-tensor-type");
}

}  // namespace
}  // namespace litelens::test
