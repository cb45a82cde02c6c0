#pragma once

#include <QStringList>

namespace muster {

struct ClusterSettings {
    QStringList
        brokers;     ///< NATS URLs, which may hold a password or a token. Without any there is no cluster.
    quint8 node = 0; ///< 1 to 255.
    QString credentialsFile;
    QString caFile;
    QString certificateFile; ///< With `keyFile`, for brokers that verify their clients.
    QString keyFile;
};

} // namespace muster
