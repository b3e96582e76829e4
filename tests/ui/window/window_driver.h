#pragma once

#include <gmock/gmock.h>

#include <QAbstractButton>
#include <QApplication>
#include <QTest>
#include <functional>
#include <memory>

#include "tests/support/files.h"
#include "tests/support/programs.h"
#include "ui/window/main_window.h"
#include "ui/window/workbench.h"

namespace litelens::ui {

using Path = std::filesystem::path;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

[[nodiscard]] bool eventually(const std::function<bool()>& condition);

// A chain of ReLUs after `input`, whose tensors have these names.
std::string relu_chain(const std::vector<std::string>& names, const Shape& input = {1, 4});

// A real window with blank settings, worked by keys and clicks.
class WindowTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // As the next start of the program would.
  void restart();
  void quit_at_once();

  void open(const Path& path);
  void drop(const Path& path);
  void settle();
  ModelTab& tab() const { return *workspace->current(); }
  Document& document() const { return tab().document(); }

  // Clicks through the menus, as in {"File", "Open Sample"}. Mnemonics and "…" are left out.
  void choose(const QStringList& items);
  QAction* menu_item(const QStringList& items) const;
  void press(const char* keys);
  void click(const char* object_name, QWidget* within = nullptr);

  // These act on the next such dialog, also one that blocks its caller.
  void answer_file_dialog(const Path& path);
  void answer_question(const QString& button);

  // Waits for a message box, and closes it.
  std::string take_message();

  std::string properties_text() const;
  std::string notice_text() const;

  template <typename Widget>
  Widget* visible(const QString& name = {}) const {
    for (Widget* widget : window->findChildren<Widget*>(name)) {
      if (widget->isVisible()) return widget;
    }
    return nullptr;
  }

  test::TempDir folder;
  std::unique_ptr<Workspace> workspace;
  std::unique_ptr<MainWindow> window;

 private:
  void once_possible(std::function<bool()> attempt);
};

}  // namespace litelens::ui
