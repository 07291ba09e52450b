/* Stands in for the NDK's header. */
#pragma once

enum { ANDROID_LOG_WARN = 5 };

__attribute__((visibility("default"))) int __android_log_write(int priority, const char *tag,
                                                               const char *text);
