#include "core/model/operators/rows.h"

namespace litelens::operator_rows {
namespace {

// clang-format off
constexpr OperatorFacts kControlRows[] = {
    {.code = Op::ASSIGN_VARIABLE, .category = Control, .inputs = "variable value", .data = {1},
     .releases = "2.6.0",
     .takes = {"res/i32 * >"}},
    {.code = Op::CALL, .category = Control, .data = Ports::from(0)},
    {.code = Op::CALL_ONCE, .category = Control, .data = {}, .traits = {KeepsItsPlace},
     .releases = "2.5.0",
     .takes = {">"}},
    {.code = Op::HASHTABLE, .category = Control, .data = {}, .releases = "2.5.0",
     .takes = {"> res"}},
    {.code = Op::HASHTABLE_FIND, .category = Control, .inputs = "table keys default", .data = {2},
     .releases = "2.5.0",
     .takes = {"res i64 str > str | res str i64 > i64"}},
    {.code = Op::HASHTABLE_IMPORT, .category = Control, .inputs = "table keys values", .data = {2},
     .releases = "2.5.0",
     .takes = {"res i64 str > | res str i64 >"}},
    {.code = Op::HASHTABLE_SIZE, .category = Control, .inputs = "table", .data = {},
     .releases = "2.5.0",
     .takes = {"res > i64"}},
    {.code = Op::IF, .category = Control, .inputs = "condition", .data = Ports::from(1),
     .traits = {YieldsState, KeepsItsPlace}, .calls = Calls::OneOf, .subgraphs = "then else",
     .releases = "1.15.0",
     .takes = {"bool *?+ > *?+"}},
    {.code = Op::READ_VARIABLE, .category = Control, .inputs = "variable value", .data = {},
     .traits = {MayBeUniform, YieldsState}, .releases = "2.6.0",
     .takes = {"res/i32 > *"}},
    {.code = Op::VAR_HANDLE, .category = Control, .data = {}, .releases = "2.6.0"},
    {.code = Op::WHILE, .category = Control, .data = Ports::from(0),
     .traits = {YieldsState, KeepsItsPlace}, .calls = Calls::Loop, .subgraphs = "condition body",
     .releases = "1.15.0"},

    {.code = Op::CUSTOM, .category = Custom},
    {.code = Op::DELEGATE, .category = Custom},
    {.code = Op::PLACEHOLDER_FOR_GREATER_OP_CODES, .category = Custom},
};
// clang-format on

}  // namespace

Rows control() { return kControlRows; }

}  // namespace litelens::operator_rows
