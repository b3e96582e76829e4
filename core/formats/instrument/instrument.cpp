#include "core/formats/instrument/instrument.h"

#include <algorithm>
#include <set>

#include "core/base/atomic_file.h"
#include "core/base/checked.h"
#include "core/formats/instrument/splice.h"
#include "core/formats/open_model.h"
#include "core/formats/tflite/read_context.h"
#include "core/model/capabilities.h"

// The model is not rebuilt, which would drop fields that we do not know. Longer output lists are
// inserted right after the flatbuffer, whose offsets may point forwards, and the old fields are
// pointed at them. Whatever follows the flatbuffer moves up.
namespace litelens {
namespace {

class Instrumenter {
 public:
  explicit Instrumenter(const Model& model)
      : model_(model), file_(model.source.bytes.view), zip_(locate_zip(file_)) {
    // The file may have been rewritten since the reader verified it.
    require(holds_flatbuffer(file_.size()), "the file has changed; open it again.");
    root_ = tflite::GetModel(file_.data());
    find_file_offsets();
    splice_.at = end_of_flatbuffer();
  }

  Splice add_outputs(int subgraph, const std::vector<int>& tensors) {
    const Subgraph& graph = model_.subgraphs.at(subgraph);
    require(subgraph < std::ssize(or_empty(root_->subgraphs())),
            "the file has changed; open it again.");
    const auto field =
        field_position(root_->subgraphs()->Get(subgraph), tflite::SubGraph::VT_OUTPUTS);
    require(field.has_value(), "subgraph {} has no list of outputs to add to.", subgraph);
    std::vector<int> outputs = graph.outputs;
    const std::set<int> known(outputs.begin(), outputs.end());
    std::ranges::copy_if(tensors, std::back_inserter(outputs),
                         [&](int index) { return !known.contains(index); });
    flatbuffers::FlatBufferBuilder builder;
    insert_for(*field, builder, builder.CreateVector(outputs));
    for (const tflite::SignatureDef* signature : or_empty(root_->signature_defs())) {
      if (std::cmp_equal(signature->subgraph_index(), subgraph))
        extend_signature(*signature, graph, tensors);
    }

    // A whole number of pages keeps whatever alignment the weights had.
    splice_.inserted.resize(ceil_div<std::size_t>(splice_.inserted.size(), 4096) * 4096);
    require(splice_.at + splice_.inserted.size() < FLATBUFFERS_MAX_BUFFER_SIZE,
            "with more outputs it would pass the format's limit of 2 GiB.");
    for (const auto& [position, offset] : file_offsets_) {
      if (offset >= splice_.at)
        splice_.replaced[position] = stored_form<std::uint64_t>(offset + splice_.inserted.size());
    }
    if (zip_) move_zip_along(*zip_, file_, splice_);
    return std::move(splice_);
  }

 private:
  bool holds_flatbuffer(std::uint64_t bytes) const {
    const std::size_t size = std::min<std::uint64_t>(bytes, FLATBUFFERS_MAX_BUFFER_SIZE - 1);
    flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(file_.data()), size, 64,
                                   size / 4 + 1024, /*check_alignment=*/false);
    return size >= 8 && verifier.VerifyBuffer<tflite::Model>(nullptr);
  }

  std::optional<std::uint64_t> field_position(const void* table,
                                              flatbuffers::voffset_t field) const {
    const std::uint8_t* address =
        static_cast<const flatbuffers::Table*>(table)->GetAddressOf(field);
    if (address == nullptr) return std::nullopt;
    return reinterpret_cast<const std::byte*>(address) - file_.data();
  }

  void find_file_offsets() {
    const auto note = [&](const void* table, flatbuffers::voffset_t field, std::uint64_t offset) {
      if (offset > 1) file_offsets_[*field_position(table, field)] = offset;
    };
    for (const tflite::Buffer* buffer : or_empty(root_->buffers())) {
      note(buffer, tflite::Buffer::VT_OFFSET, buffer->offset());
    }
    for (const tflite::SubGraph* graph : or_empty(root_->subgraphs())) {
      for (const tflite::Operator* op : or_empty(graph->operators())) {
        note(op, tflite::Operator::VT_LARGE_CUSTOM_OPTIONS_OFFSET,
             op->large_custom_options_offset());
      }
    }
  }

  // Its length is stored nowhere, so take the first thing that follows, if all of it lies before.
  std::uint64_t end_of_flatbuffer() const {
    const std::uint64_t before_zip = zip_ ? zip_->start : file_.size();
    std::uint64_t before_weights = before_zip;
    for (const auto& [position, offset] : file_offsets_)
      before_weights = std::min(before_weights, offset);
    if (holds_flatbuffer(before_weights)) return before_weights;
    return holds_flatbuffer(before_zip) ? before_zip : file_.size();
  }

  template <typename Vector>
  void insert_for(std::uint64_t field, flatbuffers::FlatBufferBuilder& builder, Vector vector) {
    builder.Finish(vector);
    const Bytes built = std::as_bytes(std::span(builder.GetBufferPointer(), builder.GetSize()));
    const std::uint64_t start =
        ceil_div<std::uint64_t>(splice_.at + splice_.inserted.size(), 8) * 8;
    splice_.inserted.resize(start - splice_.at);
    splice_.inserted += as_text(built);
    splice_.replaced[field] =
        stored_form(static_cast<std::uint32_t>(start + load<std::uint32_t>(built, 0) - field));
  }

  void extend_signature(const tflite::SignatureDef& signature, const Subgraph& graph,
                        const std::vector<int>& tensors) {
    const auto field = field_position(&signature, tflite::SignatureDef::VT_OUTPUTS);
    if (!field) return;
    flatbuffers::FlatBufferBuilder builder;
    std::vector<flatbuffers::Offset<tflite::TensorMap>> ports;
    std::set<std::string> names;
    std::set<std::uint32_t> listed;
    const auto add = [&](const std::string& name, std::uint32_t tensor) {
      names.insert(name);
      listed.insert(tensor);
      ports.push_back(tflite::CreateTensorMap(builder, builder.CreateString(name), tensor));
    };
    for (const tflite::TensorMap* port : *signature.outputs()) {
      add(flatbuffers::GetString(port->name()), port->tensor_index());
    }
    for (const int tensor : tensors) {
      if (listed.contains(tensor)) continue;
      std::string name = graph.tensors.at(tensor).name;
      while (name.empty() || names.contains(name)) name += fmt::format("_{}", tensor);
      add(name, tensor);
    }
    insert_for(*field, builder, builder.CreateVector(ports));
  }

  const Model& model_;
  Bytes file_;
  std::optional<ZipPlace> zip_;
  const tflite::Model* root_ = nullptr;
  std::map<std::uint64_t, std::uint64_t> file_offsets_;  // By the position of their field.
  Splice splice_;
};

void require_uncalled(const Model& model, int subgraph) {
  for (const Subgraph& graph : model.subgraphs) {
    for (const Operator& op : graph.operators) {
      require(std::ranges::find(op.subgraphs, subgraph) == op.subgraphs.end(),
              "subgraph {} belongs to an operator, which fixes its outputs. Choose a graph that "
              "an app runs itself.",
              subgraph);
    }
  }
}

void write_spliced(const Model& model, const Splice& splice, AtomicFile& file,
                   const Progress& progress) {
  const Bytes original = model.source.bytes.view;
  std::uint64_t done = 0;
  auto next = splice.replaced.begin();
  const auto copy_until = [&](std::uint64_t end) {
    while (done < end) {
      progress.step(done, original.size());
      if (next != splice.replaced.end() && next->first <= done) {
        require(next->first == done, "{} is damaged: its tables overlap.", model.source.label());
        file.write(next->second);
        done += (next++)->second.size();
        continue;
      }
      const std::uint64_t stop = next == splice.replaced.end() ? end : std::min(end, next->first);
      const Bytes part = original.subspan(done, std::min<std::uint64_t>(stop - done, 16 << 20));
      file.write(part);
      model.release(part);
      done += part.size();
    }
  };
  copy_until(splice.at);
  file.write(splice.inserted);
  copy_until(original.size());
}

}  // namespace

void write_instrumented_model(const Model& model, int subgraph, const std::vector<int>& tensors,
                              const std::filesystem::path& output, const Progress& progress) {
  require_capability(model, Capability::Rewrite);
  refuse_to_overwrite_model(output, model);
  Splice splice;
  try {
    require_uncalled(model, subgraph);
    splice = Instrumenter(model).add_outputs(subgraph, tensors);
  } catch (const Error& error) {
    fail("{} cannot be instrumented: {}", model.source.label(), error.what());
  }
  AtomicFile file(output);
  write_spliced(model, splice, file, progress);
  model.require_unchanged();
  file.commit();
}

}  // namespace litelens
