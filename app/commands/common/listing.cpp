#include "app/commands/common/listing.h"
#include <algorithm>
#include "app/command_line.h"
#include "app/commands/common/json.h"
#include "core/base/text.h"

namespace litelens {

void print_columns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], display_width(row[i]));
  }
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += row[i];
      if (i + 1 < row.size()) line.append(widths[i] + 2 - display_width(row[i]), ' ');
    }
    print_result(line + '\n');
  }
}

void print_named_sizes(const char* key, const std::vector<ModelEntry>& entries, bool as_json) {
  if (as_json) {
    JsonStream json(Json::object());
    json.open_list(key);
    for (const ModelEntry& entry : entries) {
      json.row(json_object({{"name", entry.name}, {"bytes", entry.bytes}}));
    }
    json.close();
    json.close();
    return;
  }
  std::vector<std::vector<std::string>> rows{{"bytes", "name"}};
  for (const ModelEntry& entry : entries) {
    rows.push_back({with_commas(entry.bytes),
                    entry.name.empty() ? "(the file itself)" : printable(entry.name)});
  }
  print_columns(rows);
}

}  // namespace litelens
