#include "core/formats/tflite/option_schema.h"

#include <flatbuffers/reflection.h>
#include <tflite_bfbs_generated.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/base/text.h"
#include "core/model/operator_table.h"

namespace litelens {
namespace {

// The schema does not tie tables to operators. All but these are named after theirs.
constexpr std::pair<Op, std::string_view> kOddOptionTables[] = {
    {Op::AVERAGE_POOL_2D, "Pool2D"},
    {Op::L2_POOL_2D, "Pool2D"},
    {Op::MAX_POOL_2D, "Pool2D"},
    {Op::CONV_3D_TRANSPOSE, "Conv3D"},
    {Op::L2_NORMALIZATION, "L2Norm"},
    {Op::UNIDIRECTIONAL_SEQUENCE_RNN, "SequenceRNN"},
    {Op::MEAN, "Reducer"},
    {Op::SUM, "Reducer"},
    {Op::REDUCE_ALL, "Reducer"},
    {Op::REDUCE_ANY, "Reducer"},
    {Op::REDUCE_MAX, "Reducer"},
    {Op::REDUCE_MIN, "Reducer"},
    {Op::REDUCE_PROD, "Reducer"},
    {Op::MAXIMUM, "MaximumMinimum"},
    {Op::MINIMUM, "MaximumMinimum"},
    {Op::MULTINOMIAL, "Random"},
    {Op::RANDOM_STANDARD_NORMAL, "Random"},
    {Op::RANDOM_UNIFORM, "Random"},
};

const reflection::Schema& options_schema() {
  return *reflection::GetSchema(tflite::ModelBinarySchema::data());
}

const reflection::EnumVal* options_union_member(Op code) {
  const auto* odd = std::ranges::find(kOddOptionTables, code, [](auto row) { return row.first; });
  std::string wanted =
      ascii_lower(odd != std::end(kOddOptionTables) ? odd->second : builtin_name(code)) + "options";
  std::erase(wanted, '_');
  for (const char* name : {"tflite.BuiltinOptions", "tflite.BuiltinOptions2"}) {
    for (const auto* member : *options_schema().enums()->LookupByKey(name)->values()) {
      if (ascii_lower(member->name()->c_str()) == wanted) return member;
    }
  }
  return nullptr;
}

}  // namespace

std::string options_table_name(Op code) {
  const reflection::EnumVal* member = options_union_member(code);
  return member == nullptr ? "" : member->name()->str();
}

std::vector<OptionField> option_fields(Op code) {
  const reflection::EnumVal* member = options_union_member(code);
  if (member == nullptr) return {};
  const auto& stored = *options_schema().objects()->Get(member->union_type()->index())->fields();
  std::vector<const reflection::Field*> in_order(stored.begin(), stored.end());
  std::ranges::sort(in_order, {}, &reflection::Field::id);
  std::vector<OptionField> fields;
  for (const reflection::Field* field : in_order) {
    if (field->deprecated()) continue;
    fields.push_back({field->name()->str(), {}});
    if (field->type()->index() < 0) continue;
    const reflection::Enum& choices = *options_schema().enums()->Get(field->type()->index());
    if (choices.name()->str() == "tflite.TensorType") continue;  // Few of them ever fit.
    for (const auto* choice : *choices.values()) {
      fields.back().choices.push_back(choice->name()->str());
    }
  }
  return fields;
}

}  // namespace litelens
