#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeView>

#include "tests/support/model_builder.h"
#include "tests/ui/window/window_driver.h"
#include "ui/dialogs/dataset_form.h"
#include "ui/document/compare_runner.h"

namespace litelens::ui {
namespace {

class Rewriting : public WindowTest {
 protected:
  // A product and then `last`, with five samples.
  void open_model_ending_in(Op last) {
    test::ModelBuilder builder;
    const int product = builder.tensor("product", Type::Float32, {1, 2});
    const int out = builder.tensor("out", Type::Float32, {1, 2});
    builder.op(Op::FULLY_CONNECTED,
               {builder.input("in", Type::Float32, {1, 2}),
                builder.constant<float>("w", Type::Float32, {2, 2}, {1, 2, -3, 1})},
               {product});
    builder.op(last, {product}, {out});
    builder.output(out);
    for (const float value : {0.1F, -0.9F, 0.4F, 0.8F, -0.2F}) {
      const std::array sample{value, value * value};
      folder.write(fmt::format("data/{}.bin", value), as_text(std::as_bytes(std::span(sample))));
    }
    open(folder.write("net.tflite", builder.bytes()));
  }

  void go_ahead() {
    ASSERT_TRUE(eventually([&] {
      return visible<QPushButton>("run") != nullptr && visible<QPushButton>("run")->isEnabled();
    }));
    visible<QPushButton>("run")->click();
  }

  [[nodiscard]] bool shows_finished_comparison() const {
    return eventually(
        [&] { return document().comparer().measurement() && !document().comparer().is_running(); });
  }
};

TEST_F(Rewriting, TheQuantizedModelOpensComparedAndALayerCanBeKeptInFloat) {
  open_model_ending_in(Op::TANH);
  choose({"Model", "Quantize"});
  visible<DatasetForm>()->set_path(folder / "data");
  go_ahead();
  ASSERT_TRUE(shows_finished_comparison());
  EXPECT_EQ(document().name(), "net_int8.tflite");
  EXPECT_THAT(notice_text(), HasSubstr("1 held-back sample"));
  const std::string first = test::read_file(folder / "net_int8.tflite");

  visible<QPushButton>("keep_float")->click();
  ASSERT_TRUE(eventually([&] { return visible<QLineEdit>("keep_float") != nullptr; }));
  EXPECT_EQ(document().name(), "net.tflite");
  EXPECT_FALSE(visible<QLineEdit>("keep_float")->text().isEmpty());
  go_ahead();
  ASSERT_TRUE(shows_finished_comparison());
  EXPECT_EQ(workspace->count(), 2);
  EXPECT_NE(as_text(document().model().source.bytes.view), first);
}

TEST_F(Rewriting, TheDialogSaysWhatSpeaksAgainstIt) {
  open(test::source_path("resources/sample/shapes_int8.tflite"));
  choose({"Model", "Quantize"});
  ASSERT_TRUE(eventually([&] { return visible<QLabel>("objection") != nullptr; }));
  EXPECT_THAT(visible<QLabel>("objection")->text().toStdString(), HasSubstr("already quantized"));
  EXPECT_FALSE(visible<QPushButton>("run")->isEnabled());
}

TEST_F(Rewriting, AFindingsFixWritesAndOpensTheMendedModel) {
  open_model_ending_in(Op::CEIL);
  choose({"Model", "Problems"});
  ASSERT_TRUE(eventually([&] { return document().checks_done(); }));
  for (QTreeView* view : window->findChildren<QTreeView*>()) {
    if (view->accessibleName() == "Problems") view->setCurrentIndex(view->model()->index(0, 0));
  }
  ASSERT_NE(visible<QPushButton>("fix"), nullptr);
  visible<QPushButton>("fix")->click();
  go_ahead();
  ASSERT_TRUE(eventually([&] { return document().name() == "net_edited.tflite"; }));
  EXPECT_THAT(notice_text(), AllOf(HasSubstr("Verified"), HasSubstr("4 of 4 operators")));
}

}  // namespace
}  // namespace litelens::ui
