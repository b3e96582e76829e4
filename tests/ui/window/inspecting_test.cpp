#include <QAbstractItemModelTester>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTreeWidget>

#include "tests/support/model_builder.h"
#include "tests/ui/window/window_driver.h"
#include "ui/dialogs/model_chooser.h"
#include "ui/document/sample.h"
#include "ui/panels/sheet_view.h"
#include "ui/panels/text_view.h"

namespace litelens::ui {
namespace {

class Inspecting : public WindowTest {
 protected:
  void click_row(const QString& start) {
    auto* view = visible<SheetView>();
    const QModelIndexList rows = view->model()->match(view->model()->index(0, 0), Qt::DisplayRole,
                                                      start, 1, Qt::MatchStartsWith);
    ASSERT_FALSE(rows.isEmpty()) << start.toStdString();
    view->scrollTo(rows[0]);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualRect(rows[0]).center());
  }

  int first(Op code) const {
    const auto& operators = document().graph().operators;
    return static_cast<int>(std::ranges::find(operators, code, &Operator::code) -
                            operators.begin());
  }
};

// A zip of stored entries.
std::string stored_zip(const std::vector<std::pair<std::string, std::string>>& files) {
  const auto number = [](std::size_t value, int bytes) {
    return std::string(reinterpret_cast<const char*>(&value), bytes);
  };
  std::string body;
  std::string directory;
  for (const auto& [name, content] : files) {
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : content) {
      crc ^= byte;
      for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320U);
    }
    const std::string fields = number(20, 2) + std::string(8, '\0') + number(~crc, 4) +
                               number(content.size(), 4) + number(content.size(), 4) +
                               number(name.size(), 4);
    directory += fmt::format("PK\1\2{}{}{}{}{}", number(20, 2), fields, std::string(10, '\0'),
                             number(body.size(), 4), name);
    body += fmt::format("PK\3\4{}{}{}", fields, name, content);
  }
  return body + directory + "PK\5\6" + number(0, 4) + number(files.size(), 2) +
         number(files.size(), 2) + number(directory.size(), 4) + number(body.size(), 6);
}

TEST_F(Inspecting, TheOverviewSaysWhatToFeedAndExplainsAWrongSize) {
  open(folder.write("image.tflite", relu_chain({"out"}, {1, 240, 240, 3})));
  EXPECT_THAT(properties_text(), AllOf(HasSubstr("172,800 values × 4 bytes = 691,200 bytes"),
                                       HasSubstr("only a run can vouch")));
  choose({"Model", "Explain a Buffer Size"});
  auto* size = visible<QLineEdit>("buffer_size");
  QTest::keyClicks(size, "172,800");
  EXPECT_THAT(properties_text(), HasSubstr("uint8"));
  size->clear();
  QTest::keyClicks(size, "691200");
  EXPECT_THAT(properties_text(), HasSubstr("It fits."));
}

TEST_F(Inspecting, AnOperatorShowsItsOptionsAndLeadsToItsTensors) {
  open(sample_quantized_model());
  const QAbstractItemModelTester tester(visible<SheetView>()->model(),
                                        QAbstractItemModelTester::FailureReportingMode::Fatal);
  const int conv = first(Op::CONV_2D);
  document().select_operator(conv);
  EXPECT_THAT(properties_text(), AllOf(HasSubstr("stride_w: "), HasSubstr("filter: int8"),
                                       HasSubstr("channel 1: multiplier ")));
  const int folded = visible<SheetView>()->model()->rowCount();
  click_row("Options");
  EXPECT_LT(visible<SheetView>()->model()->rowCount(), folded);
  click_row("Options");

  click_row("filter");
  EXPECT_EQ(document().selection().tensor, document().graph().operators[conv].inputs[1]);
  EXPECT_THAT(properties_text(), HasSubstr("per-axis"));
  click_row("Read by");
  EXPECT_EQ(document().selection().op, conv);
}

TEST_F(Inspecting, EitherKindOfLoopNamesItsConditionAndBody) {
  test::ModelBuilder builder;
  const int in = builder.input("x", Type::Float32, {1});
  const int between = builder.tensor("between", Type::Float32, {1});
  const std::string calls = " {cond_subgraph_index: 1, body_subgraph_index: 2}";
  builder.op(Op::WHILE, {in}, {between}, "WhileOptions" + calls);
  builder.op(Op::STABLEHLO_WHILE, {between}, {builder.tensor("y", Type::Float32, {1})},
             "StablehloWhileOptions" + calls);
  builder.begin_subgraph("ask");
  builder.begin_subgraph("step");
  open(folder.write("loops.tflite", builder.bytes()));
  for (const int op : {0, 1}) {
    document().select_operator(op);
    EXPECT_THAT(properties_text(), AllOf(HasSubstr("condition: subgraph 1  ask"),
                                         HasSubstr("body: subgraph 2  step")));
  }
}

TEST_F(Inspecting, FaultsAndGpuRefusalsShowOnTheirOwners) {
  test::ModelBuilder builder;
  const int in = builder.input("<b>x</b>\\u001b", Type::Float32, {1, 4});
  const int cut = builder.constant<float>("short", Type::Float32, {1, 4}, {1, 2});
  const int out = builder.tensor("out", Type::Float32, {1, 4});
  builder.custom_op("VendorOp", {in, cut}, {out});
  builder.output(out);
  open(folder.write("odd.tflite", builder.bytes()));
  document().select_tensor(cut);
  EXPECT_THAT(properties_text(), HasSubstr("buffer has 8 bytes"));
  document().select_operator(0);
  EXPECT_THAT(properties_text(), AllOf(HasSubstr("Reason: "), HasSubstr("Fix: "),
                                       HasSubstr("<b>x</b>"), Not(HasSubstr("\x1b"))));
  const auto labels = tab().built<QWidget>(PanelId::Properties)->findChildren<QLabel*>();
  ASSERT_FALSE(labels.isEmpty());
  for (const QLabel* label : labels) EXPECT_EQ(label->textFormat(), Qt::PlainText);
}

TEST_F(Inspecting, TheReportIsShownAndSavedAsTheCommandLinePrintsIt) {
  open(sample_model());
  const std::string printed =
      test::run_program("litelens-cli", {"analyze", sample_model().string()}).out;
  ASSERT_THAT(printed, HasSubstr("Op#0 CONV_2D("));
  choose({"Model", "Analyzer Report"});
  EXPECT_TRUE(eventually([&] { return visible<TextView>()->toPlainText() == printed.c_str(); }));
  answer_file_dialog(folder / "report");
  choose({"File", "Export", "Analyzer Report (.txt)"});
  ASSERT_TRUE(eventually([&] { return exists(folder / "report.txt"); }));
  EXPECT_EQ(test::read_file(folder / "report.txt"), printed);
}

TEST_F(Inspecting, ExportsEqualTheCommandLines) {
  open(sample_quantized_model());
  const int conv = first(Op::CONV_2D);
  document().select_operator(conv);
  const std::string filter = std::to_string(document().graph().operators[conv].inputs[1]);
  const std::tuple<const char*, std::string, std::vector<std::string>> cases[] = {
      {"Selected Tensor (.npy, .csv)", "real.npy", {"--tensor", filter}},
      {"Selected Tensor as Stored", "stored.csv", {"--tensor", filter, "--raw"}},
      {"All Tensors (.npz, .h5)", "all.npz", {}},
  };
  for (auto [item, name, arguments] : cases) {
    const Path mine = folder / name;
    const Path theirs = folder / ("cli_" + name);
    answer_file_dialog(mine);
    choose({"File", "Export", item});
    arguments.insert(arguments.begin(),
                     {"export", sample_quantized_model().string(), "--output", theirs.string()});
    ASSERT_EQ(test::run_program("litelens-cli", arguments).exit_code, 0);
    ASSERT_TRUE(eventually([&] { return exists(mine); })) << item;
    EXPECT_EQ(test::read_file(mine), test::read_file(theirs)) << item;
  }
}

TEST_F(Inspecting, AnExportNeverReplacesTheModel) {
  const std::string bytes = relu_chain({"out"});
  const Path model = folder.write("model.tflite", bytes);
  open(model);
  answer_file_dialog(model);
  answer_question("Yes");
  choose({"File", "Export", "Instrumented Model (.tflite)"});
  EXPECT_THAT(take_message(), HasSubstr("model.tflite"));
  EXPECT_EQ(test::read_file(model), bytes);
}

TEST_F(Inspecting, CodeIsExportedForEachTarget) {
  open(folder.write("model.tflite", relu_chain({"a"})));
  for (const auto& [item, name, part] :
       {std::tuple("Code for TFLite Micro (.cc)", "m.cc", "resolver.AddRelu()"),
        {"Code for Android (.java)", "Relu.java", "final class Relu "},
        {"Code for Python (.py)", "m.py", "class Model:"}}) {
    const Path path = folder / name;
    answer_file_dialog(path);
    choose({"File", "Export", item});
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(path); }));
    EXPECT_THAT(test::read_file(path), HasSubstr(part));
  }
}

TEST_F(Inspecting, AContainerOffersItsModelsAndItsOtherFiles) {
  workspace->open({folder.write("two.task", stored_zip({{"first.tflite", relu_chain({"a"})},
                                                        {"second.tflite", relu_chain({"b"})},
                                                        {"labels.txt", "cat\ndog\n"}}))});
  ASSERT_TRUE(eventually([&] { return visible<ModelChooser>() != nullptr; }));
  auto* models = visible<ModelChooser>()->findChild<QTreeWidget*>();
  EXPECT_EQ(models->topLevelItemCount(), 2);
  QTest::keyClick(models, Qt::Key_Down);
  QTest::keyClick(models, Qt::Key_Return);
  settle();
  ASSERT_EQ(workspace->count(), 1);
  EXPECT_EQ(tab().address().entry, "second.tflite");

  click_row("labels.txt");
  ASSERT_TRUE(eventually([&] {
    return visible<TextView>() != nullptr && visible<TextView>()->toPlainText().startsWith("cat\n");
  }));
  answer_file_dialog(folder / "saved.txt");
  choose({"Panels", "In Files", "Save File"});
  ASSERT_TRUE(eventually([&] { return exists(folder / "saved.txt"); }));
  EXPECT_EQ(test::read_file(folder / "saved.txt"), "cat\ndog\n");
}

}  // namespace
}  // namespace litelens::ui
