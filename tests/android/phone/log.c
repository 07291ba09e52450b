/* Android's log and properties. */
#include "tests/android/phone/phone.h"

#include <android/log.h>
#include <limits.h>
#include <string.h>
#include <sys/system_properties.h>

int __android_log_write(int priority, const char *tag, const char *text)
{
    PHONE_REQUIRE(priority == ANDROID_LOG_WARN);
    const char *path = getenv(PHONE_LOGCAT);
    FILE *log = path ? fopen(path, "ae") : stderr;
    PHONE_REQUIRE(log);
    fprintf(log, "%s: %s\n", tag, text);
    if (path)
        fclose(log);
    return 1;
}

int __system_property_get(const char *name, char *value)
{
    const char *text = getenv(name), *folder = getenv(PHONE_APP_DATA);
    char path[PATH_MAX], line[PROP_VALUE_MAX];
    FILE *file = NULL;
    if (!text && folder && snprintf(path, sizeof(path), "%s/%s", folder, name) < PATH_MAX)
        file = fopen(path, "re");
    if (file) {
        text = fgets(line, sizeof(line), file);
        fclose(file);
    }
    int length = snprintf(value, PROP_VALUE_MAX, "%s", text ? text : "");
    PHONE_REQUIRE(length < PROP_VALUE_MAX);
    return length;
}
