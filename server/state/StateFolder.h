#pragma once

#include "StateSettings.h"
#include "store/Store.h"
#include "store/StoredState.h"
#include "text/Result.h"

#include <functional>
#include <memory>

namespace muster {

/// A server's commits, one a row, in an SQLite database that no one else can open meanwhile.
class StateFolder : public Store
{
public:
    using Settings = StateSettings;

    /// Is told once why a commit has failed.
    using Complain = std::function<void(const QString &)>;

    /// Makes the folder if need be, and reads it into `stored`. One that is refused is left as it was. `node`
    /// is 0 for a lone server.
    static Result<std::unique_ptr<StateFolder>> open(const Settings &settings, int node, StoredState &stored,
                                                     const Complain &complain);
};

} // namespace muster
