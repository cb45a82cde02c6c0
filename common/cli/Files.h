#pragma once

#include "util/Result.h"

#include <QByteArray>

namespace muster::cli {

/// The whole of a file or pipe that holds at most `maxBytes`. A failure names the file.
Result<QByteArray> readSmallFile(const QString &path, qint64 maxBytes);

/// A secret, token or key, without what editors add: a UTF-8 byte order mark and trailing newlines.
/// Never empty.
Result<QByteArray> readSecretFile(const QString &path);

/// The one line of text in a file, however an editor or shell has saved it, without the spaces around it. A
/// failure says that the file must hold `what`.
Result<QString> readLineFile(const QString &path, const QString &what, qsizetype maxBytes);

} // namespace muster::cli
