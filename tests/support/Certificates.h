#pragma once

#include <QTemporaryDir>

namespace muster::test {

/// A throw-away authority and what it signs, made by the `openssl` program in a temporary folder.
class Certificates
{
public:
    struct Pair {
        QString certificateFile;
        QString keyFile;
    };

    struct Request {
        QString names = "DNS:localhost,IP:127.0.0.1,IP:::1";
        QString key = "ec"; ///< Or as for `openssl req -newkey`, such as `rsa:2048`.
        bool isAuthority = false;
        bool expired = false;
        Pair issuer; ///< By default the authority of caFile().
    };

    /// Whether `openssl` is installed and Qt can do TLS. Skip the test if not.
    static bool areAvailable();

    /// One authority for the whole process.
    static Certificates &shared();

    Certificates();

    QString caFile() const { return m_authority.certificateFile; }

    /// For localhost, 127.0.0.1 and ::1.
    const Pair &server() const { return m_server; }

    Pair issue(const Request &request);

    /// Runs `openssl` and returns what it printed.
    static QByteArray openssl(const QStringList &arguments);

    /// Returns the path of a new file.
    QString save(const QByteArray &content);
    static QByteArray read(const QString &path);

private:
    QString newPath() { return m_folder.filePath(QString::number(++m_files) + ".pem"); }

    QTemporaryDir m_folder;
    int m_files = 0;
    Pair m_authority;
    Pair m_server;
};

} // namespace muster::test
