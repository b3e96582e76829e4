// TensorFlow's lists of tensors, in which a recurrent layer's loop gathers its steps.
#include <algorithm>
#include <numeric>
#include <optional>

#include "core/base/checked.h"
#include "core/base/limits.h"
#include "core/kernels/families.h"
#include "core/kernels/support/entries.h"
#include "core/kernels/support/strided.h"

namespace litelens::kernels {
namespace {

// -1 for an unknown dimension; nothing for an unknown rank.
using PartialShape = std::optional<Shape>;

// Every change makes a new list. Lists share their blocks, so that a step of a long loop does not
// copy all the steps before it.
class TensorList : public Array::Object {
 public:
  PartialShape element_shape;

  std::int64_t size() const { return size_; }

  // Null for an item that was never set.
  const Array* at(std::int64_t index) const {
    require_index(index, size_);
    const auto& block = blocks_[index / kBlock];
    return block ? (*block)[index % kBlock].get() : nullptr;
  }

  void set(std::int64_t index, const Array& item) {
    require_index(index, size_);
    require(item.type() != Type::Variant, "lists of lists are not supported");
    own_block(index)[index % kBlock] = std::make_shared<const Array>(item);
  }

  void resize(std::int64_t size) {
    require(size >= 0 && size <= limits::kWhileIterations, "a list cannot have {} items", size);
    if (size < size_ && size % kBlock != 0) {
      Block& last = own_block(size);
      std::fill(last.begin() + size % kBlock, last.end(), nullptr);
    }
    blocks_.resize(ceil_div(size, kBlock));
    size_ = size;
  }

 private:
  static constexpr std::int64_t kBlock = 64;
  using Block = std::array<std::shared_ptr<const Array>, kBlock>;

  Block& own_block(std::int64_t index) {
    auto& block = blocks_[index / kBlock];
    if (block.use_count() != 1) block = std::make_shared<Block>(block ? *block : Block());
    return *block;
  }

  std::vector<std::shared_ptr<Block>> blocks_;
  std::int64_t size_ = 0;
};

const TensorList& input_list(const Node& node) {
  const auto* list = dynamic_cast<const TensorList*>(node.input(0).object.get());
  if (list == nullptr) fail("input 0 is not a tensor list");
  return *list;
}

void output_list(Node& node, TensorList list) {
  Array& out = node.output();
  require(out.type() == Type::Variant, "its output is not a variant");
  out.allocate_bytes({});
  out.object = std::make_shared<TensorList>(std::move(list));
}

PartialShape partial_shape(const Array& array) {
  return array.rank() == 0 ? PartialShape() : array.integers();
}

TensorList new_list(const Array& element_shape, std::int64_t size) {
  TensorList list;
  list.element_shape = partial_shape(element_shape);
  list.resize(size);
  return list;
}

// An item that was never set reads as zeros, in the shape of the others.
Shape item_shape(const TensorList& list, const Array& hint) {
  for (std::int64_t i = 0; i < list.size(); ++i) {
    if (const Array* item = list.at(i)) return item->shape();
  }
  const PartialShape hinted = partial_shape(hint);
  PartialShape shape = list.element_shape ? list.element_shape : hinted;
  for (std::size_t i = 0; hinted && i < std::min(shape->size(), hinted->size()); ++i) {
    (*shape)[i] = std::max((*shape)[i], (*hinted)[i]);
  }
  require(shape && element_count(*shape), "the shape of the list's items is unknown");
  return *shape;
}

void read_item(const TensorList& list, std::int64_t index, const Array& hint, Array& out) {
  if (const Array* item = list.at(index)) return out.share(*item);
  allocate_filled(out, item_shape(list, hint), {});
}

void stack_items(Node& node, const std::vector<std::int64_t>& indices, const Array& hint) {
  const TensorList& list = input_list(node);
  const Array* first = indices.empty() ? nullptr : list.at(indices[0]);
  const Shape shape = first != nullptr ? first->shape() : item_shape(list, hint);
  Array& out = node.output();
  std::byte* to = allocate_filled(out, joined({std::ssize(indices)}, shape), {});
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const Array* item = list.at(indices[i]);
    if (item == nullptr) continue;
    require_same_type(*item, out);
    require_shape(*item, shape, "every item");
    std::ranges::copy(item->bytes(), to + i * item->bytes().size());
  }
}

std::vector<std::int64_t> all_indices(const TensorList& list) {
  std::vector<std::int64_t> indices(list.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

void set_rows(TensorList& list, const Array& rows, const std::vector<std::int64_t>& indices) {
  require(rows.dim(0) == std::ssize(indices), "it has {} rows for {} indices", rows.dim(0),
          indices.size());
  for (std::int64_t i = 0; i < rows.dim(0); ++i) {
    Array row = rows.scratch(rows.type());
    emit_view(rows, View(rows.shape()).narrow(0, i, 1), row, without_axis(rows.shape(), 0));
    if (indices[i] >= list.size()) list.resize(plus(indices[i], 1));
    list.set(indices[i], row);
  }
}

void run_list_from_tensor(Node& node) {
  TensorList list = new_list(node.input(1), node.input(0).dim(0));
  set_rows(list, node.input(0), all_indices(list));
  output_list(node, std::move(list));
}

void run_list_scatter(Node& node) {
  TensorList list = new_list(node.input(2), std::max<std::int64_t>(node.input(3).integer(), 0));
  set_rows(list, node.input(0), node.input(1).integers());
  output_list(node, std::move(list));
}

void run_list_pop(Node& node) {
  TensorList list = input_list(node);
  read_item(list, list.size() - 1, node.input(1), node.output(1));
  list.resize(list.size() - 1);
  output_list(node, std::move(list));
}

void run_list_element_shape(Node& node) {
  const PartialShape& shape = input_list(node).element_shape;
  store_integers(shape.value_or(Shape{-1}), shape ? Shape{std::ssize(*shape)} : Shape(),
                 node.output());
}

// For an operator that gives a changed copy of its first input.
Run changing_list(void (*change)(const Node&, TensorList&)) {
  return [change](Node& node) {
    TensorList list = input_list(node);
    change(node, list);
    output_list(node, std::move(list));
  };
}

void set_list_item(const Node& node, TensorList& list) {
  const std::int64_t index = node.input(1).integer();
  if (index >= list.size() && node.option("resize_if_index_out_of_bounds").flag()) {
    list.resize(plus(index, 1));
  }
  list.set(index, node.input(2));
}

void push_list_item(const Node& node, TensorList& list) {
  list.resize(list.size() + 1);
  list.set(list.size() - 1, node.input(1));
}

}  // namespace

void add_tensor_list_kernels(Registry& registry) {
  const auto add = [&](const std::string& name, Run run) {
    registry.add_custom("FlexTensorList" + name, {stateless(std::move(run))});
  };
  registry.add_custom(
      "FlexEmptyTensorList",
      {stateless([](Node& node) { output_list(node, new_list(node.input(0), 0)); })});
  add("Reserve",
      [](Node& node) { output_list(node, new_list(node.input(0), node.input(1).integer())); });
  add("FromTensor", run_list_from_tensor);
  add("ScatterV2", run_list_scatter);
  add("ScatterIntoExistingList", changing_list([](const Node& node, TensorList& list) {
        set_rows(list, node.input(1), node.input(2).integers());
      }));
  add("SetItem", changing_list(set_list_item));
  add("PushBack", changing_list(push_list_item));
  add("Resize", changing_list([](const Node& node, TensorList& list) {
        list.resize(node.input(1).integer());
      }));
  add("PopBack", run_list_pop);
  add("GetItem", [](Node& node) {
    read_item(input_list(node), node.input(1).integer(), node.input(2), node.output());
  });
  add("Stack", [](Node& node) { stack_items(node, all_indices(input_list(node)), node.input(1)); });
  add("Gather", [](Node& node) { stack_items(node, node.input(1).integers(), node.input(2)); });
  add("Length",
      [](Node& node) { store_integers(Shape{input_list(node).size()}, {}, node.output()); });
  add("ElementShape", run_list_element_shape);
}

}  // namespace litelens::kernels
