#include "plots/Plot.h"

#include <QPainter>

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;

constexpr int Margin = 8;
constexpr int TimeSteps = 4;

QColor gridColor(const QPalette &palette)
{
    return ui::blend(palette.color(QPalette::Base), palette.color(QPalette::Text), 0.14F);
}

QString ageText(qint64 ageMs)
{
    if (ageMs == 0)
        return Plot::tr("now");
    return ageMs % 60'000 == 0 ? Plot::tr("−%1 min").arg(ageMs / 60'000)
                               : Plot::tr("−%1 s").arg(ageMs / 1000);
}

} // namespace

Plot::Plot(const History &history, const QString &title, Unit unit, QList<Series> series)
    : m_history(history), m_unit(unit), m_series(std::move(series))
{
    setAccessibleName(title);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Plot::setSpan(qint64 spanMs)
{
    m_spanMs = spanMs;
    update();
}

void Plot::refresh()
{
    QStringList legends;
    for (const Series &series : std::as_const(m_series))
        legends << legendOf(series);
    setAccessibleDescription(legends.join(u", "_s));
    update();
}

QSize Plot::minimumSizeHint() const
{
    return {fontMetrics().horizontalAdvance(u'0') * 42, fontMetrics().height() * 7};
}

void Plot::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.setPen(gridColor(palette()));
    painter.setBrush(palette().base());
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    paintHeading(painter);

    const Frame frame = this->frame();
    paintValueAxis(painter, frame);
    paintTimeAxis(painter, frame);
    painter.setRenderHint(QPainter::Antialiasing);
    for (auto series = m_series.crbegin(); series != m_series.crend(); ++series) // The first on top.
        paintSeries(painter, frame, *series);
}

std::span<const Sample> Plot::shownSamples() const
{
    const QList<Sample> &all = m_history.samples();
    const qint64 fromMs = all.isEmpty() ? 0 : all.last().atMs - m_spanMs;
    const Sample *end = all.constData() + all.size();
    return {std::ranges::lower_bound(all.constData(), end, fromMs, {}, &Sample::atMs), end};
}

Plot::Frame Plot::frame() const
{
    double largest = 0;
    for (const Sample &sample : shownSamples()) {
        for (const Series &series : m_series)
            largest = std::max(largest, sample.*series.value);
    }
    const int line = fontMetrics().height();
    const int labels = fontMetrics().horizontalAdvance(u"0,000,000/s"_s);
    const QRect area = rect().adjusted(labels + Margin, 2 * line + Margin, -line - Margin, -line - Margin);
    return {area, Scale::fitting(largest, m_unit), m_spanMs};
}

QString Plot::legendOf(const Series &series) const
{
    const QList<Sample> &all = m_history.samples();
    return series.name + u' ' + (all.isEmpty() ? u"–"_s : valueText(all.last().*series.value, m_unit));
}

void Plot::paintHeading(QPainter &painter) const
{
    QRect free(Margin, Margin / 2, width() - 2 * Margin, fontMetrics().height());
    QRect used;
    for (auto series = m_series.crbegin(); series != m_series.crend(); ++series) {
        painter.setPen(ui::colorOf(series->tone, palette()));
        painter.drawText(free, Qt::AlignRight, u"● "_s + legendOf(*series), &used);
        free.setRight(used.left() - Margin);
    }
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(free, Qt::AlignLeft,
                     painter.fontMetrics().elidedText(accessibleName(), Qt::ElideRight, free.width()));
    painter.setFont(font());
}

void Plot::paintValueAxis(QPainter &painter, const Frame &frame) const
{
    const int line = fontMetrics().height();
    const bool crowded = frame.area.height() < frame.scale.steps * line;
    for (int step = 0; step <= frame.scale.steps; ++step) {
        const double value = step * frame.scale.step;
        const qreal y = frame.y(value);
        painter.setPen(gridColor(palette()));
        painter.drawLine(QLineF(frame.area.left(), y, frame.area.right(), y));
        painter.setPen(ui::colorOf(ui::Tone::Muted, palette()));
        if (!crowded || step % frame.scale.steps == 0) {
            painter.drawText(QRectF(0, y - line / 2.0, frame.area.left() - Margin / 2.0, line),
                             Qt::AlignRight, valueText(value, m_unit));
        }
    }
}

void Plot::paintTimeAxis(QPainter &painter, const Frame &frame) const
{
    const qreal slot = frame.area.width() / TimeSteps;
    for (int step = 0; step <= TimeSteps; ++step) {
        const qint64 ageMs = m_spanMs * step / TimeSteps;
        const qreal x = frame.x(ageMs);
        painter.setPen(gridColor(palette()));
        painter.drawLine(QLineF(x, frame.area.top(), x, frame.area.bottom() + Margin / 2.0));
        painter.setPen(ui::colorOf(ui::Tone::Muted, palette()));
        painter.drawText(QRectF(x - slot / 2, frame.area.bottom() + Margin / 2.0, slot, height()),
                         Qt::AlignHCenter, ageText(ageMs));
    }
}

// As separate lines: stroking one jagged path of thousands of points with a wide pen takes Qt seconds.
void Plot::paintSeries(QPainter &painter, const Frame &frame, const Series &series) const
{
    const std::span<const Sample> samples = shownSamples();
    QList<QLineF> lines;
    for (const Sample &sample : samples) {
        const QPointF point(frame.x(samples.back().atMs - sample.atMs), frame.y(sample.*series.value));
        lines.append({sample.afterGap || lines.isEmpty() ? point : lines.last().p2(), point});
    }
    painter.setPen(QPen(ui::colorOf(series.tone, palette()), 1.6));
    painter.drawLines(lines);
}

} // namespace muster::monitor
