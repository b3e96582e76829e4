#include "core/formats/writer/newer_fields.h"

#include <flatbuffers/reflection.h>
#include <fmt/format.h>
#include <metadata_bfbs_generated.h>
#include <tflite_bfbs_generated.h>

namespace litelens {
namespace {

class NewerFieldFinder {
 public:
  explicit NewerFieldFinder(const std::uint8_t* binary_schema)
      : schema_(*reflection::GetSchema(binary_schema)) {}

  std::string in_root(Bytes verified) const {
    return in_table(*schema_.root_table(),
                    *flatbuffers::GetRoot<flatbuffers::Table>(verified.data()));
  }

 private:
  static std::string_view short_name(const reflection::Object& object) {
    const std::string_view name = object.name()->c_str();
    return name.substr(name.rfind('.') + 1);
  }

  std::string in_table(const reflection::Object& object, const flatbuffers::Table& table) const {
    // A vtable holds its own size, the table's, and then an offset for each field.
    const std::size_t slots =
        flatbuffers::ReadScalar<flatbuffers::voffset_t>(table.GetVTable()) / 2;
    for (std::size_t slot = 2 + object.fields()->size(); slot < slots; ++slot) {
      if (table.CheckField(static_cast<flatbuffers::voffset_t>(2 * slot))) {
        return fmt::format("field {} of its {} table", slot - 2, short_name(object));
      }
    }
    for (const reflection::Field* field : *object.fields()) {
      if (field->deprecated() || !table.CheckField(field->offset())) continue;
      if (std::string found = in_field(*field, table); !found.empty()) return found;
    }
    return {};
  }

  std::string in_field(const reflection::Field& field, const flatbuffers::Table& table) const {
    const reflection::Type& type = *field.type();
    const auto object = [&](int index) -> const reflection::Object& {
      return *schema_.objects()->Get(index);
    };
    if (type.base_type() == reflection::Obj) {
      return in_table(object(type.index()), *flatbuffers::GetFieldT(table, field));
    }
    if (type.base_type() == reflection::Union) {
      const int tag = table.GetField<std::uint8_t>(field.offset() - 2, 0);
      if (tag == 0) return {};
      const auto* member = schema_.enums()->Get(type.index())->values()->LookupByKey(tag);
      if (member == nullptr) return fmt::format("kind {} of {}", tag, field.name()->c_str());
      return in_table(object(member->union_type()->index()), *flatbuffers::GetFieldT(table, field));
    }
    if (type.base_type() != reflection::Vector || type.element() != reflection::Obj) return {};
    const auto& items =
        *flatbuffers::GetFieldV<flatbuffers::Offset<flatbuffers::Table>>(table, field);
    for (const flatbuffers::Table* item : items) {
      if (std::string found = in_table(object(type.index()), *item); !found.empty()) return found;
    }
    return {};
  }

  const reflection::Schema& schema_;
};

}  // namespace

std::string newer_model_field(Bytes model) {
  return NewerFieldFinder(tflite::ModelBinarySchema::data()).in_root(model);
}

std::string newer_metadata_field(Bytes metadata) {
  return NewerFieldFinder(tflite_metadata::ModelMetadataBinarySchema::data()).in_root(metadata);
}

}  // namespace litelens
