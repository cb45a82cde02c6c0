#pragma once

#include <QByteArray>
#include <QMap>
#include <QString>

namespace muster {

/// The keys and values of a room or a member, within a budget of bytes that includes the keys.
class Properties
{
public:
    enum class Outcome { Changed, Unchanged, TooLarge };

    explicit Properties(qsizetype budget) : m_bytesLeft(budget) {}

    /// An empty value erases.
    Outcome set(const QString &key, const QByteArray &value);

    const QMap<QString, QByteArray> &values() const { return m_values; }

private:
    QMap<QString, QByteArray> m_values;
    qsizetype m_bytesLeft;
};

} // namespace muster
