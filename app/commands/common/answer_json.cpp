#include "app/commands/common/answer_json.h"

#include "core/predict/predictions_csv.h"

namespace litelens {

Json class_json(const Labels& labels, std::int32_t index) {
  const bool named = index >= 0 && index < std::ssize(labels) && !labels[index].empty();
  return json_object({{"index", index}, {"label", named ? Json(labels[index]) : Json()}});
}

void add_answer_fields(Json& object, const OutputAnswer& answer, const Labels& labels,
                       std::size_t top) {
  const Labels none;
  Json entries = Json::array();
  for (std::size_t rank = 0; rank < std::min(top, answer.top.size()); ++rank) {
    Json entry =
        class_json(answer.kind == OutputKind::Values ? none : labels, answer.top[rank].index);
    add_fields(entry, {{"score", answer.top[rank].score}});
    if (rank < answer.boxes.size()) {
      const DetectedBox& box = answer.boxes[rank];
      add_fields(entry, {{"box", json_object({{"left", box.left},
                                              {"top", box.top},
                                              {"right", box.right},
                                              {"bottom", box.bottom}})}});
    }
    entries.push_back(std::move(entry));
  }
  add_fields(
      object,
      {{"kind", kind_name(answer.kind)}, {"size", answer.size}, {"top", std::move(entries)}});
  if (answer.kind == OutputKind::Values)
    add_fields(object, {{"first_values", answer.first_values}});
  if (answer.kind == OutputKind::Text) add_fields(object, {{"text", answer.text}});
}

}  // namespace litelens
