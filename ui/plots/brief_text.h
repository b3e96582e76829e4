#pragma once

#include <QString>
#include <cstdint>

// Numbers for people to read, the same in every locale.
namespace litelens::ui {

// "0.1235", "-3.403e38", "1e-5", "NaN". Whole numbers below a billion keep every digit.
QString brief_number(double value, int digits = 4);

// With enough digits to tell `value` from another that is `step` away.
QString number_at_step(double value, double step);

// "12.5%". Only exactly none and all read "0%" and "100%".
QString share_text(double share);

// "691,200"
QString count_text(std::uint64_t count);

}  // namespace litelens::ui
