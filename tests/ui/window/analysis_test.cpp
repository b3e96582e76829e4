#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>

#include "core/profile/profile_csv.h"
#include "tests/ui/window/window_driver.h"
#include "ui/document/compare_runner.h"
#include "ui/document/sample.h"
#include "ui/rewrite/quantize_dialog.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

class Analyses : public WindowTest {
 protected:
  // By the command line, in a folder that is then gone.
  void make_analysis() {
    const auto cli = test::run_program(
        "litelens-cli",
        {"save-analysis", folder.write("mine/a.tflite", floating).string(), "--compare",
         folder.write("mine/b.tflite", quantized).string(), "--dataset",
         folder.write("mine/few.drawn", "format 1, shapes: 4").string(), "-o", analysis.string()});
    ASSERT_EQ(cli.exit_code, 0) << cli.err;
    remove_all(folder / "mine");
  }

  void profile_few_pictures() {
    use_sample_pictures(folder.write("few.drawn", "format 1, shapes: 12"));
    click("try_sample");
    ASSERT_TRUE(
        eventually([&] { return workspace->count() > 0 && tab().profiler().unexported(); }));
  }

  [[nodiscard]] bool label_says(const char* name, const char* words) const {
    return eventually([&] {
      return visible<QLabel>(name) != nullptr && visible<QLabel>(name)->text().contains(words);
    });
  }

  std::string floating = test::read_file(sample_model());
  std::string quantized = test::read_file(sample_quantized_model());
  Path analysis = folder / "sent.litelens";
};

TEST_F(Analyses, AColleagueSeesEveryPartAndExportsTheSameProfile) {
  make_analysis();
  folder.write("a.tflite", floating);
  folder.write("b.tflite", quantized);
  open(folder / "a.tflite");
  open(analysis);
  EXPECT_EQ(workspace->count(), 1);
  EXPECT_EQ(notice_text(), "");
  EXPECT_TRUE(label_says("summary", "Largest error"));
  choose({"Panels", "Samples"});
  EXPECT_TRUE(label_says("samples_summary", "agree on all 4"));
  EXPECT_EQ(document().predicting().predictions->accuracy.right_in_top1, 4U);

  answer_file_dialog(folder / "window.csv");
  choose({"File", "Export Profile CSV"});
  const auto cli = test::run_program("litelens-cli",
                                     {"profile", sample_model().string(), "-o", "-", "--dataset",
                                      folder.write("again.drawn", "format 1, shapes: 4").string()});
  ASSERT_TRUE(eventually([&] { return exists(folder / "window.csv"); }));
  EXPECT_EQ(test::read_file(folder / "window.csv"), cli.out);

  choose({"Profile", "Run"});
  EXPECT_TRUE(visible<QLineEdit>("path")->text().endsWith(from_path("mine/few.drawn")));
}

TEST_F(Analyses, MissingModelsCanBeFoundAndAChangedOneIsTold) {
  make_analysis();
  floating[floating.size() / 2] ^= 1;  // Among the weights.
  answer_question("Find the Model");
  answer_file_dialog(folder.write("found/x.tflite", floating));
  workspace->open({analysis});
  ASSERT_TRUE(eventually([&] { return workspace->count() == 1; }));
  EXPECT_THAT(notice_text(),
              AllOf(HasSubstr("x.tflite has changed since"), HasSubstr("comparison is not shown")));
  EXPECT_NE(document().profile(), nullptr);

  answer_file_dialog(sample_model());
  click("notice_offer");
  ASSERT_TRUE(eventually([&] { return notice_text().starts_with("The comparison"); }));
  answer_file_dialog(sample_quantized_model());
  click("notice_offer");
  ASSERT_TRUE(eventually([&] { return document().comparer().measurement() != nullptr; }));
  EXPECT_EQ(workspace->count(), 1);
  EXPECT_EQ(notice_text(), "");
}

TEST_F(Analyses, ADamagedOneIsRefused) {
  make_analysis();
  workspace->open({folder.write("cut.litelens", test::read_file(analysis).substr(0, 500))});
  EXPECT_THAT(take_message(), HasSubstr("cut.litelens is a damaged analysis"));
}

TEST_F(Analyses, SavingAnswersTheQuestionOnClosing) {
  EXPECT_FALSE(menu_item({"File", "Save Analysis"})->isEnabled());
  profile_few_pictures();
  const std::string profile = profile_csv(*document().profile());
  answer_question("Save Analysis");
  answer_file_dialog(analysis);
  press("Ctrl+W");
  ASSERT_TRUE(eventually([&] { return workspace->count() == 0; }));
  open(analysis);
  EXPECT_EQ(profile_csv(*document().profile()), profile);
  EXPECT_TRUE(window->close());
}

TEST_F(Analyses, OpeningOneNeverTakesThePlaceOfNewResults) {
  profile_few_pictures();
  answer_file_dialog(analysis);
  press("Ctrl+S");
  ASSERT_TRUE(eventually([&] { return !tab().profiler().unexported(); }));
  tab().profiler().run_on_sample_data();
  ASSERT_TRUE(eventually([&] { return tab().profiler().unexported() != nullptr; }));
  open(analysis);
  EXPECT_EQ(workspace->count(), 2);
  EXPECT_NE(workspace->tab(0).profiler().unexported(), nullptr);
}

TEST_F(Analyses, TheSampleLeadsOnToPredictionsTargetsAndTheQuantizer) {
  profile_few_pictures();
  EXPECT_THAT(notice_text(), HasSubstr("12 pictures"));
  click("next_predictions");
  EXPECT_TRUE(label_says("samples_summary", "(12 of 12)"));
  EXPECT_EQ(document().predicting().predictions->reader->labels(0).at(3), "cross");
  click("next_targets");
  EXPECT_TRUE(tab().built<QWidget>(PanelId::Problems)->isVisible());
  click("next_quantize");
  ASSERT_NE(visible<QuantizeDialog>(), nullptr);
  EXPECT_TRUE(label_says("dataset_status", "12 pictures"));
}

}  // namespace
}  // namespace litelens::ui
