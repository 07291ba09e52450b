#include "tests/unit/registry.h"

#include <libxml/xpath.h>
#include <regex.h>

static xmlXPathContext *registry;

int registry_run_tests(const char *path, const struct CMUnitTest *tests, size_t count)
{
    xmlDoc *document = xmlReadFile(path, NULL, XML_PARSE_NONET);
    registry = document ? xmlXPathNewContext(document) : NULL;
    int failures = registry ? _cmocka_run_group_tests("tests", tests, count, NULL, NULL) : 1;
    xmlXPathFreeContext(registry);
    xmlFreeDoc(document);
    return failures;
}

xmlNode *registry_root(void)
{
    return xmlDocGetRootElement(registry->doc);
}

struct text string_at(xmlNode *node, const char *expression)
{
    xmlXPathObject *result = xmlXPathNodeEval(
        node, (const xmlChar *)text_format("string(%s)", expression).chars, registry);
    require(result);
    struct text text = text_format("%s", (const char *)result->stringval);
    xmlXPathFreeObject(result);
    return text;
}

size_t for_each(const char *path, void (*check)(xmlNode *))
{
    xmlXPathObject *found = xmlXPathEval((const xmlChar *)path, registry);
    require(found && found->nodesetval);
    size_t count = (size_t)found->nodesetval->nodeNr;
    for (size_t i = 0; i < count; i++)
        check(found->nodesetval->nodeTab[i]);
    xmlXPathFreeObject(found);
    return count;
}

bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    require(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) == 0);
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}
