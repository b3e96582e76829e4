#include <algorithm>
#include <array>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/graphdef/attributes.h"
#include "core/formats/graphdef/data_types.h"
#include "core/formats/graphdef/graph_context.h"
#include "core/formats/protobuf/wire_fields.h"

namespace litelens::graphdef {
namespace {

struct TensorMessage {
  Bytes whole;
  std::int64_t type_code = 0;
  Bytes shape;
  Bytes content;
};

TensorMessage split_tensor_message(Bytes message) {
  TensorMessage parts{.whole = message};
  while (const auto field = next_field(message)) {
    if (field->is_varint(1)) parts.type_code = static_cast<std::int64_t>(field->varint);
    if (field->is_delimited(2)) parts.shape = field->bytes;
    if (field->is_delimited(4)) parts.content = field->bytes;
  }
  return parts;
}

void add_fault(Tensor& tensor, Fault::Kind kind, std::string message) {
  tensor.faults.edit().push_back({kind, std::move(message)});
}

// False if its values cannot be read. Until they are, it is a constant that lists none.
bool describe_constant(std::int64_t type_code, const Value& sizes, Tensor& tensor) {
  const DataType type = data_type(type_code);
  tensor.type = type.type;
  tensor.is_abridged = true;
  if (type.type == Type::Unknown) {
    add_fault(tensor, Fault::Kind::UnknownType,
              fmt::format("its type, {}, is not one that LiteLens reads.",
                          type.name.empty() ? fmt::format("number {}", type_code)
                                            : std::string(type.name)));
  }
  set_shape(tensor, sizes);
  if (tensor.faults.empty() && (tensor.is_shape_unknown || tensor.is_dynamic())) {
    add_fault(tensor, Fault::Kind::BadShape, "it is a constant, but its shape is left open.");
  }
  return tensor.faults.empty() && type.list != ValueList::None;
}

// TensorFlow gives even a 4-bit value a byte.
std::size_t stored_width(Type type) { return std::max(1, type_bits(type) / 8); }

Bytes keep_decoded(Model& model, std::string values) {
  if (values.empty()) return {};
  return model.decoded_values.emplace_back(SharedBytes::own(std::move(values))).view;
}

// A spare nibble repeats the last value, as whatever follows it does.
std::string packed_nibbles(Bytes values) {
  std::string packed;
  for (std::size_t i = 0; i < values.size(); i += 2) {
    const std::byte high = values[std::min(i + 1, values.size() - 1)];
    packed += static_cast<char>((values[i] & std::byte{0x0F}) | high << 4);
  }
  return packed;
}

// As TensorFlow Lite stores them: their count, where each starts and the last ends, their bytes.
std::string string_table(const std::vector<Bytes>& strings) {
  if (strings.empty()) return {};
  std::string table;
  const auto append_word = [&](std::uint64_t number) {
    const std::array word{static_cast<std::uint32_t>(number)};
    table += as_text(std::as_bytes(std::span(word)));
  };
  append_word(strings.size());
  std::uint64_t offset = 4 * (strings.size() + 2);
  for (const Bytes text : strings) {
    append_word(offset);
    offset += text.size();
  }
  require(offset <= UINT32_MAX, "one of its constants has more than 4 GiB of strings, the limit.");
  append_word(offset);
  for (const Bytes text : strings) table += as_text(text);
  return table;
}

// Every length comes first, and then all the bytes.
std::optional<std::vector<Bytes>> strings_in_content(Bytes content, std::size_t count,
                                                     CopyBudget& budget) {
  if (count > content.size()) return std::nullopt;
  budget.spend(count * (sizeof(Bytes) + sizeof(std::uint64_t)));
  std::vector<std::uint64_t> lengths;
  while (lengths.size() < count) {
    const auto length = take_varint(content);
    if (!length) return std::nullopt;
    lengths.push_back(*length);
  }
  std::vector<Bytes> strings;
  for (const std::uint64_t length : lengths) {
    if (length > content.size()) return std::nullopt;
    strings.push_back(content.first(length));
    content = content.subspan(length);
  }
  if (!content.empty()) return std::nullopt;
  return strings;
}

void read_strings(GraphContext& context, const TensorMessage& message, std::size_t count,
                  Tensor& tensor) {
  std::vector<Bytes> strings;
  if (message.content.empty()) {
    for (Bytes rest = message.whole; const auto field = next_field(rest);) {
      if (!field->is_delimited(static_cast<std::uint32_t>(ValueList::Strings))) continue;
      context.budget.spend(sizeof(Bytes));
      if (strings.size() < count) strings.push_back(field->bytes);
    }
  } else if (auto found = strings_in_content(message.content, count, context.budget)) {
    strings = std::move(*found);
  } else {
    return add_fault(tensor, Fault::Kind::BadBuffer,
                     fmt::format("its content does not hold {}.", counted(count, "string")));
  }
  tensor.data = keep_decoded(context.model, string_table(strings));
  tensor.is_abridged = strings.size() < count || count == 0;
}

// 0 for a list of varints.
std::size_t fixed_entry_bytes(ValueList list) {
  if (list == ValueList::Floats || list == ValueList::FloatPairs) return sizeof(float);
  if (list == ValueList::Doubles || list == ValueList::DoublePairs) return sizeof(double);
  return list == ValueList::Float8s ? 1 : 0;
}

// As raw elements. One packed run of floats stays in the file.
Bytes listed_values(GraphContext& context, const TensorMessage& message) {
  const DataType type = data_type(message.type_code);
  const std::size_t entry_bytes = fixed_entry_bytes(type.list);
  const std::size_t width = stored_width(type.type);
  Bytes first_run;
  std::string joined;
  for (Bytes rest = message.whole; const auto field = next_field(rest);) {
    if (field->number != static_cast<std::uint32_t>(type.list)) continue;
    if (entry_bytes == 0) {
      each_varint(*field, [&](std::uint64_t number) {
        context.budget.spend(width);
        const std::array<std::uint64_t, 1> word{type.type == Type::Bool && number > 1 ? 1 : number};
        joined += as_text(std::as_bytes(std::span(word)).first(width));
      });
    } else if (first_run.empty()) {
      first_run = fixed_values(*field, entry_bytes);
    } else {
      if (joined.empty()) joined = as_text(first_run);
      joined += as_text(fixed_values(*field, entry_bytes));
    }
  }
  return joined.empty() ? first_run : keep_decoded(context.model, std::move(joined));
}

// `values` may be fewer or more than the tensor has.
void attach_values(Model& model, Bytes values, std::size_t count, Tensor& tensor) {
  const std::size_t width = stored_width(tensor.type);
  const std::size_t listed = std::min(count, values.size() / width);
  tensor.data = values.first(listed * width);
  if (type_bits(tensor.type) < 8) tensor.data = keep_decoded(model, packed_nibbles(tensor.data));
  tensor.is_abridged = listed < count || count == 0;
}

void add_length_fault(Tensor& tensor, std::string_view holder, std::size_t bytes) {
  const std::uint64_t count = element_count(tensor.shape).value_or(0);
  add_fault(tensor, Fault::Kind::BadBuffer,
            fmt::format("its {} has {}, but {} of {} need {}. Freeze the graph again.", holder,
                        counted(bytes, "byte"), counted(count, "value"), type_name(tensor.type),
                        with_commas(count * stored_width(tensor.type))));
}

}  // namespace

void set_shape(Tensor& tensor, const Value& sizes) {
  tensor.is_shape_unknown = !std::holds_alternative<Value::List>(sizes.data);
  if (tensor.is_shape_unknown) return;
  if (sizes.items().size() > limits::kTensorRank) {
    tensor.is_shape_unknown = true;
    return add_fault(tensor, Fault::Kind::BadShape,
                     fmt::format("its rank of {} is past the limit of {}.", sizes.items().size(),
                                 limits::kTensorRank));
  }
  tensor.has_shape = tensor.has_rank = true;
  tensor.shape = sizes.integers();
  if (std::ranges::count(tensor.shape, -1) > 0) {
    tensor.shape_signature = tensor.shape;
    std::ranges::replace(tensor.shape, -1, 1);
  }
  if (!element_count(tensor.shape)) {
    add_fault(tensor, Fault::Kind::BadShape,
              fmt::format("its shape {} is negative or holds more than {} values.",
                          shape_text(tensor.shape), with_commas(limits::kTensorValues)));
  }
}

void read_constant(GraphContext& context, Bytes tensor_proto, Tensor& tensor) {
  const TensorMessage message = split_tensor_message(tensor_proto);
  const Value sizes = decode_shape(message.shape, context.budget);
  if (!describe_constant(message.type_code, sizes, tensor)) return;
  const auto count = static_cast<std::size_t>(*element_count(tensor.shape));
  if (tensor.type == Type::String) return read_strings(context, message, count, tensor);
  if (message.content.empty()) {
    attach_values(context.model, listed_values(context, message), count, tensor);
  } else if (message.content.size() == count * stored_width(tensor.type)) {
    attach_values(context.model, message.content, count, tensor);
  } else {
    add_length_fault(tensor, "content", message.content.size());
  }
}

void read_mapped_constant(const GraphContext& context, const Value& attributes, Tensor& tensor) {
  if (!describe_constant(attributes["dtype"].integer(), attributes["shape"], tensor)) return;
  const std::string_view name = attributes["memory_region_name"].text();
  const auto region = context.regions.find(name);
  const auto count = static_cast<std::size_t>(*element_count(tensor.shape));
  if (region == context.regions.end()) {
    add_fault(tensor, Fault::Kind::BadBuffer,
              fmt::format("its values are in {}, which this file does not hold.", printable(name)));
  } else if (type_bits(tensor.type) < 8) {
    add_fault(tensor, Fault::Kind::BadBuffer,
              fmt::format("a region cannot hold values of type {}.", type_name(tensor.type)));
  } else if (region->second.size() < count * stored_width(tensor.type)) {
    add_length_fault(tensor, "region", region->second.size());
  } else {
    attach_values(context.model, region->second, count, tensor);
  }
}

}  // namespace litelens::graphdef
