#include "cli/Process.h"

#include <QByteArray>

#include <algorithm>
#include <limits>

#ifdef Q_OS_UNIX
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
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

void tolerateClosedStreams()
{
#ifdef Q_OS_UNIX
    std::signal(SIGPIPE, SIG_IGN);
    // Otherwise a socket could be given the free number, and be sent the log.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) == -1)
            ::open("/dev/null", O_RDWR);
    }
#endif
}

} // namespace muster::cli
