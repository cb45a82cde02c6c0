#include "ui/Theme.h"

#include <QPainter>

#include <cmath>

namespace muster::ui {
namespace {

constexpr int Red = 2;
constexpr int Amber = 32;
constexpr int Green = 140;

QColor readable(int hue, const QPalette &palette)
{
    const bool dark = palette.color(QPalette::Text).lightness() > palette.color(QPalette::Base).lightness();
    if (dark)
        return QColor::fromHsl(hue, 190, hue == Red ? 185 : 165);
    return QColor::fromHsl(hue, 220, hue == Green ? 60 : 82);
}

// Players gathered round a table. packaging/desktop/muster.svg is the same picture, for menus.
QPixmap drawIcon(int size, const QPalette &palette)
{
    constexpr int Players = 5;
    QPixmap pixmap(size, size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setWindow(-50, -50, 100, 100);
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette.brush(QPalette::Active, QPalette::Highlight));
    painter.drawRoundedRect(painter.window(), 22, 22);
    painter.setBrush(palette.brush(QPalette::Active, QPalette::HighlightedText));
    painter.translate(0, 2);
    for (int player = 0; player < Players; ++player) {
        painter.drawEllipse(QPoint(0, -27), 11, 11);
        painter.rotate(360.0 / Players);
    }
    return pixmap;
}

} // namespace

QColor colorOf(Tone tone, const QPalette &palette)
{
    switch (tone) {
    case Tone::Normal:
        break;
    case Tone::Muted:
        return blend(palette.color(QPalette::Text), palette.color(QPalette::Base), 0.38F);
    case Tone::Accent:
        return readable(palette.color(QPalette::Active, QPalette::Highlight).hslHue(), palette);
    case Tone::Good:
        return readable(Green, palette);
    case Tone::Warning:
        return readable(Amber, palette);
    case Tone::Bad:
        return readable(Red, palette);
    }
    return palette.color(QPalette::Text);
}

QColor blend(const QColor &from, const QColor &to, float amount)
{
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), amount),
                            std::lerp(from.greenF(), to.greenF(), amount),
                            std::lerp(from.blueF(), to.blueF(), amount));
}

QIcon applicationIcon(const QPalette &palette)
{
    QIcon icon;
    for (const int size : {16, 32, 64, 128})
        icon.addPixmap(drawIcon(size, palette));
    return icon;
}

} // namespace muster::ui
