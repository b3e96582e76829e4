#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>

#include "core/formats/metadata/channel_gains.h"
#include "core/model/model.h"

// A model that is being changed. Tensors keep their numbers until it is packed: new ones are added
// at the end, and those that nothing uses any more stay behind.
namespace litelens {

// A builtin operator of its first version.
Operator make_operator(Op code, std::vector<int> inputs, std::vector<int> outputs,
                       Value::Map options = {});

Quantization one_scale(double scale, double zero_point);

class GraphDraft {
 public:
  GraphDraft(Subgraph source, ChannelGains channel_gains);

  // Adding a tensor, or settle(), ends the life of references into it.
  const Subgraph& graph() const { return graph_; }
  const Tensor& tensor(int index) const { return graph_.tensors[index]; }
  const Operator& op(int index) const { return graph_.operators[index]; }
  int operator_count() const { return static_cast<int>(graph_.operators.size()); }
  bool is_changed() const { return changed_; }

  // The source's operator that this one is, or was made for; kNone if there is none.
  int origin(int op) const { return origins_[op].op; }
  bool has_source_options(int op) const { return origins_[op].same_options; }

  Tensor& change_tensor(int index);
  Operator& change_operator(int index);  // But not its code or options.
  void set_option(int op, std::string_view name, Value value);
  void set_inputs(std::vector<int> tensors);
  void set_outputs(std::vector<int> tensors);

  // Of the same type, shape and scale, without values, and with `suffix` added to its name.
  int add_like(int tensor, std::string_view suffix);
  int add_like(int tensor, std::string_view suffix, Shape shape);

  // With its values, and unchanged but for the name.
  int add_copy(int constant, std::string_view suffix);

  // Makes the tensor a dense constant.
  void set_bytes(int tensor, Type type, Bytes values);

  template <typename T>
  void set_values(int tensor, Type type, const std::vector<T>& values) {
    set_bytes(tensor, type, std::as_bytes(std::span(values)));
  }

  template <typename T>
  int add_constant(std::string name, Type type, Shape shape, const std::vector<T>& values) {
    const int index = add_tensor(
        {.name = std::move(name), .shape = std::move(shape), .has_name = true, .has_shape = true});
    set_values(index, type, values);
    return index;
  }

  // A list of int32, or with `shape` an array.
  int add_integers(std::string name, std::span<const std::int64_t> values, Shape shape = {});

  // These wait for settle(), so that a pass can go on by the old numbers.
  void insert_before(int op, Operator added);  // operator_count() stands for the end.
  void insert_after(int op, Operator added);
  void remove(int op);
  void replace(int op, Operator with);

  // Carries those out, drops operators whose results nothing uses, and links the tensors anew.
  void settle();

  ChannelGains gains;

 private:
  struct Origin {
    int op = kNone;
    bool same_options = false;
  };

  int add_tensor(Tensor tensor);
  void drop_unused_operators();

  Subgraph graph_;
  std::vector<Origin> origins_;
  std::map<int, std::shared_ptr<const std::string>> values_;
  std::multimap<int, Operator> before_;
  std::multimap<int, Operator> after_;
  std::set<int> removed_;
  bool changed_ = false;
};

struct Draft {
  // Fails if the model is damaged, or holds anything newer than the schema, which packing would
  // lose.
  explicit Draft(ModelPtr model);

  bool is_changed() const;

  // As it is now, to be run or judged. It has no signatures or metadata.
  ModelPtr snapshot() const;

  ModelPtr source;
  std::vector<GraphDraft> graphs;
};

}  // namespace litelens
