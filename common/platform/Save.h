#pragma once

#include "text/Result.h"

#include <QVariantMap>

namespace muster::platform {

/// Replaces a file atomically, once all of `bytes` is on the disk. A failure names the file, and leaves it as
/// it was. Save nothing with QSaveFile or QSettings alone: in Qt 6.4 they put a cut file into place when the
/// disk is full, and report success.
std::optional<Failure> saveFile(const QString &path, const QByteArray &bytes);

/// Sets `values` in an INI file of QSettings, with the guarantees of saveFile(). Makes its directory.
std::optional<Failure> saveSettings(const QString &path, const QVariantMap &values);

/// `exitCode`; or, if that is 0 and some standard output was lost, ExitFailure with a message. For a command
/// whose output may be redirected to a file.
int exitCodeAfterOutput(int exitCode);

} // namespace muster::platform
