#pragma once

#include "text/Result.h"

#include <muster/RoomLogic.h>

#include <QObject>

namespace muster {

/// Keeps the modes of a folder of scripts loaded: each MODE.mjs is one, and may import from subfolders. A
/// client's mode is only ever looked up among them. Use it on the thread that runs the rooms.
class RulesFolder : public QObject
{
public:
    using SetModes = std::function<void(RoomModes)>;
    using Tell = std::function<void(const QString &text, bool isFault)>;

    /// Fails unless every script loads. Afterwards, one that is saved broken keeps its old rules.
    static Result<std::unique_ptr<RulesFolder>> open(const QString &path, const SetModes &setModes,
                                                     const Tell &tell);
};

} // namespace muster
