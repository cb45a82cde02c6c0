#pragma once

#include <QIcon>
#include <QPalette>

namespace muster::ui {

/// What a colour means. Widgets keep a tone and look the colour up as they paint, so they follow the palette.
enum class Tone : quint8 { Normal, Muted, Accent, Good, Warning, Bad };

/// A colour for text and marks that reads well on the palette's backgrounds.
QColor colorOf(Tone tone, const QPalette &palette);

/// `from` moved towards `to` by `amount`, from 0 to 1.
QColor blend(const QColor &from, const QColor &to, float amount);

QIcon applicationIcon(const QPalette &palette);

} // namespace muster::ui
