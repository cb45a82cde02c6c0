#include "platform/SignalWatcher.h"

#ifdef Q_OS_UNIX
#include <QSocketNotifier>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <unistd.h>
#include <utility>
#endif

namespace muster::platform {

#ifdef Q_OS_UNIX

namespace {

constexpr std::array WatchedSignals{SIGINT, SIGTERM};

// A handler may do almost nothing, so it writes the signal's number to a pipe.
std::array<int, 2> signalPipe{-1, -1};

std::atomic<unsigned> stopSeconds = 0; ///< 0 once the deadline runs, or without one.
std::atomic<int> stopSignal = 0;

void dieOfStopSignal(int /*alarm*/)
{
    std::signal(stopSignal, SIG_DFL);
    std::raise(stopSignal);
    ::_exit(128 + stopSignal); // A container's first process cannot die of its own signal.
}

void startStopDeadline(int number)
{
    if (const unsigned seconds = stopSeconds.exchange(0)) {
        stopSignal = number;
        std::signal(SIGALRM, dieOfStopSignal);
        ::alarm(seconds);
    }
}

void forwardSignal(int number)
{
    const int savedErrno = errno;
    if (number != SIGHUP)
        startStopDeadline(number);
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
    stopSeconds = 0;
    if (stopSignal != 0)
        ::alarm(0);
    delete findChild<QSocketNotifier *>();
    for (int &end : signalPipe)
        ::close(std::exchange(end, -1));
}

void SignalWatcher::watchHangUp()
{
    std::signal(SIGHUP, forwardSignal);
}

void SignalWatcher::setStopDeadline(std::chrono::seconds deadline)
{
    stopSeconds = unsigned(deadline.count());
}

#else

SignalWatcher::SignalWatcher(QObject *parent) : QObject(parent) {}
SignalWatcher::~SignalWatcher() = default;
void SignalWatcher::watchHangUp() {}
void SignalWatcher::setStopDeadline(std::chrono::seconds /*deadline*/) {}

#endif

} // namespace muster::platform
