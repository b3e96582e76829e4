#include "core/predict/ground_truth.h"
#include "tests/fuzz/targets.h"
#include "tests/support/files.h"

namespace litelens::test {

void feed_labels(Bytes input) {
  static const TempDir folder;
  error_of([&] { read_label_file(folder.write("labels.csv", as_text(input))); });
  read_label_file(folder.write("labels.txt", as_text(input)));
}

std::vector<std::string> label_seeds() {
  return {"cat\r\ndog\r\n\r\nbird\r\n", "0 cat\n2: dog\n5,bird\n",
          "Classes\nindex,mid,display_name\n0,/m/a,\"cat, small\"\n1,/m/b,dog\n"};
}

void feed_truth(Bytes input) {
  static const TempDir folder;
  static const Dataset dataset = [] {
    for (const char* name : {"data/a/1.bin", "data/b/1.bin", "data/b/2.bin"}) {
      folder.write(name, "1234");
    }
    return Dataset({{.type = Type::Float32, .shape = {1}}},
                   {.sources = {{folder.path() / "data"}}});
  }();
  const std::filesystem::path file = folder.write("truth", as_text(input));
  error_of([&] { find_ground_truth(dataset, {}, 2, file); });
  find_ground_truth(dataset, {"cat", "dog"}, 2, file);
}

std::vector<std::string> truth_seeds() {
  const std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (3, 2)}\n";
  return {"a/1.bin,cat\nb/1.bin,dog\n2.bin,dog\n",
          "id;label;file\r\n0;1;a\\1\r\n1;0.0;data/b/1.bin\r\n2;1;2\r\n",
          std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
              std::string("\1\0\0\1\0\1", 6)};
}

}  // namespace litelens::test
