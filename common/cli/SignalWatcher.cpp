#include "cli/SignalWatcher.h"

#ifdef Q_OS_UNIX
#include <QSocketNotifier>

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>
#include <utility>
#endif

namespace muster::cli {

#ifdef Q_OS_UNIX

namespace {

constexpr std::array WatchedSignals{SIGINT, SIGTERM};

// A handler may do almost nothing, so it writes the signal's number to a pipe.
std::array<int, 2> signalPipe{-1, -1};

void forwardSignal(int number)
{
    const int savedErrno = errno;
    const char byte = char(number);
    [[maybe_unused]] const auto written = ::write(signalPipe[1], &byte, 1);
    errno = savedErrno;
}

} // namespace

SignalWatcher::SignalWatcher(QObject *parent) : QObject(parent)
{
    if (::pipe(signalPipe.data()) != 0) {
        qErrnoWarning("Cannot watch for signals");
        return;
    }
    for (const int end : signalPipe) {
        ::fcntl(end, F_SETFD, FD_CLOEXEC);
        ::fcntl(end, F_SETFL, O_NONBLOCK);
    }
    auto *notifier = new QSocketNotifier(signalPipe[0], QSocketNotifier::Read, this);
    connect(notifier, &QSocketNotifier::activated, this, [this] {
        char number = 0;
        if (::read(signalPipe[0], &number, 1) != 1)
            return;
        if (number == SIGHUP)
            emit reloadRequested();
        else
            emit stopRequested();
    });
    for (const int number : WatchedSignals)
        std::signal(number, forwardSignal);
}

SignalWatcher::~SignalWatcher()
{
    for (const int number : WatchedSignals)
        std::signal(number, SIG_DFL);
    delete findChild<QSocketNotifier *>();
    for (int &end : signalPipe)
        ::close(std::exchange(end, -1));
}

void SignalWatcher::watchHangUp()
{
    std::signal(SIGHUP, forwardSignal);
}

#else

SignalWatcher::SignalWatcher(QObject *parent) : QObject(parent) {}
SignalWatcher::~SignalWatcher() = default;
void SignalWatcher::watchHangUp() {}

#endif

} // namespace muster::cli
