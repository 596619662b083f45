"""A page of `watch`, open in the browser."""

import time

from browser import resize
from support import PATIENCE, run


class Page:
    def __init__(self, browser, folder):
        self.browser = browser
        self.folder = folder
        self.file = folder / "page.html"
        resize(browser, 1366, 768)
        if browser.name != "firefox":
            self.prefer("light")

    def open(self, *arguments, fragment=""):
        """Returns what the command remarked."""
        done = run("watch", *arguments, "--output", self.file, cwd=self.folder)
        self.browser.get("about:blank")
        self.browser.get(self.file.as_uri() + fragment)
        self.wait_for_script()
        return done.stderr

    def reload(self):
        self.browser.refresh()
        self.wait_for_script()

    def wait_for_script(self):
        """The title is empty until the page's script has run."""
        self.wait(lambda: self.text("#title"))

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def script(self, code, *arguments):
        return self.browser.execute_script(code, *arguments)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        code = "return [...document.querySelectorAll(arguments[0])].map((at) => at.textContent)"
        return self.script(code, selector)

    def text(self, selector):
        return "".join(self.texts(selector))

    def actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.browser, duration=0)

    def press(self, *keys):
        """Each is a character, or a name such as RIGHT."""
        from selenium.webdriver import Keys

        self.actions().send_keys(*(getattr(Keys, key, key) for key in keys)).perform()

    @property
    def step(self):
        return int(self.find("#scrubber").get_property("value"))

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def save(self):
        folder = getattr(self.browser, "downloads", self.folder)
        if self.browser.name != "firefox":
            behaviour = {"behavior": "allow", "downloadPath": str(folder)}
            self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        saved = folder / f"tree-step-{self.step}.svg"
        saved.unlink(missing_ok=True)
        self.press("s")
        self.wait(lambda: saved.exists() and saved.read_text().endswith("</svg>"))
        return saved.read_text()
