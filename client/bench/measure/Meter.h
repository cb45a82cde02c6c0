#pragma once

#include "measure/Report.h"

namespace muster::bench {

inline double inSeconds(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

/// The resident memory of a process on this machine, in bytes. Throws Failure if there is no such process.
double residentBytesOf(qint64 pid);

/// Measures the time, and the CPU time of the server and of this process, from its making until stop().
class Meter
{
public:
    /// A pid of 0 leaves the server out.
    explicit Meter(qint64 serverPid) : m_serverPid(serverPid), m_start(read()) {}

    void stop() { m_end = read(); }

    double seconds() const { return inSeconds(m_end.at - m_start.at); }
    double serverCpuSeconds() const { return inSeconds(m_end.serverCpu - m_start.serverCpu); }

    /// The share of a core that each side used, which shows who the bottleneck was.
    void reportShares(Report &report) const;

private:
    struct Reading {
        Instant at;
        Duration serverCpu;
        Duration ownCpu;
    };

    Reading read() const;

    qint64 m_serverPid;
    Reading m_start;
    Reading m_end{};
};

} // namespace muster::bench
