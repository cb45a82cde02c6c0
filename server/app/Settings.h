#pragma once

#include "ServerSettings.h"

#include <functional>
#include <optional>

namespace muster {

/// All that `muster-server` can be told.
struct Options {
    ServerSettings server;
    Endpoint address; ///< Where to listen unless `listen` says.
    QList<Endpoint> listen;
    bool headless = false;
    bool quiet = false;
};

/// One setting, declared once: its option, its help, its validation and where it goes.
struct Setting {
    enum class Shape { Flag, Value, List };

    QString name;
    QString valueName;
    QString help;
    Shape shape = Shape::Value;
    QString defaultText;
    /// Stores one value (`true` or `false` for a flag), or says what is wrong with it.
    std::function<std::optional<Failure>(const QString &)> apply;
};

/// The settings, each writing into `options`, whose present values become the stated defaults.
QList<Setting> settingsFor(Options &options);

} // namespace muster
