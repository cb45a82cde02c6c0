#pragma once

#include "wire/Ids.h"

#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace muster {

/// Jobs that any thread has posted to a server's rooms.
class Mailbox
{
public:
    /// One room's. It lives as long as that room's logic.
    struct Address {
        std::shared_ptr<Mailbox> mailbox;
        RoomId room{};
    };

    struct Letter {
        std::weak_ptr<Address> to;
        std::function<void()> job;
    };

    /// `wake` is called on the poster's thread when the first letter waits, and never after it is replaced.
    void setWake(std::function<void()> wake)
    {
        const std::scoped_lock lock(m_mutex);
        m_wake = std::move(wake);
    }

    void post(Letter letter)
    {
        const std::scoped_lock lock(m_mutex);
        m_letters.push_back(std::move(letter));
        if (m_letters.size() == 1 && m_wake)
            m_wake();
    }

    std::vector<Letter> take()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_letters, {});
    }

private:
    std::mutex m_mutex;
    std::vector<Letter> m_letters;
    std::function<void()> m_wake;
};

} // namespace muster
