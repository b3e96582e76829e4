#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

#include "tests/core/dataset/sample_builder.h"
#include "tests/ui/window/window_driver.h"
#include "ui/dialogs/profile_dialog.h"
#include "ui/document/sample.h"
#include "ui/samples/samples_model.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

class Predicting : public WindowTest {
 protected:
  // The sample's pictures in a folder for each shape, with one filed wrongly and one far too
  // bright.
  Path labelled_shapes() const {
    for (const auto& entry : std::filesystem::directory_iterator(sample_data())) {
      const std::string stem = entry.path().stem().string();
      const std::string shape = stem == "005_square" ? "cross" : stem.substr(4);
      std::string bytes = test::read_file(entry.path());
      if (stem == "042_triangle") bytes.replace(0, 4, test::raw_of<float>({500}));
      folder.write(fmt::format("shapes/{}/{}.bin", shape, stem), bytes);
    }
    return folder / "shapes";
  }

  [[nodiscard]] bool summary_says(const char* words) const {
    return eventually([&] {
      const auto* summary = visible<QLabel>("samples_summary");
      return summary != nullptr && summary->text().contains(words) &&
             !tab().profiler().is_running();
    });
  }

  void click_action(const char* text) const {
    for (QToolButton* button : window->findChildren<QToolButton*>()) {
      if (button->isVisible() && button->text() == text) return button->click();
    }
    FAIL() << "no button " << text;
  }

  QTableView* table() const { return visible<QTableView>("samples_table"); }

  std::string cell(int row, int column) const {
    return table()->model()->index(row, column).data().toString().toStdString();
  }

  void order_by(const char* text) const {
    auto* orders = visible<QComboBox>("sample_order");
    orders->setCurrentText(text);
    emit orders->activated(orders->currentIndex());
  }
};

TEST_F(Predicting, ADroppedFolderRunsWithoutAProfileAndLeadsWithTheCorruptSample) {
  open(sample_model());
  drop(labelled_shapes());
  ASSERT_TRUE(summary_says("Top-1"));
  EXPECT_EQ(document().profiling().state, ProfileState::None);
  EXPECT_EQ(table()->model()->rowCount(), 96);
  EXPECT_EQ(cell(0, SamplesModel::kSample), "triangle/042_triangle.bin");
  EXPECT_EQ(document().dataset()->sample_name(document().current_sample()),
            "triangle/042_triangle.bin");
}

TEST_F(Predicting, ChosenLabelsNameTheAnswersAndFindTheWrongOne) {
  open(sample_model());
  const Path shapes = labelled_shapes();
  std::filesystem::remove(shapes / "triangle/042_triangle.bin");
  drop(shapes);
  ASSERT_TRUE(summary_says("sorted order"));
  answer_file_dialog(folder.write("labels.txt", "circle\nsquare\ntriangle\ncross\n"));
  click_action("Labels…");
  ASSERT_TRUE(summary_says("(94 of 95)"));
  order_by("Wrong only");
  ASSERT_EQ(table()->model()->rowCount(), 1);
  EXPECT_THAT(cell(0, SamplesModel::kAnswer), testing::StartsWith("square "));
  EXPECT_EQ(cell(0, SamplesModel::kTruth), "cross");

  click_action("Matrix");
  const QAbstractItemModel& matrix = *visible<QTableView>("confusion")->model();
  EXPECT_EQ(matrix.index(3, 1).data().toString(), "1");
  EXPECT_EQ(matrix.index(3, 3).data().toString(), "24");

  answer_file_dialog(folder.write("short.txt", "circle\n"));
  click_action("Labels…");
  EXPECT_THAT(take_message(), HasSubstr("has 1 label"));
  EXPECT_TRUE(summary_says("(94 of 95)"));
}

TEST_F(Predicting, AProfileFillsThePanelAndTheChosenSamplesActivationCanBeExported) {
  click("try_sample");
  ASSERT_TRUE(eventually([&] {
    return workspace->count() > 0 && document().profiling().state == ProfileState::Finished;
  }));
  choose({"Panels", "Samples"});
  ASSERT_TRUE(summary_says("96 samples"));
  order_by("In order");
  table()->setCurrentIndex(table()->model()->index(7, 0));
  EXPECT_EQ(document().current_sample(), 7U);

  document().select_tensor(document().graph().inputs[0]);
  answer_file_dialog(folder / "input.npy");
  choose({"File", "Export", "Selected Tensor (.npy, .csv)"});
  ASSERT_TRUE(eventually([&] { return exists(folder / "input.npy"); }));
  EXPECT_THAT(test::read_file(folder / "input.npy"),
              testing::EndsWith(test::read_file(sample_data() / "007_cross.bin")));
}

TEST_F(Predicting, ADroppedFileThatDoesNotFitOpensTheDialog) {
  open(sample_model());
  drop(folder.write("short.npy", test::npy_of("<f4", "(3,)", test::raw_of<float>({1, 2, 3}))));
  ASSERT_TRUE(eventually([&] { return visible<ProfileDialog>() != nullptr; }));
  EXPECT_TRUE(visible<QLineEdit>("path")->text().endsWith("short.npy"));
  EXPECT_EQ(document().predicting().predictions, nullptr);
}

}  // namespace
}  // namespace litelens::ui
