#include "core/formats/writer/option_tables.h"

#include <flatbuffers/reflection.h>
#include <tflite_bfbs_generated.h>

#include <map>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/tflite/option_schema.h"

namespace litelens {
namespace {

const reflection::EnumVal& options_member(const reflection::Schema& schema, const Operator& op) {
  const std::string wanted = options_table_name(op.code);
  for (const auto* member : *schema.enums()->LookupByKey("tflite.BuiltinOptions")->values()) {
    if (member->name()->str() == wanted) return *member;
  }
  fail("the options of {} cannot be written", printable(op.name));
}

}  // namespace

OptionTable encode_options(const Operator& op, flatbuffers::FlatBufferBuilder& builder) {
  if (op.options->is_null()) return {};
  const reflection::Schema& schema = *reflection::GetSchema(tflite::ModelBinarySchema::data());
  const reflection::EnumVal& member = options_member(schema, op);
  const auto& fields = *schema.objects()->Get(member.union_type()->index())->fields();

  std::map<const reflection::Field*, flatbuffers::Offset<flatbuffers::Vector<std::int32_t>>> lists;
  for (const reflection::Field* field : fields) {
    const Value& value = op.options[field->name()->c_str()];
    if (value.is_null() || field->type()->element() != reflection::Int) continue;
    const std::vector<std::int64_t> wide = value.integers();
    lists[field] = builder.CreateVector(std::vector<std::int32_t>(wide.begin(), wide.end()));
  }
  const flatbuffers::uoffset_t start = builder.StartTable();
  for (const reflection::Field* field : fields) {
    const Value& value = op.options[field->name()->c_str()];
    if (value.is_null()) continue;
    const auto add = [&]<typename T>(T) {
      builder.AddElement(field->offset(), static_cast<T>(value.integer()),
                         static_cast<T>(field->default_integer()));
    };
    const reflection::BaseType type = field->type()->base_type();
    if (lists.contains(field)) {
      builder.AddOffset(field->offset(), lists.at(field));
    } else if (type == reflection::Float) {
      builder.AddElement(field->offset(), static_cast<float>(value.real()));
    } else if (type == reflection::Int) {
      add(std::int32_t{});
    } else {
      require(type == reflection::Byte || type == reflection::Bool,
              "the option {} of {} cannot be written", field->name()->c_str(), op.name);
      add(std::int8_t{});
    }
  }
  return {static_cast<std::uint8_t>(member.value()), builder.EndTable(start)};
}

}  // namespace litelens
