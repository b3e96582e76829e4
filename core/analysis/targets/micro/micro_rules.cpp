#include "core/analysis/targets/micro/micro_rules.h"

#include "core/analysis/targets/conditions.h"
#include "core/analysis/targets/micro/micro_conditions.h"

namespace litelens::micro {
namespace {

using enum Type;
using Rules = std::vector<Rule>;

constexpr std::string_view kConvertAgain =
    "No converter writes such an operator: convert the model again.";
constexpr std::string_view kOtherType =
    "Convert with full int8 quantization and int8 or float inputs and outputs, or leave this "
    "operator in float32.";
constexpr std::string_view kOtherIndexType =
    "Cast to int32 in the source model; for tf.argmax, pass output_type=tf.int32.";
constexpr std::string_view kNoHybrid =
    "Quantize the activations too, with a representative dataset, or leave the weights in float32.";
constexpr std::string_view kLowerRank =
    "Merge axes with a reshape before it, and undo that after it.";
constexpr std::string_view kFixedShapes =
    "TFLite Micro keeps the shapes that the file stores: fix every input dimension, the batch too, "
    "and convert again.";
constexpr std::string_view kQuantizeAgain =
    "Quantize the model again with a current converter, which gives the scales that the kernel "
    "needs.";

constexpr std::string_view kMicroLstm = "UNIDIRECTIONAL_SEQUENCE_LSTM";
constexpr std::string_view kMicroLayers = "CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED";
constexpr std::string_view kMicroDetection = "custom:TFLite_Detection_PostProcess";
constexpr std::string_view kMicroBinary =
    "ADD DIV FLOOR_DIV FLOOR_MOD MAXIMUM MINIMUM MUL SQUARED_DIFFERENCE SUB";
constexpr std::string_view kMicroComparisons =
    "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL NOT_EQUAL LOGICAL_AND LOGICAL_OR";
constexpr std::string_view kMicroActivations =
    "CEIL ELU EXP FLOOR HARD_SWISH L2_NORMALIZATION LEAKY_RELU LOGISTIC LOG_SOFTMAX NEG RELU RELU6 "
    "ROUND TANH";
constexpr std::string_view kMicroElementwise = "ABS COS LOG LOGICAL_NOT RSQRT SIN SQRT SQUARE";

// Builds the table. What only Invoke() meets does no harm in a subgraph that nothing calls.
class RuleWriter {
 public:
  explicit RuleWriter(const ModelFacts& facts) : facts_(facts) {}

  Rules write() && {
    add_missing_kernels();
    add_operands();
    add_value_types();
    add_other_types();
    add_ranks();
    add_scales();
    add_shapes_and_options();
    add_wrong_results();
    add_special_builds();
    return std::move(rules_);
  }

 private:
  Condition when_invoked(Condition condition) const {
    return
        [&reached = facts_.calls.reached, condition = std::move(condition)](const Operands& node) {
          return reached[&node.graph() - node.model().subgraphs.data()] ? condition(node) : "";
        };
  }

  // The rows that follow have this id and fix.
  void begin(std::string_view id, std::string_view fix, Effect effect = Effect::Whole) {
    row_ = {.id = id, .fix = fix, .effect = effect};
  }

  void on_load(std::string_view operators, Condition condition) {
    rules_.push_back({row_.id, operators, std::move(condition), row_.fix, row_.effect});
  }

  void on_invoke(std::string_view operators, Condition condition) {
    on_load(operators, when_invoked(std::move(condition)));
  }

  void add_missing_kernels() {
    const auto missing = [&](std::string_view operators, std::string_view fix) {
      begin("micro-unsupported", fix);
      on_load(operators, no_kernel);
    };
    missing("Flex", "Express it in builtin operators, and convert without SELECT_TF_OPS.");
    missing("DENSIFY", "Convert without the sparsity optimization.");
    missing("GELU", "Use the tanh form, written out in MUL, ADD and TANH, or another activation.");
    missing("SELECT", "Use tf.where on operands that broadcast, which gives SELECT_V2.");
    missing("TILE", "Broadcast instead, or concatenate the copies.");
    missing("RANGE REDUCE_PROD", "Fix every input dimension, so that the converter folds it.");
    missing("COMPLEX_ABS IMAG REAL RFFT2D custom:AudioSpectrogram custom:Mfcc",
            "Compute the features in the app, or with TFLite Micro's Signal operators.");
    missing(
        "BIDIRECTIONAL_SEQUENCE_LSTM BIDIRECTIONAL_SEQUENCE_RNN LSTM RNN "
        "UNIDIRECTIONAL_SEQUENCE_RNN",
        "Use a Keras LSTM with a fixed batch, which fuses into UNIDIRECTIONAL_SEQUENCE_LSTM, or "
        "unroll it.");
    missing("NON_MAX_SUPPRESSION_V4 NON_MAX_SUPPRESSION_V5 TOPK_V2",
            "Cut the model before it, and do this step in the app.");
    missing("STABLEHLO_COMPOSITE",
            "Convert without the composite, so that its decomposition is inlined.");
    missing("custom:DISPATCH_OP custom:edgetpu-custom-op",
            "Use the model as it was before it was compiled for an accelerator.");
    missing("*",
            "Express it in supported operators, or write a kernel and add it to the resolver.");
  }

  void add_operands() {
    begin("micro-damaged", kConvertAgain);
    on_load("*", is_damaged);
    on_load("*", has_custom_options);
    for (const auto operators : {kMicroLayers, kMicroBinary, kMicroComparisons}) {
      on_load(operators, needs_inputs({1}));
    }
    on_load(
        "ARG_MAX ARG_MIN BATCH_MATMUL CUMSUM EMBEDDING_LOOKUP GATHER GATHER_ND MEAN MIRROR_PAD "
        "PRELU REDUCE_ALL REDUCE_MAX REDUCE_MIN REVERSE_V2 SUM",
        needs_inputs({1}));
    on_load("DYNAMIC_UPDATE_SLICE SELECT_V2 SLICE SVDF TRANSPOSE_CONV", needs_inputs({1, 2}));
    on_load("MIRROR_PAD PAD PADV2", values_per_axis(1, 2));
    on_load("SLICE TRANSPOSE", values_per_axis(1, 1));
    on_load("DYNAMIC_UPDATE_SLICE", values_per_axis(2, 1));
    on_load("SVDF", needs_variables({4}));
    on_load(kMicroLstm, needs_variables({18, 19}));

    begin("micro-operands", "Give it a bias of zeros.");
    on_load("SVDF", needs_inputs({3}));

    begin("micro-lstm", "Use a plain LSTM with all four gates, as Keras makes it.");
    on_load(kMicroLstm, lstm_variant);
    on_load(kMicroLstm, conditions::inputs_between(24, 24));
    on_load(kMicroLstm, needs_inputs({2, 3, 4, 5, 6, 7, 8, 12, 13, 14, 15}));

    begin("micro-intermediates",
          "Remove the operator's intermediates, or give them the shape [0].");
    on_load("*", has_intermediates);
    begin("micro-operands", "Concatenate in groups of at most 10.");
    on_load("CONCATENATION", conditions::inputs_between(1, 10));

    begin("micro-constant",
          "Fix every input dimension, so that the converter folds it to a constant.");
    on_load("FILL SPLIT", needs_constants({0}));
    on_load("BROADCAST_TO EXPAND_DIMS PAD PADV2 RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR TRANSPOSE",
            needs_constants({1}));
    on_load("SPLIT_V", needs_constants({2}));
    on_load("STRIDED_SLICE", needs_constants({1, 2, 3}));
  }

  void add_value_types() {
    const Types f{Float32};
    const Types f8{Float32, Int8};
    const Types f16{Float32, Int8, Int16};
    const Types f32{Float32, Int8, Int16, Int32};
    const Types f64{Float32, Int8, Int16, Int32, Int64};

    begin("micro-type", "Convert without float16 quantization: keep float32, or quantize to int8.");
    on_load("DEQUANTIZE", type_among(0, {Int8, Int16, UInt8}));

    begin("micro-type", kOtherType);
    on_load("CEIL COS EXP L2_POOL_2D LOG ROUND SIN SQRT SQUARE", type_among(0, f));
    on_invoke("FLOOR FLOOR_DIV FLOOR_MOD NEG", type_among(0, f));
    on_load("ADD_N CUMSUM DEPTH_TO_SPACE GATHER GATHER_ND L2_NORMALIZATION SPACE_TO_DEPTH SVDF",
            type_among(0, f8));
    on_invoke(
        "ARG_MAX ARG_MIN BATCH_TO_SPACE_ND ELU HARD_SWISH LOG_SOFTMAX MIRROR_PAD REDUCE_MAX "
        "REDUCE_MIN RESIZE_BILINEAR SPACE_TO_BATCH_ND",
        type_among(0, f8));
    on_load("ABS AVERAGE_POOL_2D BATCH_MATMUL CONV_2D MAX_POOL_2D RSQRT SOFTMAX",
            type_among(0, f16));
    on_invoke(
        "DEPTHWISE_CONV_2D EXPAND_DIMS FULLY_CONNECTED LEAKY_RELU LOGISTIC MEAN PRELU RELU "
        "RELU6 RESIZE_NEAREST_NEIGHBOR SUM TANH TRANSPOSE UNIDIRECTIONAL_SEQUENCE_LSTM",
        type_among(0, f16));
    on_invoke("ADD DYNAMIC_UPDATE_SLICE MUL PAD PADV2 SPLIT_V SQUARED_DIFFERENCE SUB UNPACK",
              type_among(0, f32));
    on_invoke("MAXIMUM MINIMUM PACK", type_among(0, f64));
    on_invoke("DIV", type_among(0, {Float32, Int8, Int32}));
    on_invoke("SLICE STRIDED_SLICE", type_among(0, {Float32, Int8, Int16, Int32, Bool}));
    on_load("CONCATENATION", type_among(0, {Float32, Int8, Int16, Int32, Int64, Bool}));
    on_load("REVERSE_V2", type_among(0, {Float32, Int8, Int16, Int32, Int64, UInt8, Bool}));
    on_invoke("EQUAL NOT_EQUAL", type_among(0, {Float32, Int8, Int32, Int64, Bool}));
    on_invoke("GREATER", type_among(0, f64));
    on_invoke("GREATER_EQUAL LESS LESS_EQUAL ZEROS_LIKE",
              type_among(0, {Float32, Int8, Int32, Int64}));
    on_load("LOGICAL_AND LOGICAL_NOT LOGICAL_OR REDUCE_ALL SELECT_V2 IF", type_among(0, {Bool}));
    on_invoke("CAST", type_among(0, {Float32, Int8, Int16, Int32, UInt32, Bool}));
    on_invoke("CAST", type_among(kResult, {Float32, Int8, Int16, Int32, UInt32}));
    on_load("QUANTIZE", type_among(0, {Float32, Int8, Int16, Int32, UInt8}));
    on_invoke("QUANTIZE", quantize_pair);
    on_load("DEQUANTIZE", type_among(kResult, f));
    on_load("EMBEDDING_LOOKUP", type_among(1, f8));
    on_load("EMBEDDING_LOOKUP", type_among(kResult, f8));
    on_invoke("FILL", type_among(1, {Float32, Int8, Int32}));
    on_invoke("SELECT_V2", type_among(1, f16));
    on_invoke("SPLIT", type_among(1, f32));
    on_invoke("TRANSPOSE_CONV", type_among(2, f16));
    on_invoke(kMicroDetection, type_among(0, f));
    on_invoke(kMicroDetection, type_among(1, f));
    on_load("custom:CIRCULAR_BUFFER", type_among(0, {Int8}));
    on_load(
        "custom:SignalDelay custom:SignalEnergy custom:SignalFftAutoScale custom:SignalFramer "
        "custom:SignalStacker custom:SignalWindow",
        type_among(0, {Int16}));
    on_load(
        "custom:SignalFilterBank custom:SignalFilterBankLog custom:SignalPCAN "
        "custom:SignalFilterBankSpectralSubtraction",
        type_among(0, {UInt32}));
    on_load("custom:SignalFilterBankSquareRoot", type_among(0, {UInt64}));
    on_load("custom:SignalIrfft custom:SignalRfft", type_among(0, {Float32, Int16, Int32}));
    on_load("custom:SignalOverlapAdd", type_among(0, {Float32, Int16}));
  }

  void add_other_types() {
    begin("micro-hybrid", kNoHybrid);
    on_load(kMicroLayers, weights_fit(0, {Int8, Int4}));
    on_load("TRANSPOSE_CONV", weights_fit(2, {Int8}));
    on_load("SVDF", weights_fit(0, {Int8}));
    on_load("BATCH_MATMUL", types_alike(0, 1));
    on_invoke(kMicroLstm, [](const Operands& node) {
      return node.input(0).type == Float32 ? "" : weights_fit(0, {Int8})(node);
    });

    begin("micro-type", kOtherIndexType);
    on_invoke("ARG_MAX ARG_MIN SHAPE", type_among(kResult, {Int32}));
    on_invoke("ARG_MAX ARG_MIN", type_among(1, {Int32}));
    on_load(
        "CUMSUM EXPAND_DIMS GATHER GATHER_ND MEAN PAD PADV2 REDUCE_ALL REDUCE_MAX REDUCE_MIN "
        "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR REVERSE_V2 STRIDED_SLICE SUM",
        type_among(1, {Int32}));
    on_invoke("BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND", type_among(1, {Int32}));
    on_load("STRIDED_SLICE", type_among(2, {Int32}));
    on_load("STRIDED_SLICE", type_among(3, {Int32}));
    on_load("SLICE", types_alike(1, 2));
    on_load("EMBEDDING_LOOKUP", type_among(0, {Int32}));
    on_load("BROADCAST_ARGS", type_among(0, {Int32, Int64}));
    on_load("BROADCAST_TO SLICE", type_among(1, {Int32, Int64}));

    begin("micro-type", kOtherType);
    for (const auto operators : {kMicroLayers, kMicroElementwise}) {
      on_load(operators, types_alike(0, kResult));
    }
    on_load(
        "BATCH_MATMUL ELU L2_NORMALIZATION LEAKY_RELU LOGISTIC LOG_SOFTMAX PAD PADV2 RESHAPE "
        "SLICE SVDF TANH TRANSPOSE UNIDIRECTIONAL_SEQUENCE_LSTM",
        types_alike(0, kResult));
    on_load("ADD_N CONCATENATION DIV FLOOR_DIV FLOOR_MOD", all_types_alike);
    on_load("BROADCAST_ARGS MUL SQUARED_DIFFERENCE", types_alike(0, 1));
    on_load("SVDF", bias_fits(0, 3, {}));
    on_load("SELECT_V2", types_alike(1, 2));
    on_load(kMicroLstm, type_among(19, {Float32, Int16}));
    on_load("PRELU", [](const Operands& node) {
      return node.output().type == Int16 ? type_among(1, {Int8})(node) : "";
    });
    on_invoke("CONV_2D", [](const Operands& node) {
      return node.input(0).type == Int16 ? type_among(2, {Int32, Int64})(node) : "";
    });
  }

  void add_ranks() {
    begin("micro-rank", kLowerRank);
    on_load(
        "CONV_2D DEPTHWISE_CONV_2D AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D DEPTH_TO_SPACE "
        "SPACE_TO_DEPTH RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR",
        rank_between(0, 4, 4));
    on_load("BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND", rank_between(0, 3, 4));
    on_load("L2_NORMALIZATION STRIDED_SLICE", rank_between(0, 0, 4));
    on_invoke("PRELU", conditions::ranks_up_to(4));
    on_load("BROADCAST_TO PAD PADV2 SLICE TRANSPOSE", conditions::ranks_up_to(5));
    on_load("BATCH_MATMUL", rank_between(0, 2, 5));
    on_load("BATCH_MATMUL", rank_between(1, 2, 5));
    on_load(kMicroLstm, rank_between(0, 3, 3));
    on_load("SVDF", rank_between(0, 2, 2));
    on_load("BROADCAST_ARGS EMBEDDING_LOOKUP", rank_between(0, 1, 1));
    on_load(kMicroDetection, rank_between(0, 3, 3));
    on_load("SOFTMAX CUMSUM", rank_between(0, 1, 6));
    on_load("CONCATENATION EXPAND_DIMS REVERSE_V2", conditions::ranks_up_to(6));
    on_load("SQUEEZE", rank_between(0, 0, 8));
    for (const auto operators : {kMicroBinary, kMicroComparisons, kMicroActivations}) {
      on_invoke(operators, conditions::ranks_up_to(6));
    }
    on_invoke(
        "ADD_N ARG_MAX ARG_MIN CAST DEQUANTIZE DYNAMIC_UPDATE_SLICE FILL FULLY_CONNECTED "
        "MIRROR_PAD QUANTIZE SELECT_V2 ZEROS_LIKE",
        conditions::ranks_up_to(6));
  }

  void add_scales() {
    begin("micro-quantization", kQuantizeAgain);
    on_load("CONV_2D DEPTHWISE_CONV_2D", needs_scale({0, 1}));
    on_load("TRANSPOSE_CONV", needs_scale({1, 2}));
    on_load("ADD DIV SQUARED_DIFFERENCE SUB", needs_scale({0, 1, kResult}));
    on_load("LOG_SOFTMAX RSQRT SOFTMAX", needs_scale({0}));
    on_load("CONV_2D DEPTHWISE_CONV_2D QUANTIZE RSQRT", needs_scale({kResult}));
    on_load("ABS", [](const Operands& node) {
      const bool is_plain_int16 = node.input(0).type == Int16 && !node.input(0).is_quantized();
      return is_plain_int16 ? "" : needs_scale({0, kResult})(node);
    });
    on_load("QUANTIZE", one_scale(kResult));
    on_load("ADD DIV SUB", quantized_int32);
    on_load("FULLY_CONNECTED", dense_scales);
    on_load("EMBEDDING_LOOKUP", embedding_zero_point);
    on_load(
        "ABS BATCH_MATMUL CONCATENATION LOGISTIC MUL RELU RSQRT SOFTMAX SQUARED_DIFFERENCE TANH",
        int16_zero_points);
    on_invoke("SUB", int16_zero_points);
    on_load("CONCATENATION", quantized_like_result({Int8}, {}));
    on_load("PADV2", quantized_like_result({Int8}, {2}));
    on_load("AVERAGE_POOL_2D MAX_POOL_2D", quantized_like_result({Int8, Int16}, {0}, 1e-6));
    on_invoke("REDUCE_MAX REDUCE_MIN", quantized_like_result({Int8}, {0}));
    on_load("SOFTMAX", fixed_result(Int8, Int8, 1.0 / 256, -128, 0));
    on_load("SOFTMAX", fixed_result(Int8, Int16, 1.0 / 65536, -32768, 0.001));
    on_load("SOFTMAX", fixed_result(Int16, Int16, 1.0 / 32768, 0, 0.001));
    on_load("LOG_SOFTMAX", fixed_result(Int8, Int8, 1.0 / 16, 127, 0));
    on_load("LOGISTIC TANH", fixed_result(Int16, Int16, 1.0 / 32768, 0, 0.0007));
    on_load("LOGISTIC", logistic_zero_point);
    on_load("HARD_SWISH", hard_swish_scales);

    begin("micro-quantization", "Clip its input in the source model, and quantize again.");
    on_load("LOGISTIC TANH", int16_curve_scales);
  }

  void add_shapes_and_options() {
    begin("micro-option", "Apply the activation as an operator of its own.");
    on_load("CONCATENATION L2_NORMALIZATION", fused_activation);
    begin("micro-option", "Choose one of the two.");
    on_load("RESIZE_BILINEAR", both_resize_modes);
    begin("micro-option", "Reverse one axis at a time.");
    on_invoke("REVERSE_V2", scattered_reverse_axes);
    begin("micro-option", "Give an index for every axis, and add axes with a reshape.");
    on_load("STRIDED_SLICE", slice_masks);

    begin("micro-stored-shape", kFixedShapes);
    on_load("*", empty_result);
    on_load("BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND", rank_between(kResult, 3, 4));
    on_load("DEPTH_TO_SPACE L2_POOL_2D SPACE_TO_DEPTH", rank_between(kResult, 4, 4));
    on_load("EMBEDDING_LOOKUP", stored_too_small);
    on_load("BROADCAST_TO FILL PAD PADV2 STRIDED_SLICE SVDF UNIDIRECTIONAL_SEQUENCE_LSTM",
            stored_shape_differs);
    on_load("BATCH_MATMUL SELECT_V2", computed_count_differs);
    on_load("EXPAND_DIMS RESHAPE", stored_count_differs);
    on_invoke("ARG_MAX ARG_MIN", computed_count_differs);
    on_invoke(
        "AVERAGE_POOL_2D CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED MAX_POOL_2D RESIZE_BILINEAR "
        "RESIZE_NEAREST_NEIGHBOR TRANSPOSE_CONV",
        stored_ends_differ);
    on_invoke(kMicroBinary, unbroadcast_count_differs);
    on_invoke(kMicroComparisons, unbroadcast_count_differs);
    on_invoke(kMicroActivations, stored_count_differs);
    on_invoke(
        "CAST CONCATENATION CUMSUM DEQUANTIZE QUANTIZE SOFTMAX SPLIT SPLIT_V SQUEEZE UNPACK "
        "ZEROS_LIKE",
        stored_count_differs);
  }

  void add_wrong_results() {
    constexpr auto kWrong = Effect::Wrong;
    begin("micro-stored-shape", kFixedShapes, kWrong);
    on_invoke("*", computed_count_differs);
    on_invoke(kMicroElementwise, stored_count_differs);
    on_invoke("PACK TRANSPOSE", stored_count_differs);

    begin("micro-type", kOtherType, kWrong);
    on_invoke(kMicroBinary, all_types_alike);
    on_invoke(kMicroComparisons, types_alike(0, 1));
    begin("micro-type", kOtherIndexType, kWrong);
    on_invoke("TRANSPOSE", type_among(1, {Int32}));

    begin("micro-quantization", "Fuse it into the layer before it, or give both ends one scale.",
          kWrong);
    on_invoke("RELU6", quantized_like_result({Int8, Int16}, {0}, 1e-9));
    begin(
        "micro-quantization",
        "Fix the input size, so that the dilated convolution is fused; or pad with PAD before it.",
        kWrong);
    on_invoke("SPACE_TO_BATCH_ND", pads_with_raw_zeros);

    begin("micro-option", "Apply the activation with MAXIMUM and MINIMUM.", kWrong);
    on_invoke("ADD", [](const Operands& node) {
      const bool ignored = node.output().type == Int32 && !fused_activation(node).empty();
      return ignored ? "ignores its fused activation on int32" : "";
    });
    begin("micro-stored-shape",
          "Write the shapes of its four outputs into the file; it overruns them otherwise.",
          kWrong);
    on_invoke(kMicroDetection, no_room_for_boxes);
    begin("micro-option", "Export with max_classes_per_detection 1.", kWrong);
    on_invoke(kMicroDetection, several_classes_a_box);

    begin("micro-storage", "Convert without buffer offsets, external weights and sparsity.",
          kWrong);
    on_invoke("*", weights_outside(facts_.layout));
    on_invoke("*", sparse_weights);
    begin("micro-compression", "Leave this tensor out when you compress the model.", kWrong);
    on_invoke("*", compressed_inputs(false));

    begin("micro-per-channel", "Quantize this tensor with one scale, or the whole model to int8.",
          kWrong);
    on_invoke("DEQUANTIZE", one_scale(0));
    on_invoke("BATCH_MATMUL EMBEDDING_LOOKUP PRELU", one_scale(1));

    begin("micro-hybrid", kNoHybrid, kWrong);
    on_invoke(kMicroLstm, weights_fit(0, {Int8}));

    begin("micro-bias-type", "Convert with the usual bias: int32 for int8, and int64 for int16.",
          kWrong);
    on_invoke("CONV_2D FULLY_CONNECTED", bias_fits(0, 2, {Int32, Int64}));
    on_invoke("DEPTHWISE_CONV_2D", bias_fits(0, 2, {Int64}));
    on_invoke("TRANSPOSE_CONV", bias_fits(2, 3, {Int16, Int64}));
  }

  void add_special_builds() {
    begin("micro-compression",
          "Build the library with USE_TFLM_COMPRESSION. Any other build takes the packed bytes for "
          "weights, without complaint.",
          Effect::Note);
    on_load("*", compressed_inputs(true));
    begin("micro-ethos-u",
          "Build the library with CO_PROCESSOR=ethos_u, for a device that has one.", Effect::Note);
    on_load("custom:ethos-u",
            [](const Operands&) { return "has a kernel only in a build for Ethos-U"; });
  }

  const ModelFacts& facts_;
  Rule row_;
  Rules rules_;
};

}  // namespace

RuleTable micro_rules(const ModelFacts& facts) { return RuleTable(RuleWriter(facts).write()); }

}  // namespace litelens::micro
