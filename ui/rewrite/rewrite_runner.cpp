#include "ui/rewrite/rewrite_runner.h"

#include "core/edit/report.h"
#include "core/quantize/report.h"
#include "ui/theme/text.h"

namespace litelens::ui {
namespace {

QStringList report_lines(const std::vector<std::string>& lines,
                         const std::vector<std::string>& warnings) {
  QStringList all;
  for (const std::string& line : lines) all.append(qtext(line));
  for (const std::string& warning : warnings) {
    all.append(QObject::tr("Warning: %1").arg(qlines(warning)));
  }
  return all;
}

}  // namespace

RewriteRunner::RewriteRunner(Document& document) : document_(document), job_(document.jobs()) {
  connect(&job_, &Job::cancelled, this, &RewriteRunner::running_changed);
}

void RewriteRunner::quantize(const QuantizePlan& plan) {
  last_plan_ = plan;
  start(tr("Quantizing"), tr("The Model Was Not Quantized"),
        [model = document_.model_ptr(), plan](const JobContext& context) {
          const auto show = [&](std::string_view stage, std::uint64_t done, std::uint64_t total) {
            context.set_detail(qtext(stage).toLower());
            context.report(done, total);
          };
          const QuantizeResult result = quantize_model(model, plan.dataset.get(), plan.options,
                                                       plan.output, {context.stop, show});
          // Compare starts each sample from a fresh state.
          const bool can_compare = plan.dataset && plan.dataset->state_links().empty();
          return WrittenModel{plan.output,
                              qtext(quantize_headline(result)),
                              report_lines(quantize_report(result), result.warnings),
                              model,
                              {can_compare ? plan.dataset : nullptr, plan.options.subgraph}};
        });
}

void RewriteRunner::edit(const EditRequest& request, const std::filesystem::path& output) {
  start(tr("Editing"), tr("The Model Was Not Edited"),
        [model = document_.model_ptr(), request, output](const JobContext& context) {
          const EditResult result = edit_model(model, request, output, context);
          return WrittenModel{output, qtext(edit_headline(result)),
                              report_lines(edit_report(result), result.warnings)};
        });
}

void RewriteRunner::start(const QString& title, const QString& failure,
                          std::function<WrittenModel(const JobContext&)> work) {
  job_.start(
      title, std::move(work),
      [this](const WrittenModel& model) {
        emit running_changed();
        emit written(model);
      },
      [this, failure](const QString& why) {
        emit running_changed();
        emit document_.jobs().failed(failure, why);
      });
  emit running_changed();
}

}  // namespace litelens::ui
