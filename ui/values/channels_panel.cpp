#include "ui/values/channels_panel.h"

#include <fmt/format.h>

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QScrollBar>
#include <QSplitter>

#include "core/base/text.h"
#include "ui/plots/brief_text.h"
#include "ui/plots/series_plot.h"
#include "ui/tables/item_table_view.h"
#include "ui/theme/text.h"
#include "ui/values/channel_table_model.h"
#include "ui/values/controls.h"
#include "ui/values/distribution.h"
#include "ui/values/tensor_chooser.h"

namespace litelens::ui {
namespace {

// Several times the largest vocabulary. A longer axis is data, not channels.
constexpr std::int64_t kMostChannels = 2'000'000;

QString scales_phrase(const Quantization& quantization) {
  switch (quantization.kind) {
    case Quantization::Kind::PerTensor:
      return QObject::tr(", all on one scale");
    case Quantization::Kind::PerAxis:
      return QObject::tr(", each with its own scale");
    case Quantization::Kind::Blockwise:
      return QObject::tr(", with a scale for every %1 values").arg(quantization.block_size);
    case Quantization::Kind::MultiAxis:
      return QObject::tr(", with scales along several axes");
    case Quantization::Kind::Unusable:
      return QObject::tr(", as stored, since the scales are unusable");
    default:
      return {};
  }
}

// Half a number would read as another number.
int width_of_whole_columns(const ItemTableView& table, int most) {
  const QHeaderView& header = *table.horizontalHeader();
  int width = table.verticalScrollBar()->sizeHint().width();
  for (int column = 0; column < header.count() && width + header.sectionSize(column) <= most;
       ++column) {
    width += header.sectionSize(column);
  }
  return width;
}

}  // namespace

ChannelsPanel::ChannelsPanel(Document& document, QWidget* parent)
    : InspectorPanel(document, std::chrono::seconds(1), parent),
      chooser_(new TensorChooser),
      summary_(new ElidedLabel(150, nullptr)),
      model_(new ChannelTableModel(this)),
      table_(new ItemTableView(*model_, -1)),
      plot_(new SeriesPlot),
      splitter_(new QSplitter),
      scales_action_(with_button_text(new QAction(tr("Select the Scales’ &Tensor"), this),
                                      tr("Scales"), tr("Select the tensor that holds the scales"))),
      scales_button_(action_buttons({scales_action_})) {
  setAccessibleName(tr("Channels"));
  setFocusProxy(table_);
  table_->setAccessibleName(tr("Table of channels"));
  plot_->setAccessibleName(tr("Range of each channel"));
  plot_->set_describer([](int channel) { return tr("Channel %1").arg(channel); });
  strip().addWidget(chooser_);
  strip().addWidget(scales_button_);
  strip().addWidget(plot_buttons(*plot_, "channels/log_scale"));
  splitter_->addWidget(table_);
  splitter_->addWidget(plot_);
  splitter_->setChildrenCollapsible(false);
  auto* content = new QWidget;
  auto* layout = new QVBoxLayout(content);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(status_strip({summary_}));
  layout->addWidget(splitter_, 1);
  set_content(content);

  connect(chooser_, &TensorChooser::chosen, this, &ChannelsPanel::request_refresh);
  connect(table_, &ItemTableView::item_chosen, plot_, &SeriesPlot::set_current);
  connect(plot_, &SeriesPlot::position_chosen, table_, [this](int at) { table_->show_item(at); });
  connect(scales_action_, &QAction::triggered, this, [this] {
    if (isVisible() && shown_ != nullptr) {
      this->document().select_tensor(shown_->quantization->scales_tensor);
    }
  });
}

QList<QAction*> ChannelsPanel::menu_actions() const {
  return plot_->actions() + QList{table_->copy_action(), table_->copy_all_action(), scales_action_};
}

void ChannelsPanel::resizeEvent(QResizeEvent* /*event*/) { share_room(); }

// The table gets the width of as many columns as fit in most of the room.
void ChannelsPanel::share_room() {
  const bool wide = width() > height() * 1.3;
  splitter_->setOrientation(wide ? Qt::Horizontal : Qt::Vertical);
  const int room = wide ? width() : height();
  const int table = wide ? width_of_whole_columns(*table_, room * 3 / 5) : room / 2;
  splitter_->setSizes({table, room - table});
}

void ChannelsPanel::refresh(Changes changes) {
  const Subgraph& graph = document().graph();
  if (changes.selection) {
    chooser_->follow(graph, document().selection(), [](const Tensor& tensor, int, bool) {
      return tensor.is_constant() ? static_cast<double>(tensor.bytes()) : -1;
    });
  }
  const int index = chooser_->tensor();
  const Tensor* tensor = index != kNone ? &graph.tensors[index] : nullptr;
  show_strip(tensor != nullptr);
  scales_action_->setEnabled(tensor != nullptr && tensor->quantization->scales_tensor != kNone);
  scales_button_->setVisible(scales_action_->isEnabled());
  const bool constant = tensor != nullptr && tensor->is_constant();
  if (constant && !open_constant(index)) return;
  const int axis = constant ? channel_axis_of(graph, index) : kNone;
  if (axis != kNone && tensor->shape[axis] <= kMostChannels && tensor != shown_) {
    read_channels(index, axis);
    return;
  }
  drop_job();
  if (constant && tensor == shown_) {
    show_content();
    return;
  }
  shown_ = nullptr;
  plot_->set_series({});
  show_message(
      tensor == nullptr ? tr("Nothing selected")
      : constant        ? tr("This constant has no channels")
                        : tr("This is not a constant"),
      tr("Select a layer or its weights to see each channel's scale, zero point and range."));
}

void ChannelsPanel::read_channels(int tensor, int axis) {
  const TensorValues values(document().graph(), tensor);
  const StatisticsRequest request{.bins = 0, .channel_axis = axis, .model = &document().model()};
  ensure_job(
      QString("%1 %2").arg(document().subgraph()).arg(tensor),
      tr("Reading %1 values").arg(count_text(values.size())), values.size() > kSlowValues,
      [model = document().model_ptr(), values, request](const JobContext& context) {
        auto channels = value_statistics(values, request, context).channels;
        model->require_unchanged();
        return channels;
      },
      [this, read = &document().graph().tensors[tensor], tensor,
       axis](std::vector<ValueRange> ranges) {
        shown_ = read;
        table_->show_item(-1);
        model_->set_channels(*shown_, std::move(ranges));
        show_channels(tensor, axis);
      });
}

void ChannelsPanel::show_channels(int tensor, int axis) {
  Series room{.name = tr("%1 range").arg(qtext(type_name(shown_->type))),
              .style = Series::Style::Range,
              .color = 0,
              .faint = true};
  Series used{.name = tr("values"), .style = Series::Style::Range, .color = 0};
  // The range of an int32 bias would dwarf its values.
  const bool narrow =
      type_bits(shown_->type) <= 16 && model_->has_column(ChannelTableModel::kScale);
  for (const auto& range : model_->ranges()) {
    const auto limits = narrow ? representable_range(*shown_, used.values.size()) : std::nullopt;
    room.lows.push_back(limits ? limits->min : NAN);
    room.values.push_back(limits ? limits->max : NAN);
    used.lows.push_back(range.min);
    used.values.push_back(range.max);
  }
  plot_->reset_zoom_action()->trigger();
  plot_->set_current(-1);
  plot_->set_series(narrow ? std::vector{room, used} : std::vector{used});
  plot_->set_picture_path(document().suggested_path(fmt::format("_channels_{}.png", tensor)));
  const int columns_width = table_->horizontalHeader()->length();
  table_->update_columns();
  if (table_->horizontalHeader()->length() != columns_width) share_room();
  summary_->setText(tr("%1 along axis %2")
                        .arg(qtext(counted(used.values.size(), "channel")), QString::number(axis)) +
                    scales_phrase(shown_->quantization));
}

}  // namespace litelens::ui
