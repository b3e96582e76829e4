#include <hdf5.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <mutex>

#include "core/base/text.h"
#include "core/formats/export/writers.h"

namespace litelens {
namespace {

struct Hdf5Failure {
  int error_number = errno;
};

template <typename Status>
Status hdf5_checked(Status status) {
  if (status < 0) throw Hdf5Failure();
  return status;
}

class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(hdf5_checked(id)) {}
  Hdf5Id(Hdf5Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  ~Hdf5Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

  // Closing is what writes buffered data, so it can fail.
  void close() { hdf5_checked(H5Idec_ref(std::exchange(id_, -1))); }

 private:
  hid_t id_;
};

Hdf5Id hdf5_space(const std::vector<hsize_t>& sizes) {
  return Hdf5Id(sizes.empty()
                    ? H5Screate(H5S_SCALAR)
                    : H5Screate_simple(static_cast<int>(sizes.size()), sizes.data(), nullptr));
}

// Without times, the same model gives the same bytes.
Hdf5Id hdf5_undated(hid_t property_class) {
  Hdf5Id properties(H5Pcreate(property_class));
  hdf5_checked(H5Pset_obj_track_times(properties, false));
  return properties;
}

// Bool, complex and float16 are spelt as h5py spells them.
Hdf5Id hdf5_type(Type type, std::size_t bytes) {
  if (type == Type::Bool) {
    Hdf5Id flag(H5Tenum_create(H5T_STD_I8LE));
    for (const std::int8_t value : {0, 1}) {
      hdf5_checked(H5Tenum_insert(flag, value == 0 ? "FALSE" : "TRUE", &value));
    }
    return flag;
  }
  if (is_complex(type)) {
    Hdf5Id pair(H5Tcreate(H5T_COMPOUND, bytes));
    const hid_t part = bytes == 8 ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
    hdf5_checked(H5Tinsert(pair, "r", 0, part));
    hdf5_checked(H5Tinsert(pair, "i", bytes / 2, part));
    return pair;
  }
  if (type == Type::String) {
    Hdf5Id text(H5Tcopy(H5T_C_S1));
    hdf5_checked(H5Tset_size(text, bytes));
    hdf5_checked(H5Tset_strpad(text, H5T_STR_NULLPAD));
    return text;
  }
  if (is_float(type)) {
    Hdf5Id real(H5Tcopy(bytes == 8 ? H5T_IEEE_F64LE : H5T_IEEE_F32LE));
    if (type == Type::Float16) {
      hdf5_checked(H5Tset_fields(real, 15, 10, 5, 0, 10));
      hdf5_checked(H5Tset_size(real, 2));
      hdf5_checked(H5Tset_ebias(real, 15));
    }
    return real;
  }
  Hdf5Id whole(H5Tcopy(bytes == 1   ? H5T_STD_I8LE
                       : bytes == 2 ? H5T_STD_I16LE
                       : bytes == 4 ? H5T_STD_I32LE
                                    : H5T_STD_I64LE));
  if (integer_range(type).min == 0) hdf5_checked(H5Tset_sign(whole, H5T_SGN_NONE));
  return whole;
}

class Hdf5Attributes {
 public:
  explicit Hdf5Attributes(hid_t owner) : owner_(owner) {}

  void text(const char* name, std::string_view value) const {
    const Hdf5Id type(H5Tcopy(H5T_C_S1));
    hdf5_checked(H5Tset_size(type, H5T_VARIABLE));
    hdf5_checked(H5Tset_cset(type, H5T_CSET_UTF8));
    const std::string valid = printable(value);
    const char* pointer = valid.c_str();
    write(name, type, {}, static_cast<const void*>(&pointer));
  }

  void number(const char* name, std::int64_t value) const {
    write(name, H5T_STD_I64LE, {}, &value);
  }

  template <typename T>
  void list(const char* name, hid_t type, const std::vector<T>& values) const {
    write(name, type, {values.size()}, values.data());
  }

 private:
  void write(const char* name, hid_t type, const std::vector<hsize_t>& sizes,
             const void* data) const {
    Hdf5Id attribute(H5Acreate2(owner_, name, type, hdf5_space(sizes), H5P_DEFAULT, H5P_DEFAULT));
    if (sizes.empty() || sizes[0] > 0) hdf5_checked(H5Awrite(attribute, type, data));
    attribute.close();
  }

  hid_t owner_;
};

void write_tensor_attributes(const Hdf5Attributes& attributes, const Tensor& tensor) {
  const Quantization& quantization = tensor.quantization;
  attributes.text("name", tensor.name);
  attributes.list("shape", H5T_STD_I64LE, tensor.shape);
  attributes.list("shape_signature", H5T_STD_I64LE, tensor.display_shape());
  attributes.text("dtype", type_name(tensor.type));
  std::vector<double> affine{0, 0};
  if (quantization.kind == Quantization::Kind::PerTensor) {
    affine = {quantization.scales[0], affine_of(quantization).zero_point};
  }
  attributes.list("quantization", H5T_IEEE_F64LE, affine);
  attributes.list("scales", H5T_IEEE_F32LE, quantization.scales);
  attributes.list("zero_points", H5T_STD_I64LE, quantization.zero_points);
  attributes.number("quantized_dimension", quantization.axis);
  if (quantization.scales_tensor == kNone) return;
  attributes.number("scales_tensor", quantization.scales_tensor);
  attributes.number("zero_points_tensor", quantization.zero_points_tensor);
  attributes.number("block_size", quantization.block_size);
  attributes.list("quantized_dimensions", H5T_STD_I32LE, quantization.axes);
}

// Each piece is a box: some steps along one axis, with all of every later axis.
void write_weights(hid_t group, ArrayStream stream, ExportMeter& meter) {
  const TensorValues& values = stream.values();
  const std::vector<hsize_t> sizes(values.shape().begin(), values.shape().end());
  const Hdf5Id type = hdf5_type(stream.type(), stream.item_bytes());
  const Hdf5Id space = hdf5_space(sizes);
  Hdf5Id dataset(H5Dcreate2(group, "weights", type, space, H5P_DEFAULT,
                            hdf5_undated(H5P_DATASET_CREATE), H5P_DEFAULT));
  for (std::int64_t start = 0; start < values.size();) {
    std::vector<hsize_t> corner(sizes.size());
    std::vector<hsize_t> box(sizes.size());
    hsize_t count = 1;
    hsize_t rest = start;
    bool whole_so_far = true;
    for (std::size_t axis = sizes.size(); axis-- > 0; rest /= sizes[axis]) {
      corner[axis] = rest % sizes[axis];
      const hsize_t room = whole_so_far ? stream.piece_values() / count : 1;
      box[axis] = std::min(room, sizes[axis] - corner[axis]);
      whole_so_far = whole_so_far && box[axis] == sizes[axis];
      count *= box[axis];
    }
    if (!sizes.empty()) {
      hdf5_checked(
          H5Sselect_hyperslab(space, H5S_SELECT_SET, corner.data(), nullptr, box.data(), nullptr));
    }
    const auto taken = static_cast<std::int64_t>(count);
    hdf5_checked(H5Dwrite(dataset, type, hdf5_space(box), space, H5P_DEFAULT,
                          stream.piece(start, taken).data()));
    meter.advance(values, start, taken);
    start += taken;
  }
  dataset.close();
}

Hdf5Id create_hdf5_file(const std::filesystem::path& path) {
  // After a failed write, the library's own clean-up at exit can crash.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
  // The oldest format caps an attribute at 64 KiB, too little for the scales of an embedding.
  hdf5_checked(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  hdf5_checked(H5Pset_file_locking(access, false, true));
  return Hdf5Id(
      H5Fcreate(path.string().c_str(), H5F_ACC_TRUNC, hdf5_undated(H5P_FILE_CREATE), access));
}

}  // namespace

void write_hdf5(const Subgraph& graph, const std::vector<ExportItem>& items, Reading reading,
                const std::filesystem::path& file, const std::filesystem::path& output,
                ExportMeter& meter) {
  static std::mutex library;  // Not every build of HDF5 is thread-safe.
  const std::scoped_lock lock(library);
  try {
    Hdf5Id root = create_hdf5_file(file);
    Hdf5Attributes(root).text("values", reading == Reading::Real ? "dequantized" : "stored");
    const Hdf5Id undated = hdf5_undated(H5P_GROUP_CREATE);
    for (const ExportItem& item : items) {
      meter.progress.check();
      Hdf5Id group(
          H5Gcreate2(root, std::to_string(item.index).c_str(), H5P_DEFAULT, undated, H5P_DEFAULT));
      write_tensor_attributes(Hdf5Attributes(group), graph.tensors[item.index]);
      if (item.stream) write_weights(group, *item.stream, meter);
      group.close();
    }
    root.close();
  } catch (const Hdf5Failure& failure) {
    fail_to_export(output, failure.error_number);
  }
}

}  // namespace litelens
