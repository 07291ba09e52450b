#include "tests/cli/browser.h"

#include "tests/support/files.h"
#include "tests/support/tool.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_S = 120 };

static struct {
    struct process process;
    struct text profile;
    FILE *replies;
    json_t *session;
    int last_call, requests;
    bool loaded;
} browser;

static json_t *receive(void)
{
    char *text = NULL;
    size_t size = 0;
    if (getdelim(&text, &size, '\0', browser.replies) < 0) {
        process_wait(&browser.process);
        fail_test("Chromium, which must be on PATH, did not answer:\n%s", browser.process.err);
    }
    json_t *message = json_loads(text, 0, NULL);
    const char *event = json_string_value(json_object_get(message, "method"));
    event = event ? event : "";
    if (!message || json_object_get(message, "error") || strcmp(event, "Log.entryAdded") == 0 ||
        strcmp(event, "Runtime.exceptionThrown") == 0 ||
        strcmp(event, "Page.javascriptDialogOpening") == 0)
        fail_test("Chromium says: %s", text);
    browser.loaded |= strcmp(event, "Page.loadEventFired") == 0;
    browser.requests += strcmp(event, "Network.requestWillBeSent") == 0;
    free(text);
    return message;
}

/* Takes `parameters`, which may be NULL. */
static void post(const char *method, json_t *parameters)
{
    json_t *request = json_pack("{si ss so* sO*}", "id", ++browser.last_call, "method", method,
                                "params", parameters, "sessionId", browser.session);
    char *text = json_dumps(request, JSON_COMPACT);
    require(text);
    send(fileno(browser.replies), text, strlen(text) + 1, MSG_NOSIGNAL);
    free(text);
    json_decref(request);
}

/* The caller releases the result. */
static json_t *ask(const char *method, json_t *parameters)
{
    post(method, parameters);
    for (;;) {
        json_t *message = receive(), *result = json_incref(json_object_get(message, "result"));
        bool is_reply = json_integer_value(json_object_get(message, "id")) == browser.last_call;
        json_decref(message);
        if (is_reply)
            return result;
        json_decref(result);
    }
}

static void tell(const char *method, json_t *parameters)
{
    json_decref(ask(method, parameters));
}

/* Chromium reads commands from descriptor 3, and writes to 4. */
static void launch(int channel)
{
    struct strings arguments = {0};
    strings_add_all(&arguments, STRINGS("bash", "-c"));
    strings_add(&arguments, "exec chromium \"$@\" 3<&%d 4>&%d", channel, channel);
    strings_add_all(&arguments,
                    STRINGS("chromium", "--headless", "--remote-debugging-pipe", "--disable-gpu",
                            "--disable-quic", "--no-first-run", "--disable-background-networking",
                            "--disable-component-update", "--disable-sync",
                            "--window-size=1400,1000"));
    strings_add(&arguments, "--user-data-dir=%s", browser.profile.chars);
    if (geteuid() == 0)
        strings_add(&arguments, "--no-sandbox");
    browser.process = process_start((struct command){.arguments = arguments.items});
    strings_free(&arguments);
}

int browser_start(void **state)
{
    (void)state;
    int ends[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    require(fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0);
    const struct timeval patience = {.tv_sec = PATIENCE_S};
    require(setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience)) == 0);
    browser.profile = scratch_create("chromium");
    launch(ends[1]);
    close(ends[1]);
    browser.replies = fdopen(ends[0], "r");
    require(browser.replies);

    json_t *tab = ask("Target.createTarget", json_pack("{ss}", "url", "about:blank"));
    json_t *attached =
        ask("Target.attachToTarget",
            json_pack("{sO sb}", "targetId", member(tab, "targetId"), "flatten", true));
    browser.session = json_incref(member(attached, "sessionId"));
    json_decref(attached);
    json_decref(tab);
    const char *const domains[] = {"Page.enable", "Runtime.enable", "Log.enable", "Network.enable"};
    for (size_t i = 0; i < COUNT_OF(domains); i++)
        tell(domains[i], NULL);
    return 0;
}

int browser_stop(void **state)
{
    (void)state;
    if (!browser.session)
        return 0;
    json_decref(browser.session);
    browser.session = NULL;
    post("Browser.close", NULL);
    process_wait(&browser.process);
    process_free(&browser.process);
    fclose(browser.replies);
    scratch_remove(browser.profile.chars);
    return 0;
}

void browser_open(const char *path, const char *color_scheme)
{
    tell("Emulation.setEmulatedMedia", json_pack("{s[{ss ss}]}", "features", "name",
                                                 "prefers-color-scheme", "value", color_scheme));
    browser.loaded = false;
    browser.requests = -1;
    tell("Page.navigate", json_pack("{ss+}", "url", "file://", path));
    while (!browser.loaded)
        json_decref(receive());
}

struct text browser_evaluate(const char *expression)
{
    json_t *reply =
        ask("Runtime.evaluate", json_pack("{ss++}", "expression", "String(", expression, ")"));
    if (json_object_get(reply, "exceptionDetails"))
        fail_test("%s threw %s", expression, string_of(member(reply, "result"), "description"));
    struct text value = text_format("%.2000s", string_of(member(reply, "result"), "value"));
    json_decref(reply);
    return value;
}

struct text browser_text(const char *selector)
{
    struct text expression = text_format("document.querySelector(`%s`).textContent", selector);
    return browser_evaluate(expression.chars);
}

int browser_count(const char *selector)
{
    struct text expression = text_format("document.querySelectorAll(`%s`).length", selector);
    struct text count = browser_evaluate(expression.chars);
    return (int)strtol(count.chars, NULL, 10);
}

void browser_click_at(const char *selector, double across)
{
    struct text expression =
        text_format("(element => {"
                    "  element.scrollIntoView({block: 'center'});"
                    "  const box = element.getBoundingClientRect();"
                    "  return [box.left + %f * box.width, box.top + box.height / 2];"
                    "})(document.querySelector(`%s`))",
                    across, selector);
    struct text place = browser_evaluate(expression.chars);
    char *comma;
    double x = strtod(place.chars, &comma), y = strtod(comma + 1, NULL);
    const char *const events[] = {"mousePressed", "mouseReleased"};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        tell("Input.dispatchMouseEvent", json_pack("{ss sf sf ss si}", "type", events[i], "x", x,
                                                   "y", y, "button", "left", "clickCount", 1));
}

void browser_press(const char *key)
{
    tell("Input.dispatchKeyEvent", json_pack("{ss ss ss}", "type", "keyDown", "key", key, "text",
                                             strcmp(key, "Enter") == 0 ? "\r" : ""));
    tell("Input.dispatchKeyEvent", json_pack("{ss ss}", "type", "keyUp", "key", key));
}

void browser_type(const char *text)
{
    tell("Input.insertText", json_pack("{ss}", "text", text));
}

int browser_requests(void)
{
    return browser.requests;
}
