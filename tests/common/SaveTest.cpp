#include "platform/Save.h"
#include "FileSizeLimit.h"
#include "Suite.h"
#include "platform/Files.h"

#include <QSettings>
#include <QTemporaryDir>

using namespace muster;

class SaveTest : public QObject
{
    Q_OBJECT

private slots:
    void aFailedSaveChangesNothing()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("file");
        QVERIFY(!platform::saveFile(path, "before"));
        for (const int size : {101, 100'000}) { // Within a file's write buffer, and past it.
            const std::optional<Failure> failure =
                (test::FileSizeLimit(100), platform::saveFile(path, QByteArray(size, 'x')));
            QVERIFY(failure.value_or(Failure()).text.endsWith("file\": File too large"));
            QCOMPARE(*platform::readSmallFile(path, size), "before");
        }
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"file"});
    }

    void settingsAreSavedWholeOrNotAtAll()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("new/client.ini");
        const QString name = "@Zoë, \"the; first\" ";
        QVERIFY(!platform::saveSettings(path, {{"name", name}, {"address", "old"}}));
        QVERIFY(!platform::saveSettings(path, {{"address", ""}}));
        const QByteArray before = *platform::readSmallFile(path, 1000);
        for (const int room : {0, 500}) // Without room for QSettings' lock file, and with.
            QVERIFY(
                (test::FileSizeLimit(room), platform::saveSettings(path, {{"address", QString(600, u'a')}})));
        QCOMPARE(*platform::readSmallFile(path, 1000), before);
        const QSettings stored(path, QSettings::IniFormat);
        QCOMPARE(stored.value("name"), name);
        QCOMPARE(stored.value("address"), "");
    }
};

MUSTER_SUITE(SaveTest, QCoreApplication)
#include "SaveTest.moc"
