#pragma once

#include <QLockFile>
#include <QObject>

#include <memory>

namespace muster {

class Client;

/// Keeps a client's rejoin token in a file, so that the program gets its seat back after it has been killed.
/// Each server, name and ticket has its own files, and two running programs never share one.
class SeatKeeper : public QObject
{
public:
    explicit SeatKeeper(Client &client);

private:
    void chooseFile();
    void save() const;

    Client &m_client;
    QByteArray m_key;
    QString m_path;
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace muster
