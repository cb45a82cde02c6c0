#pragma once

#include "util/Result.h"
#include "util/Time.h"

namespace muster::tickets {

/// An HS256 ticket for `subject` that expires `lifetime` from now. An empty `name` is left out.
Result<QString> mint(const QByteArray &secret, const QString &subject, const QString &name,
                     Duration lifetime);

} // namespace muster::tickets
