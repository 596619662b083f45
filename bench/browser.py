"""Headless Chromium and Firefox, for the pages' benchmarks and tests."""

from __future__ import annotations

import os
import shutil
from typing import Any

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch() -> Any:
    """A Selenium driver, or None if Selenium or chromedriver is missing."""
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        return None
    driver = shutil.which("chromedriver")
    if not driver:
        return None
    options = webdriver.ChromeOptions()
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    return webdriver.Chrome(service=Service(driver), options=options)


def launch_firefox(driver: str | None, downloads: str) -> Any:
    """A Selenium driver, or None if Firefox or geckodriver is missing."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not driver or not program:
        return None
    from selenium import webdriver
    from selenium.webdriver.firefox.service import Service

    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = program
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", downloads)
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("layout.css.prefers-color-scheme.content-override", 1)
    return webdriver.Firefox(service=Service(driver, log_path=os.devnull), options=options)


def resize(browser: Any, width: int, height: int) -> None:
    if browser.name == "firefox":
        frame = browser.execute_script("return outerHeight - innerHeight")
        browser.set_window_size(width, height + frame)
        return
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
