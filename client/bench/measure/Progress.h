#pragma once

#include <QString>

namespace muster::bench {

/// Replaces the one line of progress on standard error, if that is a terminal. Empty text removes it.
void showProgress(const QString &text);

/// `1,234,567.8`, whatever the user's locale.
QString withSeparators(double number, int decimals = 0);

} // namespace muster::bench
