#include "platform/Process.h"

#include <QByteArray>

#include <algorithm>
#include <limits>

#ifdef Q_OS_UNIX
#include <csignal>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace muster::platform {

bool hasDisplay()
{
#if defined(Q_OS_UNIX) && !defined(Q_OS_DARWIN)
    return !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY")
           || qgetenv("QT_QPA_PLATFORM").startsWith("offscreen");
#else
    return true;
#endif
}

qint64 descriptorLimit()
{
    constexpr qint64 Plenty = std::numeric_limits<int>::max();
#ifdef Q_OS_UNIX
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return qint64(std::min<rlim_t>(limit.rlim_cur, Plenty));
#else
    return Plenty;
#endif
}

qint64 raiseDescriptorLimit()
{
#ifdef Q_OS_UNIX
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
#endif
    return descriptorLimit();
}

void tolerateFileSizeLimit()
{
#ifdef Q_OS_UNIX
    struct sigaction current = {};
    if (::sigaction(SIGXFSZ, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
        std::signal(SIGXFSZ, SIG_IGN);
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

void mapLargeAllocations([[maybe_unused]] qsizetype bytes)
{
#ifdef __GLIBC__
    ::mallopt(M_MMAP_THRESHOLD, int(bytes));
    ::mallopt(M_TRIM_THRESHOLD, 16 << 20); // It no longer adapts either, and would stay at 128 KiB.
#endif
}

} // namespace muster::platform
