#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/base/checked.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/profile/profile_csv.h"
#include "core/profile/profiler.h"
#include "core/profile/spreadsheet_text.h"

namespace litelens {
namespace {

// A spreadsheet shows 123456789012 as 1.23457E+11, and may save it so.
std::optional<std::uint64_t> count_in_cell(const std::string& cell, char decimal, bool& rounded) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), count);
  if (error == std::errc() && end == cell.data() + cell.size()) return count;
  const auto value = number_in_cell(cell, decimal, true);
  if (!value || *value < 0 || *value >= 0x1p63 || *value != std::floor(*value)) return std::nullopt;
  rounded = rounded || cell.find_first_of("eE") != std::string::npos;
  return static_cast<std::uint64_t>(*value);
}

class ProfileParser {
 public:
  ProfileParser(std::string_view text, const std::string& label)
      : sheet_(text), label_(printable(label)) {}

  Profile parse() {
    find_decimal_marks();
    std::size_t headings = 0;
    sheet_.for_each_row([&](std::size_t line, const std::vector<std::string>& cells) {
      line_ = line;
      if (profile_.tensors.empty() && !looks_like_data(cells)) {
        ++headings;
      } else if (!cells[0].starts_with("# ") && !cells[0].starts_with("```")) {
        profile_.tensors.push_back(parse_row(cells));
      }
    });
    require(!profile_.tensors.empty(),
            "{} is not a profile: no line reads index,min,max,count_1,...,count_n", label_);
    if (headings > 0) {
      profile_.warnings.push_back("skipped " + counted(headings, "line") +
                                  " of text above the rows");
    }
    if (rounded_) profile_.warnings.emplace_back("large counts were rounded by a spreadsheet");
    std::ranges::stable_sort(profile_.tensors, {}, &TensorProfile::tensor);
    const auto twice = std::ranges::adjacent_find(profile_.tensors, {}, &TensorProfile::tensor);
    if (twice != profile_.tensors.end()) fail("{}: tensor {} has two rows", label_, twice->tensor);
    return std::move(profile_);
  }

 private:
  // A first row with one bad cell is an error, not a heading.
  static bool looks_like_data(const std::vector<std::string>& cells) {
    const auto is_number = [&](std::size_t at) {
      return at < cells.size() &&
             (number_in_cell(cells[at], '.') || number_in_cell(cells[at], ','));
    };
    return is_number(1) || is_number(2) || (is_number(0) && (cells.size() == 1 || is_number(3)));
  }

  void find_decimal_marks() {
    sheet_.for_each_row([&](std::size_t, const std::vector<std::string>& cells) {
      for (std::size_t at = 1; at < std::min<std::size_t>(cells.size(), 3); ++at) {
        const bool by_point = number_in_cell(cells[at], '.').has_value();
        const bool by_comma = number_in_cell(cells[at], ',').has_value();
        points_ = points_ || (by_point && !by_comma && cells[at].find('.') != std::string::npos);
        commas_ = commas_ || (by_comma && !by_point && cells[at].find(',') != std::string::npos);
      }
    });
  }

  // A spreadsheet that expects the other mark turns 7.73042107 into 773.042.107, and leaves some
  // cells as they were. So a mark stands for thousands only where the whole file agrees.
  std::optional<double> range_end(const std::string& cell) const {
    const auto by_point = number_in_cell(cell, '.');
    const auto by_comma = number_in_cell(cell, ',');
    if (by_point == by_comma) return by_point;
    const bool has_point = cell.find('.') != std::string::npos;
    const bool has_comma = cell.find(',') != std::string::npos;
    if (by_point && points_ && !commas_) return by_point;
    if (by_comma && commas_ && !points_) return by_comma;
    if (by_point && has_point && (!by_comma || !commas_)) return by_point;
    if (by_comma && has_comma && (!by_point || !points_)) return by_comma;
    fail(
        "{}, line {}: in '{}', a spreadsheet may have taken the decimal mark for a thousands mark. "
        "Use the original file, or import it with the decimal mark set to a point",
        label_, line_, printable(cell.substr(0, 40)));
  }

  [[noreturn]] void reject(std::string_view what, const std::string& cell) const {
    fail("{}, line {}: {} is '{}'. Each line must read index,min,max,count_1,...,count_n", label_,
         line_, what, printable(cell.substr(0, 40)));
  }

  TensorProfile parse_row(const std::vector<std::string>& cells) {
    const char decimal = commas_ ? ',' : '.';
    require(cells.size() >= 4, "{}, line {}: there are no counts. The file may be cut short",
            label_, line_);
    const std::size_t bins = cells.size() - 3;
    require(bins <= limits::kHistogramBins, "{}, line {}: {} bins are past the limit of {}", label_,
            line_, bins, limits::kHistogramBins);
    if (!profile_.tensors.empty()) {
      require(bins == profile_.tensors[0].counts.size(),
              "{}, line {}: it has {} counts, and the lines before it have {}. The file may be cut "
              "short",
              label_, line_, bins, profile_.tensors[0].counts.size());
    }
    const auto index = count_in_cell(cells[0], decimal, rounded_);
    const auto min = range_end(cells[1]);
    const auto max = range_end(cells[2]);
    if (!index || *index > INT32_MAX) reject("the tensor index", cells[0]);
    if (!min) reject("the minimum", cells[1]);
    if (!max || !std::isfinite(*max - *min)) reject("the maximum", cells[2]);
    require(*min <= *max, "{}, line {}: the minimum {} is above the maximum {}", label_, line_,
            *min, *max);
    TensorProfile row{.tensor = static_cast<int>(*index), .min = *min, .max = *max};
    for (std::size_t bin = 0; bin < bins; ++bin) {
      const auto count = count_in_cell(cells[bin + 3], decimal, rounded_);
      const auto total = count ? checked_add(row.total, *count) : std::nullopt;
      if (!total) reject(fmt::format("count {}", bin + 1), cells[bin + 3]);
      row.counts.push_back(*count);
      row.total = *total;
    }
    return row;
  }

  SpreadsheetText sheet_;
  std::string label_;
  std::size_t line_ = 0;
  bool rounded_ = false;
  bool points_ = false;  // Some range can only be read with a decimal point.
  bool commas_ = false;
  Profile profile_;
};

std::string some_tensors_text(const std::vector<int>& tensors) {
  const auto shown = std::span(tensors).first(std::min<std::size_t>(tensors.size(), 5));
  return fmt::format("{} ({}{})", counted(tensors.size(), "tensor"), fmt::join(shown, ", "),
                     shown.size() < tensors.size() ? ", ..." : "");
}

// A row's total is the tensor's size times the number of samples, less any NaN and infinity. With
// unknown dimensions anywhere, sizes in the file prove nothing.
std::vector<int> rows_of_another_size(const Profile& profile, const Subgraph& graph) {
  std::vector<int> misfits;
  if (std::ranges::any_of(graph.tensors, &Tensor::is_dynamic)) return misfits;
  std::uint64_t samples = 0;
  for (const TensorProfile& row : profile.tensors) {
    const Tensor& tensor = graph.tensors[row.tensor];
    const auto size = static_cast<std::uint64_t>(element_count(tensor.shape).value_or(0));
    if (size == 0 || tensor.shape.empty() || !tensor.is_activation) continue;
    if (samples == 0 && row.total % size == 0) samples = row.total / size;
    if (row.total % size != 0 || row.total / size != samples) misfits.push_back(row.tensor);
  }
  return misfits;
}

}  // namespace

Profile parse_profile_csv(std::string_view text, const std::string& label) {
  require(!text.starts_with("PK\3\4") && !text.starts_with("\xd0\xcf\x11\xe0"),
          "{} is a workbook; save it as CSV", printable(label));
  return ProfileParser(text, label).parse();
}

Profile import_profile(const std::filesystem::path& path, const Model& model, int subgraph) {
  const Subgraph& graph = model.subgraphs.at(subgraph);
  Profile profile = parse_profile_csv(as_text(MappedFile(path).bytes()), path.string());
  profile.subgraph = subgraph;
  const std::vector<int> expected = profiled_tensors(graph);
  std::vector<int> absent;
  std::vector<int> unexpected;
  std::vector<int> missing;
  for (const TensorProfile& row : profile.tensors) {
    if (row.tensor >= std::ssize(graph.tensors)) {
      absent.push_back(row.tensor);
    } else if (!std::ranges::binary_search(expected, row.tensor)) {
      unexpected.push_back(row.tensor);
    }
  }
  profile.tensors.resize(profile.tensors.size() - absent.size());
  require(!profile.tensors.empty(),
          "{} is the profile of another model: this one has none of its tensors",
          printable(path.string()));
  std::ranges::copy_if(expected, std::back_inserter(missing),
                       [&](int tensor) { return profile.find(tensor) == nullptr; });
  const auto warn = [&](const std::vector<int>& tensors, std::string_view before,
                        std::string_view after) {
    if (tensors.empty()) return;
    profile.warnings.push_back(
        fmt::format("{}: {} {}{}", kProfileMismatch, before, some_tensors_text(tensors), after));
  };
  warn(absent, "it has rows for", " that the graph does not have");
  warn(unexpected, "it has rows for", " where the graph has no float or quantized activation");
  warn(missing, "it has no row for", "");
  warn(rows_of_another_size(profile, graph), "the totals do not fit the sizes of",
       ", unless NaN or infinity was left out");
  return profile;
}

}  // namespace litelens
