#include "SeatKeeper.h"

#include "platform/Files.h"
#include "platform/Save.h"

#include <muster/Client.h>

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>

namespace muster {

using namespace Qt::StringLiterals;

SeatKeeper::SeatKeeper(Client &client) : m_client(client)
{
    client.setRejoin(true);
    // The client tells of Connecting before it dials.
    connect(&client, &Client::stateChanged, this, &SeatKeeper::chooseFile);
    connect(&client, &Client::rejoinTokenChanged, this, &SeatKeeper::save);
}

void SeatKeeper::chooseFile()
{
    const QString identity = QStringList{m_client.address(), m_client.name(), m_client.ticket()}.join(u'\n');
    const QByteArray key =
        QCryptographicHash::hash(identity.toUtf8(), QCryptographicHash::Sha256).first(12).toHex();
    if (m_client.state() != Client::State::Connecting || std::exchange(m_key, key) == key)
        return;

    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)
                      + u"/muster/seats"_s);
    folder.mkpath(u"."_s);
    QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    int number = 0;
    do {
        m_path = folder.filePath(u"%1-%2"_s.arg(QString::fromLatin1(key)).arg(++number));
        m_lock = std::make_unique<QLockFile>(m_path + u".lock"_s);
        m_lock->setStaleLockTime(0); // It is stale only once its process has gone.
    } while (!m_lock->tryLock() && m_lock->error() == QLockFile::LockFailedError);

    const Result<QByteArray> token = platform::readSmallFile(m_path, 1024);
    m_client.setRejoinToken(token ? QString::fromLatin1(*token) : QString());
}

/// Without a place for the file, only a killed program's seat is lost.
void SeatKeeper::save() const
{
    if (!m_lock || !m_lock->isLocked())
        return;
    if (m_client.rejoinToken().isEmpty())
        QFile::remove(m_path);
    else
        std::ignore = platform::saveFile(m_path, m_client.rejoinToken().toLatin1());
}

} // namespace muster
