#pragma once

#include "text/Result.h"
#include "wire/Time.h"

#include <QByteArrayList>

namespace muster::tickets {

/// An HS256 ticket for `subject` that expires `lifetime` from now. An empty `name` is left out. `secret` is
/// as Key::fromSecret() takes it.
Result<QString> mint(const QByteArrayList &secret, const QString &subject, const QString &name,
                     Duration lifetime);

} // namespace muster::tickets
