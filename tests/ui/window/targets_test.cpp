#include <QComboBox>
#include <QLabel>

#include "core/analysis/targets/target.h"
#include "tests/support/model_builder.h"
#include "tests/ui/window/window_driver.h"

namespace litelens::ui {
namespace {

// CEIL is refused by the classic delegate, and taken by ML Drift.
class ChoosingATarget : public WindowTest {
 protected:
  void open_rounding_model() {
    test::ModelBuilder builder;
    const int out = builder.tensor("out", Type::Float32, {1, 4});
    builder.op(Op::CEIL, {builder.input("in", Type::Float32, {1, 4})}, {out});
    builder.output(out);
    open(folder.write("ceil.tflite", builder.bytes()));
    choose({"Model", "Problems"});
  }

  bool summary_says(const QString& text) const {
    return eventually([&] { return visible<QLabel>("summary")->text().contains(text); });
  }
};

TEST_F(ChoosingATarget, TheChooserDrivesProblemsAndProperties) {
  open_rounding_model();
  EXPECT_TRUE(summary_says("0 of 1 operator run on the GPU"));
  QTest::keyClick(visible<QComboBox>("target"), Qt::Key_Down);
  EXPECT_TRUE(summary_says("1 of 1 operator run on ML Drift"));
  for (const Finding& finding : *document().findings()) {
    EXPECT_EQ(finding.severity, Severity::Note) << finding.id;
  }
  document().select_operator(0);
  EXPECT_THAT(properties_text(), AllOf(HasSubstr("read, not run"), Not(HasSubstr("refused"))));
}

TEST_F(ChoosingATarget, TheMenuAndItsKeyMoveTheChooser) {
  open_rounding_model();
  press("Ctrl+T");
  EXPECT_EQ(visible<QComboBox>("target")->currentText(), "ML Drift (LiteRT 2)");
  choose({"Model", "Target", "GPU delegate 2.19"});
  EXPECT_EQ(visible<QComboBox>("target")->currentText(), "GPU delegate 2.19");
  for (std::size_t i = 0; i < all_targets().size(); ++i) press("Ctrl+T");
  EXPECT_EQ(document().target().id, "gpu");
}

TEST_F(ChoosingATarget, TheChoiceOutlivesTheProgram) {
  open_rounding_model();
  press("Ctrl+T");
  restart();
  open_rounding_model();
  EXPECT_EQ(visible<QComboBox>("target")->currentText(), "ML Drift (LiteRT 2)");
}

}  // namespace
}  // namespace litelens::ui
