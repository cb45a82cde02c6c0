#pragma once

#include "CoreDriver.h"

#include <QSocketNotifier>

namespace muster {

/// The tuned link: recv() and send() on an accepted descriptor, without QTcpSocket's buffers.
class DescriptorLink final : public DrivenLink
{
public:
    /// Takes the descriptor, and closes it when destroyed.
    explicit DescriptorLink(int descriptor);
    ~DescriptorLink() override;

    RemoteKey remote() const;

    qsizetype write(std::span<const ByteView> pieces) override;
    void finish() override;
    void setReading(bool on) override { m_readNotifier.setEnabled(on); }

private:
    /// Calls the link directly, sparing each socket a signal connection.
    class Notifier final : public QSocketNotifier
    {
    public:
        Notifier(DescriptorLink &link, Type type) : QSocketNotifier(link.m_descriptor, type), m_link(link) {}

    protected:
        bool event(QEvent *event) override;

    private:
        DescriptorLink &m_link;
    };

    void readable();
    void writable();

    int m_descriptor;
    Notifier m_readNotifier{*this, QSocketNotifier::Read};
    std::unique_ptr<Notifier> m_writeNotifier; ///< Made when the socket is first full.
};

} // namespace muster
