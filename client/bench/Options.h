#pragma once

#include "util/Endpoint.h"
#include "util/Time.h"

namespace muster::bench {

/// The kind of server under load.
enum class Target { Muster, Nats, Relay };

QString targetName(Target target);

struct Options {
    QString workload;
    Endpoint server;
    Target target = Target::Muster;
    qint64 serverPid = 0; ///< 0 is unknown.
    int sessions = 0;
    int roomSize = 8;
    int messageSize = 64;
    int rate = 10;
    int inFlight = 4;
    Duration duration{};
    Duration timeout = 10s;
    bool json = false;

    static Options parseOrExit(int &argc, char **argv);
};

} // namespace muster::bench
