"""A real Firefox from conda-forge, so that the tests need no browser on the machine, and what a user does in it."""

import os
from contextlib import contextmanager

from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver.common.by import By

from enricher.servers.programs import install_programs
from tests.support.commands import eventually

# The Firefox package declares none of the libraries and fonts that it needs.
PACKAGES = ["firefox >=140", "geckodriver >=0.36", "gtk3", "alsa-lib", "dbus", "xorg-libxtst", "fonts-conda-forge"]
DESKTOP, PHONE = (1100, 700), (360, 700)
# The page redraws while we look at it.
_PASSING = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementNotInteractableException,
    exceptions.ElementClickInterceptedException,
)
_MATCHING = """
const [selector, text] = arguments;
const names = (one) => [one.ariaLabel ?? "", one.innerText.trim()];
const shown = [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
const exact = shown.filter((one) => names(one).includes(text));
return exact.length ? exact : shown.filter((one) => names(one).some((name) => name.includes(text)));
"""


@contextmanager
def firefox():
    prefix = install_programs("browser", PACKAGES)
    options = webdriver.FirefoxOptions()
    options.binary_location = str(prefix / "bin" / "FirefoxApp" / "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    # A test makes up the authority of its proxy, and checks that certificate with another client.
    options.accept_insecure_certs = True
    # Our servers have numeric addresses, so this stops only the browser's own traffic.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    environment = {"LD_LIBRARY_PATH": str(prefix / "lib"), "FONTCONFIG_PATH": str(prefix / "etc" / "fonts")}
    service = webdriver.FirefoxService(str(prefix / "bin" / "geckodriver"), env=os.environ | environment)
    with webdriver.Firefox(options, service) as driver:
        yield Page(driver)


class Page:
    """Each method waits for what it needs. Elements are named by a selector and by their text or label."""

    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script
        self.script_errors = []
        driver.script.add_javascript_error_handler(lambda error: self.script_errors.append(error.text))

    def open(self, address, size=DESKTOP):
        viewport = {"width": size[0], "height": size[1]}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)
        self.driver.get(address)

    def all(self, selector, text=""):
        return self.run(_MATCHING, selector, text) if text else self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector, text=""):
        return self.until(lambda: self.all(selector, text), f"no {selector} with {text!r}")[0]

    def click(self, selector, text=""):
        self.until(lambda: self.find(selector, text).click() or True, f"cannot click {selector} with {text!r}")

    def fill(self, selector, text):
        box = self.find(selector)
        box.clear()
        box.send_keys(text)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def texts(self, selector):
        """What is visible now, with single spaces."""
        script = "return [...document.querySelectorAll(arguments[0])].filter((one) => one.checkVisibility())"
        return [" ".join(text.split()) for text in self.run(script + ".map((one) => one.innerText)", selector)]

    def expect(self, selector, *texts):
        self.until(lambda: self.texts(selector) == list(texts), f"{selector} is not {texts}")

    def is_in_view(self, element):
        """On the screen, with nothing over its first line."""
        script = "const [one] = arguments, {x, y} = one.getBoundingClientRect();"
        return self.run(script + "return one.contains(document.elementFromPoint(x + 8, y + 8))", element)

    def until(self, check, complaint="the condition never came true"):
        def attempt():
            try:
                return check()
            except _PASSING:
                return None

        try:
            return eventually(attempt, 40)
        except AssertionError:
            raise AssertionError(f"{complaint}. The page says:\n{self.texts('body')}") from None
