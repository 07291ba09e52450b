// A multisampled layer under a blur. Quits after 20 frames.
import QtQuick
import QtQuick.Window
import Qt5Compat.GraphicalEffects

Window {
    property int frames: 0

    width: 640
    height: 360
    visible: true
    onFrameSwapped: if (++frames == 20) Qt.quit()

    Item {
        id: scene
        anchors.fill: parent
        layer.enabled: true
        layer.samples: 4

        Rectangle {
            x: 200; y: 80; width: 200; height: 200
            color: "red"
            NumberAnimation on rotation { from: 0; to: 360; duration: 2000; loops: Animation.Infinite }
        }
    }

    FastBlur { anchors.fill: scene; source: scene; radius: 48 }
}
