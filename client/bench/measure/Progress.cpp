#include "measure/Progress.h"

#include <QLocale>

#include <cstdio>

#include <unistd.h>

namespace muster::bench {

void showProgress(const QString &text)
{
    static const bool onTerminal = isatty(STDERR_FILENO);
    if (onTerminal)
        std::fprintf(stderr, "\r%s\x1b[K", qUtf8Printable(text));
}

QString withSeparators(double number, int decimals)
{
    return QLocale(QLocale::English).toString(number, 'f', decimals);
}

} // namespace muster::bench
