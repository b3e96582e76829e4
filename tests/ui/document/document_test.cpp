#include "ui/document/document.h"

#include <gmock/gmock.h>

#include <QSignalSpy>
#include <QTest>
#include <QTextDocument>
#include <deque>
#include <future>
#include <thread>

#include "core/dataset/dataset.h"
#include "tests/support/model_builder.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

using namespace std::chrono_literals;

ModelPtr two_graphs() {
  test::ModelBuilder builder;
  for (int graph = 0; graph < 2; ++graph) {
    if (graph == 1) builder.begin_subgraph("second");
    const int in = builder.input("in", Type::Float32, {1, 4});
    const int out = builder.tensor("out", Type::Float32, {1, 4});
    builder.op(Op::RELU, {in}, {out});
    builder.output(out);
  }
  return builder.build();
}

void finish_all_jobs() {
  ASSERT_TRUE(Job::wait_for_all(20s));
  QCoreApplication::processEvents();
}

TEST(Document, SelectsOneThingAndSignalsOnlyChanges) {
  Document document(two_graphs());
  const QSignalSpy changes(&document, &Document::selection_changed);
  document.select_operator(0);
  document.select_operator(0);
  document.select_tensor(1);
  EXPECT_EQ(document.selection(), (Selection{.tensor = 1}));
  EXPECT_EQ(changes.size(), 2);
  document.select_tensor(99);
  EXPECT_TRUE(document.selection().empty());
}

TEST(Document, AnotherSubgraphClearsTheSelection) {
  Document document(two_graphs());
  document.select_tensor(1);
  document.set_subgraph(7);
  EXPECT_EQ(document.selection().tensor, 1);
  document.set_subgraph(1);
  EXPECT_EQ(document.graph().name, "second");
  EXPECT_TRUE(document.selection().empty());
}

TEST(Document, TheCurrentSampleStaysWithinTheDatasetOfItsSubgraph) {
  Document document(two_graphs());
  const auto noise = [&](std::int64_t samples) {
    return std::make_shared<const Dataset>(input_specs(document.model(), 0),
                                           DatasetRequest{.random = RandomData{samples}});
  };
  document.set_samples({noise(10)});
  const QSignalSpy changes(&document, &Document::sample_changed);
  document.set_current_sample(99);
  document.set_current_sample(9);
  EXPECT_EQ(document.current_sample(), 9);
  EXPECT_EQ(changes.size(), 1);
  document.set_samples({noise(3)});
  EXPECT_EQ(document.current_sample(), 2);
  EXPECT_NE(document.dataset(), nullptr);
  document.set_subgraph(1);
  EXPECT_EQ(document.dataset(), nullptr);
}

TEST(Job, WorksOnAnotherThreadAndDeliversOnThisOne) {
  JobList list;
  Job job(list);
  std::thread::id worked_on;
  std::thread::id delivered_on;
  job.start(
      "Work", [](const JobContext&) { return std::this_thread::get_id(); },
      [&](std::thread::id id) {
        worked_on = id;
        delivered_on = std::this_thread::get_id();
      });
  EXPECT_EQ(list.running().size(), 1);
  finish_all_jobs();
  EXPECT_NE(worked_on, delivered_on);
  EXPECT_EQ(delivered_on, std::this_thread::get_id());
  EXPECT_TRUE(list.running().isEmpty());
}

TEST(Job, NoneIsLostWhenManyEndAsSoonAsTheyStart) {
  constexpr int kJobs = 500;
  JobList list;
  std::deque<Job> jobs;
  int delivered = 0;
  for (int started = 0; started < kJobs; ++started) {
    jobs.emplace_back(list).start(
        {}, [](const JobContext&) { return 1; }, [&](int one) { delivered += one; });
  }
  finish_all_jobs();
  EXPECT_EQ(delivered, kJobs);
}

TEST(Job, DropsAResultThatWasAlreadyOnItsWay) {
  JobList list;
  Job job(list);
  std::vector<int> results;
  for (const int number : {1, 2}) {
    job.start(
        {}, [number](const JobContext&) { return number; }, [&](int n) { results.push_back(n); });
    ASSERT_TRUE(Job::wait_for_all(20s));
  }
  finish_all_jobs();
  EXPECT_THAT(results, testing::ElementsAre(2));
}

TEST(Job, IsDestroyedWithoutWaitingForItsWork) {
  std::promise<void> release;
  std::atomic<bool> saw_stop = false;
  bool heard = false;
  {
    JobList list;
    Job job(list);
    job.start(
        "Stuck",
        [&, released = release.get_future().share()](const JobContext& context) {
          released.wait();
          saw_stop = context.stop.stop_requested();
          context.post([&] { heard = true; });
          return 0;
        },
        [&](int) { heard = true; });
  }
  release.set_value();
  finish_all_jobs();
  EXPECT_TRUE(saw_stop);
  EXPECT_FALSE(heard);
}

TEST(Job, ReportsAFailureToItsList) {
  JobList list;
  Job job(list);
  const QSignalSpy failures(&list, &JobList::failed);
  job.start("Saving", [](const JobContext&) -> int { fail("disk\x1b full"); }, [](int) {});
  finish_all_jobs();
  ASSERT_EQ(failures.size(), 1);
  EXPECT_EQ(failures[0][1].toString().toStdString(), "disk\\x1b full");
}

TEST(Text, ATooltipShowsMarkupLiterally) {
  QTextDocument shown;
  shown.setHtml(plain_tooltip("<b>x</b> & %1"));
  EXPECT_EQ(shown.toPlainText().toStdString(), "<b>x</b> & %1");
}

}  // namespace
}  // namespace litelens::ui
