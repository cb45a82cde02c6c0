#pragma once

#include "protocol/Events.h"

#include <deque>

namespace muster::sdk {

/// The events that the game has yet to hear, oldest first, and the memory that they hold.
class EventQueue
{
public:
    static constexpr std::size_t MaxBytes = 16 << 20;

    bool isEmpty() const { return m_events.empty(); }

    /// push() still works: it is for the caller to stop making events.
    bool isFull() const { return m_bytes >= MaxBytes; }

    void push(Event event)
    {
        m_bytes += bytesOf(event);
        m_events.push_back(std::move(event));
    }

    Event pop()
    {
        m_bytes -= bytesOf(m_events.front());
        Event event = std::move(m_events.front());
        m_events.pop_front();
        return event;
    }

    void dropPackets()
    {
        m_bytes = 0;
        for (Event &event : std::exchange(m_events, {})) {
            if (!std::holds_alternative<event::Packet>(event))
                push(std::move(event));
        }
    }

private:
    /// Covers an event's place in the queue and the allocator's own bytes.
    static constexpr std::size_t BytesPerEvent = 128;
    static_assert(sizeof(Event) < BytesPerEvent);

    static std::size_t bytesOf(const Event &event)
    {
        const auto *packet = std::get_if<event::Packet>(&event);
        return BytesPerEvent + (packet ? packet->bytes.size() : 0);
    }

    std::deque<Event> m_events;
    std::size_t m_bytes = 0;
};

} // namespace muster::sdk
