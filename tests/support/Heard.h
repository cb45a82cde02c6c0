#pragma once

#include <QList>
#include <QObject>

namespace muster::test {

/// The first argument of each emission of a signal: a QSignalSpy that keeps the type.
template <typename T>
class Heard : public QList<T>
{
public:
    template <typename Sender>
    Heard(const Sender &sender, auto signal)
    {
        QObject::connect(&sender, signal, &m_context, [this](const T &value) { this->append(value); });
    }

private:
    QObject m_context;
};

} // namespace muster::test
