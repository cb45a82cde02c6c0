#pragma once

#include "wire/ListPackets.h"

namespace muster {

/// Decides which of its room's StateUpdates a session gets. One that is away or behind gets none, and later
/// the whole state.
class StateFeed
{
public:
    bool accepts(wire::PartFlags part, bool isBehind)
    {
        const bool isDue = part.testFlag(wire::PartFlag::Reset) || m_step == Step::Following;
        if (m_step != Step::InUpdate && !isDue)
            return false;
        const bool accepted = m_step == Step::InUpdate || !isBehind;
        m_step = !accepted                             ? Step::Missing
                 : part.testFlag(wire::PartFlag::More) ? Step::InUpdate
                                                       : Step::Following;
        return accepted;
    }

    void miss() { m_step = Step::Missing; }

    /// True once after each miss: the room must be asked for the whole state.
    bool takeNeed()
    {
        const bool needs = m_step == Step::Missing;
        m_step = needs ? Step::Asked : m_step;
        return needs;
    }

private:
    enum class Step : std::uint8_t { Following, InUpdate, Missing, Asked };

    Step m_step = Step::Following;
};

} // namespace muster
