#include <QLineEdit>

#include "tests/ui/window/window_driver.h"
#include "ui/panels/help_window.h"
#include "ui/panels/sheet_view.h"

namespace litelens::ui {
namespace {

class Helping : public WindowTest {
 protected:
  std::string help_page() const {
    return visible<HelpWindow>()->findChild<SheetView*>()->all_text().toStdString();
  }
};

TEST_F(Helping, PropertiesAndF1ExplainTheSelectedOperator) {
  open(folder.write("relu.tflite", relu_chain({"a"})));
  document().select_operator(0);
  const auto explains_relu = AllOf(HasSubstr("Sets negative values to 0"),
                                   HasSubstr("zero point of their own"), HasSubstr("ML Drift"));
  EXPECT_THAT(properties_text(), explains_relu);
  press("F1");
  ASSERT_NE(visible<HelpWindow>(), nullptr);
  EXPECT_THAT(help_page(), explains_relu);
}

TEST_F(Helping, NeedsNoModelAndFindsAnOperatorByItsMeaning) {
  choose({"Help", "Operator Help"});
  ASSERT_NE(visible<HelpWindow>(), nullptr);
  QTest::keyClicks(visible<HelpWindow>()->findChild<QLineEdit*>(), "pixel shuffle");
  EXPECT_THAT(help_page(), HasSubstr("block_size"));
}

}  // namespace
}  // namespace litelens::ui
