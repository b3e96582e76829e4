// Hash tables.
#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// The bytes of each key, which last as long as the array.
std::vector<std::string_view> table_keys(const Array& keys) {
  std::vector<std::string_view> result;
  const std::int64_t width = width_of(keys);
  for (std::int64_t i = 0; i < keys.size(); ++i) {
    if (keys.type() == Type::String) {
      const StringHandle text = keys.values<StringHandle>()[i];
      result.push_back(text != nullptr ? *text : std::string_view());
    } else {
      result.push_back(as_text(keys.bytes().subspan(i * width, width)));
    }
  }
  return result;
}

struct HashTable : Array::Object {
  std::unordered_map<std::string_view, std::int64_t> rows;
  Array keys;
  Array values;
};

HashTable& table_of(const Node& node) {
  const Array& handle = node.input(0);
  require(handle.type() == Type::Resource && handle.size() == 1, "input 0 is not a table");
  const auto id = load<std::int32_t>(handle.bytes(), 0);
  const auto& tables = node.host->resources().tables;
  const auto found = tables.find(id);
  auto* table = found == tables.end() ? nullptr : dynamic_cast<HashTable*>(found->second.get());
  if (table == nullptr) fail("table {} has not been created", id);
  return *table;
}

void run_hashtable(Node& node) {
  const auto id = static_cast<std::int32_t>(node.option("table_id").integer());
  Array& handle = node.output();
  require(id >= 0, "the table's id is {}", id);
  require(handle.type() == Type::Resource, "its output is not a resource");
  auto& table = node.host->resources().tables[id];
  if (!table) table = std::make_shared<HashTable>();
  std::memcpy(handle.allocate_bytes({1}).data(), &id, sizeof id);
}

void run_hashtable_import(Node& node) {
  HashTable& table = table_of(node);
  // A table is filled once; the runtime ignores later imports.
  if (table.keys.has_value()) return;
  require_shape(node.input(2), node.input(1).shape(), "the values");
  table.keys = node.input(1);
  const std::vector<std::string_view> keys = table_keys(table.keys);
  table.values = node.input(2);
  table.rows.reserve(keys.size());
  for (std::int64_t row = 0; row < std::ssize(keys); ++row) table.rows.emplace(keys[row], row);
}

void run_hashtable_find(Node& node) {
  const HashTable& table = table_of(node);
  const Array& keys = node.input(1);
  const Array& fallback = node.input(2);
  Array& out = node.output();
  require(table.keys.has_value(), "the table has not been filled");
  require_same_type(table.keys, keys);
  require(fallback.size() > 0, "there is no default value");
  require_same_type(table.values, out);
  require_same_type(fallback, out);
  const std::int64_t width = width_of(out);
  std::byte* to = out.allocate_bytes(keys.shape()).data();
  for (const std::string_view key : table_keys(keys)) {
    const auto found = table.rows.find(key);
    const Bytes value = found == table.rows.end()
                            ? fallback.bytes()
                            : table.values.bytes().subspan(found->second * width);
    to = std::copy_n(value.data(), width, to);
  }
}

void run_hashtable_size(Node& node) {
  store_integers(Shape{std::ssize(table_of(node).rows)}, {1}, node.output());
}

// The older form: sorted keys and their rows are plain inputs.
void run_hashtable_lookup(Node& node) {
  const Array& values = node.input(2);
  Array& out = node.output(0);
  require_same_type(values, out);
  const Shape shape = joined({node.input(0).size()}, values.shape(), 1);
  out.announce(shape);
  node.output(1).announce({node.input(0).size()});
  const auto keys = integers_of(node.input(1), values.dim(0), "the keys");
  require(std::ranges::is_sorted(keys), "the keys do not ascend");
  const std::vector<std::int64_t> wanted = node.input(0).integers();
  std::byte* to = allocate_filled(out, shape, {});
  const std::span<std::uint8_t> hits = node.output(1).allocate<std::uint8_t>({std::ssize(wanted)});
  const std::int64_t row_bytes = times(split_at(values.shape(), 0).inner, width_of(values));
  for (std::int64_t i = 0; i < std::ssize(wanted); ++i) {
    const std::int64_t row = std::ranges::lower_bound(keys, wanted[i]) - keys.begin();
    hits[i] = row < std::ssize(keys) && keys[row] == wanted[i] ? 1 : 0;
    if (hits[i] != 0) copy_rows(values.bytes().data(), {&row, 1}, row_bytes, to + i * row_bytes);
  }
}

}  // namespace

void add_table_kernels(Registry& registry) {
  registry.add(Op::HASHTABLE, moving(run_hashtable));
  registry.add(Op::HASHTABLE_IMPORT, moving(run_hashtable_import));
  registry.add(Op::HASHTABLE_FIND, moving(run_hashtable_find));
  registry.add(Op::HASHTABLE_SIZE, moving(run_hashtable_size));
  registry.add(Op::HASHTABLE_LOOKUP, moving(run_hashtable_lookup));
}

}  // namespace litelens::kernels
