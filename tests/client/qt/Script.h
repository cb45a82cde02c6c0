#pragma once

#include "Inbox.h"
#include "Platform.h"
#include "wire/ConnectionPackets.h"

#include <muster/Client.h>

#include <deque>

namespace muster::test {

/// A Client in virtual time, whose server is played by the test.
class Script
{
public:
    /// The server's end of one link.
    struct Line {
        Instant dialledAt;
        Inbox inbox;
        QByteArray toClient;
        std::optional<std::string> failure;
    };

    /// No rate limits, and no timeouts to speak of.
    static wire::HelloAck grant()
    {
        return {.sessionId = SessionId{7},
                .token = "token",
                .maxPacket = 1024,
                .idleMs = 60'000,
                .resumeMs = 30'000};
    }

    Client &client() { return m_client; }
    Instant now() const { return m_now; }
    const std::deque<Line> &lines() const { return m_lines; }

    /// What the client wrote to its latest link.
    Inbox &inbox() { return m_lines.back().inbox; }

    void pass(Duration duration)
    {
        const Instant end = m_now + duration;
        while (m_wakeAt <= end) {
            m_now = std::max(m_now, m_wakeAt);
            wake();
        }
        m_now = std::max(m_now, end);
    }

    /// The packets arrive together.
    void say(const wire::Record auto &...packets) { sayBytes(bytesOf(packets...)); }
    void sayBytes(const QByteArray &bytes)
    {
        m_lines.back().toClient += bytes;
        wake();
    }

    void cut()
    {
        m_lines.back().failure = "Cut";
        wake();
    }

    void connect(const wire::HelloAck &ack = grant())
    {
        m_client.connectToServer(QStringLiteral("scripted"));
        say(wire::Welcome{ack.sessionId}, ack);
    }

    /// False if the client does not dial within a minute.
    bool awaitDial()
    {
        const std::size_t before = m_lines.size();
        for (const Instant end = m_now + 1min; m_lines.size() == before && m_now < end;)
            pass(10ms);
        return m_lines.size() > before;
    }

private:
    void wake()
    {
        m_wakeAt = Never;
        m_platform->wake();
    }

    struct Transport : sdk::Transport {
        explicit Transport(Line &line) : line(line) {}
        void write(ByteView bytes) override { line.inbox.feed(bytes); }
        ByteView read() override { return lastRead = std::exchange(line.toClient, {}); }
        std::optional<std::string> failure() const override { return line.failure; }
        Line &line;
        QByteArray lastRead;
    };

    struct Platform : sdk::Platform {
        explicit Platform(Script &script) : script(script) {}
        Instant now() const override { return script.m_now; }
        quint32 randomSeed() override { return 12345; }
        void wakeBy(Instant deadline) override { script.m_wakeAt = std::min(script.m_wakeAt, deadline); }
        std::unique_ptr<sdk::Transport> dial() override
        {
            return std::make_unique<Transport>(script.m_lines.emplace_back(Line{now()}));
        }
        Script &script;
    };

    Instant m_now = Instant() + 1h;
    Instant m_wakeAt = Never;
    std::deque<Line> m_lines;
    Platform *m_platform = new Platform(*this); ///< The client's.
    Client m_client{std::unique_ptr<Platform>(m_platform)};
};

} // namespace muster::test
