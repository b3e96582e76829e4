#include "core/formats/graphdef/attributes.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/base/limits.h"
#include "core/formats/graphdef/data_types.h"
#include "core/formats/protobuf/wire_fields.h"

namespace litelens::graphdef {
namespace {

// The fields of an AttrValue. Its list has the same up to kTensor.
enum AttributeField : std::uint32_t {
  kList = 1,
  kText,
  kInteger,
  kReal,
  kFlag,
  kDataType,
  kShape,
  kTensor,
  kPlaceholder,
  kFunction,
  kFunctionInList = 9,
};

Value whole_attribute(std::uint32_t field, std::uint64_t number) {
  const auto integer = static_cast<std::int64_t>(number);
  if (field == kInteger) return {integer};
  if (field == kFlag) return {number != 0};
  const std::string_view name = data_type(integer).name;
  return {Value::Enum{integer, name.empty() ? std::to_string(number) : std::string(name)}};
}

class AttributeDecoder {
 public:
  explicit AttributeDecoder(CopyBudget& budget) : budget_(budget) {}

  Value::Map map(Bytes message, std::uint32_t number, int depth) {
    require(depth <= limits::kAttributeDepth,
            "its attributes nest more than {} deep, which is the limit.", limits::kAttributeDepth);
    std::vector<std::pair<std::string_view, Bytes>> entries;
    while (const auto field = next_field(message)) {
      if (!field->is_delimited(number)) continue;
      budget_.spend(sizeof(Field));
      entries.emplace_back(as_text(delimited_field(field->bytes, 1)),
                           delimited_field(field->bytes, 2));
    }
    std::ranges::stable_sort(entries, {}, [](const auto& entry) { return entry.first; });
    Value::Map fields;
    fields.reserve(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      // Of a repeated key, the last counts.
      if (i + 1 < entries.size() && entries[i + 1].first == entries[i].first) continue;
      fields.push_back({std::string(entries[i].first), value(entries[i].second, depth)});
    }
    return fields;
  }

  std::vector<std::string_view> functions;

 private:
  Value value(Bytes message, int depth) {
    Value::List members;
    while (const auto field = next_field(message)) {
      if (field->is_delimited(kList)) {
        members.push_back(list(field->bytes, depth));
      } else if (field->is_delimited(kPlaceholder)) {
        members.push_back({fmt::format("${}", as_text(field->bytes))});
      } else if (field->is_delimited(kFunction)) {
        members.push_back(function(field->bytes, depth));
      } else {
        append_items(*field, members);
      }
    }
    return members.empty() ? Value() : std::move(members.back());
  }

  Value list(Bytes message, int depth) {
    Value::List items;
    while (const auto field = next_field(message)) {
      if (field->is_delimited(kFunctionInList)) {
        items.push_back(function(field->bytes, depth));
      } else {
        append_items(*field, items);
      }
    }
    return {std::move(items)};
  }

  Value function(Bytes message, int depth) {
    budget_.spend(sizeof(Field));
    const std::string_view name = as_text(delimited_field(message, 1));
    if (depth == 0) functions.push_back(name);
    Value::Map bound = map(message, 2, depth + 1);
    if (bound.empty()) return {std::string(name)};
    Value::Map call{{"function", {std::string(name)}}};
    call.push_back({"attributes", {std::move(bound)}});
    return {std::move(call)};
  }

  void append_items(const WireField& field, Value::List& items) {
    const auto append = [&](Value item) {
      budget_.spend(sizeof(Value));
      items.push_back(std::move(item));
    };
    if (field.number == kInteger || field.number == kFlag || field.number == kDataType) {
      each_varint(field, [&](std::uint64_t each) { append(whole_attribute(field.number, each)); });
    } else if (field.number == kReal) {
      const Bytes reals = fixed_values(field, sizeof(float));
      for (std::size_t at = 0; at < reals.size(); at += sizeof(float)) {
        append({double{load<float>(reals, at)}});
      }
    } else if (field.is_delimited(kText)) {
      append({std::string(as_text(field.bytes))});
    } else if (field.is_delimited(kShape)) {
      append(decode_shape(field.bytes, budget_));
    } else if (field.is_delimited(kTensor)) {
      append({field.bytes});
    }
  }

  CopyBudget& budget_;
};

}  // namespace

Attributes decode_attributes(Bytes message, std::uint32_t number, CopyBudget& budget) {
  AttributeDecoder decoder(budget);
  Value values{decoder.map(message, number, 0)};
  return {std::move(values), std::move(decoder.functions)};
}

Value decode_shape(Bytes message, CopyBudget& budget) {
  constexpr std::uint32_t kDimension = 2;
  constexpr std::uint32_t kUnknownRank = 3;
  Value::List sizes;
  while (auto field = next_field(message)) {
    if (field->is_varint(kUnknownRank) && field->varint != 0) return {};
    if (!field->is_delimited(kDimension)) continue;
    std::int64_t size = 0;
    while (const auto part = next_field(field->bytes)) {
      if (part->is_varint(1)) size = static_cast<std::int64_t>(part->varint);
    }
    budget.spend(sizeof(Value));
    sizes.push_back({size});
  }
  return {std::move(sizes)};
}

}  // namespace litelens::graphdef
