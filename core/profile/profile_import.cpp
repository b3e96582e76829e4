#include <algorithm>
#include <cmath>

#include "core/base/checked.h"
#include "core/base/csv_numbers.h"
#include "core/base/csv_reader.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/profile/profile_csv.h"
#include "core/profile/profiler.h"

namespace litelens {
namespace {

// A first row with one bad cell is an error, not a heading.
bool looks_like_profile_row(std::span<const std::string> cells) {
  const auto is_number = [&](std::size_t at) {
    return at < cells.size() && is_csv_number(cells[at]);
  };
  return is_number(1) || is_number(2) || (is_number(0) && (cells.size() == 1 || is_number(3)));
}

class ProfileParser {
 public:
  using Cells = std::span<const std::string>;

  explicit ProfileParser(std::string_view text) : table_(text), numbers_(table_.separator()) {}

  // The line that is being read, or 0.
  std::size_t line() const { return line_; }

  Profile parse() {
    for_each_row([&](Cells cells) {
      for (std::size_t at = 0; at < cells.size(); ++at) {
        if (at == 1 || at == 2) {
          numbers_.see_real(cells[at]);
        } else {
          numbers_.see_count(cells[at]);
        }
      }
    });
    const std::size_t headings =
        for_each_row([&](Cells cells) { profile_.tensors.push_back(parse_row(cells)); });
    require(!profile_.tensors.empty(),
            "it is not a profile: no line reads index,min,max,count_1,...,count_n");
    if (headings > 0) {
      profile_.warnings.push_back("skipped " + counted(headings, "line") +
                                  " of text above the rows");
    }
    if (rounded_) profile_.warnings.emplace_back("large counts were rounded by a spreadsheet");
    std::ranges::stable_sort(profile_.tensors, {}, &TensorProfile::tensor);
    const auto twice = std::ranges::adjacent_find(profile_.tensors, {}, &TensorProfile::tensor);
    if (twice != profile_.tensors.end()) fail("tensor {} has two rows", twice->tensor);
    return std::move(profile_);
  }

 private:
  // Leaves out headings, comments and the empty columns in front. Returns the number of headings.
  template <typename Visit>
  std::size_t for_each_row(const Visit& visit) {
    CsvReader reader = table_;
    std::size_t headings = 0;
    std::optional<std::ptrdiff_t> margin;
    for (CsvRow row; reader.next(row); line_ = 0) {
      line_ = row.line;
      const auto indent =
          std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin();
      const Cells cells = Cells(row.cells).subspan(std::min(indent, margin.value_or(indent)));
      if (!margin && looks_like_profile_row(cells)) margin = indent;
      if (!margin) {
        ++headings;
      } else if (!cells[0].starts_with("# ") && !cells[0].starts_with("```")) {
        visit(cells);
      }
    }
    return headings;
  }

  [[noreturn]] static void reject(std::string_view what, const std::string& cell) {
    fail("{} is '{}'. Each line must read index,min,max,count_1,...,count_n", what,
         printable(first_characters(cell, 40)));
  }

  TensorProfile parse_row(Cells cells) {
    require(cells.size() >= 4, "there are no counts. The file may be cut short");
    const std::size_t bins = cells.size() - 3;
    require(bins <= limits::kHistogramBins, "{} bins are past the limit of {}", bins,
            limits::kHistogramBins);
    if (!profile_.tensors.empty()) {
      require(bins == profile_.tensors[0].counts.size(),
              "it has {} counts, and the lines before it have {}. The file may be cut short", bins,
              profile_.tensors[0].counts.size());
    }
    const auto index = numbers_.count(cells[0]);
    const auto min = numbers_.real(cells[1]);
    const auto max = numbers_.real(cells[2]);
    if (!index || *index > INT32_MAX) reject("the tensor index", cells[0]);
    if (!min || !std::isfinite(*min)) reject("the minimum", cells[1]);
    if (!max || !std::isfinite(*max - *min)) reject("the maximum", cells[2]);
    require(*min <= *max, "the minimum {} is above the maximum {}", *min, *max);
    TensorProfile row{.tensor = static_cast<int>(*index), .min = *min, .max = *max};
    std::vector<std::uint64_t> counts;
    for (const std::string& cell : cells.subspan(3)) {
      const auto count = numbers_.count(cell);
      const auto total = count ? checked_add(row.total, *count) : std::nullopt;
      if (!total) reject(fmt::format("count {}", counts.size() + 1), cell);
      // A spreadsheet shows 123456789012 as 1.23457E+11, and may save it so.
      rounded_ = rounded_ || std::ranges::any_of(cell, [](char c) { return c == 'e' || c == 'E'; });
      counts.push_back(*count);
      row.total = *total;
    }
    row.counts = Counts(counts);
    return row;
  }

  CsvReader table_;
  CsvNumbers numbers_;
  std::size_t line_ = 0;
  bool rounded_ = false;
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
  const DecodedText decoded(bytes_of(text));
  std::optional<ProfileParser> parser;
  try {
    return parser.emplace(decoded.view()).parse();
  } catch (const Error& error) {
    const std::size_t line = parser ? parser->line() : 0;
    fail("{}{}: {}", printable(label), line == 0 ? "" : fmt::format(", line {}", line),
         error.what());
  }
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
    profile.misfits.push_back(fmt::format("the profile may not be of this model: {} {}{}", before,
                                          some_tensors_text(tensors), after));
    profile.warnings.push_back(profile.misfits.back());
  };
  warn(absent, "it has rows for", " that the graph does not have");
  warn(unexpected, "it has rows for", " where the graph has no float or quantized activation");
  warn(missing, "it has no row for", "");
  warn(rows_of_another_size(profile, graph), "the totals do not fit the sizes of",
       ", unless NaN or infinity was left out");
  return profile;
}

}  // namespace litelens
