#include "pages/ClusterPage.h"

#include "ui/Format.h"
#include "ui/Label.h"
#include "ui/Layout.h"
#include "ui/RowTable.h"
#include "ui/TablePanel.h"

namespace muster::monitor {
namespace {

using namespace Qt::StringLiterals;
using admin::NodeRow;
using ui::Column;
using ui::Tone;

std::pair<QString, Tone> describeState(const NodeRow &node)
{
    switch (node.state) {
    case NodeRow::State::Up:
        break;
    case NodeRow::State::Silent:
        return {ClusterPage::tr("Silent: its rooms cannot be joined"), Tone::Warning};
    case NodeRow::State::Lost:
        return {ClusterPage::tr("Lost: its sessions and rooms have left the lists"), Tone::Bad};
    }
    return {ClusterPage::tr("Up"), Tone::Good};
}

Column<NodeRow> quantity(const QString &title, qint64 NodeRow::*field, QString (*format)(qint64),
                         const QString &unit)
{
    return {.title = title,
            .sample = u"59 min 59 s"_s,
            .kind = Column<NodeRow>::Quantity,
            .text = [=](const NodeRow &node) { return format(node.*field); },
            .number = field,
            .unit = unit};
}

QList<Column<NodeRow>> nodeColumns()
{
    return {
        ui::idColumn<NodeRow>(ClusterPage::tr("Node")),
        {.title = ClusterPage::tr("State"),
         .text = [](const NodeRow &node) { return describeState(node).first; },
         .tone = [](const NodeRow &node) { return describeState(node).second; }},
        quantity(ClusterPage::tr("Sessions"), &NodeRow::sessions, ui::countText, ClusterPage::tr("count")),
        quantity(ClusterPage::tr("Rooms"), &NodeRow::rooms, ui::countText, ClusterPage::tr("count")),
        quantity(ClusterPage::tr("Last heard"), &NodeRow::silentMs, ui::elapsedText, u"ms"_s),
        quantity(ClusterPage::tr("Backlog"), &NodeRow::backlog, ui::bytesText, ClusterPage::tr("bytes")),
    };
}

} // namespace

ClusterPage::ClusterPage() : m_broker(new ui::Label), m_nodes(new ui::RowTable<NodeRow>(nodeColumns(), this))
{
    m_broker->setObjectName("broker");
    m_broker->emphasise();
    ui::TableView *view = ui::makeView(u"nodes"_s, m_nodes);
    view->setEmptyText(tr("The nodes appear here once the server can be reached."));
    setFocusProxy(view);
    setLayout(ui::column({m_broker, view}));
}

void ClusterPage::apply(const admin::Update &update)
{
    const admin::ClusterStatus &cluster = update.status.cluster;
    m_node = cluster.node;
    m_nodes->assign(cluster.nodes);
    const QString text = cluster.hasBroker ? tr("This is node %1. The broker answers.")
                                           : tr("This is node %1. The broker does not answer.");
    m_broker->setText(text.arg(int(m_node)));
    m_broker->setTone(cluster.hasBroker ? Tone::Good : Tone::Bad);
}

void ClusterPage::detach()
{
    m_nodes->assign({});
    m_broker->clear();
}

const ui::LiveTable &ClusterPage::table() const
{
    return *m_nodes;
}

} // namespace muster::monitor
