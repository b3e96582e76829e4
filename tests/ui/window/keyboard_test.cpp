#include <QDialog>
#include <QHeaderView>
#include <QMenu>
#include <QMenuBar>
#include <QTableView>
#include <map>

#include "tests/ui/window/window_driver.h"
#include "ui/document/sample.h"
#include "ui/window/keyboard_focus.h"

namespace litelens::ui {
namespace {

std::string widget_path(const QWidget* widget) {
  std::string path;
  for (; widget != nullptr; widget = widget->parentWidget()) {
    path += std::string(widget->metaObject()->className()) + " " +
            widget->objectName().toStdString() + " < ";
  }
  return path;
}

// Also those that are out of sight for now.
void expect_named_controls(const QWidget& window) {
  for (QWidget* control : window.findChildren<QWidget*>()) {
    if ((control->focusPolicy() & Qt::TabFocus) == 0 || control->focusProxy() != nullptr ||
        control->window() != &window) {
      continue;
    }
    const auto* button = qobject_cast<QAbstractButton*>(control);
    if (button != nullptr && (!button->text().isEmpty() || !button->isVisible())) continue;
    EXPECT_FALSE(control->accessibleName().isEmpty()) << widget_path(control);
  }
}

class Keys {
 public:
  void add(const QKeySequence& keys, const QObject* owner, const QString& name) {
    if (keys.isEmpty()) return;
    const auto& [first, first_name] = owners_.try_emplace(keys, owner, name).first->second;
    EXPECT_EQ(first, owner) << keys.toString().toStdString() << " is both "
                            << first_name.toStdString() << " and " << name.toStdString();
  }

  std::size_t size() const { return owners_.size(); }

 private:
  std::map<QKeySequence, std::pair<const QObject*, QString>> owners_;
};

// Those that hold wherever the focus is: of menus, actions and buttons.
Keys keys_of_window(const QWidget& window) {
  Keys keys;
  for (const QAction* action : window.findChildren<QAction*>()) {
    if (action->shortcutContext() != Qt::WindowShortcut) continue;
    for (const QKeySequence& each : action->shortcuts()) keys.add(each, action, action->text());
  }
  for (const QMenuBar* bar : window.findChildren<QMenuBar*>()) {
    for (const QAction* menu : bar->actions()) {
      keys.add(QKeySequence::mnemonic(menu->text()), menu, menu->text());
    }
  }
  for (const QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
    if (button->window() == &window) keys.add(button->shortcut(), button, button->text());
  }
  return keys;
}

class Keyboard : public WindowTest {
 protected:
  void open_with_every_panel() {
    open(sample_quantized_model());
    document().select_operator(1);
    for (const PanelKind& kind : panel_kinds()) window->workbench().show_panel(kind.id);
  }

  QDialog& open_dialog(const char* keys) {
    press(keys);
    EXPECT_TRUE(eventually([&] { return qobject_cast<QDialog*>(QApplication::activeWindow()); }));
    return *visible<QDialog>();
  }

  static void tab_on(Qt::Key key = Qt::Key_Tab) {
    QTest::keyClick(QApplication::focusWidget(), key);
  }
};

TEST_F(Keyboard, EveryControlOfTheWindowHasAName) {
  expect_named_controls(*window);
  open_with_every_panel();
  expect_named_controls(*window);
}

TEST_F(Keyboard, NoTwoShortcutsClash) {
  open_with_every_panel();
  const Keys everywhere = keys_of_window(*window);
  EXPECT_GT(everywhere.size(), 50);
  for (const QAction* action : window->findChildren<QAction*>()) {
    if (action->shortcutContext() == Qt::WindowShortcut) continue;
    for (const QKeySequence& each : action->shortcuts())
      Keys(everywhere).add(each, action, action->text());
  }
  for (const QMenu* menu : window->menuBar()->findChildren<QMenu*>()) {
    Keys letters;
    for (const QAction* item : menu->actions()) {
      letters.add(QKeySequence::mnemonic(item->text()), item, item->text());
    }
  }
}

TEST_F(Keyboard, EveryDialogFitsALaptopAndIsWalkedByTab) {
  open(sample_model());
  for (const char* keys : {"Ctrl+R", "Ctrl+P", "Ctrl+Shift+C", "Ctrl+Shift+N", "Ctrl+Shift+D"}) {
    SCOPED_TRACE(keys);
    const QPointer<QDialog> dialog = &open_dialog(keys);
    expect_named_controls(*dialog);
    keys_of_window(*dialog);
    // 768 less a task bar and the dialog's own title.
    EXPECT_LE(dialog->height(), 690);
    EXPECT_LE(dialog->width(), 1366);
    const QList<QWidget*> stops = tab_stops(*dialog);
    QList<QWidget*> reached;
    for (qsizetype step = 0; step < stops.size(); ++step) {
      tab_on();
      reached << QApplication::focusWidget();
    }
    EXPECT_THAT(reached, testing::UnorderedElementsAreArray(stops));
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
    ASSERT_TRUE(eventually([&] { return dialog.isNull(); }));
  }
}

TEST_F(Keyboard, TabGoesInReadingOrderThoughTheCardsAreBuiltLast) {
  open(sample_model());
  open_dialog("Ctrl+R");
  EXPECT_EQ(QApplication::focusWidget()->objectName(), "path");
  for (int step = 0; step < 3; ++step) tab_on();
  EXPECT_EQ(QApplication::focusWidget()->objectName(), "shape");
  for (int step = 0; step < 3; ++step) tab_on(Qt::Key_Backtab);
  EXPECT_EQ(QApplication::focusWidget()->objectName(), "path");
}

TEST_F(Keyboard, ARingShowsTheFocusUntilTheMouseIsUsed) {
  open(sample_model());
  for (const ThemeMode mode : {ThemeMode::Light, ThemeMode::Dark}) {
    Theme::instance().apply(mode);
    for (const char* keys : {"Alt+1", "Alt+2", "Alt+3"}) {
      press(keys);
      QWidget* focused = QApplication::focusWidget();
      const auto edge = [focused] { return focused->grab().toImage().pixelColor(1, 30); };
      EXPECT_EQ(edge(), colors().accent) << keys;
      QTest::mouseClick(window->menuBar(), Qt::LeftButton, {}, {900, 5});
      EXPECT_NE(edge(), colors().accent) << keys;
    }
  }
}

TEST_F(Keyboard, EachPanelsKeyPutsTheFocusInItEvenIfItIsEmpty) {
  open(folder.write("chain.tflite", relu_chain({"only"})));
  for (const PanelKind& kind : panel_kinds()) {
    press(kind.shortcut);
    QCoreApplication::processEvents();
    const QWidget* focused = QApplication::focusWidget();
    ASSERT_NE(focused, nullptr) << kind.title;
    EXPECT_TRUE(focused->isVisible() && tab().built<QWidget>(kind.id)->isAncestorOf(focused))
        << kind.title << ": " << widget_path(focused);
  }
}

TEST_F(Keyboard, ATableIsSortedFromTheMenu) {
  open(sample_model());
  press("Alt+4");
  const auto* table = qobject_cast<QTableView*>(QApplication::focusWidget());
  choose({"Panels", "In Operators", "Sort By", "MACs"});
  const QHeaderView& header = *table->horizontalHeader();
  EXPECT_EQ(table->model()->headerData(header.sortIndicatorSection(), Qt::Horizontal), "MACs");
  EXPECT_EQ(header.sortIndicatorOrder(), Qt::DescendingOrder);
}

TEST_F(Keyboard, TheNumberInATableFindsItsNodeOrTensor) {
  open(sample_model());
  for (const auto& [keys, found] :
       {std::pair("Alt+4", Selection{.op = 3}), {"Alt+3", {.tensor = 3}}}) {
    press(keys);
    const QString number = qobject_cast<QTableView*>(QApplication::focusWidget())
                               ->model()
                               ->index(3, 0)
                               .data()
                               .toString();
    press("Ctrl+F");
    QTest::keyClicks(QApplication::focusWidget(), number);
    press("Return");
    EXPECT_TRUE(eventually([&, wanted = found] { return document().selection() == wanted; }))
        << number.toStdString();
  }
}

}  // namespace
}  // namespace litelens::ui
