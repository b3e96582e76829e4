#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <numeric>
#include <set>

#include "core/analysis/health/finding.h"
#include "core/profile/profile.h"
#include "tests/support/model_builder.h"
#include "tests/ui/window/window_driver.h"
#include "ui/dialogs/profile_dialog.h"
#include "ui/document/sample.h"
#include "ui/graph/graph_panel.h"
#include "ui/plots/histogram_plot.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

// Enough for a run of a second or two. ThreadSanitizer makes each sample that much slower.
#ifdef LITELENS_UNDER_THREAD_SANITIZER
constexpr int kRepeatsToWatch = 1;
#else
constexpr int kRepeatsToWatch = 16;
#endif

class Profiling : public WindowTest {
 protected:
  ProfileState state() const { return document().profiling().state; }

  void wait_for(ProfileState wanted) {
    ASSERT_TRUE(eventually([&] { return workspace->count() > 0 && state() == wanted; }));
  }

  ProfileDialog* open_dialog() {
    choose({"Profile", "Run"});
    return visible<ProfileDialog>();
  }

  void type_path(const Path& path) {
    auto* field = visible<QLineEdit>("path");
    field->selectAll();
    QTest::keyClicks(field, from_path(path));
  }

  bool dialog_says(const char* words, const char* where = "dataset_status") {
    return eventually([&] { return visible<QLabel>(where)->text().contains(words); });
  }

  void profile_the_sample() {
    click("try_sample");
    wait_for(ProfileState::Finished);
  }

  void start_endless_run() {
    ProfileDialog* dialog = open_dialog();
    if (!visible<QAbstractButton>("random")->isChecked()) click("random");
    visible<QSpinBox>("random_samples")->setValue(10'000'000);
    click("run", dialog);
    ASSERT_TRUE(eventually([&] { return document().profile() != nullptr; }));
    ASSERT_EQ(state(), ProfileState::Running);
  }

  // The sample's own dataset is over too soon to be watched.
  Path repeated_sample_data(int times) const {
    Path data = folder / "data";
    create_directory(data);
    for (const auto& entry : std::filesystem::directory_iterator(sample_data())) {
      for (int copy = 0; copy < times; ++copy) {
        copy_file(entry.path(),
                  data / fmt::format("{}_{}", copy, entry.path().filename().string()));
      }
    }
    return data;
  }
};

TEST_F(Profiling, TheSampleIsProfiledLiveAndExportedAsTheCommandLineWould) {
  choose({"File", "Open Sample"});
  settle();
  EXPECT_FALSE(menu_item({"File", "Export Profile CSV"})->isEnabled());
  const Path data = repeated_sample_data(kRepeatsToWatch);
  ProfileDialog* dialog = open_dialog();
  ASSERT_NE(dialog, nullptr);
  type_path(data);
  visible<QSpinBox>("threads")->setValue(1);

  std::set<std::uint64_t> totals_drawn_live;
  const QObject listener;
  // The run itself brings the histogram into view.
  QObject::connect(&tab(), &ModelTab::panel_built, &listener, [&](PanelId id) {
    if (id != PanelId::Histogram) return;
    auto* plot = tab().built<QWidget>(id)->findChild<HistogramPlot*>();
    QObject::connect(plot, &Plot::drawn, &listener, [&, plot] {
      if (state() != ProfileState::Running || plot->is_empty()) return;
      const auto& counts = plot->series()[0].counts;
      totals_drawn_live.insert(std::reduce(counts.begin(), counts.end()));
    });
  });
  click("run", dialog);
  wait_for(ProfileState::Finished);
  EXPECT_GE(totals_drawn_live.size(), 2);

  answer_file_dialog(folder / "window.csv");
  choose({"File", "Export Profile CSV"});
  const auto cli =
      test::run_program("tflite-profiler", {"--input", sample_model().string(), "--dataset",
                                            data.string(), "--output", folder / "cli.csv"});
  ASSERT_EQ(cli.exit_code, 0) << cli.err;
  ASSERT_TRUE(eventually([&] { return !tab().profiler().unexported(); }));
  EXPECT_EQ(test::read_file(folder / "window.csv"), test::read_file(folder / "cli.csv"));
  EXPECT_TRUE(window->close());
}

TEST_F(Profiling, OneClickOnTheWelcomePageShowsAHistogram) {
  profile_the_sample();
  EXPECT_TRUE(eventually([&] {
    return visible<HistogramPlot>() != nullptr && !visible<HistogramPlot>()->is_empty();
  }));
}

TEST_F(Profiling, ASampleOfTheWrongSizeIsExplainedBeforeTheRun) {
  open(folder.write("m.tflite", relu_chain({"out"}, {1, 240, 240, 3})));
  folder.write("data/a.bin", std::string(172'800, '\0'));
  open_dialog();
  type_path(folder / "data");
  EXPECT_TRUE(dialog_says("fits uint8"));
  EXPECT_FALSE(visible<QAbstractButton>("run")->isEnabled());
}

TEST_F(Profiling, ImagesNeedAChoiceThatIsPreviewedAndRemembered) {
  const Path model = folder.write("m.tflite", relu_chain({"out"}, {1, 8, 8, 3}));
  open(model);
  create_directory(folder / "photos");
  QImage black(20, 10, QImage::Format_RGB888);
  black.fill(Qt::black);
  ASSERT_TRUE(black.save(from_path(folder / "photos/night.png")));
  ProfileDialog* dialog = open_dialog();
  EXPECT_EQ(visible<QComboBox>("pixels"), nullptr);
  answer_file_dialog(folder / "photos");
  for (QAbstractButton* button : dialog->findChildren<QAbstractButton*>()) {
    if (button->text() == "Folder…") QTest::mouseClick(button, Qt::LeftButton);
  }
  ASSERT_TRUE(dialog_says("how its pixels are scaled"));
  EXPECT_FALSE(visible<QAbstractButton>("run")->isEnabled());

  QTest::keyClick(visible<QComboBox>("pixels"), Qt::Key_Down);
  QTest::keyClick(visible<QComboBox>("pixels"), Qt::Key_Down);
  EXPECT_TRUE(dialog_says("night.png", "preview_caption"));
  click("run", dialog);
  wait_for(ProfileState::Finished);
  EXPECT_EQ(document().profile()->find(0)->min, -1);

  answer_question("Discard");
  restart();
  open(model);
  click("run", open_dialog());
  wait_for(ProfileState::Finished);
  EXPECT_EQ(document().profile()->find(0)->min, -1);
}

TEST_F(Profiling, AMeanAndStdForPixelsOfZeroToOneAreDoubtedAsOnTheCommandLine) {
  const Path model = folder.write("m.tflite", relu_chain({"out"}, {1, 8, 8, 3}));
  open(model);
  create_directory(folder / "photos");
  QImage black(8, 8, QImage::Format_RGB888);
  black.fill(Qt::black);
  ASSERT_TRUE(black.save(from_path(folder / "photos/night.png")));
  open_dialog();
  type_path(folder / "photos");
  ASSERT_TRUE(dialog_says("how its pixels are scaled"));
  auto* pixels = visible<QComboBox>("pixels");
  pixels->setCurrentIndex(pixels->findData("custom"));
  QTest::keyClicks(visible<QLineEdit>("mean"), "0.5");
  QTest::keyClicks(visible<QLineEdit>("std"), "0.25");
  EXPECT_TRUE(dialog_says("meant for 0..1"));
  const auto cli =
      test::run_program("tflite-profiler", {"--input", model.string(), "--dataset",
                                            folder / "photos", "--mean", "0.5", "--std", "0.25"});
  EXPECT_THAT(cli.err, HasSubstr("meant for 0..1"));
}

TEST_F(Profiling, UnreadableSamplesAreNamedAndCanBeSkipped) {
  open(folder.write("m.tflite", relu_chain({"out"}, {1, 2})));
  folder.write("data/good.bin", std::string(8, '\0'));
  folder.write("data/short.bin", "x");
  ProfileDialog* dialog = open_dialog();
  type_path(folder / "data");
  ASSERT_TRUE(dialog_says("short.bin"));
  EXPECT_FALSE(visible<QAbstractButton>("run")->isEnabled());
  click("skip_bad");
  ASSERT_TRUE(dialog_says("1 unreadable sample was skipped"));
  click("run", dialog);
  wait_for(ProfileState::Finished);
  EXPECT_EQ(document().profile()->samples, 1U);
}

TEST_F(Profiling, ManyInputsShareOneCardAndOneFolder) {
  test::ModelBuilder builder;
  for (int input = 0; input < 50; ++input) {
    builder.output(builder.input(fmt::format("in{}", input), Type::Float32, {1}));
    folder.write(fmt::format("data/in{}.csv", input), fmt::format("{}\n", input));
  }
  open(folder.write("m.tflite", builder.bytes()));
  ProfileDialog* dialog = open_dialog();
  EXPECT_EQ(dialog->findChildren<QLineEdit*>("path").size(), 1);
  type_path(folder / "data");
  ASSERT_TRUE(dialog_says("49 of 50 have none"));
  click("use_for_all");
  ASSERT_TRUE(dialog_says("in2.csv"));
  click("run", dialog);
  wait_for(ProfileState::Finished);
  EXPECT_EQ(document().profile()->find(37)->max, 37);
}

TEST_F(Profiling, OptionsThatChangeTheResultStayWithTheirModel) {
  open(sample_model());
  ProfileDialog* dialog = open_dialog();
  click("random");
  click("single_pass");
  click("run", dialog);
  wait_for(ProfileState::Finished);
  dialog = open_dialog();
  EXPECT_TRUE(visible<QAbstractButton>("single_pass")->isChecked());
  dialog->reject();

  open(sample_quantized_model());
  open_dialog();
  EXPECT_FALSE(visible<QAbstractButton>("single_pass")->isChecked());
}

TEST_F(Profiling, OperatorsThatCannotRunAreListedInTheDialog) {
  test::ModelBuilder builder;
  const int in = builder.input("in", Type::Float32, {1, 4});
  const int out = builder.tensor("out", Type::Float32, {1, 4});
  builder.custom_op("VendorOp", {in}, {out});
  builder.output(out);
  open(folder.write("m.tflite", builder.bytes()));
  open_dialog();
  click("random");
  ASSERT_TRUE(eventually([&] { return visible<QPlainTextEdit>("refusals") != nullptr; }));
  EXPECT_THAT(visible<QPlainTextEdit>("refusals")->toPlainText().toStdString(),
              HasSubstr("VendorOp"));
  ASSERT_TRUE(dialog_says("random"));
  EXPECT_FALSE(visible<QAbstractButton>("run")->isEnabled());
}

TEST_F(Profiling, CancelLeavesAPartialProfileOrBringsBackTheEarlierOne) {
  open(sample_model());
  start_endless_run();
  ASSERT_TRUE(eventually([&] { return document().jobs().running().size() == 1; }));
  click("cancel_job");
  EXPECT_EQ(state(), ProfileState::Partial);
  EXPECT_FALSE(menu_item({"File", "Export Profile CSV"})->isEnabled());

  tab().profiler().run_on_sample_data();
  wait_for(ProfileState::Finished);
  const Profile* finished = document().profile();
  const DatasetPtr its_samples = document().dataset();
  start_endless_run();
  click("profile_button");
  EXPECT_EQ(state(), ProfileState::Finished);
  EXPECT_EQ(document().profile(), finished);
  EXPECT_EQ(document().dataset(), its_samples);
}

TEST_F(Profiling, ClosingATabOrQuittingDuringARunStopsIt) {
  open(sample_model());
  start_endless_run();
  press("Ctrl+W");
  EXPECT_EQ(workspace->count(), 0);
  EXPECT_TRUE(Job::wait_for_all(std::chrono::seconds(30)));
  open(sample_model());
  start_endless_run();
  EXPECT_TRUE(window->close());
}

TEST_F(Profiling, TheDialogSavesPreparedSamplesAndTheMenuTheirStatistics) {
  profile_the_sample();
  answer_file_dialog(folder / "statistics.csv");
  choose({"File", "Export", "Profile Statistics (.csv)"});
  const auto cli = test::run_program(
      "tflite-profiler", {"--input", sample_model().string(), "--dataset", sample_data().string(),
                          "--output", folder / "p.csv", "--stats", folder / "cli.csv"});
  ASSERT_EQ(cli.exit_code, 0) << cli.err;
  ASSERT_TRUE(eventually([&] { return exists(folder / "statistics.csv"); }));
  EXPECT_EQ(test::read_file(folder / "statistics.csv"), test::read_file(folder / "cli.csv"));

  ProfileDialog* dialog = open_dialog();
  answer_file_dialog(folder / "raw");
  click("save_raw", dialog);
  ASSERT_TRUE(Job::wait_for_all(std::chrono::seconds(30)));
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder / "raw")),
            std::ranges::distance(std::filesystem::directory_iterator(sample_data())));
}

TEST_F(Profiling, NoFieldKeepsTheExportShortcutForItself) {
  profile_the_sample();
  press("Alt+8");
  ASSERT_TRUE(eventually([&] { return visible<QSpinBox>() != nullptr; }));
  // A field claims a key when it is asked to override a shortcut, so it must not be asked.
  struct Listener : QObject {
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
      if (event->type() != QEvent::ShortcutOverride) return false;
      keys.insert(static_cast<QKeyEvent*>(event)->key());
      return false;
    }
    std::set<int> keys;
  };
  for (QWidget* field : std::array<QWidget*, 2>{visible<QSpinBox>(), visible<QLineEdit>()}) {
    Listener asked;
    field->installEventFilter(&asked);
    for (const Qt::Key key : {Qt::Key_A, Qt::Key_E}) {
      QKeyEvent claim(QEvent::ShortcutOverride, key, Qt::ControlModifier);
      QApplication::sendEvent(field, &claim);
    }
    EXPECT_THAT(asked.keys, testing::ElementsAre(Qt::Key_A));
  }
}

TEST_F(Profiling, ClosingAsksAboutAProfileThatWasNotExported) {
  profile_the_sample();
  answer_question("Cancel");
  EXPECT_FALSE(window->close());
  answer_question("Cancel");
  press("Ctrl+W");
  EXPECT_EQ(workspace->count(), 1);

  answer_question("Export");
  answer_file_dialog(folder / "kept.csv");
  press("Ctrl+W");
  EXPECT_TRUE(eventually([&] { return workspace->count() == 0; }));
  EXPECT_TRUE(exists(folder / "kept.csv"));
}

TEST_F(Profiling, AnImportedProfileWarnsWhereItDoesNotFit) {
  open(folder.write("m.tflite", relu_chain({"out"})));
  answer_file_dialog(folder.write("p.csv", "0;-1;1;3;1\r\n1;0;1;2;2\r\n57;0;1;2;2\r\n"));
  choose({"File", "Import Profile"});
  wait_for(ProfileState::Imported);
  EXPECT_THAT(notice_text(), HasSubstr("57"));
  EXPECT_THAT(properties_text(), HasSubstr("Range: 0 to 1"));
  EXPECT_TRUE(eventually([&] {
    return std::ranges::count(*document().findings(), "profile-mismatch", &Finding::id) == 1;
  }));
  EXPECT_TRUE(window->close());
}

TEST_F(Profiling, APictureOfTheGraphNeverReplacesASample) {
  open(folder.write("m.tflite", relu_chain({"out"}, {1, 8, 8, 3})));
  const Path photo = folder.write("photos/night.png", "");
  QImage black(8, 8, QImage::Format_RGB888);
  black.fill(Qt::black);
  ASSERT_TRUE(black.save(from_path(photo)));
  const std::string before = test::read_file(photo);
  const InputSource photos{.path = folder / "photos", .image = {.range = PixelRange::ZeroToOne}};
  document().set_samples({std::make_shared<const Dataset>(input_specs(document().model(), 0),
                                                          DatasetRequest{{photos}})});
  EXPECT_THAT(test::error_of([&] { visible<GraphPanel>()->export_picture(photo); }),
              HasSubstr("night.png"));
  EXPECT_EQ(test::read_file(photo), before);
}

}  // namespace
}  // namespace litelens::ui
