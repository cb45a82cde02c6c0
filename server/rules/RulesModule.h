#pragma once

#include "Watchdog.h"
#include "text/Result.h"

#include <QJSEngine>

namespace muster {

class ScriptBridge;

/// One version of one mode's script, in an engine of its own, since an engine never reads a module twice.
class RulesModule
{
public:
    /// With what the server adds, other rooms wait no more than 100 ms.
    static constexpr Duration HookTime = 80ms;

    /// `file` lies in `copy`, which stands for the folder `shown` in what people read.
    static Result<std::shared_ptr<RulesModule>> load(const QString &copy, const QString &shown,
                                                     const QString &file, Duration time,
                                                     std::shared_ptr<Watchdog> watchdog);

    QJSEngine &engine() { return m_engine; }
    ScriptBridge &bridge() { return *m_bridge; }

    /// Not callable unless the script exports it.
    const QJSValue &hook(const char *name);

    /// Exported functions that are no hooks, and so may be misspelt ones.
    QStringList strayFunctions() const;

    /// These throw std::runtime_error, with the script's stack, if it throws or runs too long.
    QJSValue makeRoom(const QString &json) { return call(m_makeRoom, {json}, "room.data"); }
    QString dataOf(const QJSValue &room) { return callHook({m_dataOf, room}, "room.data").toString(); }
    QJSValue callHook(const QJSValueList &hookAndArguments, const char *name)
    {
        return call(m_call, hookAndArguments, name);
    }

private:
    RulesModule() = default;
    QJSValue call(const QJSValue &function, const QJSValueList &arguments, const char *name);
    QString describe(const QJSValue &error) const;

    QJSEngine m_engine;
    std::shared_ptr<Watchdog> m_watchdog;
    ScriptBridge *m_bridge = nullptr;
    QString m_copyUrl;
    QString m_shown;
    QString m_file;
    QJSValue m_exports;
    QJSValue m_makeRoom;
    QJSValue m_dataOf;
    QJSValue m_call;
    std::map<const char *, QJSValue> m_hooks;
};

/// The module that a mode's rooms use from their next hook on.
using CurrentModule = std::shared_ptr<std::shared_ptr<RulesModule>>;

} // namespace muster
