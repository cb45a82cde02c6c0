#pragma once

#include "text/Text.h"
#include "wire/Fields.h"

// The operator's records are shown far more often than sent, so they hold Qt's strings.

template <>
struct muster::wire::CarriedAs<QString> {
    using Type = std::string;
    static Type toWire(const QString &text) { return text.toStdString(); }
    static QString fromWire(const Type &text) { return toQString(text); }
};
