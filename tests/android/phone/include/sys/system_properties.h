/* Stands in for bionic's header. */
#pragma once

#define PROP_VALUE_MAX 92

__attribute__((visibility("default"))) int __system_property_get(const char *name, char *value);
