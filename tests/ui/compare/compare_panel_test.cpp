#include "ui/compare/compare_panel.h"

#include <gmock/gmock.h>

#include <QAbstractItemModelTester>
#include <QAction>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTableView>
#include <QTest>
#include <cmath>

#include "core/model/numbering.h"
#include "tests/core/compare/sample_twins.h"
#include "tests/support/model_builder.h"
#include "ui/compare/compare_dialog.h"
#include "ui/plots/histogram_plot.h"
#include "ui/plots/series_plot.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

using testing::HasSubstr;

template <typename Condition>
bool soon(Condition condition) {
  return QTest::qWaitFor(condition, 60'000);
}

// The document is the int8 sample.
class Compare : public testing::Test {
 protected:
  Compare() {
    QSettings().clear();
    for (QTableView* view : panel_.findChildren<QTableView*>()) {
      new QAbstractItemModelTester(view->model(),
                                   QAbstractItemModelTester::FailureReportingMode::Fatal, view);
    }
    panel_.resize(1400, 500);
    panel_.show();
  }

  ~Compare() override { Job::wait_for_all(std::chrono::seconds(30)); }

  QTableView& table(const QString& name) const {
    const auto views = panel_.findChildren<QTableView*>();
    return **std::ranges::find(views, name, &QWidget::accessibleName);
  }

  std::string text_of(const char* label) const {
    return panel_.findChild<QLabel*>(label)->text().toStdString();
  }

  CompareDialog& dialog_naming(const std::string& other) {
    panel_.choose_and_compare();
    CompareDialog& dialog = *panel_.findChild<CompareDialog*>();
    dialog.findChild<QLineEdit*>("other_model")->insert(from_path(test::source_path(other)));
    return dialog;
  }

  void start_on_noise(std::int64_t samples) {
    const ModelPtr reference = test::sample_model("f32");
    runner_.start(
        {std::make_shared<const Comparison>(compare_models(reference, document_.model_ptr())),
         std::make_shared<const Dataset>(input_specs(*reference, 0),
                                         DatasetRequest{.random = RandomData{samples}})});
  }

  Document document_{test::sample_model("int8")};
  CompareRunner& runner_ = document_.comparer();
  ComparePanel panel_{document_};
};

TEST_F(Compare, RunsFromTheDialogAndColoursTheGraph) {
  CompareDialog& dialog = dialog_naming("resources/sample/shapes_f32.tflite");
  ASSERT_TRUE(soon([&] { return dialog.findChild<QCheckBox*>("random") != nullptr; }));
  EXPECT_THAT(text_of("pairing"), HasSubstr("The reference is shapes_f32.tflite"));
  dialog.findChild<QCheckBox*>("random")->setChecked(true);
  auto* run = dialog.findChild<QPushButton*>("run");
  ASSERT_TRUE(soon([&] { return run->isEnabled(); }));
  QTest::mouseClick(run, Qt::LeftButton);
  ASSERT_TRUE(soon([&] { return runner_.measurement() && !runner_.is_running(); }));

  const Measurement& measurement = *runner_.measurement();
  EXPECT_THAT(text_of("summary"), HasSubstr("top-1 agreement"));
  EXPECT_EQ(table("Activations").model()->rowCount(), 16) << "the input and 15 operators";
  const ActivationError& last = measurement.rows.back();
  EXPECT_EQ(document_.operator_errors()->own_db[last.candidate.op], last.sums.own.sqnr_db());
  panel_.menu_actions()[2]->trigger();
  EXPECT_FALSE(document_.operator_errors());
}

TEST_F(Compare, WithoutADatasetShowsBothGraphsWeightsAndChanges) {
  CompareDialog& dialog = dialog_naming("resources/sample/shapes_f32.tflite");
  auto* use_dataset = dialog.findChild<QCheckBox*>("use_dataset");
  ASSERT_TRUE(soon([&] { return use_dataset->isVisible(); }));
  QTest::keyClick(use_dataset, Qt::Key_Space);
  QTest::mouseClick(dialog.findChild<QPushButton*>("run"), Qt::LeftButton);
  EXPECT_TRUE(soon([&] { return table("Nodes that differ").isVisible(); }));
  EXPECT_EQ(table("Weights").model()->rowCount(), 22) << "11 layers, each with a bias";
  EXPECT_GT(table("Changes").model()->rowCount(), 0);
  EXPECT_FALSE(runner_.is_running());
}

TEST_F(Compare, AnEquallyPreciseVersionNeedsNoDatasetAndItsGraphsGetTheKeyboard) {
  CompareDialog& dialog = dialog_naming("resources/sample/shapes_int8.tflite");
  auto* run = dialog.findChild<QPushButton*>("run");
  ASSERT_TRUE(soon([&] { return run->isEnabled(); }));
  QTest::mouseClick(run, Qt::LeftButton);
  panel_.activateWindow();
  const auto* graph = panel_.findChild<QWidget*>("candidate_graph");
  ASSERT_TRUE(soon([&] { return graph->isVisible() && panel_.isActiveWindow(); }));
  EXPECT_EQ(runner_.plan().dataset, nullptr);
  EXPECT_TRUE(graph->hasFocus());
}

TEST_F(Compare, AFileThatIsNoModelIsExplainedInTheDialog) {
  const CompareDialog& dialog = dialog_naming("LICENSE");
  ASSERT_TRUE(soon([&] { return text_of("pairing").find("LICENSE") != std::string::npos; }));
  EXPECT_FALSE(dialog.findChild<QPushButton*>("run")->isEnabled());
}

TEST_F(Compare, TheHistogramsGrowLiveAndCancelKeepsWhatThereIs) {
  start_on_noise(1'000'000);
  const auto* histograms = panel_.findChild<HistogramPlot*>();
  ASSERT_TRUE(soon([&] { return histograms->series().size() == 2; }));
  const auto early = histograms->series()[0].counts;
  ASSERT_TRUE(soon([&] { return histograms->series()[0].counts != early; }));
  QTest::mouseClick(panel_.findChild<QPushButton*>("cancel"), Qt::LeftButton);
  EXPECT_FALSE(runner_.is_running());
  EXPECT_THAT(text_of("warnings"), HasSubstr("Cancelled"));
  EXPECT_THAT(text_of("title"), HasSubstr("of 1,000,000 samples"));
  EXPECT_GT(table("Activations").model()->rowCount(), 0);
}

TEST_F(Compare, TableChartAndGraphShareOneSelection) {
  start_on_noise(4);
  ASSERT_TRUE(soon([&] { return !runner_.is_running(); }));
  const Measurement& measurement = *runner_.measurement();
  QTableView& view = table("Activations");
  auto* chart = panel_.findChild<SeriesPlot*>();
  const auto current = [&](int column) {
    return view.currentIndex().siblingAtColumn(column).data().toString().toStdString();
  };

  QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                    view.visualRect(view.model()->index(1, 0)).center());
  EXPECT_EQ(chart->current(), measurement.ranking[1]);
  EXPECT_EQ(current(0), "2");
  EXPECT_EQ(document_.selection().op, measurement.rows[measurement.ranking[1]].candidate.op);

  QTest::mouseClick(chart, Qt::LeftButton, {}, chart->position_of(3));
  EXPECT_EQ(document_.selection().op, measurement.rows[3].candidate.op);
  EXPECT_EQ(current(1), node_number(measurement.rows[3].candidate.op));

  document_.select_operator(measurement.rows[5].candidate.op);
  EXPECT_EQ(chart->current(), 5);
  const QHeaderView* header = view.horizontalHeader();
  QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                    {header->sectionPosition(1) + header->sectionSize(1) / 2, 5});
  EXPECT_EQ(view.currentIndex().row(), 5);
  EXPECT_EQ(current(1), node_number(measurement.rows[5].candidate.op));
}

TEST(CompareDialog, SamplesThatFitOnlyTheCandidateAreReadForIt) {
  const auto copying = [](Type type, const std::string& extra) {
    test::ModelBuilder builder;
    const int result = builder.tensor("y", type, {1, 4}, extra);
    builder.op(Op::RESHAPE, {builder.input("x", type, {1, 4}, extra)}, {result},
               "ReshapeOptions {new_shape: [1, 4]}");
    builder.output(result);
    return builder.bytes();
  };
  const std::string scale = "quantization: {scale: [0.5], zero_point: [0]}";
  QSettings().clear();
  const test::TempDir folder;
  folder.write("data/a.bin", std::string(4, '\0'));
  Document document(open_model(folder.write("float.tflite", copying(Type::Float32, ""))));
  CompareDialog dialog(document);
  dialog.findChild<QLineEdit*>("other_model")
      ->insert(from_path(folder.write("int8.tflite", copying(Type::Int8, scale))));
  ASSERT_TRUE(soon([&] { return dialog.findChild<QLineEdit*>("path") != nullptr; }));
  dialog.findChild<QLineEdit*>("path")->insert(from_path(folder / "data"));
  ASSERT_TRUE(soon([&] { return dialog.plan().dataset != nullptr; }));
  EXPECT_TRUE(dialog.plan().dataset_is_for_candidate);
  EXPECT_EQ(dialog.plan().dataset->inputs()[0].type, Type::Int8);
}

TEST_F(Compare, AComparisonOutlivesItsPanel) {
  auto first = std::make_unique<ComparePanel>(document_);
  start_on_noise(4);
  first.reset();
  ASSERT_TRUE(soon([&] { return !runner_.is_running(); }));
  const ComparePanel later(document_);
  EXPECT_EQ(later.findChild<QLabel*>("title")->text().toStdString(),
            "shapes_int8.tflite against shapes_f32.tflite, 4 samples");
  EXPECT_EQ(later.findChild<HistogramPlot*>()->series().size(), 2);
}

TEST_F(Compare, ClosingTheDocumentStopsItsRun) {
  const ModelPtr model = document_.model_ptr();
  auto other = std::make_unique<Document>(model);
  other->comparer().start(
      {std::make_shared<const Comparison>(compare_models(model, model)),
       std::make_shared<const Dataset>(input_specs(*model, 0),
                                       DatasetRequest{.random = RandomData{10'000'000}})});
  ASSERT_TRUE(soon([&] { return other->comparer().measurement() != nullptr; }));
  other.reset();
  EXPECT_TRUE(Job::wait_for_all(std::chrono::seconds(30)));
  QTest::qWait(20);
}

}  // namespace
}  // namespace litelens::ui
