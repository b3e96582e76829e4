#pragma once

#include <QVariantMap>
#include <QWidget>
#include <filesystem>
#include <memory>

namespace litelens::ui {

class Annotator;
class Document;
class GraphView;
class Navigator;
struct GraphOptions;
struct Hit;

// The graph of one document, with its controls.
class GraphPanel : public QWidget {
  Q_OBJECT
 public:
  explicit GraphPanel(Document& document, QWidget* parent = nullptr);
  ~GraphPanel() override;

  bool is_drawn() const;

  // The whole graph as PNG or SVG, by the suffix. It waits until the file is written, or fails
  // with an Error. Returns the picture's scale, which is less than 1 for a huge graph's PNG.
  double export_picture(const std::filesystem::path& file) const;

  // For a reload. Restore it after the document's subgraph and selection.
  QVariantMap save_view() const;
  void restore_view(const QVariantMap& view);

  // For GraphActions.
  Document& document() const;
  GraphView& view() const;
  Navigator& navigator() const;
  Annotator& annotator() const;
  void set_options(const GraphOptions& options);
  void find();
  void find_again(int direction);
  void choose_subgraph();
  void export_with_dialog();

 signals:
  // Once, after the first complete frame, or when the layout has failed.
  void drawn();

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Parts;

  void connect_layout_state();
  void connect_search();
  void show_scene();
  void mark_drawn();
  void show_context_menu(const Hit& hit, QPoint global);

  std::unique_ptr<Parts> parts_;
};

}  // namespace litelens::ui
