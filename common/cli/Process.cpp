#include "cli/Process.h"

#include <QByteArray>

#include <algorithm>
#include <limits>

#ifdef Q_OS_UNIX
#include <sys/resource.h>
#endif

namespace muster::cli {

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
           || qgetenv("QT_QPA_PLATFORM").startsWith("offscreen");
#else
    return true;
#endif
}

qint64 raiseDescriptorLimit()
{
    constexpr qint64 Plenty = std::numeric_limits<int>::max();
#ifdef Q_OS_UNIX
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    return qint64(
        std::min<rlim_t>(setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur, Plenty));
#else
    return Plenty;
#endif
}

} // namespace muster::cli
