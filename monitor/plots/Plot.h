#pragma once

#include "plots/History.h"
#include "plots/Scale.h"
#include "ui/Theme.h"

#include <QWidget>

#include <span>

namespace muster::monitor {

/// Lines of one unit over the latest part of a History, with their current values as the legend.
class Plot : public QWidget
{
    Q_OBJECT

public:
    struct Series {
        QString name;
        ui::Tone tone;
        double Sample::*value;
    };

    /// `history` must outlive the plot. Call refresh() when it changes.
    Plot(const History &history, const QString &title, Unit unit, QList<Series> series);

    void setSpan(qint64 spanMs);
    void refresh();

    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    /// Where times and values fall in the widget.
    struct Frame {
        QRectF area;
        Scale scale;
        qint64 spanMs;

        qreal x(qint64 ageMs) const { return area.right() - area.width() * qreal(ageMs) / qreal(spanMs); }
        qreal y(double value) const { return area.bottom() - area.height() * value / scale.top(); }
    };

    std::span<const Sample> shownSamples() const;
    Frame frame() const;
    QString legendOf(const Series &series) const;
    void paintHeading(QPainter &painter) const;
    void paintValueAxis(QPainter &painter, const Frame &frame) const;
    void paintTimeAxis(QPainter &painter, const Frame &frame) const;
    void paintSeries(QPainter &painter, const Frame &frame, const Series &series) const;

    const History &m_history;
    Unit m_unit;
    QList<Series> m_series;
    qint64 m_spanMs = History::SpanMs;
};

} // namespace muster::monitor
