#include "tests/ui/window/window_driver.h"

#include <QDropEvent>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>

#include "tests/support/model_builder.h"
#include "ui/document/sample.h"
#include "ui/panels/sheet_view.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QString bare_text(QString text) { return text.remove('&').remove("…"); }

QAction* action_named(const QWidget& menu, const QString& name) {
  for (QAction* action : menu.actions()) {
    if (bare_text(action->text()) == name) return action;
  }
  ADD_FAILURE() << "no menu item " << name.toStdString();
  return nullptr;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  return QTest::qWaitFor(condition, 30'000);
}

std::string relu_chain(const std::vector<std::string>& names, const Shape& input) {
  test::ModelBuilder builder;
  int last = builder.input("input", Type::Float32, input);
  for (const std::string& name : names) {
    const int next = builder.tensor(name, Type::Float32, input);
    builder.op(Op::RELU, {std::exchange(last, next)}, {next});
  }
  builder.output(last);
  return builder.bytes();
}

void WindowTest::SetUp() {
  open_settings();
  QSettings().clear();
  use_sample_pictures(sample_data());
  Theme::instance().set_system_dark(false);
  restart();
}

void WindowTest::TearDown() { quit_at_once(); }

void WindowTest::quit_at_once() {
  window.reset();
  workspace.reset();
  EXPECT_TRUE(Job::wait_for_all(std::chrono::seconds(30)));
}

void WindowTest::restart() {
  if (window) window->close();
  quit_at_once();
  open_settings();
  Theme::instance().apply(stored_theme());
  workspace = std::make_unique<Workspace>();
  window = std::make_unique<MainWindow>(*workspace);
  window->resize(1280, 720);
  window->start();
  ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

void WindowTest::open(const Path& path) {
  workspace->open({path});
  settle();
}

void WindowTest::drop(const Path& path) {
  QMimeData files;
  files.setUrls({QUrl::fromLocalFile(from_path(path))});
  QDragEnterEvent enter({50, 50}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &enter);
  QDropEvent event({50, 50}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QApplication::sendEvent(window.get(), &event);
}

void WindowTest::settle() {
  ASSERT_TRUE(eventually([this] { return window->is_settled(); }));
}

QAction* WindowTest::menu_item(const QStringList& items) const {
  QAction* action = action_named(*window->menuBar(), items[0]);
  for (const QString& item : items.mid(1)) action = action_named(*action->menu(), item);
  return action;
}

void WindowTest::choose(const QStringList& items) {
  QMenuBar* bar = window->menuBar();
  QAction* action = action_named(*bar, items[0]);
  ASSERT_NE(action, nullptr);
  const QPoint title = bar->actionGeometry(action).center();
  // Qt 6.8 takes a click on an item only if it knows where the pointer was when the menu opened.
  QTest::mouseMove(window->windowHandle(), bar->mapTo(window.get(), title));
  QTest::mouseClick(bar, Qt::LeftButton, {}, title);
  for (const QString& item : items.mid(1)) {
    QMenu* menu = action->menu();
    ASSERT_TRUE(eventually([menu] { return menu->isVisible(); }));
    action = action_named(*menu, item);
    ASSERT_TRUE(action != nullptr && action->isEnabled()) << item.toStdString();
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
  }
}

void WindowTest::press(const char* keys) {
  window->activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
  QWidget* focused = QApplication::focusWidget();
  QTest::keySequence(focused != nullptr ? focused : window.get(), QKeySequence(keys));
}

void WindowTest::click(const char* object_name, QWidget* within) {
  QAbstractButton* button = nullptr;
  ASSERT_TRUE(eventually([&] {
    button = within != nullptr ? within->findChild<QAbstractButton*>(object_name)
                               : visible<QAbstractButton>(object_name);
    return button != nullptr && button->isEnabled();
  })) << object_name;
  QTest::mouseClick(button, Qt::LeftButton, {}, QPoint(8, button->height() / 2));
}

void WindowTest::once_possible(std::function<bool()> attempt) {
  auto* timer = new QTimer(window.get());
  QObject::connect(timer, &QTimer::timeout, timer, [timer, attempt = std::move(attempt)] {
    if (attempt()) timer->stop();
  });
  timer->start(5);
}

void WindowTest::answer_file_dialog(const Path& path) {
  once_possible([this, path] {
    auto* dialog = visible<QFileDialog>();
    if (dialog == nullptr) return false;
    auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
    name->setText(from_path(path));
    QTest::keyClick(name, Qt::Key_Return);
    return true;
  });
}

void WindowTest::answer_question(const QString& button) {
  once_possible([this, button] {
    auto* box = visible<QMessageBox>();
    if (box == nullptr) return false;
    for (QAbstractButton* candidate : box->buttons()) {
      if (!bare_text(candidate->text()).startsWith(button)) continue;
      QTest::mouseClick(candidate, Qt::LeftButton);
      return true;
    }
    ADD_FAILURE() << "no button " << button.toStdString();
    box->reject();
    return true;
  });
}

std::string WindowTest::take_message() {
  if (!eventually([this] { return visible<QMessageBox>() != nullptr; })) return "no message";
  auto* box = visible<QMessageBox>();
  std::string text = box->text().toStdString();
  QTest::keyClick(box, Qt::Key_Escape);
  return text;
}

std::string WindowTest::properties_text() const {
  return visible<SheetView>()->all_text().toStdString();
}

std::string WindowTest::notice_text() const {
  const auto* label = visible<QLabel>("notice_text");
  return label == nullptr ? "" : label->text().toStdString();
}

}  // namespace litelens::ui
